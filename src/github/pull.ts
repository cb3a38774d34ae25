import { POLICY_FILE } from "../policy/load";
import { allPages, PAGE_INFO, type Page } from "./client";
import { isDecision, type Review, reversalTimes } from "./reviews";
import type { Run } from "./run";

type Commit = { oid: string };

interface Comment {
  id: number;
  body: string;
  isOurs: boolean;
}

/** The first comment on a line. */
export interface Thread extends Comment {
  hasReplies: boolean;
}

interface ForcePush {
  createdAt: string;
  beforeCommit: Commit | null;
  afterCommit: Commit | null;
}

/** A pull request as it is now. An event's payload tells how it was, which on a re-run may be weeks ago. */
export interface Pull {
  number: number;
  open: boolean;
  author?: string;
  /** The person who owns the repository, unless an organisation does. */
  owner?: string;
  head: string;
  /** Where the head branch lives, unless that repository is gone. */
  source?: { owner: string; repo: string; ref: string };
  branch: string;
  /** The base branch's current commit. */
  tip: string;
  conflicts: boolean;
  testMerge?: { id: string; parents: string[] };
  /** When the base branch was last changed to another. */
  retargetedAt?: string;
  /** When an approval was last dismissed or taken back. */
  withdrawnAt?: string;
  /** Whether GitHub left out a review or an event, which may have ended an approval. */
  hasGaps: boolean;
  /** Oldest first, as are the rest. */
  forcePushes: ForcePush[];
  reviews: Review[];
  comments: Comment[];
  threads: Thread[];
}

const COMMENT = "fullDatabaseId body viewerDidAuthor";

const LISTS = {
  reviews: `reviews(first: 100, after: $after, states: [APPROVED, CHANGES_REQUESTED, DISMISSED, COMMENTED]) {
    nodes { state body submittedAt authorCanPushToRepository author { login __typename } editor { login } commit { oid } }
    ${PAGE_INFO}
  }`,
  comments: `comments(first: 100, after: $after) { nodes { ${COMMENT} } ${PAGE_INFO} }`,
  history: `history: timelineItems(
    first: 100, after: $after, itemTypes: [HEAD_REF_FORCE_PUSHED_EVENT, BASE_REF_CHANGED_EVENT, REVIEW_DISMISSED_EVENT]
  ) {
    nodes {
      ... on HeadRefForcePushedEvent { createdAt beforeCommit { oid } afterCommit { oid } }
      ... on BaseRefChangedEvent { retargetedAt: createdAt }
      ... on ReviewDismissedEvent { dismissedAt: createdAt }
    } ${PAGE_INFO}
  }`,
  threads: `threads: reviewThreads(first: 100, after: $after) {
    nodes { comments(first: 2) { nodes { ${COMMENT} } } } ${PAGE_INFO}
  }`,
};

type CommentNode = { fullDatabaseId: string; body: string; viewerDidAuthor: boolean };

interface Lists {
  reviews: Review;
  comments: CommentNode;
  history: ForcePush | { retargetedAt: string } | { dismissedAt: string };
  threads: { comments: { nodes: (CommentNode | null)[] } };
}

type Pages = { [List in keyof Lists]: Page<Lists[List]> };

const STATE = `state author { login } headRefOid headRefName headRepository { name owner { login } }
  baseRefName baseRefOid baseRef { target { oid } }
  mergeable potentialMergeCommit { oid parents(first: 2) { nodes { oid } } }
  ${Object.values(LISTS).join(" ")}`;

interface Reply {
  owner: { login: string; __typename: string };
  policy: (Commit & { text: string | null }) | null;
  pullRequest: Pages & {
    state: string;
    author: { login: string } | null;
    headRefOid: string;
    headRefName: string;
    headRepository: { name: string; owner: { login: string } } | null;
    baseRefName: string;
    baseRefOid: string;
    baseRef: { target: Commit } | null;
    mergeable: string;
    potentialMergeCommit: (Commit & { parents: { nodes: (Commit | null)[] } }) | null;
  };
}

async function queryPull(run: Run, number: number, fields: string, after: string | null, beside = ""): Promise<Reply> {
  const query = `query Pull($owner: String!, $repo: String!, $number: Int!, $after: String) {
    repository(owner: $owner, name: $repo) { pullRequest(number: $number) { ${fields} } ${beside} }
  }`;
  return (await run.github.graphql<{ repository: Reply }>(query, { ...run.repository, number, after })).repository;
}

const wholeList = <List extends keyof Lists>(
  run: Run,
  number: number,
  list: List,
  first: Pages[List],
): Promise<(Lists[List] | null)[]> =>
  allPages(async (after) => {
    const pages: Pages = (await queryPull(run, number, LISTS[list], after)).pullRequest;
    return pages[list];
  }, first);

const commentOf = ({ fullDatabaseId, body, viewerDidAuthor }: CommentNode): Comment => ({
  id: Number(fullDatabaseId),
  body,
  isOurs: viewerDidAuthor,
});

function threadOf({ comments }: Lists["threads"]): Thread[] {
  const [first, ...replies] = comments.nodes;
  return first ? [{ ...commentOf(first), hasReplies: replies.length > 0 }] : [];
}

const present = <T>(nodes: (T | null)[]): T[] => nodes.filter((node) => node !== null);

export async function readPull(run: Run, number: number): Promise<Pull> {
  // The default branch's policy is nearly always the one wanted next. It is kept by its id, so a wrong guess is harmless.
  const likelyPolicy = `policy: object(expression: "HEAD:${POLICY_FILE}") { oid ... on Blob { text } }`;
  const beside = `${likelyPolicy} owner { login __typename }`;
  const { pullRequest: pull, policy, owner } = await queryPull(run, number, STATE, null, beside);
  if (policy) run.snapshots.prime({ ...run.repository, id: policy.oid }, policy.text);
  const [reviews, comments, history, threads] = await Promise.all([
    wholeList(run, number, "reviews", pull.reviews),
    wholeList(run, number, "comments", pull.comments),
    wholeList(run, number, "history", pull.history),
    wholeList(run, number, "threads", pull.threads),
  ]);
  const events = present(history);
  const dismissalTimes = events.flatMap((event) => ("dismissedAt" in event ? [event.dismissedAt] : []));
  const { headRepository: source, potentialMergeCommit: merge } = pull;
  return {
    number,
    open: pull.state === "OPEN",
    author: pull.author?.login,
    owner: owner.__typename === "User" ? owner.login : undefined,
    head: pull.headRefOid,
    source: source
      ? { owner: source.owner.login, repo: source.name, ref: `refs/heads/${pull.headRefName}` }
      : undefined,
    branch: pull.baseRefName,
    tip: pull.baseRef?.target.oid ?? pull.baseRefOid,
    conflicts: pull.mergeable === "CONFLICTING",
    testMerge: merge ? { id: merge.oid, parents: present(merge.parents.nodes).map(({ oid }) => oid) } : undefined,
    retargetedAt: events.findLast((event) => "retargetedAt" in event)?.retargetedAt,
    withdrawnAt: [...dismissalTimes, ...reversalTimes(present(reviews))].sort().at(-1),
    hasGaps: reviews.includes(null) || history.includes(null),
    forcePushes: events.filter((event) => "createdAt" in event),
    reviews: present(reviews).filter((review) => isDecision(review, pull.author?.login)),
    comments: present(comments).map(commentOf),
    threads: present(threads).flatMap(threadOf),
  };
}

export const isFromFork = ({ repository }: Run, { source }: Pull): boolean =>
  source?.owner !== repository.owner || source.repo !== repository.repo;

const OPEN_PULLS = `query OpenPulls($owner: String!, $repo: String!, $after: String) {
  repository(owner: $owner, name: $repo) {
    pullRequests(first: 100, after: $after, states: [OPEN]) {
      nodes { number headRefOid } ${PAGE_INFO}
    }
  }
}`;

/** The numbers of the open pull requests at this commit. A workflow run does not name those from forks. */
export async function pullsAt(run: Run, head: string): Promise<number[]> {
  type Open = { repository: { pullRequests: Page<{ number: number; headRefOid: string }> } };
  const pulls = await allPages(
    async (after) => (await run.github.graphql<Open>(OPEN_PULLS, { ...run.repository, after })).repository.pullRequests,
  );
  return present(pulls)
    .filter(({ headRefOid }) => headRefOid === head)
    .map(({ number }) => number);
}
