// What people do on the stand-in, and what it holds.
import { Git } from "./git";

export const NO_COMMIT = "0".repeat(40);

let lastId = 0;
export const nextId = () => ++lastId;
/** Each call is a second later than the last. */
export const now = () => new Date(Date.UTC(2027, 0, 1) + nextId() * 1000).toISOString().replace(".000", "");

export class Hosted {
  pulls = [];
  /** Workflow runs, oldest first. */
  runs = [];
  /** The pull requests in the merge queue. */
  queue = [];
  activity = [];
  writers = ["author", "maintainer", "colleague"];
  archived = false;
  /** A private repository is found only with a token that names it. */
  private = false;

  constructor(
    public name,
    public repository,
  ) {
    this.git = Git.of(repository);
    [this.owner] = name.split("/");
  }

  tip = (branch = "main") => this.git.resolve(`refs/heads/${branch}`);

  /** Commits exactly `files` on top of `onto`, which may rewrite the branch. */
  push(branch, files, { by = "author", onto = branch, merging = [], as } = {}) {
    const before = this.tip(branch) ?? NO_COMMIT;
    const after = this.repository.commit(branch, files, onto, ...merging);
    const forced = before !== NO_COMMIT && this.git.mergeBase(before, after) !== before;
    const activity_type = as ?? (before === NO_COMMIT ? "branch_creation" : forced ? "force_push" : "push");
    this.activity.unshift({
      before,
      after,
      ref: `refs/heads/${branch}`,
      activity_type,
      actor: { login: by },
      timestamp: now(),
    });
    for (const pull of this.pulls.filter((pull) => pull.branch === branch && pull.state === "OPEN"))
      pull.moveTo(after, forced);
    return after;
  }

  deleteBranch = (branch) => this.repository.git("update-ref", "-d", `refs/heads/${branch}`);

  /** Opens a pull request from a branch that exists. */
  open(branch, { base = "main", author = "author" } = {}) {
    this.pulls.push(new Pull(this, this.pulls.length + 1, branch, base, author));
    return this.pulls.at(-1);
  }

  /** Adds a pull request to the merge queue, and returns the event's `merge_group`. */
  enqueue(pull) {
    const base_sha = this.queue.at(-1)?.commit ?? this.tip();
    const head_sha = this.git.merge(base_sha, pull.head);
    const head_ref = `refs/heads/gh-readonly-queue/main/pr-${pull.number}-${base_sha}`;
    this.queue.push({ pull, commit: head_sha, ref: head_ref });
    return { base_sha, head_sha, head_ref, base_ref: "refs/heads/main" };
  }
}

class Pull {
  state = "OPEN";
  comments = [];
  reviews = [];
  /** The first comment of each thread on a line, with its `replies`. */
  inline = [];
  history = [];
  /** Set it to null for a test merge that is not ready, or to a commit for one that is stale. */
  testMerge = undefined;
  /** The name of the repository that it comes from, if that is a fork. */
  fork = undefined;

  constructor(
    public hosted,
    public number,
    public branch,
    public base,
    public author,
  ) {
    this.head = hosted.tip(branch);
  }

  push = (files, options?) => this.hosted.push(this.branch, files, options);

  moveTo(commit, forced) {
    const commits = { beforeCommit: { oid: this.head }, afterCommit: { oid: commit } };
    if (forced) this.history.push({ __typename: "HeadRefForcePushedEvent", createdAt: now(), ...commits });
    this.head = commit;
  }

  retarget(base) {
    this.base = base;
    this.history.push({ __typename: "BaseRefChangedEvent", createdAt: now() });
  }

  review(by, state = "APPROVED", body = "") {
    this.reviews.push({ by, state, body, commit: this.head, submittedAt: now() });
    return this.reviews.at(-1);
  }

  dismiss(review) {
    review.state = "DISMISSED";
    this.history.push({ __typename: "ReviewDismissedEvent", createdAt: now() });
  }

  /** Squashes it into its base, which then holds exactly `files`. */
  squash(files, by) {
    Object.assign(this, { state: "MERGED", mergedAt: now() });
    this.hosted.push(this.base, files, { by, as: "pr_merge" });
  }

  comment(by, body) {
    this.comments.push({ id: 2 ** 31 + nextId(), by, body });
    return this.comments.at(-1);
  }

  /** The event's `pull_request` as of now. Its `base.sha` is wrong, as GitHub's may be. */
  payload = () => ({ number: this.number, head: { sha: this.head }, base: { ref: this.base, sha: this.head } });
}
