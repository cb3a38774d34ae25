import { spawnSync } from "node:child_process";
import { remember } from "../base/collections";
import { Failure } from "../base/failure";
import { LIMITS } from "../base/limits";
import { say } from "../base/prose";
import { type BlobStore, type Entry, entryOf, Snapshot } from "./snapshot";

const DEFAULT_BRANCHES = ["origin/HEAD", "origin/main", "origin/master", "main", "master"];

/** What git prints, or `undefined` if it fails. Output past `maxBuffer` is cut off. */
function tryGit(args: string[], input?: string, maxBuffer = Infinity): Buffer | undefined {
  const { status, stdout, error } = spawnSync("git", args, { input, maxBuffer });
  if (error && !stdout) throw new Failure(say`Could not run git (${error.message}). Install it, or add it to PATH.`);
  return status === 0 || error ? stdout : undefined;
}

export function git(args: string[], input?: string, maxBuffer?: number): Buffer {
  const output = tryGit(args, input, maxBuffer);
  if (output) return output;
  requireRepository();
  throw new Failure(say`${`git ${args.join(" ")}`} failed. Run ${"git fsck"} to check the repository.`);
}

const ask = (...args: string[]): string | undefined => tryGit(args)?.toString().trim();
const isShallow = (): boolean => ask("rev-parse", "--is-shallow-repository") === "true";
const UNSHALLOW = say`This clone is shallow: run ${"git fetch --unshallow"}, or check out with ${"fetch-depth: 0"}.`;

function requireRepository(): void {
  const { status, stderr } = spawnSync("git", ["rev-parse", "--git-dir"], { encoding: "utf8" });
  if (status !== 0) throw new Failure(say`Run this inside a git repository. Git says: ${stderr.trim()}`);
}

const findCommit = (ref: string): string | undefined =>
  ask("rev-parse", "--verify", "--quiet", "--end-of-options", `${ref}^{commit}`);

export function commitOf(ref: string): string {
  const commit = findCommit(ref);
  if (commit) return commit;
  requireRepository();
  const cure = isShallow() ? UNSHALLOW : say`Check its spelling, or fetch it: ${"git fetch origin"}.`;
  throw new Failure(say`${ref} names no commit in this repository. ${cure}`);
}

export function defaultBranch(): string {
  const branch = DEFAULT_BRANCHES.find(findCommit);
  if (branch) return branch;
  requireRepository();
  throw new Failure(say`Found no default branch to compare with. Name one with ${"--base REF"}.`);
}

/** The commits that two refs name, and their merge base. */
export function rangeOf(baseRef: string, headRef: string): { tip: string; base: string; head: string } {
  // One process answers all three. Only a failure is worth the slower questions that find its cause.
  const range = `${baseRef}^{commit}...${headRef}^{commit}`;
  const [head, tip, base] = (range.startsWith("-") ? undefined : ask("rev-parse", range, "--"))?.split("\n") ?? [];
  if (head && tip && base?.startsWith("^")) return { tip, head, base: base.slice(1) };
  commitOf(baseRef);
  commitOf(headRef);
  const cure = isShallow() ? UNSHALLOW : say`Name a branch that it came from with ${"--base REF"}.`;
  throw new Failure(say`${headRef} shares no history with ${baseRef}. ${cure}`);
}

/** Reads `MODE TYPE ID<tab>PATH` from `ls-tree`, or `MODE ID STAGE<tab>PATH` from `ls-files`. */
export function entriesOf(listing: Buffer, format: "tree" | "index"): Map<string, Entry> {
  const entries = new Map<string, Entry>();
  for (const row of listing.toString().split("\0")) {
    const tab = row.indexOf("\t");
    if (tab < 0) continue;
    const id = format === "tree" ? row.slice(row.indexOf(" ", 7) + 1, tab) : row.slice(7, tab - 2);
    entries.set(row.slice(tab + 1), entryOf(row.slice(0, 6), id));
  }
  return entries;
}

/** The objects of the repository around the current folder. */
export class GitObjects implements BlobStore {
  private readonly blobs = new Map<string, Buffer>();
  private readonly snapshots = new Map<string, Snapshot>();
  private readonly wanted = new Set<string>();

  snapshot(commit: string): Snapshot {
    const list = (): Buffer => git(["ls-tree", "-r", "-z", "--full-tree", commit]);
    return remember(this.snapshots, commit, () => new Snapshot(commit, entriesOf(list(), "tree"), this));
  }

  async read(ids: readonly string[]): Promise<ReadonlyMap<string, Buffer>> {
    for (const id of ids) if (!this.blobs.has(id)) this.wanted.add(id);
    // Base and head ask at the same moment, and one process can serve both.
    await new Promise(setImmediate);
    if (this.wanted.size > 0) this.fetch([...this.wanted]);
    this.wanted.clear();
    return this.blobs;
  }

  private fetch(ids: string[]): void {
    const output = git(["cat-file", "--batch", "--buffer"], `${ids.join("\n")}\n`, LIMITS.totalBytes);
    let offset = 0;
    for (const id of ids) {
      const start = output.indexOf("\n", offset) + 1;
      const [, type, size] = output.toString("latin1", offset, start).trim().split(" ");
      if (type === "missing") throw new Failure(say`Git lacks the object ${id}. Fetch the repository in full.`);
      const end = start + Number(size);
      if (start === 0 || end > output.length) return;
      if (end - start <= LIMITS.fileBytes) this.blobs.set(id, output.subarray(start, end));
      offset = end + 1;
    }
  }
}
