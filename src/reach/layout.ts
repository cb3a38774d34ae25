// Whether two texts are the same code, apart from comments, layout and perhaps messages.
import type { SyntaxNode } from "unbash";
import { Failure } from "../base/failure";
import { unbash } from "../base/shell-parser";
import { metadataOf } from "./code/imports";
import { activePartsOf, printsToStandardError, withoutDescription, withoutMessages, withoutReasons } from "./messages";
import { parseJavaScript, tokensOfJavaScript } from "./syntax/javascript";
import { parsePython, tokensOfPython } from "./syntax/python";
import type { Reached } from "./types";

/** Comments that something reads: a shebang, and Python's encoding and inline dependencies. */
const directivesOf = (text: string): string[] => [
  /^#!.*\r?/.exec(text)?.[0] ?? "",
  /^(?:.*\n)?[ \t]*#.{0,200}?coding[:=] *(?!utf-?8)([\w.-]+)/i.exec(text)?.[1] ?? "",
  metadataOf(text),
];

export const isSameCode = (reached: Reached, before: string, after: string): Promise<boolean> =>
  haveOneForm(before, after, (text) => formOf(reached, text));

/**
 * Whether they differ at most in the wording of messages.
 * In JSON, those are the keys that describe the file, such as `version`, unless the code that reads it names them.
 */
export const isSameLogic = (reached: Reached, before: string, after: string, readers: string): Promise<boolean> =>
  haveOneForm(before, after, async (text) => {
    const { path, language, role } = reached;
    if (role === "data" && path.endsWith(".json"))
      return withoutDescription(JSON.parse(text), (key) => readers.includes(key));
    if (!language) return text;
    const syntax =
      language !== "shell" && (await (language === "python" ? parsePython(text) : parseJavaScript(path, text)));
    return [await formOf(reached, text, true), syntax && withoutMessages(syntax)];
  });

async function haveOneForm(before: string, after: string, form: (text: string) => Promise<unknown>): Promise<boolean> {
  try {
    return JSON.stringify(await form(before)) === JSON.stringify(await form(after));
  } catch (error) {
    if (error instanceof Failure || error instanceof SyntaxError || error instanceof RangeError) return false;
    throw error;
  }
}

/** `isMuted` leaves out a shell's messages, and the text of every string in another language. */
async function formOf({ path, language }: Reached, text: string, isMuted = false): Promise<unknown> {
  if (language === "javascript") return [directivesOf(text)[0], await tokensOfJavaScript(path, text, isMuted)];
  if (language === "python") return [directivesOf(text), await tokensOfPython(text, isMuted)];
  if (language === "shell") return [directivesOf(text)[0], formOfShell(unbash().parse(text), isMuted)];
  return path.endsWith(".json") ? JSON.parse(text) : /\.ya?ml$/.test(path) ? formOfYaml(text) : text;
}

const MEANINGFUL = ["operator", "operators", "background", "kind", "terminator", "append"];

function formOfShell(node: SyntaxNode, isMuted: boolean): unknown {
  if (node.type === "Script" && node.errors?.length) throw new SyntaxError();
  if (isMuted && node.type === "Command" && printsToStandardError(node))
    return [node.name?.text, node.args.flatMap((arg) => (arg.type === "Word" ? activePartsOf(arg) : arg.text))];
  if ("text" in node) return [node.type, isMuted ? withoutReasons(node.text) : node.text];
  const children: unknown[] = [];
  unbash().forEachChild(node, (child) => children.push(formOfShell(child, isMuted)));
  const fields = MEANINGFUL.map((key) => Reflect.get(node, key));
  return [node.type, fields, Reflect.get(node, "value"), Reflect.get(node, "wordlist")?.length, children];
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
