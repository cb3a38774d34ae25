// What one simple command does, as far as its words tell.
import { type Argument, type Arguments, isAssignment, onlyChecks, readArguments } from "./arguments";
import { hostsIn } from "./hosts";
import type { Language } from "./program";
import { entryFor, programName } from "./table";

/** Something that a command runs. The words after `at` are its arguments. */
export interface Run extends Argument {
  /**
   * - file: a script, or a program named by its path.
   * - module: what follows `python -m`, unless the table knows it as a program.
   * - code: text that it evaluates.
   * - input: it evaluates its standard input.
   * - package: it fetches this package. The program inside is described as if it were installed.
   * - task: a task of the runner in `name`.
   */
  kind: "file" | "module" | "code" | "input" | "package" | "task";
  language?: Language;
  /** For a task: if the project has none of this name, the words from `at` are a command. */
  fallsBack?: boolean;
}

export interface CommandEffects {
  /** The innermost program, with the subcommands that the table knows: `git push` for `sudo git -C a push`. */
  name: string;
  /** Where each program starts among the words, outermost first: `[0, 2]` for `uv run pytest`. */
  starts: number[];
  /** The innermost program's arguments, without its subcommands, its options and their values. */
  operands: Argument[];
  /** The folders that options such as `-C` move to, each relative to the one before. */
  folders: string[];
  runs: Run[];
  /** The innermost program runs tasks, even if the command names none. */
  runsTasks?: boolean;
  /** The option with which it is told a task. */
  taskOption?: string;
  writes: string[];
  /** In lower case and without a port. */
  hosts: string[];
  usesNetwork: boolean;
  /** It sends data to the host that it is given. */
  sends: boolean;
  /** The innermost program runs in a container or on another machine. */
  isRemote: boolean;
  /** The table knows the innermost program. */
  isKnown: boolean;
  /** Every program in it does no more than the fields above say. */
  isHarmless: boolean;
  /** It only reads, or it only lints, formats, compiles or tests. Either way its operands do not run. */
  only?: "reads" | "checks";
}

const UNKNOWN = { program: {}, subcommands: new Map() };

/** Enough for any real command. What lies deeper counts as not harmless. */
const MOST_PROGRAMS = 16;

/** `words` have lost their quotes. They may start with assignments. */
export function describeCommand(words: readonly string[]): CommandEffects {
  const effects: CommandEffects = {
    name: "",
    starts: [],
    operands: [],
    folders: [],
    runs: [],
    writes: [],
    hosts: [],
    usesNetwork: false,
    sends: false,
    isRemote: false,
    isKnown: false,
    isHarmless: true,
  };
  let start: number | undefined = words.findIndex((word) => !isAssignment(word));
  if (start < 0) return effects;
  while (start !== undefined && effects.starts.length < MOST_PROGRAMS) start = addProgram(effects, words, start);
  if (start !== undefined) effects.isHarmless = false;
  return effects;
}

/** Returns where the program that this one starts begins, if there is one. */
function addProgram(effects: CommandEffects, words: readonly string[], start: number): number | undefined {
  const word = words[start] ?? "";
  const entry = entryFor(word);
  const name = programName(word);
  const read = readArguments(words, start, entry ?? { ...UNKNOWN, name });
  const { program, operands } = read;
  const values = (role: string): Argument[] => read.options.filter((option) => option.role === role);

  if (/^(?!@).*[/\\]|\.py$/.test(word) && effects.runs.at(-1)?.at !== start)
    effects.runs.push({ kind: "file", text: word, at: start });
  Object.assign(effects, { name: read.entry.name, operands, isKnown: entry !== undefined, only: undefined });
  effects.starts.push(start);
  if (entry && onlyChecks(read, words[start + 1])) {
    effects.only = "checks";
    return undefined;
  }

  effects.runsTasks = program.runs === "task" || program.task !== undefined;
  effects.taskOption = program.task?.split(" ")[0];
  effects.folders.push(...values("folder").map(({ text }) => text));
  effects.writes.push(...[...values("output"), ...writtenOperands(read)].map(({ text }) => text));
  effects.isHarmless &&= program.only !== undefined;
  effects.usesNetwork ||= program.usesNetwork === true || program.sends !== undefined;
  effects.sends ||= program.sends !== undefined;
  effects.isRemote ||= program.isRemote === true;
  const inner = addRuns(effects, words, read);
  if (!program.only || program.usesNetwork) effects.hosts.push(...hostsIn(words.slice(start + 1, inner), read));
  const changesNothing = inner === undefined && values("inPlace").length === 0;
  if (changesNothing && (program.only === "reads" || program.only === "checks")) effects.only = program.only;
  return inner;
}

function addRuns({ runs }: CommandEffects, words: readonly string[], read: Arguments): number | undefined {
  const { program, options, operands } = read;
  const { language, fallsBack } = program;
  const add = (kind: Run["kind"], { text, at }: Argument): undefined => void runs.push({ kind, text, at, language });

  for (const option of options) {
    if (option.role === "preload") add("file", option);
    if (option.role === "package" || option.role === "task") add(option.role, option);
    if (option.role === "file" || option.role === "code") return add(option.role, option);
    if (option.role === "command") return option.at;
    if (option.role === "module") return isProgram(option, words) ? option.at : add("module", option);
  }
  if (program.takesImage && operands[0]) add("package", operands[0]);
  const operand = operands[program.skips ?? 0];
  if (operand && program.startsWith?.operand.test(operand.text)) return add("code", operand);
  switch (program.runs) {
    case "file":
      return operand && operand.text !== "-" ? add("file", operand) : add("input", { text: "", at: words.length });
    case "text":
      return operand && add("code", { text: operands.map(({ text }) => text).join(" "), at: operand.at });
    case "task":
      for (const task of operands) runs.push({ kind: "task", ...task, fallsBack });
      return undefined;
    case "package":
      if (operand && !options.some(({ role }) => role === "package")) add("package", operand);
      return operand?.at;
    case "command":
      return operand?.at;
    default:
      return undefined;
  }
}

const isProgram = ({ text, at }: Argument, words: readonly string[]): boolean =>
  words[at] === text && entryFor(text) !== undefined;

function writtenOperands({ program: { writes, inPlace }, options, operands }: Arguments): Argument[] {
  if (!writes || (inPlace && !options.some(({ role }) => role === "inPlace"))) return [];
  if (writes === "first") return operands.slice(0, 1);
  if (writes === "last") return operands.slice(1).slice(-1);
  return writes === "all" ? operands : operands.slice(1);
}

/** A compiler, a linter or a test runner, whose status may be any. `command -v` only looks a name up. */
export const runsChecker = (words: readonly string[], { only } = describeCommand(words)): boolean =>
  only === "checks" && words[0] !== "command";
