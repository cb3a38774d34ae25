import { once } from "../../base/collections";
import { say } from "../../base/prose";
import type { Config } from "../../config/types";
import { changedPaths } from "../../source/changed-paths";
import { type Finding, isConcern } from "../finding";

/**
 * A file can widen with no edit, when it moves or a manifest starts to name it.
 * Its diff then shows no cause, so its findings get a sentence that does.
 */
export function explainNewlyLoaded(findings: Finding[], base: Config, head: Config): Finding[] {
  if (!findings.some(isConcern)) return findings;
  const [before, after] = [base.snapshot.entries, head.snapshot.entries];
  const wasLoaded = new Set(base.files);
  const loadedBlobs = new Set(base.files.map((file) => before.get(file)?.id));
  const deletedBlobs = once(
    () =>
      new Set(
        changedPaths(base.snapshot, head.snapshot).flatMap((path) => (after.has(path) ? [] : before.get(path)?.id)),
      ),
  );
  const isNewlyLoaded = (file: string): boolean => {
    const id = after.get(file)?.id;
    return !wasLoaded.has(file) && !loadedBlobs.has(id) && (before.get(file)?.id === id || deletedBlobs().has(id));
  };
  const files = new Set(head.files.filter(isNewlyLoaded));
  return findings.map((each) =>
    isConcern(each) && each.side === "head" && files.has(each.file)
      ? { ...each, message: say`${each.message} The file's text is not new, but it did not load here before.` }
      : each,
  );
}
