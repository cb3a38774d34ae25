// Which tasks a runner's command starts.
import { type Context, effect, type Operation, type TaskFormat } from "../actions";
import type { CommandEffects } from "../programs";
import { globValue } from "../values";
import { miseOperations } from "./mise-commands";
import { packageScripts } from "./package-managers";
import { TaskCall, valuesAfter } from "./task-call";
import { TASK_FILES } from "./task-files";
import { asTag } from "./tasks";
import { asFactor, SHARED } from "./tox";

type Runner = (call: TaskCall) => Operation[];

/** The words after the task are its arguments. */
const oneTask =
  (format: TaskFormat): Runner =>
  (call) =>
    call.named.slice(0, 1).map(({ text }) => call.task(format, text, call.rest));

/** Each word names a task, or gives them all a variable. The words after `--` are task's `CLI_ARGS`. */
const recipes =
  (format: TaskFormat): Runner =>
  (call) => {
    const { args, operands } = call;
    const passed = format === "taskfile" && args.includes("--") ? args.slice(args.indexOf("--") + 1) : [];
    const own = operands.slice(0, operands.length - passed.length);
    const [name, ...others] = own.filter((word) => !/=|^\d+$/.test(word));
    const variables = own.filter((word) => word.includes("="));
    if (passed.length > 0) variables.push(`CLI_ARGS=${passed.join(" ")}`);
    return [name, ...others].map((each) => call.task(format, each, variables));
  };

/** `just web/build` is `build` in the folder `web`. */
function just(call: TaskCall): Operation[] {
  const [, folder, name] = /^(.*\/)?(.*)$/s.exec(call.named[0]?.text ?? "") ?? [];
  const task = call.task("just", name || undefined, call.rest);
  return [folder ? { ...task, paths: task.paths.map((path) => folder + path) } : task];
}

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

/** Of these formats only the commands are read, so the whole file counts too. `undefined` names the default task. */
function partlyRead(call: TaskCall, format: TaskFormat, names: (string | undefined)[] = namesIn(call)): Operation[] {
  const toml = (name?: string): Operation => call.task("tox toml", name, [], [call.task("tox toml", SHARED, [], [])]);
  const otherwise = (name?: string): Operation[] =>
    format === "tox" ? [call.task(format, SHARED, [], [toml(name)])] : [];
  return [
    ...wholeFile(format === "tox" ? "tasks" : "script", TASK_FILES[format].names)(call),
    ...(call.described.only === "checks" ? [] : names.length > 0 ? names : [undefined]).map((name) =>
      call.task(format, name, [], otherwise(name)),
    ),
  ];
}

/** `-s a b` names two sessions. Which ones a keyword picks is not known. */
function nox(call: TaskCall): Operation[] {
  const has = (option: RegExp): boolean => call.args.some((arg) => option.test(arg));
  const sessions = [...namesIn(call), ...(call.named.length > 0 ? call.operands : [])];
  return partlyRead(
    call,
    "nox",
    has(/^(-k|--keywords)\b/) ? [""] : has(/^(-t|--tags)$/) ? call.operands.map(asTag) : sessions,
  );
}

/** `docs-publish` has the commands that are limited to `docs` or to `publish`. */
function tox(call: TaskCall): Operation[] {
  const names = call.args.includes("-m") ? call.operands.map(asTag) : namesIn(call);
  const factors = names.flatMap((name) => (name.includes("-") ? name.split("-") : []));
  return [...partlyRead(call, "tox", names), ...factors.map((factor) => call.task("tox", asFactor(factor), [], []))];
}

/** It takes `run PROJECT:TARGET`, `TARGET PROJECT`, and `-t TARGET -p PROJECT`. */
function nx(call: TaskCall): Operation[] {
  const { subcommand, operands, args } = call;
  const [first = "", second] = operands;
  if (subcommand === "run") {
    const [, project, target = first] = /^([^:]*):(.*)/.exec(first) ?? [];
    // What follows a second colon is a configuration, or part of the target's name.
    const names = [...new Set([target, target.replace(/:.*/, "")])];
    return names.flatMap((name) =>
      (["package", "nx"] as const).map((it) => call.inWorkspaces(name, project ? [project] : [], it)),
    );
  }
  const listed = valuesAfter(args, /^(-p|--projects)$/).flatMap((value) => value.split(","));
  const projects = subcommand ? listed : args[1] === second && second ? [second] : [];
  // A package.json need not have the name of its project.
  return (subcommand ? namesIn(call) : [first]).flatMap((name) => [
    call.inWorkspaces(name),
    call.inWorkspaces(name, projects, "nx"),
  ]);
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
  ["just", just],
  ["task", recipes("taskfile")],
  ["mise", ({ described, rest, context }) => miseOperations(described, rest, context)],
  ["rake", (call) => partlyRead(call, "rake")],
  ["invoke inv", (call) => partlyRead(call, "invoke")],
  ["tox", tox],
  ["nox", nox],
  ["mask", wholeFile("tasks", ["maskfile.md"])],
  ["lefthook", wholeFile("tasks", ["lefthook.yml", ".lefthook.yml"])],
  ["pre-commit prek", wholeFile("tasks", [".pre-commit-config.yaml"])],
];

const RUNNERS = new Map(ROWS.flatMap(([names, runner]) => names.split(" ").map((name) => [name, runner] as const)));

export function taskOperations(words: string[], described: CommandEffects, context: Context): Operation[] {
  const call = new TaskCall(words, described, context);
  return /^--(version|help)$/.test(call.args[0] ?? "") ? [] : (RUNNERS.get(call.runner)?.(call) ?? []);
}
