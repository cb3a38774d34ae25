// Files that matter for where they are, and places that cannot be read.
import { listed, ours, say } from "../../../base/prose";
import type { Unreadable } from "../../../config/types";
import type { Value } from "../../../facts/keys/vocabulary";
import { CLAUDE_FILES } from "../../../facts/project-files";
import { type Finding, finding } from "../../finding";
import type { Kind } from "../../kinds";
import { type FileEdit, siteOfEdit, type TreeEdits, verbOf } from "./tree-edits";

/** One finding for the files that are added or edited, and one for those that are deleted. */
export function fileFindings(edits: FileEdit[], fact: Value, kind: Kind): Finding[] {
  return [edits.filter(({ after }) => after), edits.filter(({ after }) => !after)].flatMap((some) => {
    const [first] = some;
    if (!first) return [];
    const direction = first.after ? fact.whenSet : fact.whenRemoved;
    const verb = some.length === 1 ? `is ${verbOf(first)}` : first.after ? "are added or edited" : "are deleted";
    const edit = say`${listed(
      some.map(({ file }) => file),
      4,
    )} ${ours(verb)}.`;
    return finding({
      ...siteOfEdit(first),
      kind,
      direction,
      severity: direction === "narrowed" ? "low" : fact.severity,
      message: direction === "narrowed" ? edit : say`${edit} ${ours(fact.effect)}.`,
      identity: some.map(({ file, after }) => [file, after]),
    });
  });
}

export function claudeFileFindings(edits: TreeEdits): Finding[] {
  return edits.paths().flatMap((path) => {
    const start = `/${path}`.lastIndexOf("/.claude/");
    const inner = path.slice(start + ".claude/".length);
    const fact = start < 0 ? undefined : CLAUDE_FILES.find(([paths]) => paths.test(inner))?.[1];
    return fact ? fileFindings(edits.at(path), fact, "script") : [];
  });
}

/** What the base could not read either was let in by an earlier review. */
export function unreadableFindings(base: Unreadable[], head: Unreadable[]): Finding[] {
  const known = new Set(base.map(({ path, id }) => `${path}\0${id}`));
  return head
    .filter(({ path, id }) => !known.has(`${path}\0${id}`))
    .map(({ path, line, id, reason }) =>
      finding({
        file: path,
        line,
        kind: "unreadable",
        direction: "review",
        severity: "high",
        message: say`${path} cannot be checked, and may grant anything: ${reason}.`,
        identity: [path, id],
      }),
    );
}
