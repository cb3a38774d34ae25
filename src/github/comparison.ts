import { Failure } from "../base/failure";
import { say } from "../base/prose";
import { isSameEntry, type Snapshot } from "../source/snapshot";
import type { GitHub } from "./client";
import { carryOver } from "./merge";
import type { Pull } from "./pull";
import type { Run } from "./run";

export interface Comparison {
  base: Snapshot;
  head: Snapshot;
}

export const tipOf = async (run: Run, ref: string): Promise<string> =>
  (await run.github.git.getRef({ ...run.repository, ref: ref.replace("refs/", "") })).data.object.sha;

export async function between(run: Run, from: string, to: string): Promise<Comparison> {
  const { snapshots, repository } = run;
  const [base, head] = await Promise.all([snapshots.of(repository, from), snapshots.of(repository, to)]);
  return { base, head };
}

type Compared = Awaited<ReturnType<GitHub["repos"]["compareCommitsWithBasehead"]>>["data"];

async function compared(run: Run, from: string, to: string, page: number): Promise<Compared> {
  const basehead = `${from}...${to}`;
  return (await run.github.repos.compareCommitsWithBasehead({ ...run.repository, basehead, per_page: 1, page })).data;
}

/** Every page names the merge base. Only the first holds the diff, which can time out when it is large. */
export const mergeBaseOf = async (run: Run, a: string, b: string): Promise<string> =>
  (await compared(run, a, b, 2)).merge_base_commit.sha;

/** What `commit` changed since it left the branch that is now at `tip`. */
export async function sinceMergeBase(run: Run, tip: string, commit: string): Promise<Comparison> {
  const [mergeBase] = await Promise.all([mergeBaseOf(run, tip, commit), between(run, tip, commit)]);
  return between(run, mergeBase, commit);
}

/**
 * What merging `commit` into `tip` would change, without a test merge. The merge base alone would not do: an author
 * can pick an old one, where a rule that has since gone still covers the one being added.
 */
export async function onceMerged(run: Run, tip: string, commit: string): Promise<Comparison> {
  const change = await sinceMergeBase(run, tip, commit);
  if (change.base.name === tip) return change;
  const base = await run.snapshots.of(run.repository, tip);
  const renamed = await renamedOn(run, base, change);
  return { base, head: carryOver(change, base, renamed, run.snapshots.storeOf(run.repository)) };
}

/** The new paths of the files that the change edits and `tip` has since renamed. A merge takes the edits there. */
async function renamedOn(run: Run, tip: Snapshot, { base, head }: Comparison): Promise<Map<string, string>> {
  const edited = [...head.entries].filter(([path, entry]) => !isSameEntry(entry, base.entries.get(path)));
  const orphaned = edited.map(([path]) => path).filter((path) => base.entries.has(path) && !tip.entries.has(path));
  if (orphaned.length === 0) return new Map();
  const { files = [] } = await compared(run, base.name, tip.name, 1);
  const newPaths = new Map(files.map(({ filename, previous_filename }) => [previous_filename ?? filename, filename]));
  // GitHub lists 300 files at most.
  const lost = orphaned.find((path) => !newPaths.has(path));
  if (lost === undefined) return newPaths;
  throw new Failure(
    say`The base branch no longer has ${lost}, and where its edit would land is not known. Update the branch.`,
  );
}

export function comparisonOf(run: Run, { tip, head, testMerge, conflicts }: Pull): Promise<Comparison> {
  // GitHub leaves a test merge standing for hours after the base has moved.
  if (testMerge?.parents[0] === tip && testMerge.parents[1] === head) return between(run, tip, testMerge.id);
  return conflicts ? sinceMergeBase(run, tip, head) : onceMerged(run, tip, head);
}
