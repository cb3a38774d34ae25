import type { Finding } from "../analyses/finding";
import { remember } from "../base/collections";
import { type Prose, say } from "../base/prose";
import { findChanges } from "../pipeline/review";
import type { Approval } from "../policy/outcome";
import type { Policy } from "../policy/types";
import { objectionTo } from "./approvers";
import { unless } from "./client";
import { comparisonOf, sinceMergeBase } from "./comparison";
import type { Pull, Review } from "./pull";
import type { Run } from "./run";

/** What one approving review is worth. `objection` says why it covers nothing, or less than was there. */
export interface Weighed extends Approval {
  objection?: Prose;
}

/** Each push by an approver costs an analysis. Past this many, they count as an author. */
const MOST_PUSHES = 10;
const PUSHES = ["push", "force_push", "branch_creation"];

/** GitHub moves an approval along with a rebase that it takes for the same patch. This undoes such moves. */
function commitSeen({ forcePushes }: Pull, { commit, submittedAt }: Review): string | undefined {
  return forcePushes.reduceRight(
    (seen, push) => (push.createdAt > submittedAt && push.afterCommit?.oid === seen ? push.beforeCommit?.oid : seen),
    commit?.oid,
  );
}

/** GitHub's own record of who pushed. The names in a commit are whatever its maker typed. */
async function pushesBy(run: Run, { source }: Pull, actor: string): Promise<{ before: string; after: string }[]> {
  const reply =
    source && (await run.github.repos.listActivities({ ...source, actor, per_page: 100 }).catch(unless(403, 404)));
  return reply?.data.filter(({ activity_type }) => PUSHES.includes(activity_type)) ?? [];
}

/** Each person's latest verdict, where that approves. `current` spares a second analysis of the head. */
export function approvalsOf(run: Run, pull: Pull, policy: Policy, current?: Finding[]): Promise<Weighed[]> {
  async function findingsAt(commit: string): Promise<Finding[]> {
    if (commit === pull.head && current) return current;
    const change = await (commit === pull.head
      ? comparisonOf(run, pull)
      : sinceMergeBase(run, pull.tip, commit).catch(unless(404)));
    return change ? findChanges(change.base, change.head, policy) : [];
  }
  const known = new Map<string, Promise<Set<string>>>();
  const idsAt = async (commit: string): Promise<Set<string>> =>
    /^0+$/.test(commit)
      ? new Set()
      : remember(known, commit, async () => new Set((await findingsAt(commit)).map(({ id }) => id)));

  async function introducedBy({ before, after }: { before: string; after: string }): Promise<string[]> {
    const [earlier, later] = await Promise.all([idsAt(before), idsAt(after)]);
    return [...later].filter((id) => !earlier.has(id));
  }

  async function weigh(by: string, review: Review): Promise<Weighed> {
    const nothing = (objection: Prose): Weighed => ({ by, findings: new Set(), objection });
    const objection = await objectionTo(run, pull, policy, review);
    if (objection) return nothing(objection);
    const seen = commitSeen(pull, review);
    if (!seen || !review.commit) return nothing(say`the commit that they approved is gone`);
    // A branch can also be pushed back to a commit that was approved, so the findings must be at both.
    const [reported, traced, pushes] = await Promise.all([
      idsAt(review.commit.oid),
      idsAt(seen),
      pushesBy(run, pull, by),
    ]);
    if (pushes.length > MOST_PUSHES) return nothing(say`they pushed to this branch more than ${MOST_PUSHES} times`);
    const own = new Set((await Promise.all(pushes.map(introducedBy))).flat());
    const existing = [...reported].filter((id) => traced.has(id));
    const findings = new Set(existing.filter((id) => !own.has(id)));
    return {
      by,
      findings,
      objection: findings.size < existing.length ? say`they pushed the change themselves` : undefined,
    };
  }

  const latest = new Map(pull.reviews.flatMap((review) => (review.author ? [[review.author.login, review]] : [])));
  return Promise.all(
    [...latest].filter(([, { state }]) => state === "APPROVED").map(([by, review]) => weigh(by, review)),
  );
}
