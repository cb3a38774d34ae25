// Which tasks a runner's command starts.
import { type Context, effect, type Operation, type TaskFormat } from "../actions";
import type { CommandEffects } from "../programs";
import { globValue } from "../values";
import { miseOperations } from "./mise-commands";
import { packageScripts } from "./package-managers";
import { TaskCall, valuesAfter } from "./task-call";
import { TASK_FILES } from "./task-files";

type Runner = (call: TaskCall) => Operation[];

/** The words after the task are its arguments. */
const oneTask =
  (format: TaskFormat): Runner =>
  (call) =>
    call.named.slice(0, 1).map(({ text }) => call.task(format, text, call.rest));

const recipes =
  (format: TaskFormat): Runner =>
  (call) => {
    const [name, ...others] = call.operands.filter((operand) => !/=|^\d+$/.test(operand));
    // The words after a recipe of `just` are its arguments, or further recipes.
    const otherwise = format === "just" ? [] : undefined;
    return [call.task(format, name), ...others.map((other) => call.task(format, other, [], otherwise))];
  };

/** `composer test` is a script, and `composer install` brings those of its events. */
function composer(call: TaskCall): Operation[] {
  const { named, subcommand, operands, described } = call;
  if (named.length > 0) return oneTask("composer")(call);
  const name = subcommand ?? operands[0] ?? "";
  const events = /^(install|update)$/.test(name)
    ? [`pre-${name}-cmd`, `post-${name}-cmd`, "post-autoload-dump"]
    : [name];
  return [
    ...events.map((event) => call.task("composer", event, [], [])),
    ...(described.isHarmless ? [] : [effect("program", described.name)]),
  ];
}

/** `-e lint,test` names two tasks, and `deploy[staging]` one. */
const namesIn = ({ named }: TaskCall): string[] => named.flatMap(({ text }) => text.replace(/\[.*/, "").split(","));

/** For tasks that are a program, or in a format that is not read. */
const wholeFile =
  (type: "script" | "tasks", paths: string[]): Runner =>
  (call) => [
    type === "script" ? { type, paths, context: call.context, otherwise: [] } : { type, paths, context: call.context },
    ...(call.described.only === "checks" ? [] : call.unlisted(call.named[0]?.text ?? call.operands[0])),
  ];

/** Of these formats only the commands are read, so the whole file counts too. */
const partlyRead =
  (type: "script" | "tasks", format: TaskFormat): Runner =>
  (call) => [
    ...wholeFile(type, TASK_FILES[format].names)(call),
    ...(call.named.length > 0 ? namesIn(call) : [undefined]).map((name) => call.task(format, name, [], [])),
  ];

/** It takes `run PROJECT:TARGET`, `TARGET PROJECT`, and `-t TARGET` for many projects. */
function nx(call: TaskCall): Operation[] {
  const { subcommand, operands } = call;
  const [target = "", ...projects] = subcommand === "run" ? (operands[0] ?? "").split(":", 2).reverse() : operands;
  const [names, filters] = subcommand && subcommand !== "run" ? [namesIn(call), []] : [[target], projects.slice(0, 1)];
  return names.flatMap((name) => [call.inWorkspaces(name, filters), call.inWorkspaces(name, filters, "nx")]);
}

const concurrently: Runner = (call) =>
  call.args.flatMap((arg) => {
    const [, name] = /^(?:p?npm|yarn|bun):(\S+)/.exec(arg) ?? [];
    return name ? call.task("package", globValue(name)) : [];
  });

const ROWS: readonly [names: string, runner: Runner][] = [
  ["npm pnpm yarn bun", packageScripts],
  ["node", (call) => valuesAfter(call.args, /^--run$/).map((name) => call.task("package", name))],
  ["run-s run-p npm-run-all npm-run-all2", (call) => call.operands.map((it) => call.task("package", globValue(it)))],
  ["concurrently", concurrently],
  ["turbo lerna", (call) => call.operands.map((name) => call.inWorkspaces(name.replace(/^.*#/, "")))],
  ["nx", nx],
  ["deno", oneTask("deno")],
  ["poe", oneTask("poe")],
  ["composer", composer],
  ["make gmake", recipes("make")],
  ["just", recipes("just")],
  ["task", recipes("taskfile")],
  ["mise", ({ described, rest, context }) => miseOperations(described, rest, context)],
  ["rake", partlyRead("script", "rake")],
  ["invoke inv", partlyRead("script", "invoke")],
  ["nox", partlyRead("script", "nox")],
  ["tox", partlyRead("tasks", "tox")],
  ["mask", wholeFile("tasks", ["maskfile.md"])],
  ["lefthook", wholeFile("tasks", ["lefthook.yml", ".lefthook.yml"])],
  ["pre-commit prek", wholeFile("tasks", [".pre-commit-config.yaml"])],
];

const RUNNERS = new Map(ROWS.flatMap(([names, runner]) => names.split(" ").map((name) => [name, runner] as const)));

export function taskOperations(words: string[], described: CommandEffects, context: Context): Operation[] {
  const call = new TaskCall(words, described, context);
  return /^--(version|help)$/.test(call.args[0] ?? "") ? [] : (RUNNERS.get(call.runner)?.(call) ?? []);
}
