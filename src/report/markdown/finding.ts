import { type Example, type Finding, isConcern, suggestionOf } from "../../analyses/finding";
import { KINDS } from "../../analyses/kinds";
import { ours, type Prose } from "../../base/prose";
import type { FindingWithStatus, Status } from "../../policy/outcome";
import { beforeAndAfter } from "../before-after";
import { code, codeBlock, markdownText, suggestion, urlPath } from "../escape";
import { alsoInProse, callText, circumstancesOf, clearanceOf } from "../wording";
import { fold, paragraphs } from "./syntax";

/** The URL under which each side's files lie. */
export type Links = Record<Finding["side"], string>;

const MARKS: Record<Status, string> = { blocking: "⛔", approved: "✅", waived: "✅", reported: "⚠️" };

const OPEN_ROWS = 12;
const BRIEF_QUOTE = 70;
const LONGEST_URL = 1000;

const badge = (finding: FindingWithStatus): string =>
  isConcern(finding) ? `${MARKS[finding.status]} **${finding.severity}** ` : "";

const paragraph = (...proses: (Prose | undefined)[]): string =>
  proses.flatMap((prose) => (prose ? markdownText(prose) : [])).join(" ");

function placeText({ file, line, side }: Finding, links?: Links, most?: number): string {
  const label = code(`${file.replace(/^\.claude\//, "")}:${line}`, most);
  // Without `plain`, GitHub renders a Markdown file, and there is no line to go to.
  const url = links && `${links[side]}/${urlPath(file)}${file.endsWith(".md") ? "?plain=1" : ""}#L${line}`;
  return `${url && url.length <= LONGEST_URL ? `[${label}](${url})` : label}${side === "base" ? " on the base" : ""}`;
}

function exampleText(example: Example): string {
  const { was, before, after } = example;
  const from = was && was !== "main" ? `${before} (as ${code(was)})` : before;
  const move = before === after ? `${after}, as before` : `${from} → **${after}**`;
  const who = markdownText(circumstancesOf(example));
  return `${code(callText(example))}${who && `${who}:`} ${move}`;
}

/** The first rows show without a click. Without `isWhole`, the others are only counted. */
function diffText(rows: string[], isWhole: boolean): string {
  if (rows.length <= OPEN_ROWS + 4) return rows.length > 0 ? codeBlock("diff", rows) : "";
  const [open, rest] = [rows.slice(0, OPEN_ROWS), rows.slice(OPEN_ROWS)];
  const more = `${rest.length} more lines`;
  return paragraphs(codeBlock("diff", open), isWhole ? fold(more, codeBlock("diff", rest)) : `${more} did not fit.`);
}

const adviceText = ({ fix }: Finding): string => (fix ? `**Fix:** ${markdownText(fix.advice)}` : "");

export interface Item {
  text: string;
  /** Its file and line, for when it shares the row of another. */
  place?: string;
  /** A `sentence` has all of the finding, and no diff. */
  form: "brief" | "sentence" | "diff";
}

/** A list item: what is newly possible and where, then why, then what to do. */
export function fullItem(finding: FindingWithStatus, links: Links | undefined, isWhole = false): Item {
  const { example, waiver } = finding;
  const { message, rows } = beforeAndAfter(finding);
  const why = paragraph(message, alsoInProse(finding), waiver && clearanceOf(finding));
  const place = placeText(finding, links);
  const what = badge(finding) + (example ? `${exampleText(example)} · ${place}\\\n${why}` : `${why} · ${place}`);
  const [diff, advice] = [diffText(rows, isWhole), adviceText(finding)];
  // A blank line spaces out every item of the list, but Markdown resumes after a fold only with one.
  const gap = !diff ? "\\\n" : diff.endsWith("```") ? "\n" : "\n\n";
  return { text: `${what}${diff && `\n${diff}`}${advice && gap + advice}`, place, form: diff ? "diff" : "sentence" };
}

/** Short, whatever the repository holds. */
export function briefText(finding: FindingWithStatus): string {
  const call = finding.example ? ` ${code(callText(finding.example), BRIEF_QUOTE)}` : "";
  return `${badge(finding)}${KINDS[finding.kind]}${call} · ${placeText(finding, undefined, BRIEF_QUOTE)}`;
}

/** The body of a review comment. It belongs on the line of its suggestion, if it has one. */
export function inlineComment(finding: FindingWithStatus): string {
  const { kind, example, side } = finding;
  const { message, rows } = beforeAndAfter(finding);
  const edit = side === "head" ? suggestionOf(finding) : undefined;
  return paragraphs(
    `${badge(finding)}${markdownText([...ours(`${KINDS[kind]}. `), ...message])}`,
    example && `For example, ${exampleText(example)}`,
    diffText(rows, false),
    paragraph(alsoInProse(finding)),
    adviceText(finding),
    edit && suggestion(edit.text),
  );
}
