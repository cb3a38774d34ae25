// The values that a shell word may have.
import type { ParameterExpansionPart, ParsedScript, SyntaxNode, Word, WordPart } from "unbash";
import { nameOf } from "../../base/paths";
import { concatenated, folderOf, GAP, isAnchored, oneOf, unknown } from "../values";

export interface Shell {
  /** `undefined` for a variable that only the environment can set. */
  valuesOf(name: string): readonly string[] | undefined;
  assign(name: string, values: string[]): void;
  /** Runs a substitution, and gives what it prints if that is known. */
  outputOf(script: ParsedScript | undefined): string[] | undefined;
  visit(node: SyntaxNode): void;
}

/** A backslash may be a Windows path's. Only one before a letter or a dot is taken so, since no other needs it. */
const literal = ({ text, value }: Pick<Word, "text" | "value">): string =>
  /^[\w.:-]*(\\[\w.][\w.-]*)+\.\w+$/.test(text) ? text.replaceAll("\\", "/") : value;

export const valuesOfWord = (word: Pick<Word, "text" | "value" | "parts">, shell: Shell, splits = true): string[] =>
  word.parts ? concatenated(word.parts.map((part) => valuesOfPart(part, shell, splits))) : [literal(word)];

function valuesOfPart(part: WordPart, shell: Shell, splits: boolean): readonly string[] {
  const split = (values: readonly string[] | undefined): readonly string[] =>
    values?.map((value) => (splits ? value.replace(/\s+/g, GAP) : value)) ?? [unknown(part.text)];
  switch (part.type) {
    case "Literal":
      return [literal(part)];
    case "SingleQuoted":
    case "AnsiCQuoted":
      return [part.value];
    case "DoubleQuoted":
    case "LocaleString":
      return concatenated(part.parts.map((inner) => valuesOfPart(inner, shell, false)));
    case "SimpleExpansion":
      return split(shell.valuesOf(part.text.slice(1)));
    case "ParameterExpansion":
      return split(valuesOfParameter(part, shell));
    case "CommandExpansion":
      return split(shell.outputOf(part.script));
    default:
      shell.visit(part);
      return [unknown(part.text)];
  }
}

function valuesOfParameter(part: ParameterExpansionPart, shell: Shell): readonly string[] | undefined {
  const { parameter, operation, prefix, index } = part;
  const values = shell.valuesOf(parameter);
  if (index) shell.visit(index);
  if (operation?.type === "Default" && !prefix) {
    const other = valuesOfWord(operation.operand, shell, false);
    if (operation.operator.endsWith("?")) return values;
    if (operation.operator.endsWith("+")) return oneOf([...other, ""]);
    // A default is taken to be the value: what a person's environment sets is not the repository's doing.
    const set = values?.filter((value) => value !== "") ?? [];
    const result = set.length > 0 && set.every(isAnchored) ? set : oneOf([...set, ...other]);
    if (operation.operator.endsWith("=")) shell.assign(parameter, result);
    return result;
  }
  if (operation) shell.visit(operation);
  if (prefix) return undefined;
  if (!operation) return !index || /^[@*]$/.test(index.text) ? values : values?.flatMap((value) => value.split(GAP));
  const removal = operation.type === "Remove" ? operation.operator + operation.operand.text : "";
  if (removal === "%/*") return values?.map(folderOf);
  if (removal === "##*/") return values?.map(nameOf);
  return removal === "%/" ? values : undefined;
}
