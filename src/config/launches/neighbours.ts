// The unchanged files that may take a list of tools, or a mode, from an edited one.
import { LIMITS } from "../../base/limits";
import { foldersAbove, nameOf, parentOf } from "../../base/paths";
import { LIKELY_PATH } from "../../facts/launches/files";
import { formatOf, importsIn, isSource } from "./formats";

/** Source code is used only by code in its own language. A list or a shell script may be used by any. */
export function nearestTo(edited: string[], candidates: string[]): string[] {
  const formats = new Set(edited.map((file) => (isSource(file) ? formatOf(file) : undefined)));
  const distances = new Map<string, number>();
  for (const [distance, folder] of edited.flatMap((file) => [...foldersAbove(file).entries()]))
    distances.set(folder, Math.min(distance, distances.get(folder) ?? distance));
  const distanceOf = (path: string): number => distances.get(path) ?? distanceOf(parentOf(path)) + 1;
  return candidates
    .filter((path) => formats.has(undefined) || formats.has(formatOf(path)))
    .map((path) => ({ path, distance: distanceOf(parentOf(path)) - (LIKELY_PATH.test(path) ? 3 : 0) }))
    .sort((a, b) => a.distance - b.distance)
    .slice(0, LIMITS.neighbourFiles)
    .map(({ path }) => path);
}

/** `tools`, for `src/tools.config.ts`, `./tools.config` and `#tools`. A name of dots alone gives "". */
const stemOf = (path: string): string => /[\w-]+/.exec(nameOf(path))?.[0] ?? "";

/** `tools/src/index.ts` is imported as `index`, `src` or `tools`, or by dots alone. */
function namesFor(path: string): string[] {
  const isIndex = /^(index|__init__)$/.test(stemOf(path));
  return [stemOf(path), ...(isIndex ? ["", ...foldersAbove(path).slice(0, 2).map(stemOf)] : [])];
}

/** The names by which a file may refer to others. In source code, only what it imports counts. */
function namesIn(path: string, text: string): string[] {
  if (!isSource(path)) return (text.match(/[\w.-]+/g) ?? []).map(stemOf);
  if (!path.endsWith(".py")) return importsIn(text, false).map(stemOf);
  // What is taken from a Python package may be a module too.
  const statements = text.match(/^[ \t]*(from|import) [^(\n]*(\([\w\s,]*)?/gm) ?? [];
  return statements.flatMap((statement) => statement.match(/\w+|(?<= )\.+ /g) ?? []).map(stemOf);
}

/** Those of `texts` that may lead to an edited file, directly or through each other. It goes by names, and parses nothing. */
export function usersOf(edited: string[], texts: ReadonlyMap<string, string>): Set<string> {
  const named = [...texts].map(([path, text]) => ({ path, names: namesIn(path, text) }));
  const users = new Set<string>();
  for (let depth = 0; depth < LIMITS.importDepth; depth++) {
    const wanted = new Set([...edited, ...users].flatMap(namesFor));
    for (const { path, names } of named) if (names.some((name) => wanted.has(name))) users.add(path);
  }
  return users;
}
