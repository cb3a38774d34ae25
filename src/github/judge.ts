import type { Finding } from "../analyses/finding";
import { listed, type Prose, say } from "../base/prose";
import { findChangesAndFixes } from "../pipeline/review";
import { decide, type FindingWithStatus, type Outcome } from "../policy/outcome";
import type { Policy } from "../policy/types";
import type { PullOutcome } from "../report/markdown/status";
import { approvalsOf, type CheckedApproval } from "./approvals";
import { isTeam, maySelfApprove } from "./approvers";
import { reasonOf } from "./client";
import { type Comparison, comparisonOf } from "./comparison";
import { isFromFork, type Pull } from "./pull";
import { MissingSecret, type Run } from "./run";

interface Notices {
  notices: Prose[];
  /** Whether a token that this run was not given might have let it pass. */
  lacksSecret?: boolean;
}

export interface Judgement extends Comparison, Notices {
  outcome: PullOutcome;
}

interface Unanswered extends Notices {
  failure: Prose;
}

/** The outcome of a check, or why there is none. */
export type Answer = Judgement | Unanswered;

export const unanswered = (error: unknown): Unanswered => ({
  failure: reasonOf(error),
  notices: [],
  lacksSecret: error instanceof MissingSecret,
});

export const needsApproval = ({ status, kind }: FindingWithStatus): boolean =>
  status === "approved" || (status === "blocking" && kind !== "forbidden");

/** What to judge. */
interface Case {
  /** The commit whose policy applies. */
  tip: string;
  change: Promise<Comparison>;
  /** Asked only when an approval would matter. */
  approvals?: (policy: Policy, findings: Finding[]) => Promise<CheckedApproval[]>;
  reportOnly?: boolean;
}

/** Enough to explain a red check, however many passers-by have approved. */
const MOST_EXPLAINED = 5;

function whyStillBlocked(run: Run, { policy, findings }: Outcome, approvals: CheckedApproval[]): Notices {
  if (!findings.some((finding) => finding.status === "blocking" && needsApproval(finding))) return { notices: [] };
  const notices = approvals
    .slice(-MOST_EXPLAINED)
    .map(
      ({ by, objection = say`it is of an earlier commit` }) =>
        say`The approval by ${by} does not clear what blocks: ${objection}.`,
    );
  const teams = policy.approvers.flat().filter(isTeam);
  if (teams.length === 0 || run.teams) return { notices };
  const unseen = say`Approval by ${listed(teams)} cannot be seen: the workflow's token cannot read teams. Set the \`team-token\` input.`;
  return { notices: [...notices, unseen], lacksSecret: true };
}

export async function judge(run: Run, { approvals: readApprovals, reportOnly, ...given }: Case): Promise<Judgement> {
  const [tip, change] = await Promise.all([run.snapshots.of(run.repository, given.tip), given.change]);
  const loaded = await run.policyAt(tip, change);
  const policy: Policy = reportOnly ? { ...loaded, failOn: "never" } : loaded;
  const findings = await findChangesAndFixes(change.base, change.head, loaded, run.job);
  const evidence = { findings, policy, base: change.base.name, head: change.head.name, now: new Date() };
  const unapproved = decide(evidence);
  const approvals = (unapproved.findings.some(needsApproval) && (await readApprovals?.(policy, findings))) || [];
  const outcome = approvals.length > 0 ? decide({ ...evidence, approvals }) : unapproved;
  return { ...change, outcome, ...whyStillBlocked(run, outcome, approvals) };
}

export async function judgePull(run: Run, pull: Pull): Promise<Answer> {
  try {
    const { outcome, ...rest } = await judge(run, {
      tip: pull.tip,
      change: comparisonOf(run, pull),
      approvals: (policy, findings) => approvalsOf(run, pull, policy, findings),
    });
    // Only a review tells whether its author can push. A branch in this repository suggests it.
    const authorMayAccept = maySelfApprove(outcome.policy, pull, pull.author, !isFromFork(run, pull));
    // A reader knows the head's id, and not the test merge's.
    return { ...rest, outcome: { ...outcome, head: pull.head, authorMayAccept } };
  } catch (error) {
    return unanswered(error);
  }
}
