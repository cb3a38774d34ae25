// From the refs that a person types to the snapshots that a command compares.
import { Failure } from "../base/failure";
import { type Prose, say } from "../base/prose";
import { git, tryGit } from "./git";
import type { Commit, GitObjects } from "./objects";
import type { Snapshot } from "./snapshot";
import { stagedFiles, workingTree } from "./working-tree";

const DEFAULT_BRANCHES = ["origin/HEAD", "origin/main", "origin/master", "main", "master"];

export const UNSHALLOW = say`This clone is shallow: run ${"git fetch --unshallow"}, or check out with ${"fetch-depth: 0"}.`;

const unlessShallow = (cure: Prose): Prose =>
  tryGit("rev-parse", "--is-shallow-repository") === "true" ? UNSHALLOW : cure;

async function commitOf(objects: GitObjects, ref: string): Promise<Commit> {
  const [commit] = await objects.commits([ref]);
  if (commit) return commit;
  const cure =
    ref === "HEAD" ? say`Make a first commit.` : say`Check its spelling, or fetch it: ${"git fetch origin"}.`;
  throw new Failure(say`${ref} names no commit in this repository. ${unlessShallow(cure)}`);
}

async function defaultBranch(objects: GitObjects): Promise<string> {
  const branch = DEFAULT_BRANCHES[(await objects.commits(DEFAULT_BRANCHES)).findIndex(Boolean)];
  if (branch) return branch;
  throw new Failure(say`Found no default branch to compare with. Name one with ${"--base REF"}.`);
}

/** The merge base of `tip` and a commit that has `heads` as its parents. */
async function mergeBase(objects: GitObjects, tip: Commit, heads: Commit[]): Promise<Commit | undefined> {
  if (heads.some(({ id, parents }) => id === tip.id || parents.includes(tip.id))) return tip;
  const id = tryGit("merge-base", tip.id, ...heads.map((head) => head.id));
  return id === undefined ? undefined : commitOf(objects, id);
}

interface Refs {
  /** The default branch, if absent. */
  base?: string;
  /** If absent, the working tree, or the index with `staged`. */
  head?: string;
  staged?: boolean;
}

export interface Sides {
  /** The tip of the base branch. */
  tip: Snapshot;
  /** The merge base. */
  base: Snapshot;
  head: Snapshot;
}

export async function sidesOf(objects: GitObjects, refs: Refs): Promise<Sides> {
  const [baseRef, headRef] = [refs.base ?? (await defaultBranch(objects)), refs.head ?? "HEAD"];
  const [tip, head] = [await commitOf(objects, baseRef), await commitOf(objects, headRef)];
  // Uncommitted files hold what a merge in progress brings in, and its commit will have both parents.
  const [merging] = refs.head === undefined ? await objects.commits(["MERGE_HEAD"]) : [];
  const base = await mergeBase(objects, tip, merging ? [head, merging] : [head]);
  if (!base) {
    const cure = unlessShallow(say`Name a branch that it came from with ${"--base REF"}.`);
    throw new Failure(say`${headRef} shares no history with ${baseRef}. ${cure}`);
  }
  await objects.readTrees(refs.head === undefined ? [tip, base] : [tip, base, head]);
  const atBase = await objects.snapshot(base);
  return {
    tip: tip.id === base.id ? atBase : await objects.snapshot(tip),
    base: atBase,
    head: refs.head === undefined ? (refs.staged ? stagedFiles : workingTree)(objects) : await objects.snapshot(head),
  };
}

/** The commit that `ref` names or, without one, the working tree. */
export const snapshotAt = async (objects: GitObjects, ref: string | undefined): Promise<Snapshot> =>
  ref === undefined ? workingTree(objects) : objects.snapshot(await commitOf(objects, ref));

/** A commit and its first parent. The first commit of a repository has none. */
export interface CommitWithParent {
  commit: Commit;
  parent?: Commit;
}

/** The last `count` commits along first parents, newest first. `isCut` if a shallow clone holds fewer. */
export async function lastCommits(
  objects: GitObjects,
  ref: string,
  count: number,
): Promise<{ steps: CommitWithParent[]; isCut: boolean }> {
  const { id } = await commitOf(objects, ref);
  const ids = git(["rev-list", "--first-parent", `--max-count=${count + 1}`, id, "--"])
    .toString()
    .trim()
    .split("\n");
  const commits = (await objects.commits(ids)).filter((commit) => commit !== undefined);
  const all = commits.slice(0, count).map((commit, index) => ({ commit, parent: commits[index + 1] }));
  const steps = all.filter(({ commit, parent }) => parent || commit.parents.length === 0);
  return { steps, isCut: steps.length < all.length };
}
