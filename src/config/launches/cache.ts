// Both sides of a change, and the commits of `history`, hold mostly the same files. So what was read is kept.
import type { Repository } from "../../reach";
import type { Context } from "../../reach/actions";
import { filesOf } from "../../reach/files";

/** Bounds the memory that a long `history` takes. */
const MOST_KEPT = 500;

/** A commit's files. It notes each question and its answer, so that they can be put to another commit. */
export class Lookups {
  private readonly asked: { ask: (repository: Repository) => string; answer: string }[] = [];

  constructor(private readonly repository: Repository) {}

  /** "" if there is no such file. */
  idOf(path: string): string {
    return this.noted(({ snapshot }) => snapshot.entries.get(path)?.id ?? "");
  }

  /** The files that the first of `values` to name any stands for. A launch is taken to start at the root. */
  find(values: readonly string[], context: Context): string[] {
    const found = (repository: Repository): string[] =>
      filesOf(repository)
        .find(values, context, { command: "", folder: "" })
        .map(({ path }) => path);
    return JSON.parse(this.noted((repository) => JSON.stringify(found(repository))));
  }

  read(paths: string[]): Promise<Map<string, string>> {
    for (const path of paths) this.idOf(path);
    return this.repository.snapshot.read(paths);
  }

  holdFor(repository: Repository): boolean {
    return this.asked.every(({ ask, answer }) => ask(repository) === answer);
  }

  private noted(ask: (repository: Repository) => string): string {
    const answer = ask(this.repository);
    this.asked.push({ ask, answer });
    return answer;
  }
}

/** Gives the last result for a key again, if the files that led to it are the same. Callers must not alter it. */
export function cacheAcrossCommits<T>(): (
  key: string,
  repository: Repository,
  read: (lookups: Lookups) => Promise<T>,
) => Promise<T> {
  const latest = new Map<string, Promise<{ lookups: Lookups; result: Promise<T> }>>();
  return async (key, repository, read) => {
    const entry = Promise.resolve(latest.get(key)).then(async (former) => {
      // Only a finished reading has asked all its questions.
      const [outcome] = await Promise.allSettled([former?.result]);
      if (outcome.status === "fulfilled" && former?.lookups.holdFor(repository)) return former;
      const lookups = new Lookups(repository);
      return { lookups, result: read(lookups) };
    });
    if (latest.size > MOST_KEPT) latest.clear();
    latest.set(key, entry);
    return (await entry).result;
  };
}
