// Both sides of a change, and the commits of `history`, hold mostly the same files. So what was read is kept.
import type { Repository } from "../../reach";
import type { Context } from "../../reach/actions";
import { filesOf } from "../../reach/files";
import { resolveLinks } from "../../source/links";
import { textsOf } from "./formats";

/** Bounds the memory that a long `history` takes. */
const MOST_KEPT = 500;

/** The last reading for each key. */
export type Cache<T> = Map<string, Promise<{ lookups: Lookups; result: Promise<T> }>>;

/** A commit's files. It notes each question and its answer, so that they can be put to another commit. */
export class Lookups {
  private readonly checks: ((repository: Repository) => boolean)[] = [];

  constructor(private readonly repository: Repository) {}

  /** "" if there is no such file. */
  idOf(path: string): string {
    return this.ask(({ snapshot }) => snapshot.idOf(path));
  }

  /** The path with its links resolved, or "" if nothing is there. */
  fileAt(written: string): string {
    const path = this.ask(({ links }) => resolveLinks(written, links) ?? "");
    return this.idOf(path) && path;
  }

  /** The files that the first of `values` to name any stands for. A launch is taken to start at the root. */
  find(values: readonly string[], context: Context): string[] {
    return this.ask((repository) =>
      filesOf(repository)
        .find(values, context, { command: "", folder: "" })
        .map(({ path }) => path),
    );
  }

  read(paths: string[]): Promise<Map<string, string>> {
    for (const path of paths) this.idOf(path);
    return textsOf(this.repository.snapshot, paths);
  }

  /** Gives the last result for `key` again, if the files that led to it are the same. Callers must not alter it. */
  async cached<T>(cache: Cache<T>, key: string, read: (lookups: Lookups) => Promise<T>): Promise<T> {
    const entry = Promise.resolve(cache.get(key)).then(async (former) => {
      // Only a finished reading has asked all its questions.
      const [{ status }] = await Promise.allSettled([former?.result]);
      if (status === "fulfilled" && former?.lookups.holdFor(this.repository)) return former;
      const lookups = new Lookups(this.repository);
      return { lookups, result: read(lookups) };
    });
    if (cache.size > MOST_KEPT) cache.clear();
    cache.set(key, entry);
    const { lookups, result } = await entry;
    this.checks.push((repository) => lookups.holdFor(repository));
    return result;
  }

  private holdFor(repository: Repository): boolean {
    return this.checks.every((check) => check(repository));
  }

  private ask<T extends string | string[]>(question: (repository: Repository) => T): T {
    const answer = question(this.repository);
    this.checks.push((repository) => JSON.stringify(question(repository)) === JSON.stringify(answer));
    return answer;
  }
}
