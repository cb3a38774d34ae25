// What one simple command leads to, by the table of programs.
import { remember } from "../base/collections";
import { nameOf } from "../base/paths";
import { CODE_FILE } from "../facts/scripts";
import { type Context, effect, type Operation, type RunCommand } from "./actions";
import { rememberUpTo } from "./cache";
import { changesBy, TEMPORARY } from "./file-changes";
import { targetsOfWrite } from "./path-targets";
import { filesGiven, mounted, onPath, ownProgram } from "./possible-files";
import {
  approvalTargetsOf,
  type CommandEffects,
  describeCommand,
  programName,
  type Run,
  runsChecker,
} from "./programs";
import { projectOperations } from "./projects";
import { BUILT_INS } from "./shell/built-ins";
import { optionalTasks } from "./tasks/optional-tasks";
import { taskOperations } from "./tasks/runners";
import { ARGUMENTS, isKnown, joinedTo, namesOneFile, shown, startsUnknown, unknown } from "./values";

/** Code or a program that is only known once it runs. */
export const computed = (value: string, whole = value, givenTo?: string): Operation => ({
  ...effect(value.includes(ARGUMENTS) ? "arguments" : "evaluates", shown(whole)),
  givenTo,
});

/** A script that the commit lacks. With a fixed name it is a program like any other, unless the caller picks its folder. */
export const absentScript = (path: string): Operation =>
  namesOneFile(path) && !path.includes(ARGUMENTS) ? effect("program", shown(path)) : computed(path);

export const hostEffect = (host: string): Operation => ({
  ...effect("host", shown(host)),
  isUnnamed: startsUnknown(host),
});

/** Text that is typed into a terminal, a key's name or a marker in a list may end up where a program belongs. */
const PROSE_WORD = /^([A-Z][a-z']*|[A-Z_]+|[CM]-\w)[.,:!]?$/;

const MOST_KEPT = 20_000;
/** The same words recur in many scripts and contexts. */
const descriptions = new Map<string, { described: CommandEffects; targets: string[] }>();
const known = new WeakMap<RunCommand, Operation[]>();

/** A library's commands are met by every script that sources it, and worked out once. */
export const operationsOf = (command: RunCommand): Operation[] => remember(known, command, () => workOut(command));

function workOut(command: RunCommand): Operation[] {
  const { words } = command;
  const builtIn = BUILT_INS.get(words[0] ?? "");
  if (builtIn) return builtIn(words.slice(1), command.context);
  const { described, targets } = rememberUpTo(MOST_KEPT, descriptions, words.join("\0"), () => ({
    described: describeCommand(words),
    targets: approvalTargetsOf(words.map(shown)),
  }));
  const moved = (folder: string): string => described.folders.reduce(joinedTo, folder);
  const context = { ...command.context, folders: command.context.folders.map(moved) };
  const start = described.starts.at(-1) ?? 0;
  const [word = "", ...args] = words.slice(start);
  const tasks = taskOperations(words, described, context);
  const own = startsUnknown(nameOf(word))
    ? [computed(word, words.slice(start).join(" "))]
    : described.isHarmless || tasks.length > 0
      ? []
      : [{ ...effect("program", shown(described.name)), isUnnamed: !described.isKnown && PROSE_WORD.test(word) }];
  const isScript = described.runs.some(({ kind, at }) => kind === "file" && at === start) || startsUnknown(word);
  const isCleaningUp = words[0] === "rm" && described.operands.every(({ text }) => text === "" || TEMPORARY.test(text));
  const isOpen = !described.isKnown && !described.isRemote;
  const given = filesGiven(args, described, context, isOpen);
  const rest = [...own, ...(isOpen ? ownProgram(words, start, context) : []), ...given];
  return [
    ...(isCleaningUp ? [] : targets).map((name) => effect("target", name)),
    ...described.writes.flatMap(targetsOfWrite),
    ...(described.isRemote ? [] : changesBy(words, described, context)),
    ...networkEffects(described),
    ...(runsChecker(words, described) ? [{ type: "passes on" } as const] : []),
    ...tasks,
    ...optionalTasks(words, described, context),
    ...(described.isRemote
      ? []
      : [...onPath(word, args, context), ...projectOperations(programName(word), args, context)]),
    ...described.runs
      .filter(({ at, kind }) => at !== start || kind !== "file")
      .flatMap((run) => runOf(run, { ...command, context }, described.name)),
    ...(described.isRemote ? described.runs.flatMap((run) => mounted(run, context)) : []),
    ...(isScript ? [executable(word, args, context, rest)] : rest),
  ];
}

const executable = (path: string, args: string[], context: Context, otherwise: Operation[]): Operation => ({
  type: "executable",
  path,
  context: { ...context, args },
  otherwise,
});

function networkEffects({ name, usesNetwork, sends, hosts, operands }: CommandEffects): Operation[] {
  const unnamed = sends && hosts.length === 0 ? operands.map(({ text }) => text).filter(startsUnknown) : [];
  return [
    ...(usesNetwork ? [effect("network", sends ? "" : name.split(" ")[0])] : []),
    ...[...hosts, ...unnamed].map(hostEffect),
  ];
}

const SUFFIXES = [".js", ".ts", ".mjs", ".cjs", "/index.js", "/index.ts", "/__main__.py", `/${unknown("*")}.go`];

function runOf(
  { kind, text, at, language: named }: Run,
  { words, input, context: outer }: RunCommand,
  program: string,
): Operation[] {
  const context = { ...outer, args: words.slice(at + 1) };
  const language = named === "powershell" ? "other" : named;
  const script = (paths: string[]): Operation => ({ type: "script", paths, language, context });
  const inline = (code: string): Operation[] => {
    if (language === "shell")
      return [{ type: "inline", language, code, context: kind === "code" ? withOwnName(context) : context }];
    if (language && language !== "other" && !startsUnknown(code.trim()))
      return [{ type: "inline", language, code, context }];
    const scripts = code.split(/[\s"'&;()]+/).filter((word) => CODE_FILE.test(word));
    return [
      computed(code, words.join(" "), language === "other" ? program : undefined),
      ...scripts.map((path): Operation => ({ type: "script", paths: [path], context, otherwise: [] })),
    ];
  };
  switch (kind) {
    case "file": {
      if (CODE_FILE.test(text) || !isKnown(text)) return [script([text])];
      const main: Operation = { type: "task", format: "package main", paths: [`${text}/package.json`], context };
      return [script([text, ...SUFFIXES.map((suffix) => text + suffix)]), ...(language === "javascript" ? [main] : [])];
    }
    case "module": {
      const paths = [".py", "/__main__.py"].map((suffix) => text.replaceAll(".", "/") + suffix);
      const everywhere = [...paths, ...paths.flatMap((path) => [`src/${path}`, `${unknown("$PYTHONPATH")}/${path}`])];
      const packages = text
        .split(".")
        .map((_name, index, names) => `${names.slice(0, index + 1).join("/")}/__init__.py`);
      return [
        { type: "script", paths: everywhere, language, context, otherwise: [effect("program", shown(text))] },
        ...packages.map(
          (path): Operation => ({ type: "script", paths: [path, `src/${path}`], language, context, otherwise: [] }),
        ),
      ];
    }
    case "code":
      return inline(text);
    case "input":
      if (!input) return [computed("", words.join(" "))];
      return "file" in input ? [script([input.file])] : inline(input.text);
    case "package":
      // A package under another owner is not the program that the table knows by its last name.
      return /\/|:/.test(text) || !describeCommand([text]).isKnown ? [effect("package", packageName(shown(text)))] : [];
    default:
      return [];
  }
}

/** After `sh -c CODE`, the first word is `$0`. */
const withOwnName = (context: Context): Context => ({ ...context, self: context.args[0], args: context.args.slice(1) });

const packageName = (text: string): string =>
  text.includes("/") ? text.replace(/(?<=.)@[^/@]*$/, "") : programName(text);
