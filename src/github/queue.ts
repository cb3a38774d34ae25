import { Failure } from "../base/failure";
import { say } from "../base/prose";
import { approvalsOf } from "./approvals";
import { allPages, PAGE_INFO, type Page } from "./client";
import { onceMerged, tipOf } from "./comparison";
import { type Judgement, judge } from "./judge";
import { readPull } from "./pull";
import type { Run } from "./run";

interface MergeGroup {
  head_sha: string;
  head_ref: string;
  base_ref: string;
}

const QUEUE = `query Queue($owner: String!, $repo: String!, $branch: String!, $after: String) {
  repository(owner: $owner, name: $repo) {
    mergeQueue(branch: $branch) {
      entries(first: 100, after: $after) { nodes { position pullRequest { number } } ${PAGE_INFO} }
    }
  }
}`;

type Entry = { position: number; pullRequest: { number: number } | null };

/** A queue's branch is named after its last pull request, and the commit that it was built on. */
function partsOf(ref: string): { number: number; parent: string } {
  const [, number, parent] = /\/pr-(\d+)-([0-9a-f]+)$/.exec(ref) ?? [];
  if (!parent) throw new Failure(say`The merge queue's branch ${ref} names no pull request.`);
  return { number: Number(number), parent };
}

async function aheadByQuery(run: Run, branch: string, last: number): Promise<number[]> {
  const entries = await allPages(async (after) => {
    type Reply = { repository: { mergeQueue: { entries: Page<Entry> | null } | null } };
    const { mergeQueue } = (await run.github.graphql<Reply>(QUEUE, { ...run.repository, branch, after })).repository;
    if (!mergeQueue?.entries) throw new Failure(say`The branch ${branch} has no merge queue.`);
    return mergeQueue.entries;
  });
  const place = entries.find((entry) => entry?.pullRequest?.number === last)?.position ?? 0;
  return entries.flatMap((entry) => (entry?.pullRequest && entry.position < place ? [entry.pullRequest.number] : []));
}

async function aheadByRefs(run: Run, branch: string, parent: string): Promise<number[]> {
  const ref = `heads/gh-readonly-queue/${branch}/pr-`;
  const refs = await run.github.paginate(run.github.git.listMatchingRefs, { ...run.repository, ref });
  const byCommit = new Map(refs.map(({ ref, object }) => [object.sha, partsOf(ref)]));
  const ahead = new Set<number>();
  for (let entry = byCommit.get(parent); entry && !ahead.has(entry.number); entry = byCommit.get(entry.parent)) {
    ahead.add(entry.number);
  }
  return [...ahead];
}

/** The pull request that the group's branch is named after, and those ahead of it in the queue. */
async function pullsIn(run: Run, group: MergeGroup): Promise<number[]> {
  const { number, parent } = partsOf(group.head_ref);
  const branch = group.base_ref.replace("refs/heads/", "");
  // Some tokens are refused the query. The names of the refs need only `contents: read`, but are not documented.
  const ahead = await aheadByQuery(run, branch, number).catch(() => aheadByRefs(run, branch, parent));
  return [...ahead, number];
}

/** The whole group is compared with the branch, because a queue may merge all of it on its last entry's checks. */
export async function judgeGroup(run: Run, group: MergeGroup): Promise<Judgement> {
  const tip = await tipOf(run, group.base_ref);
  return judge(run, {
    tip,
    change: onceMerged(run, tip, group.head_sha),
    async approvals(policy) {
      const numbers = await pullsIn(run, group);
      return (
        await Promise.all(numbers.map(async (number) => approvalsOf(run, await readPull(run, number), policy)))
      ).flat();
    },
  });
}
