// What one simple command leads to, by the table of programs.
import { remember } from "../base/collections";
import { nameOf } from "../base/paths";
import { CODE_FILE, RULES_FOLDER } from "../facts/scripts";
import { type Context, effect, type Operation, type RunCommand } from "./actions";
import { rememberUpTo } from "./cache";
import { changesBy, TEMPORARY } from "./file-changes";
import { targetsOfWrite } from "./path-targets";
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
import { optionalTasks, taskOperations, valuesAfter } from "./tasks/runners";
import {
  ARGUMENTS,
  isAnchored,
  isKnown,
  joinedTo,
  NEARBY,
  namesOneFile,
  shown,
  startsUnknown,
  unknown,
} from "./values";

/** Programs that are given a file's name, and do not look at what it holds. */
const NAMES_ONLY =
  /^(git|ls|stat|du|find|fd|dirname|basename|realpath|readlink|chmod|touch|mkdir|rm|echo|printf|test)\b/;

const FINDS_OWN_PROGRAMS = /(^|\/)(npx|bunx|npm|pnpm|yarn|uvx?|poetry|pdm|hatch|rye|pipenv|pixi)$/;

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
  const word = words[start] ?? "";
  const tasks = taskOperations(words, described, context);
  const own = startsUnknown(nameOf(word))
    ? [computed(word, words.slice(start).join(" "))]
    : described.isHarmless || tasks.length > 0
      ? []
      : [{ ...effect("program", shown(described.name)), isUnnamed: !described.isKnown && PROSE_WORD.test(word) }];
  const isScript = described.runs.some(({ kind, at }) => kind === "file" && at === start) || startsUnknown(word);
  const isCleaningUp = words[0] === "rm" && described.operands.every(({ text }) => text === "" || TEMPORARY.test(text));
  const isOpen = !described.isKnown && !described.isRemote;
  const given = filesGiven(words.slice(start + 1), described, context, isOpen);
  const rest = [...own, ...(isOpen ? ownProgram(words, start, context) : []), ...given];
  return [
    ...(isCleaningUp ? [] : targets).map((name) => effect("target", name)),
    ...described.writes.flatMap(targetsOfWrite),
    ...(described.isRemote ? [] : changesBy(words, described, context)),
    ...networkEffects(described),
    ...(runsChecker(words, described) ? [{ type: "passes on" } as const] : []),
    ...tasks,
    ...optionalTasks(words, described, context),
    ...(described.isRemote ? [] : onPath(word, words.slice(start + 1), context)),
    ...(described.isRemote ? [] : projectOperations(programName(word), words.slice(start + 1), context)),
    ...described.runs
      .filter(({ at, kind }) => at !== start || kind !== "file")
      .flatMap((run) => runOf(run, { ...command, context }, described.name)),
    ...(described.isRemote ? described.runs.flatMap((run) => mounted(run, context)) : []),
    ...(isScript ? [executable(word, words.slice(start + 1), context, rest)] : rest),
  ];
}

/** The code may have put a folder of the repository on `PATH`. */
function onPath(name: string, args: string[], context: Context): Operation[] {
  const folders = (context.variables.PATH ?? []).flatMap((value) => value.split(":")).filter(isAnchored);
  if (folders.length === 0 || !/^[\w.-]+$/.test(name)) return [];
  return [
    { type: "script", paths: folders.map((it) => `${it}/${name}`), context: { ...context, args }, otherwise: [] },
  ];
}

/** `npx guard` and `uv run guard` start the project's own program of that name, if it has one. */
function ownProgram(words: string[], start: number, context: Context): Operation[] {
  const [launcher, [name = "", ...args]] = [words.slice(0, start), words.slice(start)];
  if (!launcher.some((word) => FINDS_OWN_PROGRAMS.test(word))) return [];
  const [project = "."] = valuesAfter(launcher, /^--(project|from)$/);
  const folder = joinedTo(context.folders[0] ?? ".", project);
  return [{ type: "alias", kind: "program", name, folder, context: { ...context, args } }];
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

/** A program that the table does not know may run the scripts that it is given, and read all of a folder of rules. */
function filesGiven(
  args: string[],
  { name, only, writes, runs }: CommandEffects,
  context: Context,
  isOpen: boolean,
): Operation[] {
  if (only === "checks" || NAMES_ONLY.test(name)) return [];
  const used = new Set([...writes, ...runs.map(({ text }) => text)]);
  return args
    .map((arg) => arg.replace(/^--?[\w-]+=/, ""))
    .filter((arg) => !used.has(arg) && !arg.startsWith("-"))
    .flatMap((path) => (isOpen && RULES_FOLDER.test(path) ? [path, `${path}/${unknown("*")}`] : path))
    .map((path) =>
      isOpen && CODE_FILE.test(path)
        ? { type: "script", paths: [path], context, otherwise: [] }
        : { type: "data", paths: [path], context },
    );
}

/** A container may have the repository under any name, as in `/app/guard.py`. */
function mounted({ kind, text }: Run, context: Context): Operation[] {
  const names = kind === "file" && text.startsWith("/") && CODE_FILE.test(text) ? text.split("/").slice(2, 12) : [];
  const paths = names.map((_name, index) => `${NEARBY}/${names.slice(index).join("/")}`);
  return paths.length > 0 ? [{ type: "script", paths, context, otherwise: [] }] : [];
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
    case "file":
      return [
        script([text, ...(CODE_FILE.test(text) || !isKnown(text) ? [] : SUFFIXES.map((suffix) => text + suffix))]),
      ];
    case "module": {
      const paths = [".py", "/__main__.py"].map((suffix) => text.replaceAll(".", "/") + suffix);
      const everywhere = [...paths, ...paths.flatMap((path) => [`src/${path}`, `${unknown("$PYTHONPATH")}/${path}`])];
      return [{ type: "script", paths: everywhere, language, context, otherwise: [effect("program", shown(text))] }];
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
