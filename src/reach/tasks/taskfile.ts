// The tasks of a Taskfile.yml.
import { arrayOf, listOf, recordOf, stringOf } from "../../base/json";
import { yamlLineFinder } from "../../base/yaml-lines";
import { ARGUMENTS, CURRENT, unknown } from "../values";
import { onLoad, optionsOf, setting, type Task, type TaskFile } from "./tasks";
import { parseYamlMap } from "./yaml";

/** These decide whether a task or a command runs, with which variables, and whether its failure counts. */
const SETTINGS = ["ignore_error", "if", "platforms", "sources", "set", "env", "dotenv"];

const settingsIn = (fields: unknown, line: number): Task["code"] =>
  SETTINGS.flatMap((key) => {
    const value = recordOf(fields)[key];
    return value === undefined ? [] : setting(line, `${key}: ${JSON.stringify(value)}`);
  });

export function readTaskfile(text: string): TaskFile {
  const data = parseYamlMap(text);
  const lineOf = yamlLineFinder(text.split("\n"), 1);
  const computed = (fields: Record<string, unknown>): string[] =>
    [fields.vars, fields.env]
      .flatMap((map) => Object.values(recordOf(map)))
      .map((value) => stringOf(recordOf(value).sh));

  const tasks = Object.entries(recordOf(data.tasks)).flatMap(([name, value]): Task[] => {
    const fields = recordOf(value);
    const line = lineOf(["tasks", name]);
    const known = {
      CLI_ARGS: ARGUMENTS,
      ROOT_DIR: CURRENT,
      TASKFILE_DIR: CURRENT,
      ...recordOf(data.vars),
      ...recordOf(fields.vars),
    };
    const variables = new Map<string, unknown>(Object.entries(known));
    const fill = (code: string): string =>
      code.replace(
        /\{\{([^{}]*)\}\}/g,
        (whole, inner: string) => stringOf(variables.get(inner.trim().slice(1))) || unknown(whole),
      );
    const steps = [fields.cmds ?? fields.cmd ?? value, fields.status, fields.preconditions, computed(fields)].flatMap(
      listOf,
    );
    const code = steps.flatMap((step, index) => {
      const { cmd, defer, sh } = recordOf(step);
      const command = stringOf(cmd ?? defer ?? sh ?? step);
      return command ? { line: lineOf(["tasks", name, "cmds", index]), text: fill(command), written: command } : [];
    });
    const called = [
      ...arrayOf(fields.deps).map((it) => recordOf(it).task ?? it),
      ...steps.map((step) => recordOf(step).task),
    ];
    const aliases = arrayOf(fields.aliases).map((alias) => ({ name: stringOf(alias), line, code: [], needs: [name] }));
    return [
      { name, line, code, needs: called.map(stringOf).filter(Boolean), folder: fill(stringOf(fields.dir)) },
      ...aliases,
      ...optionsOf(
        name,
        [fields, ...steps].flatMap((it) => settingsIn(it, line)),
      ),
    ];
  });
  const code = computed(data)
    .filter(Boolean)
    .map((command) => ({ line: lineOf(["vars"]), text: command }));
  const includes = Object.entries(recordOf(data.includes)).map(([name, value]) => {
    const path = stringOf(recordOf(value).taskfile ?? value);
    return {
      path: /\.ya?ml$/.test(path) ? path : `${path}/Taskfile.yml`,
      prefix: `${name}:`,
      line: lineOf(["includes", name]),
    };
  });
  return { tasks: [...tasks, ...onLoad([...code, ...settingsIn(data, 1)])], first: "default", includes };
}
