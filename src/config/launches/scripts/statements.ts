// Splits code into statements of strings and bare words, for languages that we have no parser for.
import { lineFinder } from "../../../reach/lines";

/** In a console language such as PowerShell, a bare word is an argument. In any other it is a name. */
export type Style = "console" | "code";

export interface Token {
  text: string;
  line: number;
  isString: boolean;
  /** A string in backticks, which Ruby, Perl and PHP run. */
  isCommand: boolean;
}

export interface Statement {
  tokens: Token[];
  /** How many blocks are open around it. */
  depth: number;
}

const STRING = /"""[\s\S]*?(?:"""|$)|'''[\s\S]*?(?:'''|$)|"(?:[^"\\\n]|\\.)*"|'[^'\n]*'/.source;
/** A comment, a string, or anything else. */
const TOKENS = {
  console: `((?<!\\S)(?:#.*|::.*|[rR][eE][mM] .*|[\`^\\\\]\\r?\\n)|<#[\\s\\S]*?(?:#>|$))|(${STRING})|[+]?=|@?\\(|-[^\\s,(){};|"']+|[^\\s,(){};|=+"']+|[^ \\t\\r,]`,
  code: `((?<![\\w:])//.*|(?<!\\S)#(?!\\{).*|(?<!\\S)/\\*[\\s\\S]*?(?:\\*/|$))|(${STRING}|\`[^\`]*\`)|[:+]?=|<<|[$@]?\\w+|[^ \\t\\r]`,
};

export function statementsOf(text: string, style: Style): Statement[] {
  const lineAt = lineFinder(text);
  const statements: Statement[] = [{ tokens: [], depth: 0 }];
  const open: string[] = [];
  for (const { 0: whole, 1: comment, 2: string, index } of text.matchAll(new RegExp(TOKENS[style], "g"))) {
    const { tokens, depth } = statements.at(-1) as Statement;
    const last = tokens.at(-1)?.text ?? "";
    // C# lists items in braces after `new List<string>`, `new[]` or `new ProcessStartInfo`, often on the next line.
    const endsWith = (word: string): boolean => tokens.slice(-8).some((token) => token.text === word);
    const mayOpen = whole === "{" || whole === "\n";
    const endsInNewList = mayOpen && endsWith("new") && (/^[>\]]$/.test(last) || endsWith("ProcessStartInfo"));
    const opensList = endsInNewList || /^(string|\]|=)$/.test(last);
    const isBlock = whole === "{" ? !opensList : whole === "}" && open.at(-1) !== "list";
    const goesOn = (endsInNewList ? /^\s*[.{]/ : /^\s*\./).test(text.slice(index, index + 80));
    const continues = open.at(-1) === "list" || /^[,+.=]$/.test(last) || goesOn;
    if (comment) continue;
    if (/^(@?\(|[[{])$/.test(whole)) open.push(isBlock ? "block" : "list");
    if (/^[)\]}]$/.test(whole)) open.pop();
    if (isBlock || /^[;|]$/.test(whole) || (whole === "\n" && !continues))
      statements.push({ tokens: [], depth: depth + (whole === "{" ? 1 : whole === "}" ? -1 : 0) });
    else if (whole !== "\n") {
      const content = string?.replace(/^("""|'''|["'`])([\s\S]*)\1$/, "$2").replace(/\\(["'])/g, "$1");
      tokens.push({
        text: content ?? whole,
        line: lineAt(index),
        isString: !!string,
        isCommand: whole.startsWith("`claude "),
      });
    }
  }
  return statements.filter(({ tokens }) => tokens.length > 0);
}
