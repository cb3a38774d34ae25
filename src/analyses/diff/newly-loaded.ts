// A file can widen with no edit, when it moves or a manifest starts or stops naming it.
// Its diff then shows no cause, so its findings get a sentence that does.
import { once } from "../../base/collections";
import { say } from "../../base/prose";
import type { Config } from "../../config/types";
import { changedPaths } from "../../source/changed-paths";
import { type Finding, isConcern, withSentence } from "../finding";

/** For a file that only `own` loads: where `other` has the same text, and does not load it. */
function unloadedCopies(own: Config, other: Config): (file: string) => string | undefined {
  const [here, there] = [own.snapshot.entries, other.snapshot.entries];
  const [ownFiles, otherFiles] = [new Set(own.files), new Set(other.files)];
  const loadedBlobs = new Set(other.files.map((file) => there.get(file)?.id));
  const onlyThere = once(() => {
    const paths = changedPaths(own.snapshot, other.snapshot).filter((path) => !here.has(path));
    return new Map(paths.map((path) => [there.get(path)?.id, path]));
  });
  return (file) => {
    const id = here.get(file)?.id;
    if (!ownFiles.has(file) || otherFiles.has(file) || loadedBlobs.has(id)) return undefined;
    return there.get(file)?.id === id ? file : onlyThere().get(id);
  };
}

export function explainNewlyLoaded(findings: Finding[], base: Config, head: Config): Finding[] {
  if (!findings.some(isConcern)) return findings;
  const copiesOf = { head: unloadedCopies(head, base), base: unloadedCopies(base, head) };
  return findings.map((each) => {
    const copy = isConcern(each) && copiesOf[each.side](each.file);
    if (!copy) return each;
    if (each.side === "head")
      return withSentence(each, say`The file's text is not new, but it did not load here before.`);
    return withSentence(each, say`The file's text is still in ${copy}, but does not load here from that place.`);
  });
}

/** What an ignored plugin gains is judged now, because the repair of its manifest is only medium. */
export function explainIgnoredPlugin(findings: Finding[], { setup, plugins: [plugin] }: Config): Finding[] {
  if (!setup?.plugin || !plugin?.fault) return findings;
  const sentence = say`That holds once the plugin is repaired. Claude Code now ignores it: ${plugin.fault.reason}.`;
  return findings.map((each) =>
    isConcern(each) && each.side === "head" && each.kind !== "plugin" ? withSentence(each, sentence) : each,
  );
}
