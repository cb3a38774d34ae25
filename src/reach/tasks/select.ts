// Which tasks of a file run when one is asked for.
import { groupBy, remember } from "../../base/collections";
import { whyUnreadable } from "../../base/failure";
import { LIMITS } from "../../base/limits";
import { joined, nameOf, parentOf } from "../../base/paths";
import type { Prose } from "../../base/prose";
import type { RunTask } from "../actions";
import { fits } from "../files";
import { globValue, inRepository, isKnown, joinedTo, shown, startsUnknown, unknown } from "../values";
import { type Called, calledIn, keyOfScope } from "./bodies";
import { type Call, ON_LOAD, optionsName, type Scope, type Task, type TaskFile } from "./tasks";

interface Selection {
  called: Called[];
  isFound: boolean;
  /** The names to look for in the files that this one includes or lists, and the lines that do. */
  elsewhere: (Partial<RunTask> & { prefix?: string; written: string; line: number })[];
}

/** A filter that is more than a name or a folder may pick any workspace. */
const picks = (filter: string, name: string | undefined, folder: string): boolean =>
  !/^[\w@./-]+$/.test(filter) ||
  filter.includes("...") ||
  [name, name?.replace(/^@.*\//, "") ?? nameOf(folder), folder].includes(filter.replace(/^\.\/|\/$/g, ""));

/** Where to look for the task `name` in the workspaces that a file in `folder` lists. */
function inWorkspaces({ workspaces = [] }: TaskFile, name: string, folder: string): Selection["elsewhere"] {
  const manifestIn = (glob: string): string => joined(folder, globValue(glob), "package.json");
  const except = workspaces.flatMap(({ glob }) => (glob.startsWith("!") ? manifestIn(glob.slice(1)) : []));
  return workspaces.flatMap(({ glob, line }) => {
    // `**` is tried for two levels.
    const globs = glob.startsWith("!") ? [] : [...new Set([glob, glob.replace("**", "*/*")])];
    return globs.map((it) => ({
      format: "package",
      paths: [inRepository(manifestIn(it))],
      except,
      name,
      written: glob,
      line,
    }));
  });
}

/** What stands for any text in a task's name. */
const WILDCARDS: Partial<Record<RunTask["format"], string>> = { make: "%", taskfile: "*", rake: "*" };

const indexes = new WeakMap<TaskFile, { byName: ReadonlyMap<string, Task[]>; patterns: [string, Task][] }>();

function tasksNamed(file: TaskFile, { format }: RunTask, wanted: string): Task[] {
  const wildcard = WILDCARDS[format] ?? "\0";
  const { byName, patterns } = remember(indexes, file, () => ({
    byName: groupBy(file.tasks, (task) => task.name),
    patterns: file.tasks.flatMap((task): [string, Task][] =>
      task.name.includes(wildcard) ? [[task.name.replaceAll(wildcard, unknown("*")), task]] : [],
    ),
  }));
  if (!isKnown(wanted)) return file.tasks.filter((task) => fits(wanted, task.name));
  // A name in brackets is ours.
  const fitting = (): Task[] => patterns.flatMap(([pattern, task]) => (fits(pattern, wanted) ? task : []));
  return byName.get(wanted) ?? (wanted.endsWith(")") ? [] : fitting());
}

/** `isFromTask` unless the command line asks for it. */
type Wanted = Call & { isFromTask?: boolean };

/** The tasks, or why they cannot be worked out. */
export function selectTasks(...given: Parameters<typeof selected>): Selection | Prose {
  try {
    return selected(...given);
  } catch (error) {
    return whyUnreadable(error);
  }
}

function selected(file: TaskFile, operation: RunTask, path: string, filters: string[]): Selection {
  const { format, name = file.first ?? "", context, inherited, isFromTask } = operation;
  if (filters.length > 0 && !filters.some((filter) => picks(filter, file.name, parentOf(path)))) {
    return { called: [], isFound: true, elsewhere: [] };
  }
  const scope: Scope = { args: [], beside: inRepository(parentOf(path)), inherited };
  const [called, seen] = [[] as Called[], new Map<Task, Set<string>>()];
  const add = ({ name: wanted, args }: Call, mayBeInternal = true): boolean => {
    const tasks = tasksNamed(file, operation, wanted).filter((task) => mayBeInternal || !task.isInternal);
    for (const task of tasks) {
      const own = { ...scope, args, name: isKnown(wanted) ? wanted : task.name };
      const scopes = remember(seen, task, () => new Set());
      if (scopes.size === scopes.add(keyOfScope(own)).size) continue;
      if (called.push(calledIn(task, own)) > LIMITS.taskCalls) throw new RangeError();
    }
    return tasks.length > 0;
  };
  const hooks = (prefix: string): boolean => format === "package" && add({ name: prefix + name, args: [] });
  const asked = { name, args: context.args, isFromTask };
  add({ name: ON_LOAD, args: [] });
  hooks("pre");
  const isFound = add(asked, !!isFromTask);
  hooks("post");
  const unfound: Wanted[] = isFound && isKnown(name) ? [] : [asked];
  // A loop over an array visits what is added to it.
  for (const { body } of called)
    for (const call of body.calls)
      if (!startsUnknown(call.name) && !add(call)) unfound.push({ ...call, isFromTask: true });
  for (const task of [...seen.keys()]) add({ name: optionsName(task.name), args: [] });
  const elsewhere = inIncluded(file, unfound, operation, scope, path);
  if (operation.withWorkspaces) elsewhere.push(...inWorkspaces(file, name, parentOf(path)));
  return { called, isFound, elsewhere };
}

/** Where to look for the tasks that the file at `path` lacks. */
function inIncluded(
  file: TaskFile,
  unfound: Wanted[],
  { format, context }: RunTask,
  scope: Scope,
  path: string,
): Selection["elsewhere"] {
  const root = scope.inherited?.root ?? inRepository(path);
  const includes = unfound.length > 0 ? (file.includes?.(scope) ?? []) : [];
  return unfound.flatMap(({ name, args, isFromTask }): Selection["elsewhere"] => {
    const common = { context: { ...context, args }, isFromTask };
    // In an included Taskfile, `:build` is a task of the first.
    if (name.startsWith(":"))
      return [
        { ...common, paths: [root], name: name.slice(1), inherited: undefined, prefix: "", written: name, line: 1 },
      ];
    return includes.flatMap(({ paths, prefix, line, folder, variables = new Map(), isInternal }) => {
      if (isInternal && !isFromTask) return [];
      const place = {
        ...common,
        paths: paths.map((it) => joinedTo(scope.beside, it)),
        inherited: { root, folder, variables },
        written: shown(paths[0] ?? ""),
        prefix,
        line,
      };
      if (name.startsWith(prefix) || !isKnown(name)) return { ...place, name: name.replace(prefix, "") };
      if (name !== prefix.replace(/[:.]+$/, "")) return [];
      // The file's own name stands for its default task. With just, the next word picks another.
      const [next, ...rest] = args;
      return format === "just"
        ? { ...place, name: next, context: { ...context, args: rest } }
        : { ...place, name: undefined };
    });
  });
}
