// Where in a pull request's diff a finding's comment goes.
import parseDiff from "parse-diff";
import { type Finding, suggestionOf } from "../analyses/finding";
import type { FindingWithStatus } from "../policy/outcome";

interface DiffLine {
  side: "LEFT" | "RIGHT";
  line: number;
  text: string;
  changed: boolean;
}

const linesOf = (patch: string): DiffLine[] =>
  (parseDiff(patch)[0]?.chunks ?? [])
    .flatMap(({ changes }) => changes)
    .filter(({ content }) => !content.startsWith("\\"))
    .map((change) => ({
      side: change.type === "del" ? "LEFT" : "RIGHT",
      line: change.type === "normal" ? change.ln2 : change.ln,
      text: change.content.slice(1).trimEnd(),
      changed: change.type !== "normal",
    }));

/** Findings count lines in the merged file and GitHub in the pull request's own, so a line is found by its text. */
function nearest(diff: DiffLine[], side: Finding["side"], lines: string[], line: number): DiffLine | undefined {
  const distance = (candidate: DiffLine): number => Math.abs(candidate.line - line);
  return diff
    .filter((candidate) => candidate.text === lines[line - 1] && (candidate.side === "LEFT") === (side === "base"))
    .sort((a, b) => distance(a) - distance(b))[0];
}

/** A suggestion replaces the line that it stands on, so another line with the same text will not do. */
function editedLine(finding: Finding, diff: DiffLine[], lines: string[]): DiffLine | undefined {
  const edit = finding.side === "head" && suggestionOf(finding);
  const found = edit && nearest(diff, "head", lines, edit.line);
  if (!found) return undefined;
  return found.line === edit.line || lines.indexOf(found.text) === lines.lastIndexOf(found.text) ? found : undefined;
}

/** `lines` are those of the finding's file, on the finding's side. */
export function placeFor(
  finding: FindingWithStatus,
  patch: string,
  lines: string[],
): { place?: DiffLine; offersEdit: boolean } {
  const diff = linesOf(patch);
  const edited = editedLine(finding, diff, lines);
  if (edited || finding.status !== "blocking") return { place: edited, offersEdit: true };
  // One comment outside the diff loses them all. A cause that lies there is raised at the file's first change.
  const place = nearest(diff, finding.side, lines, finding.line) ?? diff.find(({ changed }) => changed);
  return { place, offersEdit: false };
}
