// The commands of each environment of tox.
import { arrayOf, recordOf, stringOf } from "../../base/json";
import { lineAt, shellQuoted } from "../../base/text";
import { aliasOf, asTag, logicalLines, type Task, type TaskFile } from "./tasks";
import { parseToml } from "./toml";

/** The section `[testenv]`, whose commands an environment has unless it gives its own. */
export const SHARED = "py";
const DEFAULT = "(envlist)";

/** The name of the commands that `[testenv]` limits to environments with this word. */
export const asFactor = (word: string): string => `(${word}:)`;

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
    if (!task || !command) continue;
    const [, source, wanted = ""] = /^\{\[(.*)\](\w+)\}/.exec(command) ?? [];
    const code = [{ line, text: filled(command), written: command }];
    if (key === "labels")
      others.push(...namesOf(task.name).flatMap((name) => labelled(name, command.split(/[ ,]+/), line)));
    // Another section's value counts only where a command refers to it.
    else if (!key.startsWith("commands")) others.push({ name: `[${task.name}]${key}`, line, code, needs: [] });
    else if (source) task.needs.push(...(wanted === "commands" ? namesOf(source) : [`[${source}]${wanted}`]));
    else if (task.name !== "testenv" || !factors || factors.includes("!")) task.code.push(...code);
    else
      others.push(
        ...factors.split(",").flatMap((it) => [it, asFactor(it)].map((name) => ({ name, line, code, needs: [] }))),
      );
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
  };
}

const labelled = (name: string, labels: unknown[], line: number): Task[] =>
  labels.map((label) => aliasOf(name, asTag(stringOf(label)), line));

/** In TOML, a command is a list of words. */
export function readToxToml(text: string): TaskFile {
  const whole = parseToml(text);
  const data = recordOf(recordOf(whole.tool).tox ?? whole);
  if (typeof data.legacy_tox_ini === "string") {
    const before = lineAt(text, text.indexOf("legacy_tox_ini"));
    return readTox("\n".repeat(before) + data.legacy_tox_ini);
  }
  const environments = Object.entries({ [SHARED]: data.env_run_base ?? [], ...recordOf(data.env) });
  const tasks = environments.flatMap(([name, value]): Task[] => {
    const { commands_pre, commands, commands_post, labels } = recordOf(value);
    const line = lineAt(text, Math.max(0, text.indexOf(name === SHARED ? "env_run_base" : `env.${name}`)));
    const code = [commands_pre, commands, commands_post].flatMap(arrayOf).map((words) => {
      const strings = arrayOf(words)
        .map(stringOf)
        .filter((word) => !/^-?$/.test(word));
      return { line, text: strings.map((word) => shellQuoted(filled(word))).join(" "), written: strings.join(" ") };
    });
    return [{ name, line, code, needs: commands ? [] : [SHARED] }, ...labelled(name, arrayOf(labels), line)];
  });
  const needs = arrayOf(data.env_list).map(stringOf);
  return { tasks: [...tasks, { name: DEFAULT, line: 1, code: [], needs: [SHARED, ...needs] }], first: DEFAULT };
}

/** Another section is no environment, and only a reference leads to it. */
const namesOf = (section: string): string[] =>
  section === "testenv"
    ? [SHARED]
    : section.startsWith("testenv:")
      ? expanded(section.slice("testenv:".length))
      : [`[${section}]`];
