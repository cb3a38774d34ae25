// The commands of each environment in a tox.ini.
import { logicalLines, type Task, type TaskFile } from "./tasks";

/** The section `[testenv]`, whose commands an environment has unless it gives its own. */
export const SHARED = "py";
const DEFAULT = "(envlist)";

/** `a` and `b`, for `{a,b}`. */
function expanded(name: string): string[] {
  const [, before = "", choices, after = ""] = /^([^{]*)\{([^}]*)\}(.*)/.exec(name) ?? [];
  return choices === undefined ? [name] : choices.split(",").map((choice) => before + choice.trim() + after);
}

/** tox fills these in. `{posargs:-q}` is `-q` unless the caller gives arguments. */
const filled = (command: string): string =>
  command
    .replace(/^\{env_?python\}/, "python")
    .replace(/\{tox_?(root|inidir)\}/g, ".")
    .replace(/\{(?:posargs:([^{}]*)|[^{}]*)\}/g, "$1");

export function readTox(text: string): TaskFile {
  const sections: Task[] = [];
  const others: Task[] = [];
  const listed: string[] = [];
  let key = "";
  for (const { line, text: content } of logicalLines(text)) {
    const [, section] = /^\[(.*)\]/.exec(content) ?? [];
    if (section !== undefined) sections.push({ name: section, line, code: [], needs: [] });
    const [, own, value = content] = /^(\w+) *= *(.*)/.exec(content) ?? [];
    key = section === undefined ? (own ?? key) : "";
    if (/^env_?list$/.test(key)) listed.push(...(value.match(/[\w.-]+/g) ?? []));
    const task = sections.at(-1);
    // `cov: ` limits a command to the environments with that word, and `-` ignores its status.
    const [, factors = "", command = ""] = /^\s*(?:([\w!{},.-]+): +)?(?:- *)?([^#;\s].*)/.exec(value) ?? [];
    if (!task || !key.startsWith("commands") || !command) continue;
    const [, reference] = /^\{\[(.*)\]commands\}/.exec(command) ?? [];
    const code = [{ line, text: filled(command), written: command }];
    if (reference) task.needs.push(...namesOf(reference));
    else if (task.name !== "testenv" || !factors || factors.includes("!")) task.code.push(...code);
    else others.push(...factors.split(",").map((name) => ({ name, line, code, needs: [] })));
  }
  const tasks = sections.flatMap((task) =>
    namesOf(task.name).map((name) => ({
      ...task,
      name,
      needs: task.code.length + task.needs.length > 0 ? task.needs : [SHARED],
    })),
  );
  return {
    tasks: [...tasks, ...others, { name: DEFAULT, line: 1, code: [], needs: [SHARED, ...listed] }],
    first: DEFAULT,
    includes: [],
  };
}

/** Another section is no environment, and only a reference leads to it. */
const namesOf = (section: string): string[] =>
  section === "testenv"
    ? [SHARED]
    : section.startsWith("testenv:")
      ? expanded(section.slice("testenv:".length))
      : [`[${section}]`];
