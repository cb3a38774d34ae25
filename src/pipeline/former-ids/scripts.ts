import { versionOf } from "../../analyses/diff/beyond-calls/tree-edits";
import { distinctBy } from "../../base/collections";
import { Failure } from "../../base/failure";
import { digestOf, recordOf, textOf } from "../../base/json";
import { LIMITS } from "../../base/limits";
import { foldersAbove, nameOf } from "../../base/paths";
import { readJson } from "../../config/json";
import { PROSE_FILE } from "../../facts/scripts";
import { TASK_FILE_NAMES } from "../../reach/tasks/task-files";
import { changedPaths, pathsWithin } from "../../source/changed-paths";
import { idOf, type Match, type Review } from "./match";

/** Past the limit, only the whole. */
function subsetsOf(files: string[]): string[][] {
  if (files.length > LIMITS.waivedFiles) return [files];
  return Array.from({ length: 2 ** files.length - 1 }, (_, bits) =>
    files.filter((_file, at) => (bits + 1) & (1 << at)),
  );
}

/**
 * One finding covered several libraries, a whole folder, or a package script with its files.
 * Its id holds the content of each file. So its waiver covers any of today's findings about just that content.
 */
export async function scriptMatches({ base, head, findings, unused, blocks }: Review): Promise<Match[]> {
  const scripts = findings.filter(({ kind }) => kind === "script");
  if (!scripts.some(blocks)) return [];
  const { entries } = head.snapshot;
  const changed = changedPaths(base.snapshot, head.snapshot).filter((path) => !PROSE_FILE.test(path));
  const versionsOf = (files: string[]): unknown[] => files.map((file) => [file, versionOf(entries.get(file))]);
  const idsOf = (files: string[]): string[] => {
    const versions = versionsOf(files);
    const identities = [versions, [versions, true], [versions, false]];
    return identities.flatMap((it) => [idOf("script", "widened", it), idOf("script", "review", it)]);
  };
  // A file of tasks had one finding, and now has one for each task.
  const inTaskFiles = scripts.filter(({ file }) => TASK_FILE_NAMES.some((name) => `/${file}`.endsWith(`/${name}`)));
  const todaysIdsOf = (files: string[]): string[] => [
    ...[...files.map((file) => [file]), ...subsetsOf(files.toSorted())].flatMap(idsOf),
    ...inTaskFiles.flatMap(({ file, id }) => (files.includes(file) ? id : [])),
  ];

  const reported = new Set(scripts.map(({ file }) => file));
  const folders = [...new Set(scripts.filter(blocks).flatMap(({ file }) => foldersAbove(file)))];
  const groups = folders.slice(0, LIMITS.waivedFolders).flatMap((folder) => {
    const files = pathsWithin(changed, folder);
    const deletedLast = files.toSorted((a, b) => Number(entries.has(b)) - Number(entries.has(a)));
    return [deletedLast, deletedLast.filter((file) => reported.has(file))];
  });
  const ofFiles = distinctBy(distinctBy(groups, String).flatMap(subsetsOf), String).flatMap((files) =>
    idsOf(files).flatMap((waiver) => (unused.has(waiver) ? { waiver, ids: todaysIdsOf(files) } : [])),
  );

  const manifests = changed.filter((path) => nameOf(path) === "package.json").slice(0, LIMITS.waivedFolders);
  const ofTasks = [...(await head.snapshot.read(manifests))].flatMap(([path, text]) =>
    tasksIn(path, text).flatMap(([name, command]) => {
      const named = changed.filter((file) => command.includes(nameOf(file).replace(/\.\w+$/, "")));
      return subsetsOf(named).flatMap((files) => {
        const digests = files.map((file) => digestOf(versionsOf([file]))).sort();
        const waiver = idOf("script", "widened", [path, name, command, digests]);
        if (!unused.has(waiver)) return [];
        const own = (["widened", "review"] as const).map((it) => idOf("script", it, [path, name, command, []]));
        return { waiver, ids: [...own, ...todaysIdsOf(files)] };
      });
    }),
  );
  return [...ofFiles, ...ofTasks];
}

function tasksIn(path: string, text: string): [name: string, command: string][] {
  try {
    const tasks = Object.entries(recordOf(readJson(path, text).document.data.scripts));
    return tasks.slice(0, LIMITS.waivedFolders).map(([name, command]) => [name, textOf(command)]);
  } catch (error) {
    if (error instanceof Failure) return [];
    throw error;
  }
}
