// A snapshot as it would be after some edits to its lines.
import type { LineEdit } from "../analyses/finding";
import { groupBy } from "../base/collections";
import { digestOf } from "../base/json";
import { encodingOf, withLines } from "../base/text";
import { type BlobStore, Snapshot } from "../source/snapshot";

/** Each file keeps its encoding. One that is not valid in it is left alone, since writing it back would change more. */
export async function edited(snapshot: Snapshot, edits: readonly LineEdit[]): Promise<Snapshot> {
  const byFile = groupBy(edits, ({ file }) => file);
  const entries = new Map(snapshot.entries);
  const blobs = new Map<string, Buffer>();
  for (const [file, saved] of await snapshot.bytes([...byFile.keys()])) {
    const [entry, encoding] = [entries.get(file), encodingOf(saved)];
    const text = saved.toString(encoding);
    if (entry?.kind !== "file" || !Buffer.from(text, encoding).equals(saved)) continue;
    const next = withLines(text, new Map(byFile.get(file)?.map(({ line, text }) => [line, text])));
    const id = digestOf(next);
    entries.set(file, { ...entry, id });
    blobs.set(id, Buffer.from(next, encoding));
  }
  return new Snapshot(snapshot.name, entries, withBlobs(snapshot.blobs, blobs));
}

/** The store, and blobs that exist only in memory. */
export const withBlobs = (store: BlobStore, own: ReadonlyMap<string, Buffer>): BlobStore => ({
  read: async (ids) => new Map([...(await store.read(ids.filter((id) => !own.has(id)))), ...own]),
});
