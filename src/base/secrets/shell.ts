// A text read as shell commands, down to the words that each program is given.
import type { SyntaxNode, WordPart } from "unbash";
import { unbash } from "../shell-parser";
import { concat, partsIn, type Substring, slice, unescaped } from "./substring";

export interface Word extends Substring {
  /** With its quotes. */
  written: string;
}

export interface Command {
  /** With the assignments before the program. */
  words: Word[];
  /** What `echo`, `printf` or `<<<` gives it to read. */
  input: Word[];
}

interface Script {
  commands: Command[];
  hereDocuments: Substring[];
  isValid: boolean;
}

/** Levels of the syntax tree, where a substitution counts as ten: the parser reads its text again. */
const DEEPEST = 60;

type Node<Type> = Extract<SyntaxNode, { type: Type }>;

function unquoted(source: Substring, part: WordPart, escapes = /\\./gs): Substring[] {
  const { type, pos, end, text } = part;
  if (type === "DoubleQuoted") return part.parts.flatMap((inner) => unquoted(source, inner, /\\["$`\\]/g));
  if (type === "Literal") return [unescaped(slice(source, pos, end), escapes)];
  const isQuoted = type === "SingleQuoted" || type === "AnsiCQuoted";
  return [
    isQuoted ? slice(source, pos + text.indexOf("'") + 1, end - Number(text.endsWith("'"))) : slice(source, pos, end),
  ];
}

function wordOf(source: Substring, node: Node<"Word" | "Assignment">): Word {
  const value = node.type === "Word" ? node : node.value;
  const { pos, end } = value;
  const parts = (value.type === "Word" && value.parts) || [{ type: "Literal", pos, end, text: "", value: "" } as const];
  const pieces = parts.flatMap((part): readonly WordPart[] => (part.type === "DoubleQuoted" ? part.parts : [part]));
  const isLiteral = !pieces.some(({ type }) => type.endsWith("Expansion"));
  const name = pos > node.pos ? [slice(source, node.pos, pos)] : [];
  return { ...concat([...name, ...parts.flatMap((part) => unquoted(source, part))]), written: node.text, isLiteral };
}

function commandOf(source: Substring, node: Node<"Command">, piped: SyntaxNode | undefined): Command {
  const assignments = node.prefix.filter((part) => part.type === "Assignment");
  const echoed = piped?.type === "Command" && /^(?:echo|printf)$/.test(piped.name?.text ?? "") ? piped.args : [];
  const strings = node.redirects.flatMap((redirect) => (redirect.type === "HereString" && redirect.target) || []);
  return {
    words: [...assignments, node.name ?? [], ...node.args].flat().map((word) => wordOf(source, word)),
    input: [...echoed, ...strings].map((word) => wordOf(source, word)),
  };
}

/**
 * The parser reads a text again for each substitution around it, so a flood of `$(` would take quadratic time.
 * A text is therefore parsed in pieces, each with about this many substitutions.
 */
const MOST_SUBSTITUTIONS = 32;

/** A piece ends between two commands where it can, so that no quote is cut in two. */
function piecesOf(source: Substring): Substring[] {
  const pieces: Substring[] = [];
  let [start, count] = [0, 0];
  for (const { index } of source.text.matchAll(/[$<>]\(/g)) {
    if (++count % MOST_SUBSTITUTIONS > 0) continue;
    const text = source.text.slice(start, index);
    const end = start + (text.lastIndexOf("\n") + 1 || text.lastIndexOf(";") + 1 || text.length);
    pieces.push(slice(source, start, end));
    start = end;
  }
  return [...pieces, slice(source, start)];
}

export function readShell(source: Substring): Script {
  // Most commands are plain words, which are not worth loading the parser for.
  if (!/["'`\\$;&|<>()\n]/.test(source.text)) {
    const words = partsIn(source, /(\S+)/dg).map((word) => ({ ...word, written: word.text }));
    return { commands: [{ words, input: [] }], hereDocuments: [], isValid: true };
  }
  const { parse, forEachChild } = unbash();
  const script: Script = { commands: [], hereDocuments: [], isValid: true };
  function visit(piece: Substring, node: SyntaxNode, depth: number, piped?: SyntaxNode): void {
    if (node.type === "Script" && node.errors?.length) script.isValid = false;
    // Between backticks that hold escapes, the parser's offsets are not those of our text.
    if (depth > DEEPEST || (node.type === "Script" && node.source !== undefined)) return;
    if (node.type === "Command") script.commands.push(commandOf(piece, node, piped));
    if (node.type === "HereDoc") script.hereDocuments.push(slice(piece, node.body.pos, node.body.end));
    let previous: SyntaxNode | undefined;
    forEachChild(node, (child) => {
      visit(piece, child, depth + (child.type === "Script" ? 10 : 1), node.type === "Pipeline" ? previous : undefined);
      previous = child;
    });
  }
  for (const piece of piecesOf(source)) visit(piece, parse(piece.text), 0);
  return script;
}
