import { Failure } from "../../../base/failure";
import { foldersAbove } from "../../../base/paths";
import { type Prose, say } from "../../../base/prose";
import type { Document } from "../../../config/document";
import { readJson } from "../../../config/json";
import { hasFolder } from "../../../config/places";
import type { Config, Unreadable } from "../../../config/types";
import { changedPaths, pathsWithin } from "../../../source/changed-paths";
import { leavesRepository, resolveLinks } from "../../../source/links";
import type { Entry } from "../../../source/snapshot";
import type { Site } from "../../finding";

/** A file that differs. An added one has no `before`, and a deleted one no `after`. */
export interface FileEdit {
  /** Where the head keeps it, with links resolved; the base, if it is deleted. */
  file: string;
  before?: string;
  after?: string;
}

interface Sides<T> {
  file: string;
  base: T;
  head: T;
}

export const siteOfEdit = ({ file, after }: FileEdit): Site => ({ file, line: 1, side: after ? "head" : "base" });

export const verbOf = ({ before, after }: FileEdit): string => (!before ? "added" : after ? "edited" : "deleted");

/** Which files differ between two commits, told from blob ids alone. */
export class TreeEdits {
  /** The edited files that were asked for and could not be read. */
  readonly unreadable: Unreadable[] = [];

  constructor(
    private readonly base: Config,
    private readonly head: Config,
  ) {}

  paths(): readonly string[] {
    return changedPaths(this.base.snapshot, this.head.snapshot);
  }

  pathsWithin(folder: string): readonly string[] {
    return pathsWithin(this.paths(), folder);
  }

  keepsFolder(folder: string): boolean {
    return folder === "" || hasFolder(this.head.snapshot, folder);
  }

  /** The edit to what `path` leads to, through links and into submodules. */
  at(path: string): FileEdit[] {
    const [before, after] = [contentAt(this.base, path), contentAt(this.head, path)];
    if (before.id === after.id) return [];
    return [{ file: after.id ? after.file : before.file, before: before.id, after: after.id }];
  }

  below(folder: string): FileEdit[] {
    const paths = this.pathsWithin(resolveLinks(folder, this.head.links) ?? folder);
    return paths.filter((path) => path !== folder).flatMap((path) => this.at(path));
  }

  /** The text on each side, "" where there is none. It costs a read, so ask only when a finding hangs on it. */
  async read(paths: string[]): Promise<Map<string, Sides<string>>> {
    const places = paths.map((path) => ({ path, was: contentAt(this.base, path), now: contentAt(this.head, path) }));
    const [before, after] = await Promise.all([
      this.base.snapshot.read(places.map(({ was }) => was.file)),
      this.head.snapshot.read(places.map(({ now }) => now.file)),
    ]);
    const texts = new Map<string, Sides<string>>();
    for (const { path, was, now } of places) {
      if (now.id && !after.has(now.file)) this.refuse(path, say`it is too large, or kept elsewhere`);
      else texts.set(path, { file: now.file, base: before.get(was.file) ?? "", head: after.get(now.file) ?? "" });
    }
    return texts;
  }

  async readJson(paths: string[]): Promise<Map<string, Sides<Document>>> {
    const documents = new Map<string, Sides<Document>>();
    for (const [path, { file, base, head }] of await this.read(paths)) {
      try {
        documents.set(path, { file, base: readJson(file, base).document, head: readJson(file, head).document });
      } catch (error) {
        if (!(error instanceof Failure)) throw error;
        this.refuse(path, error.reason);
      }
    }
    return documents;
  }

  private refuse(path: string, reason: Prose): void {
    for (const { file, after = "" } of this.at(path)) this.unreadable.push({ path: file, line: 1, id: after, reason });
  }
}

/** A guard that loses its executable bit stops guarding, so the bit counts as content. */
export const versionOf = (entry: Entry | undefined): string | undefined =>
  entry?.isExecutable ? `${entry.id} executable` : entry?.id;

function contentAt({ snapshot, links }: Config, path: string): { file: string; id?: string } {
  const file = resolveLinks(path, links) ?? path;
  const id = versionOf(snapshot.entries.get(file));
  if (id) return { file, id };
  const submodule = foldersAbove(file).find((folder) => snapshot.entries.get(folder)?.kind === "submodule");
  if (submodule) return { file: submodule, id: snapshot.entries.get(submodule)?.id };
  return { file: path, id: leavesRepository(file) && file !== path ? file : undefined };
}
