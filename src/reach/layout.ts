// Whether two texts are the same code, apart from comments and layout.
import type { SyntaxNode } from "unbash";
import { Failure } from "../base/failure";
import { metadataOf } from "./code/imports";
import { unbash } from "./shell/read";
import { tokensOfJavaScript } from "./syntax/javascript";
import { tokensOfPython } from "./syntax/python";
import type { Reached } from "./types";

/** Comments that something reads: a shebang, and Python's encoding and inline dependencies. */
const directivesOf = (text: string): string[] => [
  /^#!.*\r?/.exec(text)?.[0] ?? "",
  /^(?:.*\n)?[ \t]*#.{0,200}?coding[:=] *(?!utf-?8)([\w.-]+)/i.exec(text)?.[1] ?? "",
  metadataOf(text),
];

export async function isSameCode({ path, language }: Reached, before: string, after: string): Promise<boolean> {
  const formOf = async (text: string): Promise<unknown> => {
    if (language === "javascript") return [directivesOf(text)[0], await tokensOfJavaScript(path, text)];
    if (language === "python") return [directivesOf(text), await tokensOfPython(text)];
    if (language === "shell") return [directivesOf(text)[0], formOfShell(unbash().parse(text))];
    return path.endsWith(".json") ? JSON.parse(text) : /\.ya?ml$/.test(path) ? formOfYaml(text) : text;
  };
  try {
    return JSON.stringify(await formOf(before)) === JSON.stringify(await formOf(after));
  } catch (error) {
    if (error instanceof Failure || error instanceof SyntaxError || error instanceof RangeError) return false;
    throw error;
  }
}

const MEANINGFUL = ["operator", "operators", "background", "kind", "terminator", "append"];

function formOfShell(node: SyntaxNode): unknown {
  if (node.type === "Script" && node.errors?.length) throw new SyntaxError();
  if ("text" in node) return [node.type, node.text];
  const children: unknown[] = [];
  unbash().forEachChild(node, (child) => children.push(formOfShell(child)));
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
