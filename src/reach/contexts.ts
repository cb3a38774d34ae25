// What a command line, and each script behind it, starts with.
import type { Context } from "./actions";
import { OTHER_PROJECT } from "./files";
import type { Start, Step } from "./types";
import { ARGUMENTS, CURRENT, inRepository } from "./values";

/** Claude Code fills in `${NAME}` in a list of arguments, and no shell sees the rest. */
export const shellWord = (word: string): string =>
  /^[\w./@:+,~-]+$/.test(word) ? word : `"${word.replace(/["\\`]|\$(?!\{\w+(:-[\w./-]*)?\})/g, "\\$&")}"`;

/** The command as a line for a shell. */
export function codeOf(start: Start): { code: string; context: Context } {
  const { command, folder, folders = {}, installedFrom } = start;
  const paths = Object.entries(folders).map(([name, path]) => [name, [inRepository(path)]] as const);
  const variables = {
    CLAUDE_PROJECT_DIR: [installedFrom ? OTHER_PROJECT : inRepository(folder)],
    ...Object.fromEntries(paths),
  };
  const context: Context = { folders: [CURRENT], args: [ARGUMENTS], variables };
  const code = typeof command === "string" ? command : command.map(shellWord).join(" ");
  return { code, context };
}

/** Whether the command line itself gives a script this word first. One from a variable may be only its default. */
export function spellsOut({ file, text }: Step, word = ""): boolean {
  const [before = "", after] = text.replace(/\$\{?CLAUDE_(PROJECT_DIR|PLUGIN_ROOT)/g, "").split(` ${word}`);
  return !file && /^\w[\w:-]*$/.test(word) && after !== undefined && !/[$`]/.test(before);
}

/** Without the variables that a script never names, its callers can share one reading of it. */
export function usedBy(code: string, context: Context): Context {
  const isUsed = ([name]: [string, unknown]): boolean => /^(CLAUDE_|(PYTHON)?PATH$)/.test(name) || code.includes(name);
  return { ...context, variables: Object.fromEntries(Object.entries(context.variables).filter(isUsed)) };
}
