// The tasks of Python's project tools, Cargo's aliases, and what Bun loads before any script.
import { Failure } from "../../base/failure";
import { canonical, isRecord, listOf, recordOf, stringOf } from "../../base/json";
import { say } from "../../base/prose";
import { shellQuoted } from "../../base/text";
import { lineFinder } from "../lines";
import { onLoad, type Piece, setting, type Task, type TaskFile } from "./tasks";

export function parseToml(text: string): Record<string, unknown> {
  const { parse, TomlError } = require("smol-toml") as typeof import("smol-toml");
  try {
    return parse(text);
  } catch (error) {
    throw error instanceof TomlError ? new Failure(say`it is not valid TOML`) : error;
  }
}

/** Any key that is not `known` may change how a task runs, or whether it does. */
export const otherSettings = (table: unknown, known: RegExp, line: number): Piece[] =>
  Object.entries(recordOf(table)).flatMap(([key, value]) =>
    known.test(key) ? [] : setting(line, `${key} = ${canonical(value)}`),
  );

/** Where each tool keeps its tasks. */
const TABLES = {
  poe: ["tool.poe.tasks"],
  pdm: ["tool.pdm.scripts"],
  hatch: ["tool.hatch.envs.default.scripts", "envs.default.scripts"],
  pixi: ["tool.pixi.tasks", "tasks"],
  pipenv: ["scripts"],
  cargo: ["alias"],
};

type TomlFormat = keyof typeof TABLES;

const lineOfWords = (value: unknown): string =>
  Array.isArray(value) ? value.map((word) => shellQuoted(stringOf(word))).join(" ") : stringOf(value);

/** Each is a command, or the name of another task. */
function stepsOf(value: unknown): string[] {
  if (!isRecord(value)) return Array.isArray(value) ? value.flatMap(stepsOf) : [stringOf(value)].filter(Boolean);
  const { cmd, shell, ref, task, sequence, composite, deps, "depends-on": needs, script, call = script } = value;
  const module = stringOf(call).replace(/:.*/s, "");
  const others = [deps, needs, ref, task, sequence, composite].flatMap((it) => (it ? stepsOf(it) : []));
  return [...others, lineOfWords(cmd), stringOf(shell), module && `python -m ${module}`].filter(Boolean);
}

export function readTomlTasks(format: TomlFormat, text: string): TaskFile {
  const data = parseToml(text);
  const lineAt = lineFinder(text);
  const tasks = TABLES[format].flatMap((path) => {
    const table = recordOf(path.split(".").reduce<unknown>((outer, key) => recordOf(outer)[key], data));
    const start = Math.max(0, text.indexOf(`[${path}`));
    const keys = [...text.slice(start).matchAll(/^(?:\[[\w.]*\.)?["']?([\w:-]+)["']? *[=\].]/gm)].reverse();
    const offsets = new Map(keys.map(({ 1: name, index }) => [name, start + index]));
    return Object.entries(table).map(([name, value]): Task => {
      const line = lineAt(offsets.get(name) ?? start);
      const steps = format === "cargo" ? [`cargo ${lineOfWords(value)}`] : stepsOf(value);
      const needOf = (step: string): string[] =>
        step.split(" ", 1).filter((first) => first !== name && Object.hasOwn(table, first));
      const code = [
        ...steps.map((step) => (needOf(step).length > 0 ? setting(line, step) : { line, text: step })),
        ...listOf(value).flatMap((fields) => otherSettings(fields, /^(cmd|shell|help|description)$/, line)),
      ];
      const around = [`pre_${name}`, `post_${name}`].filter((it) => format === "pdm" && Object.hasOwn(table, it));
      return { name, line, code, needs: [...steps.flatMap(needOf), ...around] };
    });
  });
  const shared = format === "poe" ? recordOf(data.tool).poe : undefined;
  const line = lineAt(Math.max(0, text.indexOf("[tool.poe")));
  return { tasks: [...tasks, ...onLoad(otherSettings(shared, /^tasks$/, line))] };
}

export function readBunfig(text: string): TaskFile {
  const line = lineFinder(text)(Math.max(0, text.indexOf("preload")));
  const scripts = listOf(parseToml(text).preload).map((path) => `node ${shellQuoted(stringOf(path))}`);
  return { tasks: onLoad(scripts.map((code) => ({ line, text: code }))) };
}
