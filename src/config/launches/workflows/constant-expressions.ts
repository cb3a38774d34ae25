// Works out a workflow expression whose every input is known, such as `inputs.tools && format('--tools {0}', inputs.tools)`.
import { LIMITS } from "../../../base/limits";

type Result = string | boolean;

const TOKEN = /'(?:[^']|'')*'|[\w.-]+|&&|\|\||[=!]=|\S/g;

class NotConstant extends Error {}

/** `lookUp` gives the value of a name such as `inputs.tools`. Without one that it needs, there is no result. */
export function constantOf(expression: string, lookUp: (name: string) => Result | undefined): string | undefined {
  const tokens: string[] = (expression.match(TOKEN) ?? []).reverse();
  const takes = (token: string): boolean => tokens.at(-1) === token && !!tokens.pop();
  const giveUp = (): never => {
    throw new NotConstant();
  };

  function either(): Result {
    let result = both();
    while (takes("||")) result = [result, both()].reduce((left, right) => left || right);
    return result;
  }

  function both(): Result {
    let result = comparison();
    while (takes("&&")) result = [result, comparison()].reduce((left, right) => left && right);
    return result;
  }

  function comparison(): Result {
    const left = operand();
    const wantsEqual = takes("==");
    if (!wantsEqual && !takes("!=")) return left;
    const right = operand();
    // Values of different types are compared as numbers, which is not worked out here.
    if (typeof left !== typeof right) return giveUp();
    return (String(left).toLowerCase() === String(right).toLowerCase()) === wantsEqual;
  }

  function operand(): Result {
    if (takes("!")) return !operand();
    if (takes("(")) return closed(either());
    const token = tokens.pop() ?? giveUp();
    if (token.startsWith("'")) return token.slice(1, -1).replaceAll("''", "'");
    if (token === "true" || token === "false") return token === "true";
    if (token !== "format" || !takes("(")) return lookUp(token) ?? giveUp();
    const values = [either()];
    while (takes(",")) values.push(either());
    const filled = String(values[0]).replace(/\{\{|\}\}|\{(\d+)\}/g, (whole, index?: string) =>
      index ? String(values[Number(index) + 1] ?? giveUp()) : whole.charAt(0),
    );
    return closed(filled.length > LIMITS.valueLength ? giveUp() : filled);
  }

  const closed = (result: Result): Result => (takes(")") ? result : giveUp());

  try {
    const result = either();
    return tokens.length === 0 ? String(result) : undefined;
  } catch (error) {
    if (error instanceof NotConstant) return undefined;
    throw error;
  }
}
