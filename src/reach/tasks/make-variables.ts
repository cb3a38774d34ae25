// Fills in the variables of a Makefile.
import { unknown } from "../values";
import { Evaluator } from "./evaluator";
import { FUNCTIONS, wordsIn } from "./make-functions";

/** Leaves most functions as they are written. */
export class Expander extends Evaluator {
  private commands: string[] = [];

  /** Each `$(shell …)` in a value. */
  commandsIn(text: string): string[] {
    this.commands = [];
    this.evaluate(text);
    return this.commands;
  }

  evaluate(text: string): string {
    this.counted(text);
    let result = "";
    for (let at = 0; at < text.length; at++) {
      const [character, next = ""] = [text[at], text[at + 1]];
      if (character !== "$") result += character;
      else if (next === "(" || next === "{") {
        const end = closing(text, at + 1);
        const inner = text.slice(at + 2, end);
        const [, name, rest] = /^([\w-]+)\s+(.*)$/s.exec(inner) ?? [];
        result += name && rest ? this.call(name, rest) : this.reference(name ?? inner);
        at = end;
      } else {
        result += next === "$" ? "$" : this.reference(next);
        at++;
      }
    }
    return result;
  }

  protected reference(name: string): string {
    return this.variable(name) ?? unknown(`$(${name})`);
  }

  protected argumentsIn(list: string): string[] {
    return list.split(",");
  }

  protected call(name: string, rest: string): string {
    if (name === "shell") {
      const command = this.evaluate(rest);
      this.commands.push(command);
      return `$(${command})`;
    }
    if (name === "call") {
      const [callee = "", ...args] = this.argumentsIn(rest).map((arg) => this.evaluate(arg.trim()));
      const numbered = args.map((arg, index) => [String(index + 1), escaped(arg)] as const);
      return this.within([new Map(numbered)], () => this.reference(callee));
    }
    // The commands in the arguments of another function are still found.
    return /^(info|warning|error)$/.test(name) ? "" : unknown(`$(${name} ${this.evaluate(rest)})`);
  }
}

/** Works out functions too. */
export class FullExpander extends Expander {
  private evaluated = new Set<string>();

  /** What a line gives to `$(eval …)`, in any branch. */
  textsEvaluatedBy(line: string): string[] {
    this.evaluated = new Set();
    this.variants(() => this.evaluate(line));
    return [...this.evaluated];
  }

  /** The words of a list, in any branch. */
  wordsOf(list: string): string[] {
    return [...new Set(this.variants(() => this.evaluate(list)).flatMap((it) => wordsIn(it.replaceAll("|", " "))))];
  }

  protected override reference(written: string): string {
    const [name = "", from, to] = this.evaluate(written.replace(/\$$/, "")).split(/:([^=]*)=(.*)/s);
    const value = super.reference(name);
    if (from === undefined) return value;
    const stem = from.includes("%") ? "" : "%";
    return this.counted(FUNCTIONS.patsubst(stem + from, stem + to, value));
  }

  protected override argumentsIn(list: string): string[] {
    const args = [""];
    let depth = 0;
    for (const character of list) {
      depth += Number("({".includes(character)) - Number(")}".includes(character));
      if (character === "," && depth === 0) args.push("");
      else args[args.length - 1] += character;
    }
    return args;
  }

  protected override call(name: string, rest: string): string {
    const args = this.argumentsIn(rest);
    const [first = "", second = "", ...others] = args;
    const last = others.join();
    switch (name) {
      case "if":
        return this.evaluate(this.pick([second, last]));
      case "or":
        return this.evaluate(this.pick(args));
      case "foreach":
        return wordsIn(this.evaluate(second))
          .map((word) => this.within([new Map([[first.trim(), escaped(word)]])], () => this.evaluate(last)))
          .join(" ");
      case "eval":
        this.evaluated.add(this.evaluate(rest));
        return "";
      default: {
        if (!Object.hasOwn(FUNCTIONS, name)) return super.call(name, rest);
        const [a = "", b = "", c = ""] = args.map((arg) => this.evaluate(arg));
        return this.counted(FUNCTIONS[name as keyof typeof FUNCTIONS](a, b, c));
      }
    }
  }
}

const escaped = (value: string): string => value.replaceAll("$", "$$$$");

function closing(text: string, start: number): number {
  const [opener, closer] = text[start] === "(" ? "()" : "{}";
  let depth = 0;
  for (let at = start; at < text.length; at++) {
    if (text[at] === opener) depth++;
    if (text[at] === closer && --depth === 0) return at;
  }
  return text.length;
}
