// Which findings go under which heading, and which are folded away.
import { isConcern } from "../../analyses/finding";
import type { Kind } from "../../analyses/kinds";
import { distinctBy, groupBy } from "../../base/collections";
import { listed, type Prose, plain, say } from "../../base/prose";
import type { FindingWithStatus, Outcome } from "../../policy/outcome";
import { code, markdownText } from "../escape";
import { circumstancesOf } from "../wording";
import type { Item } from "./finding";
import { approversIn } from "./status";
import { fold, list, paragraphs } from "./syntax";

/** In the order of the comment. */
const SECTIONS: Partial<Record<Kind | "critical", string>> = {
  forbidden: "Forbidden by policy",
  policy: "This check itself",
  "own-workflow": "This check itself",
  "voided-settings": "Settings that no longer load",
  "approval-bypass": "Now skips approval",
  critical: "Other critical changes",
  "write-path": "New write paths",
  "agent-tools": "Subagent tools",
};
const OTHER = "Other changes";

/** Items of one section that show without a click. */
const OPEN_ITEMS = 5;

/** The item of each finding that there is room for. */
export type Items = Map<FindingWithStatus, Item>;

/**
 * A skipped approval names the edit that caused it. So that edit's own finding needs no row,
 * unless it has a section or a status of its own.
 */
export function withoutRepeatedCauses(findings: FindingWithStatus[]): FindingWithStatus[] {
  const consequences = groupBy(findings.filter(isConcern), ({ cause }) => cause);
  const isRepeated = ({ id, status }: FindingWithStatus): boolean =>
    (consequences.get(id) ?? []).some(
      (other) => status === "reported" || (status === other.status && status !== "waived"),
    );
  return findings.filter((finding) => SECTIONS[finding.kind] || !isRepeated(finding));
}

/** The rule that a finding is about, or else the first thing that it quotes. */
const subjectOf = ({ rule, message }: FindingWithStatus): string =>
  rule ?? message.find((part) => typeof part !== "string")?.quoted ?? "";

/**
 * Equal for findings that one row can stand for: it would read the same for each, but for the subject and the place.
 * The whole message counts. Later stages add sentences to it, which a row must not hide.
 */
function rowKeyOf(finding: FindingWithStatus): string {
  const { kind, message, status, severity, file, example, alsoIn, fix, waiver } = finding;
  const subject = subjectOf(finding);
  const sentence = message.filter((part) => typeof part === "string" || part.quoted !== subject);
  const others = alsoIn?.map((place) => place.file);
  const call = example && [file, example.before, example.after, circumstancesOf(example)];
  return JSON.stringify([kind, status, severity, sentence, call, others, fix?.advice, waiver]);
}

/** Findings that say the same of different rules or files share a row. Those that do not block keep their examples. */
function rowsOf(findings: FindingWithStatus[], items: Items): string[] {
  const needsOwnRow = (finding: FindingWithStatus): boolean =>
    (!!finding.example && finding.status === "reported") || items.get(finding)?.form !== "sentence";
  function difference(finding: FindingWithStatus, first: FindingWithStatus): Prose {
    const [subject, place] = [code(subjectOf(finding)), `in ${items.get(finding)?.place}`];
    if (subjectOf(finding) === subjectOf(first)) return [place];
    return [finding.file === first.file ? subject : `${subject} ${place}`];
  }
  const shown = findings.filter((finding) => items.has(finding));
  const rows = groupBy(shown, (finding) => (needsOwnRow(finding) ? finding : rowKeyOf(finding)));
  return [...rows.values()].map(([first, ...alike]) => {
    // Launches that share a step, one for each caller, have their findings on the same line.
    const others = alike.map((finding) => difference(finding, first));
    const differences = distinctBy([difference(first, first), ...others], plain).slice(1);
    return `${items.get(first)?.text}${differences.length > 0 ? `\\\nLikewise ${plain(listed(differences, Infinity))}.` : ""}`;
  });
}

function section(title: string, texts: string[]): string {
  if (texts.length <= OPEN_ITEMS + 1) return texts.length > 0 ? paragraphs(`#### ${title}`, list(texts)) : "";
  const [open, rest] = [texts.slice(0, OPEN_ITEMS), texts.slice(OPEN_ITEMS)];
  return paragraphs(`#### ${title}`, list(open), fold(`${rest.length} more`, list(rest)));
}

export function body(outcome: Outcome, items: Items): string {
  const textsOf = (some: FindingWithStatus[] = []): string[] => rowsOf(some, items);
  function folded(title: string, some: FindingWithStatus[] = [], lead = ""): string {
    const texts = textsOf(some);
    return texts.length > 0 ? fold(`${title} (${some.length})`, paragraphs(lead, list(texts))) : "";
  }

  // While anything blocks, only that is in plain sight, with the waivers used.
  const parts = groupBy(outcome.findings, (finding) => {
    if (!isConcern(finding)) return finding.direction;
    return finding.status === "waived" || (outcome.blocks && finding.status !== "blocking") ? finding.status : "open";
  });
  const open = groupBy(parts.get("open") ?? [], ({ kind, severity }) => {
    return SECTIONS[kind] ?? (severity === "critical" ? SECTIONS.critical : OTHER);
  });
  const titles = [...new Set(Object.values(SECTIONS)), OTHER].filter((title) => open.has(title));
  const approvedBy = markdownText(say`By ${listed(approversIn(parts.get("approved") ?? []))}.`);
  return paragraphs(
    // "Other" needs something to come before it.
    ...titles.map((title, index) =>
      section(index > 0 ? title : title.replace(/^Other c/, "C"), textsOf(open.get(title))),
    ),
    section("Waived", textsOf(parts.get("waived"))),
    folded("Already approved", parts.get("approved"), approvedBy),
    folded("Below the threshold, so not blocking", parts.get("reported")),
    folded("Narrowed", parts.get("narrowed")),
    folded("Notes", parts.get("note")),
  );
}
