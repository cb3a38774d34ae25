// Languages that we have no parser for. Their statements are split into strings and words, which is enough to
// follow a list of arguments from where it is built to where it is run.
import { ARGUMENTS_NAME, PROGRAM, PROGRAM_VARIABLE, SPAWNER } from "../../facts/launches/command-line";
import { COMMAND_KEY } from "../../facts/launches/files";
import { lineFinder } from "../../reach/lines";
import type { Snapshot } from "../../source/snapshot";
import { isDistinctive, type Word } from "./command-line";
import { conditionsIn, dependenciesOf } from "./dependencies";
import type { Invocation } from "./invocation";
import type { SourceFile } from "./lines";
import type { Script } from "./shell";
import { unread } from "./value";

interface Token {
  text: string;
  line: number;
  isString: boolean;
}

interface Statement {
  tokens: Token[];
  /** How many blocks are open around it. */
  depth: number;
}

const STRING = /"""[\s\S]*?"""|'''[\s\S]*?'''|''\n[\s\S]*?''|"(?:[^"\\\n]|\\.)*"|'[^'\n]*'/.source;
/** A comment, a string, or anything else. In a console language such as PowerShell, a bare word is an argument. */
const TOKENS = {
  console: `((?<!\\S)(?:#.*|::.*|[rR][eE][mM] .*|[\`^\\\\]\\r?\\n)|<#[\\s\\S]*?#>)|(${STRING})|[+]?=|@?\\(|-[^\\s,(){};|"']+|[^\\s,(){};|=+"']+|[^ \\t\\r,]`,
  code: `((?<![\\w:])//.*|(?<!\\S)#(?!\\{).*|/\\*[\\s\\S]*?\\*/)|(${STRING}|\`[^\`]*\`)|[:+]?=|<<|[$@]?\\w+|[^ \\t\\r]`,
};

function statementsOf(text: string, style: keyof typeof TOKENS): Statement[] {
  const lineAt = lineFinder(text);
  const statements: Statement[] = [{ tokens: [], depth: 0 }];
  const open: string[] = [];
  for (const { 0: whole, 1: comment, 2: string, index } of text.matchAll(new RegExp(TOKENS[style], "g"))) {
    const { tokens, depth } = statements.at(-1) as Statement;
    const last = tokens.at(-1)?.text ?? "";
    const isBlock = whole === "{" ? !/^(string|\]|=)$/.test(last) : whole === "}" && open.at(-1) !== "list";
    const continues = open.at(-1) === "list" || /^[,+.=]$/.test(last) || /^\s*\./.test(text.slice(index, index + 80));
    if (comment) continue;
    if (/^(@?\(|[[{])$/.test(whole)) open.push(isBlock ? "block" : "list");
    if (/^[)\]}]$/.test(whole)) open.pop();
    if (isBlock || /^[;|]$/.test(whole) || (whole === "\n" && !continues))
      statements.push({ tokens: [], depth: depth + (whole === "{" ? 1 : whole === "}" ? -1 : 0) });
    else if (whole !== "\n") {
      const content = string?.replace(/^("""|'''|''(?=\n)|["'`])([\s\S]*)\1$/, "$2").replace(/\\(["'])/g, "$1");
      tokens.push({ text: content ?? whole, line: lineAt(index), isString: !!string });
    }
  }
  return statements.filter(({ tokens }) => tokens.length > 0);
}

/** The words that a variable holds, or that a statement runs. */
interface WordList {
  name?: string;
  line: number;
  depth: number;
  words: (Word & { isOptional?: boolean })[];
  isRun: boolean;
  isUsed?: boolean;
}

const APPENDS = /^(\+=|<<|args?|add\w*|append|push|extend|concat|ArgumentList)$/i;
const DECLARES = /^(let|mut|var|val|const|def|my|local|set|final|static|private|public|String|ExecStart)$/;
const variableName = (text: string): string => text.replace(/^[$@%]|%$/g, "").toLowerCase();

export function readOtherLanguage(
  source: SourceFile,
  style: keyof typeof TOKENS,
  snapshot: Snapshot,
): { invocations: Invocation[]; scripts: Script[] } {
  const text = source.lines.join("\n");
  const variables = new Map<string, WordList>();
  const lists: WordList[] = [];
  const scripts: Script[] = [];

  function wordsOf(token: Token, previous: Word | undefined): WordList["words"] {
    const locate = (): { file: string; line: number } => ({ file: source.file, line: token.line });
    const exactly = (): string => unread(dependenciesOf(token.text, undefined, text, snapshot));
    const isName = !token.isString && (style === "code" ? /\w/ : /^[$@%]\w/).test(token.text);
    const known = isName ? variables.get(variableName(token.text)) : undefined;
    if (known?.words.length) return Object.assign(known, { isUsed: true }).words;
    if (isName && !previous && PROGRAM_VARIABLE.test(token.text) && token.text.length > 6)
      return [{ text: "claude", locate }];
    if (isName) return previous?.text.startsWith("-") ? [{ text: unread(""), locate, exactly, isPassedIn: true }] : [];
    if (
      !token.isString &&
      (style === "code" || /^(@?\(|[)&+]|-(ArgumentList|FilePath|Wait|NoNewWindow))$/i.test(token.text))
    )
      return [];
    const filled = token.text.replace(/[$#]\{([\w.]+)\}|\$(\w+)|%(\w+)%/g, (whole, ...names: string[]) => {
      const words = variables.get(variableName(names.slice(0, 3).join("")))?.words;
      return words?.length ? words.map((word) => word.text).join(" ") : unread(whole);
    });
    return [{ text: filled, locate }];
  }

  for (const { tokens, depth } of statementsOf(text, style)) {
    const bare = tokens.map((token) => (token.isString ? "" : token.text));
    const operator = bare
      .slice(0, 8)
      .findIndex((word, at) => /^([:+]?=|<<)$/.test(word) || (bare[at - 1] === "." && APPENDS.test(word)));
    const target = bare.slice(0, Math.max(operator, 0)).findLast((word) => /\w/.test(word) && !DECLARES.test(word));
    const hasTarget = target !== undefined && (style === "code" || /^(\$|set$)/i.test(bare[0] ?? ""));
    const isSpawn = bare.some((word) => SPAWNER.test(word) || (word === target && COMMAND_KEY.test(word)));
    const name =
      hasTarget && !tokens.slice(0, operator).some(({ isString }) => isString) ? variableName(target) : undefined;
    const former = variables.get(name ?? "");
    const isAppend = !!former && (APPENDS.test(bare[operator] ?? "") || bare.lastIndexOf(target ?? "") > operator);
    const words: WordList["words"] = [];
    for (const token of tokens.slice(name ? operator + 1 : bare[0] === "ExecStart" ? 2 : 0)) {
      if (!isAppend || token.isString || variableName(token.text) !== name) words.push(...wordsOf(token, words.at(-1)));
    }
    const line = tokens[0]?.line ?? 1;
    const isOptional = (former && depth > former.depth) || bare.includes("if") || undefined;
    if (former && isAppend) former.words.push(...words.map((word) => ({ isOptional, ...word })));
    else {
      const list = {
        name,
        line,
        depth,
        words,
        isRun: isSpawn || (style === "console" && !tokens[operator + 1]?.isString) || (style === "console" && !name),
      };
      lists.push(list);
      if (name) variables.set(name, list);
    }
    const isCommandLine = isSpawn || source.lines[line - 1]?.includes("`claude ");
    for (const word of isCommandLine ? words : []) {
      if (/\s/.test(word.text)) scripts.push({ source, code: word.text, line: word.locate("").line });
    }
  }

  const invocations = lists.flatMap(({ name = "", line, words, isRun, isUsed }): Invocation[] => {
    const [first] = words;
    const hasProgram = PROGRAM.test(first?.text ?? "");
    const isBuilt = !isUsed && words.some(isDistinctive) && (hasProgram || ARGUMENTS_NAME.test(name));
    if (!first || !(isBuilt || (isRun && !isUsed))) return [];
    // `Start-Process claude -ArgumentList "-p --verbose"` splits its string.
    const split = /^start-process$/i.test(first.text)
      ? words.flatMap((word) => word.text.split(" ").map((part) => ({ ...word, text: part })))
      : words;
    const all = isBuilt && first.text.startsWith("-") ? [{ ...first, text: "claude" }, ...split] : split;
    const variants = [all, all.filter((word) => !("isOptional" in word && word.isOptional))];
    return [{ variants, line, conditions: () => unread(conditionsIn(text)) }];
  });
  return { invocations, scripts };
}
