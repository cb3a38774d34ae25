// Edits to what hooks, helpers, servers and skills run. A new command's own finding covers the files that it names.
import { nameOf } from "../../../../base/paths";
import { ALIAS_FILES, PACKAGE_FILE, STRUCTURED_FILE } from "../../../../facts/scripts";
import type { Reach } from "../../../../reach";
import type { Finding } from "../../../finding";
import type { Scripts } from "./scripts";

export async function scriptFindings(scripts: Scripts): Promise<Finding[]> {
  const { edits, walked, configs } = scripts;
  const reaches = new Set([...walked.base, ...walked.head].map(({ reach }) => reach));
  const changed = new Set(reaches.size > 0 ? edits.paths() : []);
  const aliasFiles = Object.values(ALIAS_FILES).flat();
  // A link or an alias can lead to another file, though neither file changes.
  const mayRedirect = [...changed].some(
    (path) => configs.base.links.has(path) || configs.head.links.has(path) || aliasFiles.includes(nameOf(path)),
  );
  const isTouched = ({ files, gaps }: Reach): boolean =>
    mayRedirect || files.some(({ path }) => changed.has(path)) || gaps.some(({ kind }) => kind === "limit");
  const changesAny = (files: RegExp): boolean => [...changed].some((path) => files.test(path));
  const found = await Promise.all([
    [...reaches].some(isTouched) ? (await import("./edits")).editFindings(scripts) : [],
    changesAny(PACKAGE_FILE) ? (await import("./packages")).packageFindings(scripts) : [],
    changesAny(STRUCTURED_FILE) ? (await import("./program-settings")).programSettingsFindings(scripts) : [],
  ]);
  return found.flat();
}
