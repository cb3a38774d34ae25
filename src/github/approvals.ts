import type { Finding } from "../analyses/finding";
import { remember } from "../base/collections";
import { type Prose, say } from "../base/prose";
import { findChanges } from "../pipeline/review";
import type { Approval } from "../policy/outcome";
import type { Policy } from "../policy/types";
import { maySelfApprove, objectionTo } from "./approvers";
import { unless } from "./client";
import { comparisonOf, sinceMergeBase } from "./comparison";
import type { Pull } from "./pull";
import { MOST_PUSHES, type Push, pushesBy } from "./pushes";
import type { Review } from "./reviews";
import type { Run } from "./run";

/** What one approving review is worth. `objection` says why it covers nothing, or less than was there. */
export interface CheckedApproval extends Approval {
  objection?: Prose;
}

/** The commit that the reviewer saw. After a rebase that keeps the patch, GitHub shows the review on the new one. */
function commitSeen({ forcePushes }: Pull, { commit, submittedAt }: Review): string | undefined {
  return forcePushes.reduceRight(
    (seen, push) => (push.createdAt > submittedAt && push.afterCommit?.oid === seen ? push.beforeCommit?.oid : seen),
    commit?.oid,
  );
}

/** Each person's latest review, where that approves or accepts. `current` spares a second analysis of the head. */
export function approvalsOf(run: Run, pull: Pull, policy: Policy, current?: Finding[]): Promise<CheckedApproval[]> {
  async function findingsAt(commit: string): Promise<Finding[]> {
    if (commit === pull.head && current) return current;
    const change = await (commit === pull.head
      ? comparisonOf(run, pull)
      : sinceMergeBase(run, pull.tip, commit).catch(unless(404)));
    return change ? findChanges(change.base, change.head, policy, undefined, run.job) : [];
  }
  const known = new Map<string, Promise<Set<string>>>();
  const idsAt = async (commit: string): Promise<Set<string>> =>
    /^0+$/.test(commit)
      ? new Set()
      : remember(known, commit, async () => new Set((await findingsAt(commit)).map(({ id }) => id)));

  async function introducedBy({ before, after }: Push): Promise<string[]> {
    const [earlier, later] = await Promise.all([idsAt(before), idsAt(after)]);
    return [...later].filter((id) => !earlier.has(id));
  }

  async function check(by: string, review: Review): Promise<CheckedApproval> {
    const nothing = (objection: Prose): CheckedApproval => ({ by, findings: new Set(), objection });
    const objection = await objectionTo(run, pull, policy, review);
    if (objection) return nothing(objection);
    const seen = commitSeen(pull, review);
    if (!seen || !review.commit) return nothing(say`the commit that they approved is gone`);
    // A branch can also be pushed back to a commit that was approved, so the findings must be at both.
    const [atReviewed, atSeen, pushes] = await Promise.all([
      idsAt(review.commit.oid),
      idsAt(seen),
      maySelfApprove(policy, pull, by, review.authorCanPushToRepository) ? [] : pushesBy(run, pull, by),
    ]);
    if (pushes.length > MOST_PUSHES) return nothing(say`they pushed to this branch more than ${MOST_PUSHES} times`);
    const own = new Set((await Promise.all(pushes.map(introducedBy))).flat());
    const existing = [...atReviewed].filter((id) => atSeen.has(id));
    const findings = new Set(existing.filter((id) => !own.has(id)));
    return {
      by,
      findings,
      objection: findings.size < existing.length ? say`they pushed the change themselves` : undefined,
    };
  }

  const latest = new Map(pull.reviews.flatMap((review) => (review.author ? [[review.author.login, review]] : [])));
  return Promise.all(
    [...latest]
      .filter(([, { state }]) => state === "APPROVED" || state === "COMMENTED")
      .map(([by, review]) => check(by, review)),
  );
}
