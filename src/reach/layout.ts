// Whether an edit changes what code does, or only its comments, layout or messages.
import type { SyntaxNode } from "unbash";
import { Failure } from "../base/failure";
import { unbash } from "../base/shell-parser";
import { metadataOf } from "./code/imports";
import { activePartsOfMessage, withoutMessages, withoutReasons } from "./messages";
import { tokensOfJavaScript } from "./syntax/javascript";
import { scopesOf } from "./syntax/parse";
import { tokensOfPython } from "./syntax/python";
import type { Syntax } from "./syntax/syntax";
import type { Reached } from "./types";

/** Comments that something reads: a shebang, and Python's encoding and inline dependencies. */
const directivesOf = (text: string): string[] => [
  /^#!.*\r?/.exec(text)?.[0] ?? "",
  /^(?:.*\n)?[ \t]*#.{0,200}?coding[:=] *(?!utf-?8)([\w.-]+)/i.exec(text)?.[1] ?? "",
  metadataOf(text),
];

/** The most that an edit changes: comments and layout, the wording of messages, or what the code does. */
export type EditDepth = "layout" | "messages" | "logic";

type Code = Pick<Reached, "path" | "language">;

export async function depthOfEdit(code: Code, before: string, after: string): Promise<EditDepth> {
  const { path, language } = code;
  const haveOne = async (form: (text: string) => Promise<unknown>): Promise<boolean> =>
    JSON.stringify(await form(before)) === JSON.stringify(await form(after));
  if (before === after) return "layout";
  try {
    const scopes = language && language !== "shell" && ((text: string) => scopesOf(language, path, text));
    // The walk has parsed both already. That settles nearly every edit, and the exact forms cost far more.
    if (scopes && !haveOneShape((await scopes(before)).root, (await scopes(after)).root)) return "logic";
    if (await haveOne((text) => formOf(code, text))) return "layout";
    const muted = async (text: string): Promise<unknown> => [
      await formOf(code, text, true),
      scopes && withoutMessages(await scopes(text)),
    ];
    return language && (await haveOne(muted)) ? "messages" : "logic";
  } catch (error) {
    if (isUnparsed(error)) return "logic";
    throw error;
  }
}

const isUnparsed = (error: unknown): boolean =>
  error instanceof Failure || error instanceof SyntaxError || error instanceof RangeError;

/** The words of the code without its comments and messages, to search in. Code that is not parsed keeps them. */
export async function wordsOfLogic({ path, language }: Code, text: string): Promise<string> {
  if (!language) return text;
  try {
    const form =
      language === "shell"
        ? formOfShell(unbash().parse(text), true)
        : withoutMessages(await scopesOf(language, path, text));
    return JSON.stringify(form);
  } catch (error) {
    if (isUnparsed(error)) return text;
    throw error;
  }
}

/** Python's docstrings are statements with nothing in them. */
const partsOf = ({ children }: Syntax): Syntax[] =>
  children.filter((part) => part.kind !== "statement" || part.children.length > 0);

/** Whether two trees are equal, apart from their literals. */
function haveOneShape(a: Syntax, b: Syntax | undefined): boolean {
  if (a.kind !== b?.kind || (a.kind !== "literal" && a.value !== b.value)) return false;
  const [own, other] = [partsOf(a), partsOf(b)];
  return own.length === other.length && own.every((part, index) => haveOneShape(part, other[index]));
}

/** `isMuted` leaves out a shell's messages, and the text of every string in another language. */
async function formOf({ path, language }: Code, text: string, isMuted = false): Promise<unknown> {
  if (language === "javascript") return [directivesOf(text)[0], await tokensOfJavaScript(path, text, isMuted)];
  if (language === "python") return [directivesOf(text), await tokensOfPython(text, isMuted)];
  if (language === "shell") return [directivesOf(text)[0], formOfShell(unbash().parse(text), isMuted)];
  if (/\.psm?1$/.test(path)) return formOfPowerShell(text);
  return path.endsWith(".json") ? JSON.parse(text) : /\.ya?ml$/.test(path) ? formOfYaml(text) : text;
}

const MEANINGFUL = ["operator", "operators", "background", "kind", "terminator", "append"];

/** Claude Code always sets this variable for a hook, so a fallback to the current folder never applies. */
const PROJECT_FOLDER =
  /\$(CLAUDE_PROJECT_DIR\b|\{CLAUDE_PROJECT_DIR:?-(\.|\$PWD|\$\((pwd|git rev-parse --show-toplevel)\))\})/g;

function formOfShell(node: SyntaxNode, isMuted: boolean): unknown {
  if (node.type === "Script" && node.errors?.length) throw new SyntaxError();
  const active = isMuted && node.type === "Command" && activePartsOfMessage(node);
  if (active) return [node.name?.text, active];
  if ("text" in node) {
    // In single quotes, after a backslash or in a here-document, the variable may be mere text.
    const isExpanded = node.type !== "HereDocBody" && !/['\\]/.test(node.text);
    const text = isExpanded ? node.text.replace(PROJECT_FOLDER, "$${CLAUDE_PROJECT_DIR}") : node.text;
    return [node.type, isMuted ? withoutReasons(text) : text];
  }
  const children: unknown[] = [];
  unbash().forEachChild(node, (child) => children.push(formOfShell(child, isMuted)));
  const fields = MEANINGFUL.map((key) => Reflect.get(node, key));
  return [node.type, fields, Reflect.get(node, "value"), Reflect.get(node, "wordlist")?.length, children];
}

/** A here-string, a string, an escaped character, or a comment with its indentation and line break. */
const POWERSHELL_PART =
  /@(["'])\r?\n[\s\S]*?(?:\n\1@|$)|'[^']*'|"(?:[^"`]|`[\s\S])*"|`[\s\S]|(?<=^|\n)[ \t]*(<#[\s\S]*?(?:#>|$)|#(?!!|requires).*)(\r?\n)?|<#[\s\S]*?(?:#>|$)|(?<=\s)#.*/gi;

/** PowerShell takes curly quotes for quotes, and a comment ends a line that a backtick continues. */
const POWERSHELL_IN_DOUBT = /[\u2018-\u201e]|\r(?!\n)|`\r?\n[ \t]*<?#/;

/** Without the comments that have lines of their own. Where a string's end is in doubt, the text stays whole. */
function formOfPowerShell(text: string): string {
  let isInDoubt = POWERSHELL_IN_DOUBT.test(text);
  const form = text.replace(POWERSHELL_PART, (part, _quote, comment, lineBreak) => {
    // A string may hold code with strings of its own, as in "$(f "a")". Misreading those is safe within one line.
    isInDoubt ||= part.startsWith('"') && part.includes("\n") && part.includes("$(");
    return comment && lineBreak ? "" : part;
  });
  return isInDoubt ? text : form;
}

function formOfYaml(text: string): unknown {
  const { Lexer, CST } = require("yaml") as typeof import("yaml");
  const tokens = [...new Lexer().lex(text)].filter((token) => CST.tokenType(token) !== "comment");
  return tokens
    .join("")
    .split("\n")
    .map((line) => line.trimEnd())
    .filter(Boolean);
}
