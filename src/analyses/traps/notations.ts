// Rules written in a notation that Claude Code takes literally, so that they match no real call.
import { ours, type Prose } from "../../base/prose";
import { channelNamed } from "../../claude/channels";
import { type ListName, parseRule, splitRule } from "../../claude/rules";

interface Notation {
  /** Either, if absent. */
  subject?: "command" | "path";
  pattern: RegExp;
  why: string;
  /** The specifier that was meant, where that is plain. */
  meant?: (specifier: string) => string;
  /** An allow rule may spell out any command, such as a search for a regular expression. */
  isInGuardsOnly?: true;
}

const FIELD = /^(?:command|file_path|notebook_path|path|pattern) ?[=:](?!\*$) ?/;
const fromDrive = (path: string): string =>
  path.replace(/^\/*([A-Za-z]):(?=[\\/])/, (_, drive) => `//${drive.toLowerCase()}`).replace(/\\+/g, "/");

const NOTATIONS: readonly Notation[] = [
  {
    pattern: FIELD,
    why: "the name of an input field is taken as part of the value",
    meant: (specifier) => specifier.replace(FIELD, "").replace(/^(["'])(.*)\1$/, "$2"),
  },
  {
    pattern: /[\u00a0\u200b]/,
    why: "it holds a no-break or zero-width space, as pasted text often does",
    meant: (specifier) => specifier.replaceAll("\u00a0", " ").replaceAll("\u200b", ""),
    isInGuardsOnly: true,
  },
  {
    subject: "path",
    pattern: /^\/*[A-Za-z]:[\\/]|[\w.*~]\\+[\w.]/,
    why: "paths are matched with forward slashes, and a drive as in `//c/Users`",
    meant: fromDrive,
  },
  {
    subject: "path",
    pattern: /^(["']).*\1$|^ /,
    why: "quotes and spaces are part of the path",
    meant: (it) => it.trim().replace(/^["']|["']$/g, ""),
  },
  { subject: "path", pattern: /[^:]:\*$/, why: "`:*` belongs to shell rules", meant: (it) => it.slice(0, -2) },
  { subject: "path", pattern: /\||\.\w+, ?[.*/]|\*, ?\S/, why: "it takes one pattern, and no list" },
  {
    subject: "command",
    pattern: /^(?!timeout:|description:)[a-z][\w-]*:(?!\*$)[\w*-]/,
    why: "a colon does not separate a program from its arguments",
    meant: (specifier) => specifier.replace(":", " ").replace(/^(\S+ [\w-]+):\*$/, "$1 *"),
  },
  {
    subject: "command",
    pattern: /^\^|^\.\*|\\s[+*]?|\(\w+(\|\w+)+\)|^[\w-]+\.\*|^(git|gh|npm|docker|kubectl) [a-z-]+\.\*|\.\* ?--\w/,
    why: "it is no regular expression, and only `*` is special",
    isInGuardsOnly: true,
  },
  {
    subject: "command",
    pattern: /^[\w -]+ \{[\w -]+(,[\w -]+)+\}/,
    why: "braces are not expanded",
    isInGuardsOnly: true,
  },
  {
    subject: "command",
    pattern: /^(DROP|DELETE|TRUNCATE|ALTER) [A-Z]+/,
    why: "a rule matches from the start of a command, and SQL comes after a program's name",
  },
];

function notationOf(rule: string, list: ListName): Notation | undefined {
  const { tool, specifier } = splitRule(rule);
  if (specifier === undefined) return undefined;
  const { subject } = channelNamed(tool === "MultiEdit" ? "Edit" : tool);
  if (subject !== "command" && subject !== "path") return undefined;
  const notation = NOTATIONS.filter((each) => (each.subject ?? subject) === subject).find(
    ({ isInGuardsOnly, pattern }) => !(isInGuardsOnly && list === "allow") && pattern.test(specifier),
  );
  return notation && parseRule(rule, list).form !== "parameter" ? notation : undefined;
}

export function whyMistaken(rule: string, list: ListName): Prose | undefined {
  const notation = notationOf(rule, list);
  return notation && ours(notation.why);
}

/** The rule in Claude Code's own notation, as far as that is plain. */
export function inOwnNotation(rule: string, list: ListName): string {
  const { tool, specifier = "" } = splitRule(rule);
  const meant = notationOf(rule, list)?.meant?.(specifier);
  return meant ? `${tool}(${meant})` : rule;
}
