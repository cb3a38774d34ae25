// Works out the expressions of a justfile, such as `root / "scripts"`.
import { shellQuoted } from "../../base/text";
import { CURRENT, folderOf, joinedTo, unknown } from "../values";
import { Evaluator } from "./evaluator";

const TOKEN = /"(?:[^"\\]|\\.)*"|'[^']*'|`[^`]*`|#.*|[\w-]+(?:::[\w-]+)*|&&|\S/g;

export const tokensOf = (text: string): string[] => (text.match(TOKEN) ?? []).filter((it) => !it.startsWith("#"));

const itself = ([value]: string[]): string | undefined => value;
/** As in a shell, a default is taken to be the value. */
const fallback = ([, value]: string[]): string | undefined => value;

const FUNCTIONS = new Map<string, (args: string[]) => string | undefined>([
  ["env", fallback],
  ["env_var_or_default", fallback],
  ["just_executable", () => "just"],
  ["invocation_directory", () => CURRENT],
  ["join", (parts) => parts.reduce(joinedTo, parts.shift() ?? "")],
  ["parent_directory", ([path = ""]) => folderOf(path)],
  ["quote", ([text = ""]) => shellQuoted(text)],
  ...["absolute_path", "canonicalize", "clean", "require", "trim", "which"].map((name) => [name, itself] as const),
]);

/** Takes the tokens of one expression from the end of a reversed list. */
export class JustEvaluator extends Evaluator {
  evaluate(text: string): string {
    return this.expression(tokensOf(this.counted(text)).reverse());
  }

  /** A line of a recipe. */
  fill(code: string): string {
    return this.counted(code).replace(/\{\{((?:[^{}]|\{[^{}]*\})*)\}\}/g, (_whole, inner) => this.evaluate(inner));
  }

  /** Expressions that stand side by side, as a dependency's arguments do. */
  list(tokens: readonly string[]): string[] {
    const [rest, values]: [string[], string[]] = [tokens.toReversed(), []];
    while (rest.length > 0) values.push(this.expression(rest));
    return values;
  }

  private expression(rest: string[]): string {
    if (rest.at(-1) === "if") {
      rest.length = Math.max(0, rest.lastIndexOf("{") + 1);
      const then = this.term(rest);
      rest.pop();
      return this.pick([then, this.expression(rest)]);
    }
    const left = rest.at(-1) === "/" ? "" : this.term(rest);
    if (rest.at(-1) !== "+" && rest.at(-1) !== "/") return left;
    return this.counted(left + (rest.pop() === "/" ? "/" : "") + this.expression(rest));
  }

  private term(rest: string[]): string {
    const token = rest.pop() ?? "";
    if (token === "(" || token === "{") return this.upTo(token === "(" ? ")" : "}", rest).join("");
    if (token.startsWith("'")) return token.slice(1, -1);
    if (token.startsWith('"')) return token.slice(1, -1).replace(/\\(["\\])/g, "$1");
    if (!/^\w/.test(token) || rest.at(-1) !== "(") return this.variable(token) ?? unknown(`{{${token}}}`);
    rest.pop();
    const args = this.upTo(")", rest);
    return FUNCTIONS.get(token)?.(args) ?? this.variable(`${token}()`) ?? unknown(`{{${token}(${args})}}`);
  }

  private upTo(closer: string, rest: string[]): string[] {
    const values: string[] = [];
    while (rest.length > 0 && rest.at(-1) !== closer) {
      values.push(this.expression(rest));
      if (rest.at(-1) === ",") rest.pop();
    }
    rest.pop();
    return values;
  }
}

/** The expression whose value is `text`. */
export const literal = (text: string): string => `"${text.replace(/["\\]/g, "\\$&")}"`;
