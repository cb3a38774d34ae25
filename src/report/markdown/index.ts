import type { Prose } from "../../base/prose";
import { type FindingWithStatus, isBlocking, type Outcome, type Status } from "../../policy/outcome";
import { code, markdownText } from "../escape";
import { comparedProse, howToFix } from "../wording";
import { briefText, fullItem, type Item, type Links } from "./finding";
import { body, type Items, withoutRepeatedCauses } from "./layout";
import { OTHER_WAYS, statusOf, TITLE } from "./status";
import { fold, list, listItem, paragraphs } from "./syntax";

export const COMMENT_BYTES = 65_536;
export const SUMMARY_BYTES = 1024 * 1024;

/** Room for the headings, the folds and the count of what is left out. */
const FRAME_BYTES = 3000;

interface MarkdownOptions {
  maxBytes?: number;
  /** Such as `https://github.com/acme/shop`. With it, places are links. */
  repositoryUrl?: string;
  /** The commits to link to, if not the ones compared. */
  linkCommits?: Links;
  notices?: Prose[];
}

const bytesOf = (item: string): number => Buffer.byteLength(`${listItem(item)}\n`);
const isWaivable = ({ kind, status }: FindingWithStatus): boolean => status === "blocking" && kind !== "forbidden";
const quoted = (notices: Prose[]): string[] => notices.slice(0, 8).map((notice) => `> ${markdownText(notice)}`);

/**
 * Fills the room in order of need: a short line for each blocking finding, then their full text, then the others.
 * `all` also has the findings that share another's row. Each needs a waiver of its own, so its id is listed.
 */
function fit({ findings }: Outcome, all: Outcome, room: number, links?: Links): { items: Items; ids: Items } {
  const [items, ids]: [Items, Items] = [new Map(), new Map()];
  let spare = room;
  function fill(target: Items, some: FindingWithStatus[], render: (finding: FindingWithStatus) => Item): void {
    for (const finding of some) {
      const [before, item] = [target.get(finding), render(finding)];
      const cost = bytesOf(item.text) - (before ? bytesOf(before.text) : 0);
      if (cost > spare) return;
      spare -= cost;
      target.set(finding, item);
    }
  }
  const having = (...statuses: Status[]): FindingWithStatus[] =>
    findings.filter(({ status }) => statuses.includes(status));
  const withDiff = (some: FindingWithStatus[]): FindingWithStatus[] =>
    some.filter((finding) => items.get(finding)?.form === "diff");
  const brief = (finding: FindingWithStatus): Item => ({ text: briefText(finding), form: "brief" });
  const withId = (finding: FindingWithStatus): Item => ({
    text: `${code(finding.id)} ${briefText(finding)}`,
    form: "brief",
  });
  const full = (finding: FindingWithStatus): Item => fullItem(finding, links);
  const whole = (finding: FindingWithStatus): Item => fullItem(finding, links, true);

  fill(items, having("blocking"), brief);
  if (items.size < having("blocking").length) return { items, ids };
  fill(items, having("blocking"), full);
  fill(items, having("waived", "approved"), full);
  fill(ids, all.findings.filter(isWaivable), withId);
  fill(items, withDiff(having("blocking")), whole);
  fill(items, having("reported"), full);
  fill(items, withDiff(having("waived", "approved", "reported")), whole);
  return { items, ids };
}

function leftOut({ findings }: Outcome, items: Items): string {
  const missing = findings.filter((finding) => !items.has(finding));
  const blocking = missing.filter(isBlocking).length;
  const count = `**${missing.length} more did not fit, ${blocking > 0 ? blocking : "none"} of them blocking.**`;
  return missing.length > 0 ? `${count} The JSON report has every finding.` : "";
}

export function markdownReport(whole: Outcome, options: MarkdownOptions = {}): string {
  const outcome = { ...whole, findings: withoutRepeatedCauses(whole.findings) };
  const { maxBytes = SUMMARY_BYTES, repositoryUrl, linkCommits = outcome, notices = [] } = options;
  const treeOf = (side: keyof Links): string => `${repositoryUrl}/blob/${linkCommits[side]}`;
  const links = repositoryUrl ? { base: treeOf("base"), head: treeOf("head") } : undefined;
  const top = paragraphs(
    ...statusOf(outcome),
    ...howToFix(outcome).map(markdownText),
    ...quoted([...notices, ...outcome.policy.notices]),
  );
  const foot = `<sub>${markdownText(comparedProse(outcome))}</sub>`;
  const { items, ids } = fit(outcome, whole, maxBytes - bytesOf(top + foot) - FRAME_BYTES, links);
  const waivable = list([...ids.values()].map(({ text }) => text));
  const otherWays = outcome.findings.some(isWaivable) ? paragraphs(OTHER_WAYS, waivable) : "";
  const help = fold("Nobody to approve? Other ways to pass", otherWays);
  return `${paragraphs(top, body(outcome, items), leftOut(outcome, items), help, foot)}\n`;
}

export const failureMarkdown = (reason: Prose, notices: Prose[] = []): string =>
  `${paragraphs(
    `${TITLE}: could not analyse`,
    `⛔ ${markdownText(reason)}`,
    "The check fails, because it cannot tell what this change lets Claude Code do.",
    ...quoted(notices),
  )}\n`;
