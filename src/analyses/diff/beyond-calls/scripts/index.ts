// Edits to what hooks, helpers, servers and skills run. A new command's own finding covers the files that it names.
import { PACKAGE_FILE, STRUCTURED_FILE } from "../../../../facts/scripts";
import type { Reach } from "../../../../reach";
import type { Finding } from "../../../finding";
import type { Scripts } from "./scripts";

const outlineOf = ({ files }: Reach): string => files.map(({ path, task }) => [path, task?.expanded]).join("\0");

export async function scriptFindings(scripts: Scripts): Promise<Finding[]> {
  const { edits, walked } = scripts;
  const reaches = new Set([...walked.base, ...walked.head].map(({ reach }) => reach));
  const changed = new Set(reaches.size > 0 ? edits.paths() : []);
  const isTouched = ({ files, gaps }: Reach): boolean =>
    files.some(({ path }) => changed.has(path)) || gaps.some(({ kind }) => kind === "limit");
  // A link, an alias or an include can change what a command reaches, though no reached file changes.
  const isRedirected = walked.head.some((runner) => {
    const former = scripts.reachOf("base", runner) ?? runner.reach;
    return former !== runner.reach && outlineOf(former) !== outlineOf(runner.reach);
  });
  const changesAny = (files: RegExp): boolean => [...changed].some((path) => files.test(path));
  const found = await Promise.all([
    isRedirected || [...reaches].some(isTouched) ? (await import("./edits")).editFindings(scripts) : [],
    changesAny(PACKAGE_FILE) ? (await import("./packages")).packageFindings(scripts) : [],
    changesAny(STRUCTURED_FILE) ? (await import("./program-settings")).programSettingsFindings(scripts) : [],
  ]);
  return found.flat();
}
