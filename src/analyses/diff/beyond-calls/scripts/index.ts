// Edits to what hooks, helpers, servers and skills run. A new command's own finding covers the files that it names.
import type { Reach } from "../../../../reach";
import type { Finding } from "../../../finding";
import type { Scripts } from "./scripts";

export async function scriptFindings(scripts: Scripts): Promise<Finding[]> {
  const { edits, walked, configs } = scripts;
  const reaches = new Set([...walked.base, ...walked.head].map(({ reach }) => reach));
  const changed = new Set(reaches.size > 0 ? edits.paths() : []);
  const movesLink = [...configs.base.links.keys(), ...configs.head.links.keys()].some((path) => changed.has(path));
  const isTouched = ({ files, gaps }: Reach): boolean =>
    movesLink || files.some(({ path }) => changed.has(path)) || gaps.some(({ kind }) => kind === "limit");
  return [...reaches].some(isTouched) ? (await import("./edits")).editFindings(scripts) : [];
}
