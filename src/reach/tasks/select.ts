// Which tasks of a file run when one is asked for.
import { groupBy, remember } from "../../base/collections";
import { joined, nameOf, parentOf } from "../../base/paths";
import type { Context, RunTask } from "../actions";
import { fits } from "../files";
import type { Language, Reached } from "../types";
import { folderOf, globValue, inRepository, isKnown, joinedTo, shown, unknown } from "../values";
import { ON_LOAD, optionsName, type Task, type TaskFile } from "./tasks";

interface Selection {
  tasks: Task[];
  isFound: boolean;
  /** The names to look for in the files that this one includes or lists, and the lines that do. */
  elsewhere: (Partial<RunTask> & { prefix?: string; written: string; line: number })[];
}

const linesOf = ({ needs, folder }: Task, code: string[]): string =>
  [...(folder ? [`cd ${folder}`] : []), ...needs.map((name) => `(${name})`), ...code].map(shown).join("\n");

export const summaryOf = (task: Task): Reached["task"] => ({
  name: task.name,
  line: task.line,
  text: linesOf(
    { ...task, folder: undefined },
    task.code.map(({ text, written = text }) => written),
  ),
  expanded: linesOf(
    task,
    task.code.map(({ text }) => text),
  ),
});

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

const indexes = new WeakMap<TaskFile, { byName: ReadonlyMap<string, Task[]>; patterns: Task[] }>();

export function selectTasks(
  file: TaskFile,
  { format, name = file.first ?? "", withWorkspaces, context }: RunTask,
  { path, filters }: { path: string; filters: string[] },
): Selection {
  if (filters.length > 0 && !filters.some((filter) => picks(filter, file.name, parentOf(path)))) {
    return { tasks: [], isFound: true, elsewhere: [] };
  }
  const { byName, patterns } = remember(indexes, file, () => ({
    byName: groupBy(file.tasks, (task) => task.name),
    patterns: file.tasks.filter((task) => format === "make" && task.name.includes("%")),
  }));
  const named = (wanted: string): Task[] =>
    !isKnown(wanted)
      ? file.tasks.filter((task) => fits(wanted, task.name))
      : (byName.get(wanted) ?? patterns.filter((task) => fits(task.name.replace("%", unknown("%")), wanted)));

  const own = new Set(named(name));
  const [before = [], after = []] = ["pre", "post"].map((prefix) => (format === "package" ? named(prefix + name) : []));
  // A package manager adds the remaining words to the script's command line.
  const args =
    format === "package" || format === "deno"
      ? context.args.map((arg) => ` '${arg.replaceAll("'", "")}'`).join("")
      : "";
  const tasks = new Set([...(byName.get(ON_LOAD) ?? []), ...before, ...own, ...after]);
  const unfound = new Set(own.size > 0 && isKnown(name) ? [] : [name]);
  // A Set visits what is added while it is iterated.
  for (const { needs } of tasks) {
    for (const need of needs.filter(isKnown)) {
      const found = named(need);
      if (found.length === 0) unfound.add(need);
      for (const task of found) tasks.add(task);
    }
  }
  for (const task of [...tasks]) for (const options of byName.get(optionsName(task.name)) ?? []) tasks.add(options);
  const from = folderOf(inRepository(path));
  const elsewhere: Selection["elsewhere"] = file.includes.flatMap(({ path: other, prefix, line }) =>
    [...unfound].flatMap((wanted) =>
      wanted.startsWith(prefix) || !isKnown(wanted)
        ? { paths: [joinedTo(from, other)], name: wanted.replace(prefix, ""), prefix, written: shown(other), line }
        : [],
    ),
  );
  if (withWorkspaces) elsewhere.push(...inWorkspaces(file, name, parentOf(path)));
  return {
    tasks: [...tasks].map((task) => (own.has(task) ? { ...task, args } : task)),
    isFound: own.size > 0,
    elsewhere,
  };
}

/** The tasks of `.config/mise.toml` run in the folder above. */
const MISE_SETTINGS_FOLDER = /(^|\/)(\.config(\/mise)?|\.?mise)$/;

/** Each piece of a task of the file at `path`. `text` is how it is written, where that differs from `code`. */
export function codeOfTask(
  task: Task,
  { format, context }: RunTask,
  path: string,
): { language: Language | "other"; code: string; context: Context; line: number; text?: string }[] {
  // An included Makefile runs where the first one does, and a target of Nx where Nx does.
  const beside = format === "mise" ? parentOf(path).replace(MISE_SETTINGS_FOLDER, "") : parentOf(path);
  const homes = format === "make" || format === "nx" ? context.folders : [inRepository(beside)];
  const inner = { ...context, folders: homes.map((home) => (task.folder ? joinedTo(home, task.folder) : home)) };
  return task.code.map(({ line, text, written = text, language = "shell" }) => ({
    language,
    code: text + (task.args ?? ""),
    context: inner,
    line,
    text: written === text ? undefined : written,
  }));
}
