// GitHub's own record of who pushed. The names in a commit are whatever its maker typed.
import { allPages, PAGE_INFO, type Page, unless } from "./client";
import { mergeBaseOf } from "./comparison";
import type { Pull } from "./pull";
import type { Run } from "./run";

export interface Push {
  before: string;
  after: string;
}

/** Each push by an approver costs an analysis. Past this many, they count as an author. */
export const MOST_PUSHES = 10;

const MERGED = `query Merged($owner: String!, $repo: String!, $head: String!, $base: String!, $after: String) {
  repository(owner: $owner, name: $repo) {
    pullRequests(first: 100, after: $after, states: [MERGED], headRefName: $head, baseRefName: $base) {
      nodes { mergedAt headRepository { nameWithOwner } } ${PAGE_INFO}
    }
  }
}`;

type Source = NonNullable<Pull["source"]>;

/** When the branch was merged into the same base before. A squash leaves no other trace of that. */
async function mergeTimes(run: Run, source: Source, base: string): Promise<string[]> {
  type Merged = { mergedAt: string; headRepository: { nameWithOwner: string } | null };
  const variables = { ...run.repository, head: source.ref.replace("refs/heads/", ""), base };
  const pulls = await allPages(async (after) => {
    type Reply = { repository: { pullRequests: Page<Merged> } };
    return (await run.github.graphql<Reply>(MERGED, { ...variables, after })).repository.pullRequests;
  });
  const name = `${source.owner}/${source.repo}`;
  return pulls.flatMap((pull) => (pull?.headRepository?.nameWithOwner === name ? [pull.mergedAt] : []));
}

/** The pushes and merges by `actor` that may have brought something into this pull request. */
export async function pushesBy(run: Run, { source, branch, tip }: Pull, actor: string): Promise<Push[]> {
  if (!source) return [];
  const { listActivities } = run.github.repos;
  // Newest first. The log covers the whole life of the branch's name.
  const log = await listActivities({ ...source, actor, per_page: 100 }).catch(unless(403, 404));
  const all = log?.data.filter(({ activity_type }) => activity_type !== "branch_deletion") ?? [];
  if (all.length === 0) return [];

  const [creations, merges] = await Promise.all([
    listActivities({ ...source, activity_type: "branch_creation", per_page: 1 }),
    mergeTimes(run, source, branch),
  ]);
  const since = [...creations.data.map(({ timestamp }) => timestamp), ...merges].sort().at(-1) ?? "";
  const recent = all.filter(({ timestamp }) => timestamp >= since).slice(0, MOST_PUSHES + 1);
  const isMerged = await Promise.all(
    recent.map(async ({ after }) => (await mergeBaseOf(run, tip, after).catch(unless(404))) === after),
  );
  return isMerged.includes(true) ? recent.slice(0, isMerged.indexOf(true)) : recent;
}
