// The `claude` commands in a text whose language is not known.
import { LIMITS } from "../../../base/limits";
import { lineAt } from "../../../base/text";
import { DISTINCTIVE_FLAG } from "../../../facts/launches/mentions";
import { logicalLines } from "../../../reach/tasks/tasks";

const LONGEST_LINE = 4_000;

/** After these a command starts: a key such as `command =`, a call, and the verbs of Expect and AppleScript. */
const INTRODUCTION = /(?:command|cmd|script|run|exec\w*|system)"? ?[=:(] ?|(?:spawn|do (?:shell )?script|write text) /;

/** `claude` where a command can start: first on its line, after a shell's operator, or after an introduction. */
const COMMAND_IN_LINE = new RegExp(
  String.raw`^(?!\s*(?:#|//))(?:\s*|.*?(?:[&|;] |\$\(|'' ?|(?:${INTRODUCTION.source})(["']?)))(?:exec )?(?:\S{0,200}/)?(claude -.*)`,
  "i",
);

/** Arguments under a key of their own that follows the program's, as in a layout of Zellij. */
const ARGUMENTS_APART = /(?<=\bcommand[ =]"claude"[\s{;]{1,80})args ((?:"[^"\n]*" *)+)/g;

export function commandsInText(whole: string): { line: number; code: string }[] {
  const inOneLine = logicalLines(whole).flatMap(({ text, line }) => {
    const [, quote, rest] = (text.includes("claude -") && COMMAND_IN_LINE.exec(text.slice(0, LONGEST_LINE))) || [];
    return rest ? { line, code: withoutEnd(rest, quote || openQuoteIn(text.slice(0, text.indexOf(rest)))) } : [];
  });
  const apart = [...whole.matchAll(ARGUMENTS_APART)].slice(0, LIMITS.launches + 1);
  return [
    ...inOneLine,
    ...apart.map(({ 1: words, index }) => ({ line: lineAt(whole, index), code: `claude ${words}` })),
  ];
}

/** As in `do script "cd app && `. */
const openQuoteIn = (text: string): string => (text.split('"').length % 2 === 0 ? '"' : "");

/** Cuts off the end of the string that holds the command, if it ends on this line. */
const withoutEnd = (code: string, quote: string): string =>
  quote && code.includes(quote) ? code.slice(0, code.lastIndexOf(quote)) : code.replace(/'';.*/, "");

/** For a text that is not known to be run at all, only Claude Code's own flags are evidence enough. */
export const evidentCommandsIn = (text: string): string[] =>
  DISTINCTIVE_FLAG.test(text)
    ? commandsInText(text).flatMap(({ code }) => (DISTINCTIVE_FLAG.test(code) ? code : []))
    : [];
