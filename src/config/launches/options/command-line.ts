// Finds `claude` among the words of a command, and reads its flags as its own parser does.
import { distinctBy } from "../../../base/collections";
import {
  HANDS_FLAGS_ON,
  PRINTERS,
  PROGRAM,
  SHORT_FLAGS,
  SUBCOMMANDS,
  VARIADIC_FLAGS,
} from "../../../facts/launches/command-line";
import { DISTINCTIVE_FLAG } from "../../../facts/launches/mentions";
import { camelCase, isHarmless, NO_SLASH_COMMANDS, REPEATABLE_FLAGS, SWITCHES } from "../../../facts/launches/options";
import { describeCommand, programName } from "../../../reach/programs";
import { splitToolList } from "../../definitions";
import { isUnread, startsWithPlaceholder } from "../placeholders";
import { append, type Entries, type Locate, REST, type Value } from "../value";
import { addFlag } from "./flags";

export interface Word {
  /** Holds a placeholder for each part that cannot be read. */
  text: string;
  locate: Locate;
  /** The same, with placeholders that change with all that the word depends on. Those are costly, and a prompt needs none. */
  exactly?: (flag: string | undefined) => string;
  /** The text of the committed file that it starts with, if that may be a slash command. */
  fileText?: string;
  /** It may stand for any number of words. */
  isSpread?: boolean;
  /** Whoever starts the script supplies it, as with `"$@"`. */
  isPassedIn?: boolean;
}

const isFlag = ({ text }: Word): boolean => /^--?[a-z«][^\s=]*(=|$)/i.test(text);
export const isDistinctive = (word: Word): boolean => isFlag(word) && DISTINCTIVE_FLAG.exec(word.text)?.index === 0;

/** A program that is not named may be Claude Code too. */
const mayHandOn = ({ text }: Word): boolean => isUnread(text) || HANDS_FLAGS_ON.test(text);

/** The words that Claude Code is given, if these start a session. */
function argumentsOf(words: Word[]): Word[] | undefined {
  const { starts, runs } = describeCommand(words.map(({ text }) => text));
  const programs = [...starts, ...runs.flatMap(({ kind, at }) => (kind === "file" || kind === "task" ? at : []))];
  const isProgram = (at: number): boolean => PROGRAM.test(words[at]?.text ?? "");
  const after = (at: number): Word[] => words.slice(at + (words[at + 1]?.text === "--" ? 2 : 1));
  const distinctive = words.findIndex(isDistinctive);
  const start = programs.find(isProgram);
  if (start !== undefined) {
    const rest = after(start);
    return rest[0] && (distinctive > start || !SUBCOMMANDS.has(rest[0].text)) ? rest : undefined;
  }
  if (distinctive < 1 || starts.some((at) => PRINTERS.test(programName(words[at]?.text ?? "")))) return undefined;
  const named = [...words.keys()].slice(0, distinctive).findLast(isProgram);
  if (named !== undefined) return after(named);
  return programs.some((at) => words[at] && mayHandOn(words[at])) ? words.slice(distinctive) : undefined;
}

/** Adds the flags among the arguments to `options`, and gives the words that no flag takes. */
function operandsAmong(rest: Word[], options: Entries): Word[] {
  const end = rest.findIndex(({ text }) => text === "--");
  const groups: { flag?: Word; values: Word[] }[] = [{ values: [] }];
  for (const word of end < 0 ? rest : rest.slice(0, end)) {
    const [, name, value] = isFlag(word) ? (/^([^=]*)(?:=(.*))?/s.exec(word.text) ?? []) : [];
    if (name === undefined) groups.at(-1)?.values.push(word);
    else if (value === undefined) groups.push({ flag: word, values: [] });
    else groups.push({ flag: { ...word, text: name }, values: [valueAfterEquals(word, value)] }, { values: [] });
  }
  return groups.flatMap(({ flag, values }) => (flag ? addGroup(options, flag, values) : values));
}

/** The options of the session that a command starts, if it starts one. */
export function optionsOfCommand(words: Word[]): Entries | undefined {
  const rest = argumentsOf(words);
  if (!rest) return undefined;
  const options: Entries = new Map();
  const operands = operandsAmong(rest, options);
  // Claude Code takes one prompt. Any other word that cannot be read may turn out to be flags.
  const prompt = operands.find(({ isSpread }) => !isSpread);
  for (const word of operands) {
    if (word !== prompt && !word.isPassedIn && startsWithPlaceholder(word.text) && isUnread(word.text))
      append(options, REST, { data: word.exactly?.(undefined) ?? word.text, ...word.locate("") });
  }
  return options;
}

/** The prompt, unless slash commands are off. */
export function promptOfCommand(words: Word[], inputFileText = ""): string {
  const rest = argumentsOf(words)?.map((word) => ({ ...word, text: word.fileText ?? word.text })) ?? [];
  const texts = rest.map(({ text }) => text);
  if (![...texts, inputFileText].some((text) => text.startsWith("/")) || texts.includes(NO_SLASH_COMMANDS)) return "";
  const prompt = operandsAmong(rest, new Map()).find(({ isSpread }) => !isSpread)?.text;
  return prompt ?? (texts.includes("--") ? texts[texts.indexOf("--") + 1] : undefined) ?? inputFileText;
}

const valueAfterEquals = ({ exactly, ...word }: Word, text: string): Word => ({
  ...word,
  text,
  exactly: exactly && ((flag) => exactly(flag).replace(/^[^=]*=/, "")),
});

/** Adds a flag with its values, and gives the words that are left. */
function addGroup(options: Entries, { text, locate }: Word, words: Word[]): Word[] {
  const flag = text.startsWith("--") ? text.slice(2) : (SHORT_FLAGS.get(text.slice(-1)) ?? text.slice(1));
  const option = camelCase(flag);
  const isList = VARIADIC_FLAGS.has(option);
  const end = words.findIndex(({ isSpread }, at) => at > 0 && (!isList || isSpread));
  const count = SWITCHES.has(option) ? 0 : end < 0 ? words.length : end;
  if (isHarmless(option)) return words.slice(count);

  const place = locate(text);
  const isRules = /^((dis)?allowedT|t)ools$/.test(option) && words[0]?.text !== "default";
  const values = words.slice(0, count).flatMap((word): Value[] => {
    const exact = word.exactly?.(text) ?? word.text;
    return (isRules ? splitToolList(exact) : [exact]).map((data) => ({ data, ...word.locate(data) }));
  });
  const all = { ...place, data: distinctBy(values, ({ data }) => data) };
  addFlag(options, flag, isRules || REPEATABLE_FLAGS.has(option) ? all : (values[0] ?? { ...place, data: true }));
  return words.slice(count);
}
