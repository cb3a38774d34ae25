import { remember } from "../../base/collections";
import type { Program } from "./program";
import type { Entry } from "./table";

export interface Argument {
  text: string;
  /** Its index among the command's words. */
  at: number;
}

const ROLES = [
  "code",
  "command",
  "file",
  "module",
  "preload",
  "task",
  "package",
  "output",
  "folder",
  "valued",
] as const;
const FLAGS = ["check", "inPlace"] as const;
type Role = (typeof ROLES)[number] | (typeof FLAGS)[number];

/** After one of these, the remaining words belong to what runs. */
const ENDS_OPTIONS: readonly Role[] = ["code", "command", "file", "module"];

export interface Arguments {
  /** The innermost subcommand. */
  entry: Entry;
  /** What it does. */
  program: Program;
  /** The options that the table gives a role, with their values. */
  options: (Argument & { role: Role })[];
  /** Where the program runs an operand, that one is the last: the words after it are its own arguments. */
  operands: Argument[];
}

/** Sorts the words after `words[start]` into subcommands, options and operands. */
export function readArguments(words: readonly string[], start: number, entry: Entry): Arguments {
  const read: Arguments = { entry, program: entry.program, options: [], operands: [] };
  let takesOptions = true;
  for (let at = start + 1; at < words.length; at++) {
    const word = words[at] ?? "";
    const option = takesOptions ? optionIn(word, read.program) : undefined;
    if (option) {
      const { role, value } = option;
      if (value === undefined && !isFlag(role)) at++;
      if (at < words.length) read.options.push({ role, at, text: value ?? words[at] ?? "" });
      if (ENDS_OPTIONS.includes(role)) break;
    } else if (takesOptions && word === "--") takesOptions = false;
    else if (!takesOptions || !/^-./.test(word)) {
      const subcommand = read.operands.length === 0 && read.entry.subcommands.get(word);
      if (subcommand) Object.assign(read, { entry: subcommand, program: subcommand.program });
      else if ((read.program.runs === "command" || read.program.passesRest) && isAssignment(word)) continue;
      else read.operands.push({ text: word, at });
      if (endsWithOperand(read.program) && read.operands.length > (read.program.skips ?? 0)) break;
    }
  }
  return read;
}

export const isAssignment = (word: string): boolean => /^[A-Za-z_]\w*\+?=/.test(word);

export const asksAboutItself = (firstArgument = ""): boolean => /^(--version|--help|-version)$/.test(firstArgument);

/** Whether an option keeps the program from running or writing anything. */
export function onlyChecks({ options }: Arguments, firstArgument: string | undefined): boolean {
  const has = (wanted: Role): boolean => options.some(({ role }) => role === wanted);
  return asksAboutItself(firstArgument) || (has("check") && !has("inPlace"));
}

const isFlag = (role: Role): boolean => role === "check" || role === "inPlace";

const endsWithOperand = ({ runs, fallsBack, passesRest }: Program): boolean =>
  runs === "file" || runs === "command" || runs === "package" || !!fallsBack || !!passesRest;

const roles = new WeakMap<Program, Map<string, Role>>();

/** Where two lists hold an option, the earlier role wins. */
function rolesOf(program: Program): Map<string, Role> {
  return remember(roles, program, () => {
    const namesOf = (list = ""): string[] => (program.isWindows ? list.toLowerCase() : list).match(/\S+/g) ?? [];
    const all = [...ROLES, ...FLAGS].flatMap((role) => namesOf(program[role]).map((name) => [name, role] as const));
    return new Map(all.toReversed());
  });
}

/** Knows `--eval x`, `--eval=x`, `-lc x`, `-i.bak` and `of=x`. */
function optionIn(word: string, program: Program): { role: Role; value?: string } | undefined {
  if (!/^[-/]|=/.test(word)) return undefined;
  const roleOf = (name: string): Role | undefined =>
    rolesOf(program).get(program.isWindows ? name.toLowerCase() : name);
  const whole = roleOf(word);
  if (whole) return { role: whole };

  const name = word.slice(0, Math.max(word.indexOf("="), 0));
  const assigned = name && (roleOf(name) ?? roleOf(`${name}=`));
  if (assigned) return { role: assigned, value: word.slice(name.length + 1) };

  const letters = program.isWindows ? "" : (/^-([A-Za-z]{1,8})/.exec(word)?.[1] ?? "");
  for (const [index, letter] of [...letters].entries()) {
    const role = roleOf(`-${letter}`);
    const rest = word.slice(index + 2);
    // `bash -ce x` and `node -pe x` take the next word, and `python -mhttp.server` the rest of this one.
    if (role) return { role, value: rest === "" || (role === "code" && /^[a-z]{1,3}$/.test(rest)) ? undefined : rest };
  }
  return undefined;
}
