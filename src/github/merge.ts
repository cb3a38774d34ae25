// Merges a change into the base branch's tip as git would, for when GitHub has no current test merge.
import { merge } from "node-diff3";
import { LIMITS } from "../base/limits";
import { type BlobStore, type Entry, isSameEntry, Snapshot } from "../source/snapshot";

/** Content and mode merge apart, as in git. A file that both have edited gets the ids of its three versions as its own. */
function mergedEntry(proposed: Entry, original: Entry | undefined, current: Entry | undefined): Entry {
  if (proposed.kind !== "file" || original?.kind !== "file" || current?.kind !== "file") return proposed;
  const ids = [proposed.id, original.id, current.id];
  const id = new Set(ids).size === ids.length ? ids.join("+") : (proposed.id === original.id ? current : proposed).id;
  const { isExecutable } = proposed.isExecutable === original.isExecutable ? current : proposed;
  return { kind: "file", id, isExecutable };
}

/** `tip` with the change applied. */
export function carryOver(
  { base, head }: Record<"base" | "head", Snapshot>,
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
