import type { Command, CommandExpansionPart, SyntaxNode, Word } from "unbash";
import { unbash } from "../../base/shell-parser";
import { KNOWN_VARIABLES, LOOKUP_ASSIGNMENT } from "../../facts/shell";

export interface ShellWord {
  /** As written. */
  text: string;
  /** Without its quotes. Expansions stay as written. */
  value: string;
  hasGlob?: boolean;
  expands?: boolean;
}

export interface SimpleCommand {
  assignments: ShellWord[];
  words: ShellWord[];
}

/** What a script contains, as far as that changes who can approve it. */
type Trait =
  /** Something that hides what it runs, such as an unknown variable. Only a rule that spells it all out will do. */
  | "opaque"
  /** A subshell, which only bare `Bash` approves unless the script is opaque too. */
  | "grouped"
  /** A background job or the like, which only bare `Bash` approves. */
  | "unapprovable"
  /** A condition, a loop or the like, beside which even a read-only command needs a rule. */
  | "scripted"
  | "piped"
  /** Commands joined in any other way. */
  | "listed";

export interface Script {
  /** Those inside substitutions, groups and loops too. */
  commands: SimpleCommand[];
  redirects: { target: ShellWord; writes: boolean }[];
  traits: Set<Trait>;
}

const TRAITS: Partial<Record<SyntaxNode["type"], Trait>> = {
  AndOr: "listed",
  Subshell: "grouped",
  If: "scripted",
  For: "scripted",
  While: "scripted",
  HereString: "scripted",
  AnsiCQuoted: "opaque",
  ArithmeticCommand: "opaque",
  ArithmeticFor: "opaque",
  BraceExpansion: "opaque",
  BraceGroup: "opaque",
  Case: "opaque",
  Coproc: "opaque",
  ExtendedGlob: "opaque",
  Function: "opaque",
  ProcessSubstitution: "opaque",
  Select: "opaque",
  TestCommand: "opaque",
};

/** Levels of the syntax tree. The parser reads a substitution again at each level, so the work needs a bound. */
const DEEPEST = 40;

const PLAIN_WORDS = /^[\w./-]+( [\w ./@:+,=~-]*)?$/;
const NOT_PLAIN = /^(if|then|elif|else|fi|for|in|while|until|do|done|case|esac|select|function|coproc)( |$)| =/;

const asWritten = (text: string): ShellWord => ({ text, value: text.trim() });

let last: { source: string; script: Script } | undefined;

/** A call is decided on the base and then on the head, so the last answer is kept. */
export function parseScript(source: string): Script {
  if (last?.source !== source) last = { source, script: parsed(source) };
  return last.script;
}

function parsed(source: string): Script {
  const script: Script = { commands: [], redirects: [], traits: new Set() };
  // Most commands are plain words, which are not worth loading the parser for. Extra spaces stay with the next word.
  if (PLAIN_WORDS.test(source) && !NOT_PLAIN.test(source)) {
    const words = source.trim().split(/(?<! ) /);
    return { ...script, commands: [{ assignments: [], words: words.map(asWritten) }] };
  }
  const { parse, forEachChild } = unbash();
  const pending: [node: SyntaxNode, depth: number, parent?: SyntaxNode][] = [[parse(source), 0]];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const [node, depth, parent] = next;
    if (node.type === "CommandExpansion" && parent?.type === "DoubleQuoted" && isMessage(node)) continue;
    const trait = traitOf(node, parent);
    if (trait) script.traits.add(trait);
    if (node.type === "Command" && node.name) script.commands.push(simpleCommand(node, node.name, parent));
    if (node.type === "Redirect" && node.target && !/&(\d+|-)$/.test(node.operator + node.target.text))
      script.redirects.push({ target: shellWord(node.target), writes: node.operator !== "<" });
    const children: SyntaxNode[] = [];
    if (depth < DEEPEST) forEachChild(node, (child) => children.push(child));
    else script.traits.add("opaque");
    // An assignment, rather than its value, counts as the parent of the value's parts.
    for (const child of children.reverse())
      pending.push([child, depth + 1, parent?.type === "Assignment" ? parent : node]);
  }
  return script;
}

/** `$(cat <<'EOF' … EOF)`, the usual way to pass a commit message, is only text. */
function isMessage({ text }: CommandExpansionPart): boolean {
  const [opening = "", ...lines] = text.split("\n");
  const delimiter = /^\$\(cat <<'(\w+)'$/.exec(opening)?.[1];
  return delimiter !== undefined && lines.indexOf(delimiter) === lines.length - 2 && lines.at(-1)?.trim() === ")";
}

function traitOf(node: SyntaxNode, parent: SyntaxNode | undefined): Trait | undefined {
  const followsText = parent?.type === "DoubleQuoted" && parent.parts[0]?.type === "Literal";
  switch (node.type) {
    case "Script":
      if (node.errors?.length) return "opaque";
      return node.commands.length > 1 ? "listed" : undefined;
    case "Statement":
      return node.background ? "unapprovable" : undefined;
    case "Pipeline":
      return node.commands.length > 1 ? "piped" : undefined;
    case "Command":
      if (!node.name || node.name.text === "export") return "scripted";
      return /[$*?`]|\[./.test(node.name.text) ? "opaque" : undefined;
    case "Assignment":
      return parent?.type === "Command" && !parent.name && LOOKUP_ASSIGNMENT.test(node.text) ? "opaque" : undefined;
    case "Word":
      // Zsh's `=program`, an escaped blank, or a line in quotes that looks like a comment.
      return /^=.|^[^'"]*\\\s|^[^$]*\n[ \t]*#/.test(node.text) ? "opaque" : undefined;
    case "HereDoc":
      if (node.delimiter?.text.startsWith("''")) return "unapprovable";
      return node.delimiter?.quoted ? "scripted" : "opaque";
    case "SimpleExpansion":
    case "ParameterExpansion":
      return KNOWN_VARIABLES.includes(node.text) || (followsText && node.text === "$?") ? undefined : "opaque";
    case "CommandExpansion":
      return followsText || parent?.type === "Assignment" ? "listed" : "opaque";
    default:
      return TRAITS[node.type];
  }
}

function simpleCommand(node: Command, name: Word, parent: SyntaxNode | undefined): SimpleCommand {
  // Bash has `time` as a keyword, but rules see it as the first word.
  const prefixes = parent?.type === "Pipeline" && parent.commands[0] === node ? parent.prefixes : [];
  const keywords = prefixes.flatMap((prefix) =>
    prefix.type !== "Time" ? [] : prefix.posix ? ["time", "-p"] : ["time"],
  );
  return {
    assignments: node.prefix.flatMap((part) => (part.type === "Assignment" ? [asWritten(part.text)] : [])),
    words: [
      ...keywords.map(asWritten),
      ...[name, ...node.args].map((word) => (word.type === "Word" ? shellWord(word) : asWritten(word.text))),
    ],
  };
}

function shellWord({ text, value, parts = [] }: Word): ShellWord {
  const pieces = parts.flatMap((part): readonly SyntaxNode[] => (part.type === "DoubleQuoted" ? part.parts : [part]));
  return {
    text,
    value,
    hasGlob: pieces.some(({ type }) => type === "Glob"),
    expands: pieces.some(({ type }) => type.endsWith("Expansion")),
  };
}
