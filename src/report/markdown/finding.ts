import { type Example, type Finding, isConcern } from "../../analyses/finding";
import { KINDS } from "../../analyses/kinds";
import { ours, type Prose } from "../../base/prose";
import type { Judged, Status } from "../../policy/outcome";
import { code, markdownText, suggestion, urlPath } from "../escape";
import { alsoInProse, callText, standingOf, whoCalls } from "../wording";

/** The URL under which each side's files lie. */
export type Links = Record<Finding["side"], string>;

const MARKS: Record<Status, string> = { blocking: "⛔", approved: "✅", waived: "✅", reported: "⚠️" };

const BRIEF_QUOTE = 70;
const LONGEST_URL = 1000;

const badge = (finding: Judged): string =>
  isConcern(finding) ? `${MARKS[finding.status]} **${finding.severity}** ` : "";

const sentences = (...proses: (Prose | undefined)[]): string =>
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
  const who = markdownText(whoCalls(example));
  return `${code(callText(example))}${who && `${who}:`} ${move}`;
}

/** The text of a list item: what is newly possible and where, then why. */
export function fullItem(finding: Judged, links?: Links): string {
  const { message, example, fix, waiver } = finding;
  const why = sentences(message, alsoInProse(finding), fix?.advice, waiver && standingOf(finding));
  const place = placeText(finding, links);
  return badge(finding) + (example ? `${exampleText(example)} · ${place}\\\n  ${why}` : `${why} ${place}`);
}

/** Short, whatever the repository holds. */
export function briefItem(finding: Judged): string {
  const call = finding.example ? ` ${code(callText(finding.example), BRIEF_QUOTE)}` : "";
  return `${badge(finding)}${KINDS[finding.kind]}${call} · ${placeText(finding, undefined, BRIEF_QUOTE)}`;
}

/** The body of a review comment on the finding's line. */
export function inlineComment(finding: Judged): string {
  const { kind, message, example, fix, side } = finding;
  const offer = side === "head" && fix?.replacement !== undefined && suggestion(fix.replacement);
  const paragraphs = [
    `${badge(finding)}${markdownText([...ours(`${KINDS[kind]}. `), ...message])}`,
    example && `For example, ${exampleText(example)}`,
    sentences(alsoInProse(finding), fix?.advice),
    offer,
  ];
  return paragraphs.filter(Boolean).join("\n\n");
}
