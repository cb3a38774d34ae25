// The tasks of a Makefile and of the files that it includes. Both branches of a conditional count, and so does its condition.
import { remember } from "../../base/collections";
import { MakeLines, type Part } from "./make-lines";
import { type IncludedFiles, onLoad, optionsOf, setting, type Task, type TaskFile } from "./tasks";

/** A target as one file gives it. */
type Target = { task?: Task; options: Set<Task["code"][number]> };

export function readMakefile(text: string, included: IncludedFiles = new Map()): TaskFile {
  const lines = new MakeLines(included);
  lines.read(text);
  const { expander, variables, parts, rules } = lines;
  const wordsOf = (list: string): string[] => expander.expand(list).match(/[^\s|]+/g) ?? [];
  const targets = new Map<Part, Map<string, Target>>(parts.map((part) => [part, new Map()]));
  let [first] = variables.has(".DEFAULT_GOAL") ? wordsOf("$(.DEFAULT_GOAL)") : [];
  for (const { part, line, head, needs, recipe, options } of rules) {
    for (const name of wordsOf(head).filter((word) => !/^\.[A-Z_]+$/.test(word))) {
      const target = remember(targets.get(part) ?? new Map(), name, (): Target => ({ options: new Set() }));
      for (const option of options) target.options.add(option);
      if (!recipe) continue;
      if (!/%|^\.[^/]*$/.test(name)) first ??= name;
      target.task ??= { name, line, code: [], needs: [] };
      target.task.needs.push(...wordsOf(needs));
      variables.set("@", name);
      for (const piece of recipe) {
        const written = piece.text.trim();
        const code = expander.expand(piece.text).replace(/^[\s@+-]+/, "");
        if (code.startsWith("#") || code === "") continue;
        target.task.code.push({ line: piece.line, text: code, written });
        if (/^[@+]*-/.test(written)) target.options.add(setting(piece.line, written));
      }
    }
  }
  const tasks = [...targets].flatMap(([{ origin, immediate, settings }, own]) => {
    const commands = immediate.flatMap(({ line, text: value }) =>
      expander.commandsIn(value).map((command) => ({ line, text: command, written: value })),
    );
    const all = [
      ...[...own.values()].flatMap(({ task }) => task ?? []),
      ...[...own].flatMap(([name, { options }]) => optionsOf(name, [...options])),
      ...onLoad([...commands, ...settings]),
    ];
    return origin ? all.map((task) => ({ ...task, origin })) : all;
  });
  return { tasks, first, includes: [], readsIn: [...lines.includes] };
}
