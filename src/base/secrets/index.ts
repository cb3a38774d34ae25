// Finds the secrets in a text that may be a rule, a command, a URL, JSON or some lines of a program.
import { jsonIn } from "../json";
import { secretsOfCommand } from "./arguments";
import { mayHoldSecret } from "./hints";
import { secretsByShape } from "./shapes";
import { type Command, readShell } from "./shell";
import { readStrings } from "./strings";
import { partsIn, type Substring, unescaped } from "./substring";
import type { Secret } from "./values";

/** Levels of quoting. JSON that holds a rule that holds `sh -c` that holds JSON has five. */
const DEEPEST = 5;

/** A rule, or each rule of a list such as `allowed-tools`. A mistyped one may lack its closing bracket. */
const RULES = /(?<![\w-])(?:[A-Z]\w+|mcp__[\w-]+)\((.*?)(?::\*)?(?:\)(?=\]?$|,? ?[A-Z]\w+(?:[(,\]]|$))|$)/dgs;
const IS_RULE = /^(?:[A-Z]\w+|mcp__[\w-]+)\(/;
const LISTS_RULES = /^(?:[\w-]*[Tt]ools: |[ \t]*- )\[?(?:[A-Zm][\w*-]*[, ] ?){0,50}[A-Z]\w+\(/;
const LINES = /^[ \t]*(?:#+|\/\/)?(.+)/dgm;
const COMMENTS = /(?:^|[ \t])(?:#+|\/\/) ?(.+)/dgm;

const inCommands = (commands: Command[]): Secret[] => commands.flatMap((command) => [...secretsOfCommand(command)]);

/** Each way to read a text may reach the same part of it, which is then searched once. */
export function secretsIn(source: Substring, depth = 0, seen = new Set<string>()): Secret[] {
  const { text } = source;
  const key = `${source.startOf(0)} ${text.length}`;
  if (depth > DEEPEST || seen.has(key) || !mayHoldSecret(text)) return [];
  seen.add(key);
  const within = (parts: Substring[]): Secret[] => parts.flatMap((part) => secretsIn(part, depth + 1, seen));

  if (IS_RULE.test(text) || LISTS_RULES.test(text)) {
    return within(partsIn(source, RULES).map((specifier) => unescaped(specifier, /\\[()\\]/g)));
  }
  const strings = readStrings(source);
  const quoted = [...strings.secrets, ...inCommands(strings.lists), ...within(strings.all)];
  if (jsonIn(text)) return quoted;

  const { commands, hereDocuments, isValid } = readShell(source);
  const words = commands.flatMap(({ words, input }) => [...words, ...input]);
  // A parser that meets an error may skip lines, and it always skips comments.
  const lines = partsIn(source, isValid || !text.includes("\n") ? COMMENTS : LINES);
  const loose = [...quoted, ...secretsByShape(source), ...within(lines)];
  const starts = new Set(commands.flatMap(({ words: [first] }) => (isValid && first ? first.startOf(0) : [])));
  return [
    ...inCommands(commands),
    // In another language, what the shell takes for one quoted word is several strings.
    ...within([...words.filter((word) => isValid && word.text !== word.written), ...hereDocuments]),
    ...loose.filter(({ value }) => !runsIntoCommand(value, starts)),
  ];
}

/** Where the shell reads quotes otherwise than `readStrings`, what seems one value can hold a command that runs. */
function runsIntoCommand({ text, startOf }: Substring, starts: Set<number>): boolean {
  return [...text.matchAll(/[;&|(`][\s"']*/g)].some(({ 0: gap, index }) => starts.has(startOf(index + gap.length)));
}
