// Follows a list of arguments from where it is built to where it is run, in a language that we have no parser for.
import { Failure } from "../../../base/failure";
import { LIMITS } from "../../../base/limits";
import { say } from "../../../base/prose";
import {
  ARGUMENTS_NAME,
  JOINING_FUNCTION,
  PROGRAM,
  PROGRAM_VARIABLE,
  SPAWNER,
} from "../../../facts/launches/command-line";
import { COMMAND_KEY, TEST_FILE } from "../../../facts/launches/files";
import { COMMAND_MENTION } from "../../../facts/launches/mentions";
import type { SourceFile } from "../lines";
import type { Lookups } from "../lookups";
import type { Invocation } from "../options/command";
import { isDistinctive, optionsOfCommand, type Word } from "../options/command-line";
import { placeholderFor, unread } from "../placeholders";
import type { Place } from "../value";
import { dependenciesOf, dependenciesOfCall, modeConditionsIn } from "./dependencies";
import { type Statement, type Style, statementsOf, type Token } from "./statements";

/** `isCutOff`: it stands for the end of a list that was too long. */
type ListedWord = Word & { isOptional?: boolean; isCutOff?: boolean };

/** The words that a variable holds, or that a statement runs. */
interface WordList {
  name: string;
  line: number;
  depth: number;
  words: ListedWord[];
  isRun: boolean;
}

/** No command has more. A longer list is mostly the output of earlier calls, which is taken for their words. */
const MOST_WORDS = 200;

const APPENDS = /^(\+=|<<|args?|add\w*|append|push|extend|concat)$/i;
const ADDITION = /\w(\.(add\w*|append|push|extend|insert|concat)\(| ?<<)/i;
/** The start of a function with a name. One without may use the variables around it. */
const STARTS_FUNCTION = /^((\w+|\( crate \)) )*(fn|func|fun|function) \w/;
const DECLARES = /^(let|mut|var|val|const|def|my|local|set|final|static|private|public|ArgumentList)$/;
/** In a console language, these are not among the program's arguments. */
const SYNTAX = /^(@?\(|[)&+=]|ExecStart|commands?|-(ArgumentList|FilePath|Wait|NoNewWindow))$/i;
const INTERPOLATION = /[$#]\{([\w.]+)\}|\$(\w+)|%(\w+)%/g;

const variableName = (text: string): string => text.replace(/^[$@%]|%$/g, "").toLowerCase();
const startsClaude = ({ words, isRun }: WordList): boolean =>
  isRun && words.length > 1 && PROGRAM.test(words[0]?.text ?? "");

/** The variable that a statement sets or adds to, and the tokens after the operator. */
function assignmentIn({ tokens }: Statement, style: Style): { name: string; operator: string; rest: Token[] } {
  const end = tokens.findIndex(({ isString }) => isString);
  const start = tokens.slice(0, end < 0 ? 12 : Math.min(end, 12)).map(({ text }) => text);
  const at = start.findIndex(
    (word, index) => /^([:+]?=|<<)$/.test(word) || (start[index - 1] === "." && APPENDS.test(word)),
  );
  const target = start.slice(0, Math.max(at, 0)).findLast((word) => /\w/.test(word) && !DECLARES.test(word));
  const isAssignment = target !== undefined && (style === "code" || /^(\$|set$)/i.test(start[0] ?? ""));
  return isAssignment
    ? { name: variableName(target), operator: start[at] ?? "", rest: tokens.slice(at + 1) }
    : { name: "", operator: "", rest: tokens };
}

/** Past the limit, a list keeps one of Claude Code's own flags at most, which is enough to show it a launch. */
function extend(list: ListedWord[], words: ListedWord[]): void {
  for (const word of words) {
    if (list.length < MOST_WORDS) list.push(word);
    else if (list.length === MOST_WORDS || isDistinctive(word)) list[MOST_WORDS] = { ...word, isCutOff: true };
  }
}

/** If the tokens start with a call such as `Path.Combine(…)`: the rest of that item of the list. */
function joiningCallIn(tokens: Token[]): Token[] | undefined {
  const callee = tokens.slice(0, 4).map(({ text }) => text);
  if (!JOINING_FUNCTION.test(callee.join(""))) return undefined;
  let depth = 0;
  const end = tokens.findIndex(({ text, isString }) => {
    if (!isString) depth += /[([{]/.test(text) ? 1 : /[)\]}]/.test(text) ? -1 : 0;
    return depth < 0 || (depth === 0 && !isString && text === ",");
  });
  return tokens.slice(2, end < 0 ? undefined : end);
}

class WordLists {
  readonly all: WordList[] = [];
  private readonly variables = new Map<string, WordList>();
  /** The lists with which variables other than fields first appear. */
  private readonly locals: WordList[] = [];

  constructor(
    private readonly file: string,
    private readonly style: Style,
    private readonly placeholderOf: (name: string, joined?: Token[]) => string,
  ) {}

  add(statement: Statement): void {
    const { tokens, depth } = statement;
    const { name, operator, rest } = assignmentIn(statement, this.style);
    const bare = tokens.flatMap(({ text, isString }) => (isString ? [] : text));
    if (this.style === "code" && STARTS_FUNCTION.test(bare.slice(0, 8).join(" "))) this.forgetLocals(depth);
    const isNamesake = ({ text, isString }: Token): boolean => !isString && variableName(text) === name;
    // In `let stdout = output.stdout`, the second is not the variable.
    const fields = new Set<Token | undefined>(tokens.filter((_token, index) => tokens[index - 1]?.text === "."));
    const setsField = fields.has(tokens.find(isNamesake));
    const isItself = (token: Token): boolean => isNamesake(token) && (setsField || !fields.has(token));
    const former = this.variables.get(name);
    const isAppend = !!former && (APPENDS.test(operator) || rest.some(isItself));
    const words: ListedWord[] = [];
    for (const token of rest)
      if (!(former && isNamesake(token))) extend(words, this.wordsOf(token, words.at(-1), rest));

    const isRun =
      this.style === "console"
        ? !name || !rest[0]?.isString
        : bare.some((word) => SPAWNER.test(word)) ||
          COMMAND_KEY.test(name) ||
          !!rest[0]?.isCommand ||
          (this.file.endsWith(".toml") && /^(npx .*)?claude\S* -/.test(rest[0]?.text ?? ""));
    if (isAppend) {
      const isOptional = depth > former.depth || bare.includes("if");
      extend(
        former.words,
        words.map((word) => ({ isOptional, ...word })),
      );
      return;
    }
    const list = { name, line: tokens[0]?.line ?? 1, depth, words, isRun };
    this.all.push(list);
    if (!name) return;
    this.variables.set(name, list);
    if (!former && !setsField) this.locals.push(list);
  }

  /** A function's variables mean nothing in the next one. */
  private forgetLocals(depth: number): void {
    while ((this.locals.at(-1)?.depth ?? 0) > depth) this.variables.delete(this.locals.pop()?.name ?? "");
  }

  /** A variable that holds a process, or its output, holds no words. */
  private valueOfVariable(name: string): ListedWord[] {
    const list = this.variables.get(variableName(name));
    return list && !startsClaude(list) ? list.words : [];
  }

  private wordsOf(token: Token, previous: Word | undefined, statement: Token[]): ListedWord[] {
    const { text, line, isString } = token;
    const locate = (): Place => ({ file: this.file, line });
    const isName = !isString && (this.style === "code" ? /\w/ : /^[$@%]\w[^/]*$/).test(text);
    if (isName) {
      const held = this.valueOfVariable(text);
      // In `tools = read("tools.json")`, the string is not the value.
      const isLoaded = /^--.*tools$/i.test(previous?.text ?? "") && held.some((it) => /^[\w./-]+\.\w+$/.test(it.text));
      const words = isLoaded ? [] : held;
      if (
        words.some((word) => word.text.startsWith("-")) ||
        (words.length > 0 && (!previous || previous.text.startsWith("-") || this.style === "console"))
      )
        return words;
      if (!previous && PROGRAM_VARIABLE.test(text) && text.toLowerCase() !== "claude")
        return [{ text: "claude", locate }];
      const exactly = (): string => this.placeholderOf(text, joiningCallIn(statement.slice(statement.indexOf(token))));
      return previous?.text.startsWith("-") ? [{ text: unread(""), locate, exactly, isPassedIn: true }] : [];
    }
    if (!isString && (this.style === "code" || SYNTAX.test(text))) return [];
    let room = LIMITS.valueLength;
    const filled = text.replace(INTERPOLATION, (whole, ...names: string[]) => {
      const words = this.valueOfVariable(names.slice(0, 3).join(""));
      room -= words.reduce((sum, word) => sum + (word.isCutOff ? Infinity : word.text.length + 1), 0);
      return words.length > 0 && room > 0 ? words.map((word) => word.text).join(" ") : unread(whole);
    });
    return [{ text: filled, locate, isCutOff: room <= 0 }];
  }
}

export function invocationsInOtherLanguage(source: SourceFile, style: Style, lookups: Lookups): Invocation[] {
  const text = source.lines.join("\n");
  const lists = new WordLists(source.file, style, (name, joined) => {
    const sources = dependenciesOf(name, undefined, text, lookups);
    // Other lines that name the library have no bearing on the call. Those that add to its arguments do.
    const exact = joined ? dependenciesOfCall(joined, text, lookups) : sources;
    const additions = exact.filter((line) => ADDITION.test(line) && !sources.includes(line));
    return placeholderFor({ all: [...sources, ...additions], exact });
  });
  for (const statement of statementsOf(text, style)) lists.add(statement);

  const run = lists.all.filter(({ isRun, words }) => isRun && words[0] && !words[0].text.startsWith("-"));
  const isRunHere = new Set(run.filter(startsClaude).flatMap(({ words }) => words.map(({ locate }) => locate)));
  // Words that are built here and run in another file. A test only compares them.
  const built = lists.all.filter((list) => {
    const flag = list.words.find(isDistinctive);
    if (!flag || run.includes(list) || isRunHere.has(flag.locate) || TEST_FILE.test(source.file)) return false;
    return ARGUMENTS_NAME.test(list.name) && !!isRunHere.add(flag.locate);
  });
  return [...run, ...built].map(({ line, words }) => {
    const [first] = words;
    // `Start-Process claude -ArgumentList "-p --verbose"` splits its string, and so does `Arguments` in .NET.
    const isSplit = ({ text }: Word): boolean =>
      /^start-process$/i.test(first?.text ?? "") || (source.file.endsWith(".cs") && text.startsWith("-"));
    const split = words.flatMap((word) =>
      isSplit(word) ? word.text.split(" ").map((text) => ({ ...word, text })) : word,
    );
    const all = first?.text.startsWith("-") ? [{ ...first, text: "claude", isOptional: false }, ...split] : split;
    const mayLaunch = (): boolean =>
      !!optionsOfCommand(all) || (/\s/.test(first?.text ?? "") && COMMAND_MENTION.test(first?.text ?? ""));
    if (all.some(({ isCutOff }) => isCutOff) && mayLaunch())
      throw new Failure(say`its command on line ${line} is too long to follow`);
    const variants = [all, all.filter(({ isOptional }) => !isOptional)];
    return { variants, line, conditions: () => unread(modeConditionsIn(text)) };
  });
}
