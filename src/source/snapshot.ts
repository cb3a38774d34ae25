import { once } from "../base/collections";
import { Failure } from "../base/failure";
import { say } from "../base/prose";

export interface Entry {
  kind: "file" | "link" | "submodule";
  /** The git object id. Equal ids mean equal content. */
  id: string;
  isExecutable?: boolean;
}

/** A clone lists the object, and does not hold it. */
export class MissingObject extends Failure {
  constructor(readonly id: string) {
    super(say`Git cannot read the object ${id}. The clone is partial or damaged: fetch it in full, or clone it again.`);
  }
}

/** Blobs by id. A store reads each blob once, and in as few requests as it can. */
export interface BlobStore {
  /** A blob past `LIMITS.fileBytes`, or past `LIMITS.totalBytes` with those before it, is left out of the answer. */
  read(ids: readonly string[]): Promise<ReadonlyMap<string, Buffer>>;
}

export function entryOf(mode: string, id: string): Entry {
  const kind = mode === "120000" ? "link" : mode === "160000" ? "submodule" : "file";
  return { kind, id, isExecutable: mode === "100755" };
}

/** A guard that loses its executable bit stops guarding, so the bit counts as content. */
export const isSameEntry = (a: Entry, b: Entry | undefined): boolean =>
  a.id === b?.id && a.kind === b.kind && a.isExecutable === b.isExecutable;

/** The files of one commit, or of the working tree. Folders have no entry. */
export class Snapshot {
  constructor(
    /** The commit's id, or "working tree". */
    readonly name: string,
    readonly entries: ReadonlyMap<string, Entry>,
    readonly blobs: BlobStore,
  ) {}

  readonly sortedPaths = once((): readonly string[] => [...this.entries.keys()].sort());

  /** "" if nothing is there. */
  idOf(path: string): string {
    return this.entries.get(path)?.id ?? "";
  }

  /** A link or a submodule is none. */
  hasFile(path: string): boolean {
    return this.entries.get(path)?.kind === "file";
  }

  /** The content of each file, or the target of each link. One that is missing or too large is left out. */
  async bytes(paths: readonly string[]): Promise<Map<string, Buffer>> {
    const wanted = paths.flatMap((path) => {
      const entry = this.entries.get(path);
      return entry && entry.kind !== "submodule" ? [{ path, id: entry.id }] : [];
    });
    const blobs = wanted.length > 0 ? await this.blobs.read(wanted.map(({ id }) => id)) : undefined;
    const contents = new Map<string, Buffer>();
    for (const { path, id } of wanted) {
      const content = blobs?.get(id);
      if (content) contents.set(path, content);
    }
    return contents;
  }

  /** The same, as UTF-8 text. */
  async read(paths: readonly string[]): Promise<Map<string, string>> {
    return new Map(Array.from(await this.bytes(paths), ([path, content]) => [path, content.toString()]));
  }

  /** The same, as lines. */
  async lines(paths: readonly string[]): Promise<Map<string, string[]>> {
    return new Map(Array.from(await this.read([...new Set(paths)]), ([path, text]) => [path, text.split("\n")]));
  }
}
