import type { Finding } from "../analyses/finding";
import { remember } from "../base/collections";
import { Failure } from "../base/failure";
import { combine } from "../policy/combine";
import { loadPolicy, policyIdOf, policyIn, validTerms } from "../policy/load";
import { decide } from "../policy/outcome";
import { type History, type PastCheck, wouldBlock } from "../policy/past-checks";
import { type Proposal, proposalsFor, withProposals } from "../policy/proposals";
import type { Policy, PolicyText, Terms } from "../policy/types";
import type { Commit, GitObjects } from "../source/objects";
import type { CommitWithParent } from "../source/revisions";
import { Snapshot } from "../source/snapshot";
import { findChanges } from "./review";

/** Commits whose trees are asked for together. */
const READ_AHEAD = 50;

/** A check, with what is needed to repeat it under another policy. */
interface CheckedCommit {
  check: PastCheck;
  step: CommitWithParent;
  terms: Terms;
  findings: readonly Finding[];
}

/** Judges each commit as a pull request to its first parent: under that parent's policy, unless one is given. */
export async function historyOf(
  objects: GitObjects,
  steps: readonly CommitWithParent[],
  { replacement, onProgress }: { replacement?: PolicyText; onProgress?: (done: number) => void },
): Promise<History> {
  const given = replacement && (await validTerms(replacement));
  const policies = new Map<string, Promise<[Terms, Policy]>>();
  let previous: Snapshot | undefined;

  /** One commit's base is the next one's head. The same object lets them share what was made from it. */
  async function snapshotsOf({ parent, commit }: CommitWithParent): Promise<[base: Snapshot, head: Snapshot]> {
    const head = previous?.name === commit.id ? previous : await objects.snapshot(commit);
    previous = parent ? await objects.snapshot(parent) : new Snapshot("nothing", new Map(), objects);
    return [previous, head];
  }

  async function policyFor(base: Snapshot, head: Snapshot): Promise<[Terms, Policy]> {
    // A broken policy lets through only the change that repairs it, so what is in force depends on both sides.
    return remember(policies, given ? "" : policyIdOf(base) + policyIdOf(head), async () =>
      given
        ? [given, combine(undefined, given)]
        : [(await policyIn(base)).terms, await loadPolicy(base, { change: { base, head } })],
    );
  }

  async function checkCommit(step: CommitWithParent): Promise<CheckedCommit> {
    const { commit } = step;
    const [base, head] = await snapshotsOf(step);
    try {
      const [terms, policy] = await policyFor(base, head);
      const findings = await findChanges(base, head, policy);
      const outcome = decide({ findings, policy, base: base.name, head: head.name, now: new Date() });
      return { check: { commit, outcome }, step, terms, findings };
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      return { check: { commit, failure: error.reason }, step, terms: {}, findings: [] };
    }
  }

  async function passesWith(
    proposals: Proposal[],
    { check: { outcome }, step, terms, findings }: CheckedCommit,
  ): Promise<boolean> {
    if (!outcome) return false;
    const policy = combine(undefined, withProposals(terms, proposals));
    const needsAnalysis = proposals.some(({ affects }) => findings.some((finding) => affects?.(finding)));
    const found = needsAnalysis ? await findChanges(...(await snapshotsOf(step)), policy) : findings;
    return !decide({ ...outcome, findings: found, policy, now: new Date() }).blocks;
  }

  const checked: CheckedCommit[] = [];
  for (const [index, step] of steps.entries()) {
    if (index % READ_AHEAD === 0)
      await objects.readTrees(steps.slice(index, index + READ_AHEAD).map((it) => it.parent ?? it.commit));
    checked.push(await checkCommit(step));
    onProgress?.(checked.length);
  }

  const blocked = checked.filter(({ check }) => wouldBlock(check));
  async function clearedBy(proposals: Proposal[]): Promise<Commit[]> {
    const commits: Commit[] = [];
    for (const each of blocked) if (await passesWith(proposals, each)) commits.push(each.step.commit);
    return commits;
  }
  const proposals: History["proposals"] = [];
  for (const proposal of proposalsFor(blocked.flatMap(({ check }) => check.outcome ?? []))) {
    const clears = await clearedBy([proposal]);
    if (clears.length > 0) proposals.push({ ...proposal, clears });
  }
  const cleared = proposals.length > 1 ? await clearedBy(proposals) : (proposals[0]?.clears ?? []);
  return { checks: checked.map(({ check }) => check), proposals, stillBlocking: blocked.length - cleared.length };
}
