// The top of the comment: the result, and what to do about it.

import { isConcern, reaches } from "../../analyses/finding";
import { joinedBy, listed, ours, type Prose, say } from "../../base/prose";
import { countsOf, type FindingWithStatus, isBlocking, type Outcome } from "../../policy/outcome";
import type { Approvers } from "../../policy/types";
import { markdownText } from "../escape";
import { tally } from "../wording";

export interface PullOutcome extends Outcome {
  /** Whether the pull request's author can clear its findings. */
  authorMayAccept?: boolean;
}

export const TITLE = "### Claude Code permissions";

function result(outcome: Outcome): string {
  const { approved, waived } = countsOf(outcome);
  if (outcome.findings.some(({ kind, status }) => kind === "forbidden" && status === "blocking")) return ", forbidden";
  if (outcome.blocks) return ", approval needed";
  if (approved > 0) return ", approved";
  if (waived > 0) return ", waived";
  return outcome.findings.some(isConcern) ? ", not blocking" : "";
}

const group = (approvers: Approvers): Prose =>
  approvers === "write-access"
    ? say`someone with write access`
    : say`${ours(approvers.length > 1 ? "one of " : "")}${listed(approvers.map((name) => `@${name}`))}`;

const ACCEPT = say` As the author, you can also accept it: submit a review as "Comment" that says \`/permdiff accept\`.`;

function toPass({ findings, policy, authorMayAccept }: PullOutcome): Prose {
  const blocking = findings.filter(isBlocking);
  const forbidden = blocking.filter(({ kind }) => kind === "forbidden").length;
  const who = joinedBy(" who is also ", policy.approvers.map(group));
  const accept = authorMayAccept ? ACCEPT : [];
  if (forbidden === 0) return say`get an approving review from ${who}, or take back what is marked ⛔.${accept}`;
  const rest = forbidden < blocking.length ? say` The rest needs an approving review from ${who}.${accept}` : [];
  return say`take back what the policy forbids, which no approval clears.${rest}`;
}

export const approversIn = (findings: FindingWithStatus[]): string[] => [
  ...new Set(findings.flatMap(({ approvedBy = [] }) => approvedBy)),
];

function advice(outcome: PullOutcome): string {
  const { failOn } = outcome.policy;
  if (outcome.blocks) return `**To pass:** ${markdownText(toPass(outcome))}`;
  if (!outcome.findings.some(isConcern)) return "";
  if (failOn === "never") {
    const serious = outcome.findings.filter((finding) => isConcern(finding) && reaches(finding.severity, "high"));
    return `This check only reports. With \`fail-on: high\`, ${serious.length || "none"} of these would block.`;
  }
  const approvers = approversIn(outcome.findings);
  if (approvers.length > 0)
    return markdownText(say`Approved by ${listed(approvers)}. That lapses if a push grants more.`);
  return countsOf(outcome).waived > 0 ? "" : `Nothing reaches \`fail-on: ${failOn}\`.`;
}

export const statusOf = (outcome: PullOutcome): string[] =>
  outcome.findings.length === 0
    ? [`${TITLE}: unchanged`, "This change, as it now stands, leaves what Claude Code may do as it is."]
    : [`${TITLE}: ${tally(outcome)}${result(outcome)}`, advice(outcome)];

export const OTHER_WAYS = [
  'An author can accept their own findings with a review of the kind "Comment" that says `/permdiff accept`.',
  "That counts for the owner of a personal repository whose policy names no approvers,",
  "and for anyone with write access where the policy says `self-approval: true`.",
  "A waiver in the base branch's `.github/claude-permdiff.yml` clears one finding until a date:",
  "`waivers: [{ id: ID, reason: WHY, expires: YYYY-MM-DD }]`.",
  "Under an organisation's policy, only that policy can allow either.",
].join(" ");
