import { merge } from "node-diff3";
import { Failure } from "../base/failure";
import { LIMITS } from "../base/limits";
import { say } from "../base/prose";
import { type BlobStore, type Entry, isSameEntry, Snapshot } from "../source/snapshot";
import type { GitHub } from "./client";
import type { Pull } from "./pull";
import type { Run } from "./run";

export interface Comparison {
  base: Snapshot;
  head: Snapshot;
}

export const tipOf = async (run: Run, ref: string): Promise<string> =>
  (await run.github.git.getRef({ ...run.repository, ref: ref.replace("refs/", "") })).data.object.sha;

export async function between(run: Run, from: string, to: string): Promise<Comparison> {
  const [base, head] = await Promise.all([
    run.snapshots.of(run.repository, from),
    run.snapshots.of(run.repository, to),
  ]);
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
  const orphaned = [...head.entries]
    .filter(
      ([path, entry]) =>
        !tip.entries.has(path) && base.entries.has(path) && !isSameEntry(entry, base.entries.get(path)),
    )
    .map(([path]) => path);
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

/** Content and mode merge apart, as in git. A file that both have edited gets the ids of its three versions as its own. */
function mergedEntry(proposed: Entry, original: Entry | undefined, current: Entry | undefined): Entry {
  if (proposed.kind !== "file" || original?.kind !== "file" || current?.kind !== "file") return proposed;
  const ids = [proposed.id, original.id, current.id];
  const id = new Set(ids).size === ids.length ? ids.join("+") : (proposed.id === original.id ? current : proposed).id;
  const { isExecutable } = proposed.isExecutable === original.isExecutable ? current : proposed;
  return { kind: "file", id, isExecutable };
}

/** `tip` with the change applied. */
function carryOver(
  { base, head }: Comparison,
  tip: Snapshot,
  renamed: ReadonlyMap<string, string>,
  blobs: BlobStore,
): Snapshot {
  const entries = new Map(tip.entries);
  for (const path of base.entries.keys()) if (!head.entries.has(path)) entries.delete(path);
  for (const [path, proposed] of head.entries) {
    const original = base.entries.get(path);
    if (isSameEntry(proposed, original)) continue;
    const target = tip.entries.has(path) ? path : (renamed.get(path) ?? path);
    entries.set(target, mergedEntry(proposed, original, tip.entries.get(target)));
  }
  return new Snapshot(head.name, entries, {
    async read(ids) {
      const contents = await blobs.read(ids.flatMap((id) => id.split("+")));
      return new Map(
        ids.flatMap((id) => {
          const versions = id.split("+").map((part) => contents.get(part));
          const content = versions.length === 1 ? versions[0] : merged(versions);
          return content ? [[id, content]] : [];
        }),
      );
    },
  });
}

/** Where the edits conflict, the pull request's version stands. */
function merged(versions: (Buffer | undefined)[]): Buffer | undefined {
  // Latin-1 keeps every byte as it is, and git merges bytes.
  const [proposed, original, current] = versions.map((content) => content?.toString("latin1").split("\n"));
  if (!proposed || !original || !current || proposed.length > LIMITS.mergedLines) return undefined;
  const { conflict, result } = merge(proposed, original, current);
  return Buffer.from((conflict ? proposed : result).join("\n"), "latin1");
}
