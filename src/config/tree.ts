import { lowerBound, once } from "../base/collections";
import { Failure } from "../base/failure";
import { LIMITS } from "../base/limits";
import { foldersAbove, inFolder } from "../base/paths";
import { type Prose, say } from "../base/prose";
import { GENERATED } from "../facts/guards";
import { pathsBelow } from "../source/changed-paths";
import { leavesRepository, resolveLinks } from "../source/links";
import type { Snapshot } from "../source/snapshot";
import { hasFolder } from "./places";
import type { Source, Unreadable } from "./types";

export type Found = Omit<Source, "folder">;

/** Which paths below a folder matter, relative to that folder. */
export interface Wanted {
  file: RegExp;
  /** The folders that could hold such a file. By default, any. */
  folder?: RegExp;
}

/** A path as macOS and Windows compare it. */
const folded = (path: string): string => `${path.normalize().toLowerCase()}/`;

/** An empty path is the folder itself. */
const matches = (pattern: RegExp | undefined, path: string): boolean => path === "" || (pattern?.test(path) ?? true);

/** A snapshot as a checkout shows it, with links followed. It notes what it cannot see into. */
export class Tree {
  readonly unreadable = new Map<string, Unreadable>();
  private steps = 0;

  constructor(
    private readonly snapshot: Snapshot,
    private readonly targets: ReadonlyMap<string, string>,
    private readonly isIgnored: (path: string) => boolean = () => false,
  ) {}

  has(path: string): boolean {
    return this.follow(path, path) !== undefined;
  }

  /** The file at `path`, or the wanted files below it, in order. */
  find(path: string, wanted?: Wanted): Found[] {
    const found: Found[] = [];
    const visit = (relative: string, stored: string, within: readonly string[]): void => {
      const seenAt = inFolder(path, relative);
      const file = this.follow(seenAt, stored);
      if (file === undefined) return;
      const entry = this.snapshot.entries.get(file);
      if (entry) {
        if (matches(wanted?.file, relative) && !this.isIgnored(seenAt))
          found.push({ path: seenAt, file, id: entry.id });
      } else if (within.includes(file) || within.length > LIMITS.linkHops) {
        this.refuse(seenAt, file, say`it is a link that loops`);
      } else if (wanted && matches(wanted.folder, relative)) {
        const folders = [...within, file];
        const children = pathsBelow(this.snapshot.sortedPaths(), file);
        this.spend(children.length);
        for (const child of children) {
          const name = inFolder(relative, file ? child.slice(file.length + 1) : child);
          const mayBeFolder = !this.snapshot.hasFile(child) && matches(wanted.folder, name);
          if (mayBeFolder || matches(wanted.file, name)) visit(name, child, folders);
        }
      }
    };
    visit("", path, []);
    return found;
  }

  refuse(path: string, id: string, reason: Prose, cause?: Pick<Unreadable, "isPastLimit" | "isBrokenLink">): undefined {
    if (!this.isIgnored(path)) this.unreadable.set(path, { path, line: 1, id, reason, ...cause });
  }

  /** Links and plugins can multiply the work in a small tree. Throws a `Failure` past the limit. */
  spend(steps: number): void {
    this.steps += steps;
    if (this.steps > LIMITS.searchedPaths)
      throw new Failure(say`its configuration spreads over more than ${LIMITS.searchedPaths} paths`);
  }

  /** The file or folder that `stored` leads to, if the repository holds it. */
  private follow(path: string, stored: string): string | undefined {
    const { entries } = this.snapshot;
    if (entries.get(stored)?.kind === "file") return stored;
    this.spend(this.targets.has(stored) ? 10 : 1);
    const file = resolveLinks(stored, this.targets);
    if (file === undefined)
      return this.refuse(path, entries.get(stored)?.id ?? this.snapshot.name, say`it loops, or is too long to follow`);
    if (leavesRepository(file)) {
      // What lies beside a checkout loads, so even a slip blocks.
      const meant = file.replace(/^(\.\.\/)+/, "");
      const hint =
        entries.has(meant) || hasFolder(this.snapshot, meant)
          ? say`. If ${meant} is meant, it has too many ${"../"}`
          : [];
      return this.refuse(path, file, say`it leads out of the repository, to ${file}${hint}`);
    }
    if (entries.get(file)?.kind === "file" || file === "" || hasFolder(this.snapshot, file)) return file;
    for (let end = file.length; end > 0; end = file.lastIndexOf("/", end - 1)) {
      const holder = entries.get(file.slice(0, end));
      if (holder?.kind === "submodule") return this.refuse(path, `${holder.id}/${file}`, say`it is in a submodule`);
      if (holder?.kind === "link") return this.refuse(path, holder.id, say`it is behind a link that cannot be read`);
    }
    if (!this.targets.has(stored)) return undefined;
    const isBrokenLink = !GENERATED.test(file) && !this.existsInOtherCase(file);
    return this.refuse(path, file, say`it is a link to ${file}, which is not committed`, { isBrokenLink });
  }

  /** Whether a file system that ignores case finds the path, or a link on the way to it. */
  private existsInOtherCase(path: string): boolean {
    const [wanted, paths] = [folded(path), this.foldedPaths()];
    const firstFrom = (start: string): string => paths[lowerBound(paths, start)] ?? "";
    const isEntry = (folder: string): boolean => firstFrom(`${folder}/`) === `${folder}/`;
    return firstFrom(wanted).startsWith(wanted) || foldersAbove(wanted).some(isEntry);
  }

  private readonly foldedPaths = once(() => this.snapshot.sortedPaths().map(folded).sort());
}
