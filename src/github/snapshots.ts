import { createHash } from "node:crypto";
import { remember } from "../base/collections";
import { Failure } from "../base/failure";
import { LIMITS } from "../base/limits";
import { say } from "../base/prose";
import { type BlobStore, type Entry, entryOf, Snapshot } from "../source/snapshot";
import type { GitHub, RepositoryName } from "./client";
import { nameOf, type ObjectKey, objectLoader } from "./objects";

/** As the REST API gives it. */
interface TreeItem {
  path: string;
  mode: string;
  type: string;
  sha: string;
  size?: number;
}

/** GraphQL cuts a blob's text here. */
const TEXT_BYTES = 512_000;
/** Past this many folders side by side, a request for each would eat the rate limit, so they are listed in bulk. */
const WIDE = 40;

const blobIdOf = (bytes: Buffer): string =>
  createHash("sha1").update(`blob ${bytes.length}\0`).update(bytes).digest("hex");

/** Commits read through the API, with nothing checked out. Each tree and blob is fetched once. */
export class Snapshots {
  private readonly made = new Map<string, Promise<Snapshot>>();
  private readonly trees = new Map<string, Promise<TreeItem[] | undefined>>();
  private readonly contents = new Map<string, Promise<Buffer>>();
  private readonly sizes = new Map<string, number | undefined>();
  private readonly blobs;
  private readonly folders;

  constructor(private readonly github: GitHub) {
    this.blobs = objectLoader<{ text: string | null }>(github, "Blob { text }");
    this.folders = objectLoader<{ entries: (Omit<TreeItem, "mode"> & { mode: number })[] }>(
      github,
      "Tree { entries { path: name mode type sha: oid size } }",
    );
  }

  of(repository: RepositoryName, commit: string): Promise<Snapshot> {
    const key = { owner: repository.owner, repo: repository.repo, id: commit };
    return remember(
      this.made,
      nameOf(key),
      async () => new Snapshot(commit, await this.entriesOf(key), this.storeOf(repository)),
    );
  }

  storeOf({ owner, repo }: RepositoryName): BlobStore {
    return {
      read: async (ids) => {
        let total = 0;
        const keys = [...new Set(ids)]
          .map((id) => ({ owner, repo, id, size: this.sizes.get(id) ?? 0 }))
          .filter(({ size }) => {
            if (size > LIMITS.fileBytes) return false;
            total += size;
            return total <= LIMITS.totalBytes;
          });
        const read = (key: Required<ObjectKey>): Promise<Buffer> =>
          remember(this.contents, nameOf(key), () => this.download(key));
        return new Map(await Promise.all(keys.map(async (key) => [key.id, await read(key)] as const)));
      },
    };
  }

  /** Keeps a blob that came with another query. */
  prime(key: ObjectKey, text: string | null): void {
    this.blobs.prime(key, { text });
  }

  private async download(key: Required<ObjectKey>): Promise<Buffer> {
    const text = key.size > TEXT_BYTES ? undefined : (await this.blobs.load(key))?.text;
    const bytes = typeof text === "string" && Buffer.from(text);
    // GitHub may have cut or transcoded the text, and Claude Code reads the bytes.
    if (bytes && blobIdOf(bytes) === key.id) return bytes;
    const { data } = await this.github.git.getBlob({ owner: key.owner, repo: key.repo, file_sha: key.id });
    return Buffer.from(data.content, "base64");
  }

  private async entriesOf(commit: ObjectKey): Promise<Map<string, Entry>> {
    const entries = new Map<string, Entry>();
    let seen = 0;
    const walk = async (tree: ObjectKey, prefix: string, tryWhole: boolean): Promise<void> => {
      const whole = tryWhole ? await this.wholeTree(tree) : undefined;
      const items = whole ?? (await this.oneLevel(tree, tree !== commit));
      seen += items.length;
      if (seen > LIMITS.treeEntries) {
        throw new Failure(say`The commit ${commit.id} has more than ${LIMITS.treeEntries} files and folders.`);
      }
      for (const { path, mode, type, sha, size } of items) {
        if (type === "tree") continue;
        entries.set(prefix + path, entryOf(mode, sha));
        this.sizes.set(sha, size);
      }
      const folders = whole ? [] : items.filter(({ type }) => type === "tree");
      const narrow = tryWhole && folders.length <= WIDE;
      await Promise.all(folders.map(({ path, sha }) => walk({ ...commit, id: sha }, `${prefix}${path}/`, narrow)));
    };
    await walk(commit, "", true);
    // A walk finds files in the order of the replies, and the result must not depend on that.
    return (await this.wholeTree(commit)) ? entries : new Map([...entries].sort(([a], [b]) => (a < b ? -1 : 1)));
  }

  /** Everything below a tree, or undefined when GitHub cuts that list short. */
  private wholeTree(key: ObjectKey): Promise<TreeItem[] | undefined> {
    return remember(this.trees, nameOf(key), async () => {
      const { owner, repo, id } = key;
      const { data } = await this.github.git.getTree({ owner, repo, tree_sha: id, recursive: "1" });
      return data.truncated ? undefined : data.tree;
    });
  }

  private async oneLevel(key: ObjectKey, inBulk: boolean): Promise<TreeItem[]> {
    const entries = inBulk ? (await this.folders.load(key))?.entries : undefined;
    if (entries) return entries.map((entry) => ({ ...entry, mode: entry.mode.toString(8) }));
    const { data } = await this.github.git.getTree({ owner: key.owner, repo: key.repo, tree_sha: key.id });
    if (data.truncated) throw new Failure(say`The tree ${key.id} has more files in one folder than GitHub lists.`);
    return data.tree;
  }
}
