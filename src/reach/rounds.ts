// Runs the walks of one call together, unless the answer for another commit still holds.
import { idOf } from "../base/collections";
import { LIMITS } from "../base/limits";
import { foldersAbove } from "../base/paths";
import { WORKSPACE_FILE } from "../facts/scripts";
import { changedPaths } from "../source/changed-paths";
import type { Snapshot } from "../source/snapshot";
import type { Shared } from "./file-access";
import { type Files, filesOf, type Lookup, type Repository } from "./files";
import type { Reach, Start } from "./types";
import { Walk } from "./walk";

interface Answer {
  snapshot: Snapshot;
  reaches: Reach[];
  lookups: readonly Lookup[];
  read: ReadonlySet<string>;
}

/** Each answer keeps a snapshot alive. */
const MOST_KEPT = 500;
const latest = new Map<string, Promise<Answer | undefined>>();

/** The two sides of a change, and the commits of `history`, mostly share one answer. */
export async function reachesOf(repository: Repository, starts: readonly Start[], reads: boolean): Promise<Reach[]> {
  const { snapshot } = repository;
  const key = JSON.stringify([reads, starts], (_key, value) => (typeof value === "function" ? idOf(value) : value));
  const answer = Promise.resolve(latest.get(key)).then(async (former) =>
    former && holdsFor(former, snapshot)
      ? { ...former, snapshot }
      : { ...(await walkAll(filesOf(repository), starts, reads)), snapshot },
  );
  if (latest.size > MOST_KEPT) latest.clear();
  // One commit's failure is no answer for another.
  latest.set(
    key,
    answer.catch(() => undefined),
  );
  return (await answer).reaches;
}

/** An edit matters to a file that was read. A file that comes or goes matters wherever one was looked for. */
function holdsFor({ snapshot: former, lookups, read }: Answer, snapshot: Snapshot): boolean {
  const addedOrDeleted = new Set<string>();
  for (const path of changedPaths(former, snapshot)) {
    const [before, after] = [former, snapshot].map(({ entries }) => entries.get(path)?.kind);
    // A link or a submodule changes where other paths lead.
    if (read.has(path) || (before ?? "file") !== "file" || (after ?? "file") !== "file") return false;
    if (before === after) continue;
    // Workspaces are found with no lookup.
    if (WORKSPACE_FILE.test(path)) return false;
    addedOrDeleted.add(path);
  }
  const relisted = new Set([...addedOrDeleted].flatMap(foldersAbove));
  const isAffected = ({ paths, folders }: Lookup): boolean =>
    paths.some((path) => addedOrDeleted.has(path)) || folders.some((folder) => relisted.has(folder));
  return addedOrDeleted.size === 0 || !lookups.some(isAffected);
}

/** One round of reads for each level of files. */
async function walkAll(files: Files, starts: readonly Start[], reads: boolean): Promise<Omit<Answer, "snapshot">> {
  const shared: Shared = { stepsLeft: LIMITS.walkSteps, lookups: new Set(), read: new Set() };
  const walks = starts.map((start) => new Walk(files, start, shared));
  const isReady = ({ path }: { path?: string }): boolean =>
    path === undefined || (reads && files.textOf(path) !== undefined);
  for (;;) {
    let isDue = isReady;
    if (!walks.some(({ waiting }) => waiting.some(isReady))) {
      const wanted = reads ? walks.flatMap(({ waiting }) => waiting.flatMap(({ path }) => path ?? [])) : [];
      if (wanted.length > 0) {
        await files.load(wanted);
        isDue = () => true;
      } else if (!walks.map((each) => each.later.takeUp()).includes(true)) break;
    }
    for (const each of walks) {
      const due = each.waiting.filter(isDue);
      each.waiting = each.waiting.filter((item) => !isDue(item));
      for (const { resume } of due) await resume();
    }
  }
  return { reaches: walks.map((each) => each.result()), lookups: [...shared.lookups], read: shared.read };
}
