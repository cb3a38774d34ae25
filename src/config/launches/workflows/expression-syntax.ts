// The language inside `${{ }}` and `if:`.
import { LIMITS } from "../../../base/limits";
import { UNTRUSTED_TEXT } from "../../../facts/launches/action";

/** A call has its function's name as `operator`. Names of functions and contexts are in lower case. */
export type Expression =
  { literal: string | boolean } | { name: string } | { operator: string; operands: Expression[] };

const TOKEN = /'(?:[^']|'')*'|[\w.*-]+|&&|\|\||[=!<>]=|\S/g;
/** The weakest first. */
const BINARY = [["||"], ["&&"], ["==", "!="], ["<", "<=", ">", ">="]];
/** GitHub refuses an expression that is longer. */
const LONGEST = 21_000;

/** Text, expression, text, and so on. */
export function piecesOf(text: string): string[] {
  const [first = "", ...rest] = text.split("${{");
  return [first, ...rest.flatMap((piece) => (piece.includes("}}") ? piece.split(/\}\}(.*)/s, 2) : [piece, ""]))];
}

/** Without the spaces that stand outside strings. */
export const tidy = (expression: string): string => expression.replace(/('[^']*')|\s+/g, "$1");

export const expressionsIn = (text: string): string[] =>
  piecesOf(text).flatMap((piece, index) => (index % 2 ? tidy(piece) : []));

/** The conditions that an `if:` joins with `&&`, the same with and without `${{ }}`. */
export function conditionsIn(text: string): string[] {
  const pieces = piecesOf(text.trim());
  // Text around `${{ }}` makes the condition a string, which is always true.
  if (pieces.length > 1 && pieces.some((piece, index) => index % 2 === 0 && piece !== "")) return [];
  const condition = tidy(pieces.join(""));
  const parts = [""];
  let depth = 0;
  for (const token of condition.split(/('[^']*'|[()]|&&|\|\|)/)) {
    depth += token === "(" ? 1 : token === ")" ? -1 : 0;
    if (depth === 0 && token === "||") return [condition];
    parts.push(depth === 0 && token === "&&" ? "" : parts.pop() + token);
  }
  return parts;
}

class NoResult extends Error {}

function giveUp(): never {
  throw new NoResult();
}

function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof NoResult) return undefined;
    throw error;
  }
}

/** `undefined` if the text is no expression. */
export function parseExpression(text: string): Expression | undefined {
  const tokens: string[] = (text.length > LONGEST ? [] : (text.match(TOKEN) ?? [])).reverse();
  const takes = (token: string): boolean => tokens.at(-1) === token && !!tokens.pop();
  const closedBy = <T>(token: string, inner: T): T => (takes(token) ? inner : giveUp());

  function binary(depth: number, level = 0): Expression {
    const operators = BINARY[level];
    if (!operators) return withMembers(operand(depth), depth);
    let left = binary(depth, level + 1);
    for (let operator = operators.find(takes); operator; operator = operators.find(takes))
      left = { operator, operands: [left, binary(depth, level + 1)] };
    return left;
  }

  function operand(depth: number): Expression {
    if (depth > LIMITS.nesting) giveUp();
    if (takes("!")) return { operator: "!", operands: [withMembers(operand(depth + 1), depth)] };
    if (takes("(")) return closedBy(")", binary(depth + 1));
    const token = tokens.pop() ?? giveUp();
    if (token.startsWith("'")) return { literal: token.slice(1, -1).replaceAll("''", "'") };
    if (token === "true" || token === "false") return { literal: token === "true" };
    if (!takes("(")) return { name: token.toLowerCase() };
    const operands: Expression[] = [];
    while (operands.length === 0 ? tokens.at(-1) !== ")" : takes(",")) operands.push(binary(depth + 1));
    return closedBy(")", { operator: token.toLowerCase(), operands });
  }

  /** As in `inputs['tools']` and `fromJSON(text).tools`. */
  function withMembers(object: Expression, depth: number): Expression {
    const isDotted = tokens.at(-1)?.startsWith(".");
    const key = isDotted ? operand(depth) : takes("[") ? closedBy("]", binary(depth + 1)) : undefined;
    return key ? withMembers({ operator: "[]", operands: [object, key] }, depth + 1) : object;
  }

  return attempt(() => {
    const whole = binary(0);
    return tokens.length === 0 ? whole : undefined;
  });
}

/** These give only true or false. */
const TESTS = /^(contains|startswith|endswith|!|[=!<>]=?)$/;

/** The texts of an outsider's that an expression may give, such as `github.event.issue.title`. One that it only tests is not among them. */
export function outsidersTextsIn(text: string): string[] {
  return UNTRUSTED_TEXT.test(text) ? namesGivenIn(text).filter((name) => UNTRUSTED_TEXT.test(name)) : [];
}

/** The names whose values an expression may give, and does not merely test. */
export function namesGivenIn(text: string): string[] {
  function namesGivenBy(expression: Expression): string[] {
    if (!("operator" in expression)) return "name" in expression ? [expression.name] : [];
    const { operator, operands } = expression;
    // `a && b` gives `a` only if that is empty.
    return TESTS.test(operator) ? [] : operands.slice(operator === "&&" ? 1 : 0).flatMap(namesGivenBy);
  }
  return namesGivenBy(parseExpression(text) ?? { name: text });
}

type Constant = string | boolean;

/**
 * Works out an expression whose every input is known, such as `inputs.tools && format('--tools {0}', inputs.tools)`.
 * `lookUp` gives the value of a name such as `inputs.tools`.
 */
export function constantOf(text: string, lookUp: (name: string) => Constant | undefined): string | undefined {
  function evaluate(expression: Expression): Constant {
    if ("literal" in expression) return expression.literal;
    if ("name" in expression) return lookUp(expression.name) ?? giveUp();
    const { operator, operands } = expression;
    const values = operands.map(evaluate);
    const [left = "", right = ""] = values;
    if (operator === "!") return !left;
    if (operator === "&&") return left && right;
    if (operator === "||") return left || right;
    if (operator === "format") return formatted(values);
    // Values of different types are compared as numbers, which is not worked out here.
    if (!/^[=!]=$/.test(operator) || typeof left !== typeof right) giveUp();
    return (String(left).toLowerCase() === String(right).toLowerCase()) === (operator === "==");
  }
  return attempt(() => String(evaluate(parseExpression(text) ?? giveUp())));
}

function formatted([template, ...values]: Constant[]): string {
  const text = String(template).replace(/\{\{|\}\}|\{(\d+)\}/g, (whole, index?: string) =>
    index ? String(values[Number(index)] ?? giveUp()) : whole.charAt(0),
  );
  return text.length > LIMITS.valueLength ? giveUp() : text;
}
