import { lowerBound, rememberPair } from "../base/collections";
import { isSameEntry, type Snapshot } from "./snapshot";

const known = new WeakMap<Snapshot, WeakMap<Snapshot, readonly string[]>>();

/** The paths that are added, edited or deleted, sorted. It reads nothing, and works each pair out once. */
export function changedPaths(base: Snapshot, head: Snapshot): readonly string[] {
  return rememberPair(known, base, head, () => {
    const paths: string[] = [];
    let kept = 0;
    head.entries.forEach((entry, path) => {
      const former = base.entries.get(path);
      if (former) kept++;
      if (entry !== former && !isSameEntry(entry, former)) paths.push(path);
    });
    if (kept < base.entries.size) for (const path of base.entries.keys()) if (!head.entries.has(path)) paths.push(path);
    return paths.sort();
  });
}

/** Those of the sorted paths that lie below `folder`. "0" is the character after "/". */
export const pathsBelow = (sorted: readonly string[], folder: string): readonly string[] =>
  folder === "" ? sorted : sorted.slice(lowerBound(sorted, `${folder}/`), lowerBound(sorted, `${folder}0`));

/** The same, with `folder` itself if it is among them. */
export function pathsWithin(sorted: readonly string[], folder: string): readonly string[] {
  if (folder === "") return sorted;
  const below = pathsBelow(sorted, folder);
  return sorted[lowerBound(sorted, folder)] === folder ? [folder, ...below] : below;
}
