// Fills in the templates of a Taskfile, such as `{{.ROOT_DIR}}/scripts`.
import { shellQuoted } from "../../base/text";
import { joinedTo, unknown } from "../values";
import { Evaluator } from "./evaluator";

const TEMPLATE = /\{\{-?([^{}]*?)-?\}\}/;

export class TemplateEvaluator extends Evaluator {
  evaluate(text: string): string {
    /** The branches so far of the text, and of each `if` that is open in it. */
    const blocks = [[""]];
    const add = (more: string): void => {
      const branches = blocks.at(-1) ?? [];
      branches[branches.length - 1] += more;
    };
    for (const [index, part] of this.counted(text).split(TEMPLATE).entries()) {
      const keyword = /^\s*(if|with|range|else|end)\b/.exec(part)?.[1];
      if (index % 2 === 0) add(part);
      else if (!keyword) add(this.pipeline(part) ?? unknown(`{{${part}}}`));
      else if (keyword === "else") blocks.at(-1)?.push("");
      else if (keyword !== "end") blocks.push([""]);
      else if (blocks.length > 1) {
        const branches = blocks.pop() ?? [];
        add(this.pick(branches.length > 1 ? branches : [...branches, ""]));
      }
    }
    return blocks.flat().join("");
  }

  /** Each step is given the result of the one before, as its last argument. */
  private pipeline(template: string): string | undefined {
    const steps: string[][] = [[]];
    for (const token of template.match(/"[^"]*"|\||[^\s|"]+/g) ?? []) {
      if (token === "|") steps.push([]);
      else steps.at(-1)?.push(token);
    }
    let piped: (string | undefined)[] = [];
    for (const [first = "", ...rest] of steps) {
      const args = [...rest.map((token) => this.operand(token)), ...piped];
      piped = [args.length > 0 ? applied(first, args) : this.operand(first)];
    }
    return piped[0];
  }

  private operand(token: string): string | undefined {
    if (token.startsWith('"')) return token.slice(1, -1);
    return /^\.\w+$/.test(token) ? this.variable(token.slice(1)) : undefined;
  }
}

function applied(name: string, args: (string | undefined)[]): string | undefined {
  const [first, second] = args;
  if (name === "default") return second || first;
  if (first === undefined || args.includes(undefined)) return undefined;
  if (name === "joinPath") return args.slice(1).reduce<string>((path, part) => joinedTo(path, part ?? ""), first);
  if (/^(q|s?quote|shellQuote)$/.test(name)) return shellQuoted(first);
  return /^(toSlash|fromSlash|trim)$/.test(name) ? first : undefined;
}
