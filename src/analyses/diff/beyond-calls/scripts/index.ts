// Edits to what hooks, helpers, servers and skills run. A new command's own finding covers the files that it names.
import { PACKAGE_FILE, STRUCTURED_FILE } from "../../../../facts/scripts";
import type { Reach } from "../../../../reach";
import type { Finding } from "../../../finding";
import type { Scripts } from "./scripts";

export async function scriptFindings(scripts: Scripts): Promise<Finding[]> {
  const { edits, walked } = scripts;
  const reaches = new Set([...walked.base, ...walked.head].map(({ reach }) => reach));
  const changed = new Set(reaches.size > 0 ? edits.paths() : []);
  const isTouched = ({ files, gaps }: Reach): boolean =>
    files.some(({ path }) => changed.has(path)) || gaps.some(({ kind }) => kind === "limit");
  // A link, an alias or an include can lead elsewhere, though no reached file changes. The two sides then walk apart.
  const mayRedirect = walked.head.some((runner) => (scripts.reachOf("base", runner) ?? runner.reach) !== runner.reach);
  const changesAny = (files: RegExp): boolean => [...changed].some((path) => files.test(path));
  const found = await Promise.all([
    mayRedirect || [...reaches].some(isTouched) ? (await import("./edits")).editFindings(scripts) : [],
    changesAny(PACKAGE_FILE) ? (await import("./packages")).packageFindings(scripts) : [],
    changesAny(STRUCTURED_FILE) ? (await import("./program-settings")).programSettingsFindings(scripts) : [],
  ]);
  return found.flat();
}
