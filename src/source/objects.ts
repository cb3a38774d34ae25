import { remember } from "../base/collections";
import { Failure } from "../base/failure";
import { LIMITS } from "../base/limits";
import { say } from "../base/prose";
import { CatFile, type GitObject } from "./cat-file";
import { pathOf } from "./names";
import { type BlobStore, type Entry, entryOf, MissingObject, Snapshot } from "./snapshot";

export interface Commit {
  id: string;
  tree: string;
  parents: string[];
  subject: string;
}

/** A git tree at one path. Commits that have the same tree there share this object, so it is read once. */
interface Folder {
  id: string;
  /** Empty, or with a slash at its end. */
  prefix: string;
  children?: (Folder | { path: string; entry: Entry })[];
}

const ANY_SIZE = { each: Infinity, total: Infinity };

function parseCommit({ id, content }: GitObject): Commit {
  const text = content?.toString() ?? "";
  const [, tree = "", parents = ""] = /^tree (\w+)\n((?:parent \w+\n)*)/.exec(text) ?? [];
  return { id, tree, parents: parents.match(/\w+$/gm) ?? [], subject: /\n\n(.*)/.exec(text)?.[1] ?? "" };
}

function addEntries({ children = [] }: Folder, entries: Map<string, Entry>): Map<string, Entry> {
  for (const child of children) {
    if ("entry" in child) entries.set(child.path, child.entry);
    else addEntries(child, entries);
  }
  return entries;
}

/** The objects of the repository around the current folder, all read through one git process. */
export class GitObjects implements BlobStore {
  private readonly catFile = new CatFile();
  private readonly folders = new Map<string, Folder>();
  /** `undefined` for a blob that is too large. */
  private readonly blobs = new Map<string, Buffer | undefined>();
  private blobBytes = 0;
  private lastTask: Promise<unknown> = Promise.resolve();

  /** The commit that each ref names, if any. */
  async commits(refs: readonly string[]): Promise<(Commit | undefined)[]> {
    // The suffix would join the text of a search such as `:/fix`, which finds only commits anyway.
    const names = refs.map((ref) => (/[\n\0]/.test(ref) ? "" : ref.startsWith(":/") ? ref : `${ref}^{commit}`));
    const objects = await this.inTurn(() => this.catFile.read(names, ANY_SIZE));
    return objects.map((object) => object && parseCommit(object));
  }

  async snapshot(commit: Commit): Promise<Snapshot> {
    await this.readTrees([commit]);
    return new Snapshot(commit.id, addEntries(this.folderAt("", commit.tree), new Map()), this);
  }

  /** Reads ahead for `snapshot`, with one question to git for each level of folders. */
  readTrees(commits: readonly Commit[]): Promise<void> {
    return this.inTurn(async () => {
      let [level, seen] = [commits.map(({ tree }) => this.folderAt("", tree)), 0];
      for (let depth = 0; level.length > 0; depth++) {
        if (depth > LIMITS.treeDepth) throw new Failure(say`A commit nests more than ${LIMITS.treeDepth} folders.`);
        const unread = [...new Set(level)].filter(({ children }) => !children);
        const trees = await this.catFile.read(
          unread.map(({ id }) => id),
          ANY_SIZE,
        );
        level = [];
        for (const [index, folder] of unread.entries()) {
          const content = trees[index]?.content;
          if (!content) throw new MissingObject(folder.id);
          folder.children = this.childrenOf(folder, content);
          for (const child of folder.children) if ("prefix" in child) level.push(child);
          seen += folder.children.length;
          if (seen > LIMITS.treeEntries * commits.length) {
            throw new Failure(say`A commit has more than ${LIMITS.treeEntries} files and folders.`);
          }
        }
      }
    });
  }

  read(ids: readonly string[]): Promise<ReadonlyMap<string, Buffer>> {
    return this.inTurn(async () => {
      // A walk through history would otherwise keep every version of every file.
      if (this.blobBytes > LIMITS.totalBytes) {
        this.blobs.clear();
        this.blobBytes = 0;
      }
      await this.fetch([...new Set(ids)].filter((id) => !this.blobs.has(id)));
      const contents = new Map<string, Buffer>();
      for (const id of ids) {
        const content = this.blobs.get(id);
        if (content) contents.set(id, content);
      }
      return contents;
    });
  }

  private async fetch(ids: string[]): Promise<void> {
    let total = LIMITS.totalBytes;
    while (ids.length > 0 && total > 0) {
      const objects = await this.catFile.read(ids, { each: LIMITS.fileBytes, total });
      if (objects.length === 0) return;
      for (const [index, id] of ids.splice(0, objects.length).entries()) {
        const object = objects[index];
        if (!object) throw new MissingObject(id);
        this.blobs.set(id, object.content);
        this.blobBytes += object.content?.length ?? 0;
        total -= Math.min(object.size, LIMITS.fileBytes);
      }
    }
  }

  private folderAt(prefix: string, id: string): Folder {
    return remember(this.folders, id + prefix, () => ({ id, prefix }));
  }

  /** A tree is a list of `MODE NAME`, each followed by a zero byte and an id in binary. */
  private childrenOf({ id: treeId, prefix }: Folder, content: Buffer): NonNullable<Folder["children"]> {
    const [text, hex] = [content.toString("latin1"), content.toString("hex")];
    const children: Folder["children"] = [];
    for (let offset = 0; offset < text.length; ) {
      const [space, zero] = [text.indexOf(" ", offset), text.indexOf("\0", offset)];
      if (space < 0 || zero < space) throw new MissingObject(treeId);
      const mode = text.slice(offset, space);
      const path = prefix + pathOf(text.slice(space + 1, zero));
      offset = zero + 1 + treeId.length / 2;
      const id = hex.slice(2 * (zero + 1), 2 * offset);
      children.push(Number(mode) === 40000 ? this.folderAt(`${path}/`, id) : { path, entry: entryOf(mode, id) });
    }
    return children;
  }

  private inTurn<T>(task: () => Promise<T>): Promise<T> {
    const result = this.lastTask.then(task);
    this.lastTask = result.catch(() => {});
    return result;
  }
}
