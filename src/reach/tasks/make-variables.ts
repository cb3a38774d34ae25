// Fills in the variables of a Makefile.
import { LIMITS } from "../../base/limits";
import { unknown } from "../values";

export class Expander {
  private readonly open = new Set<string>();
  private commands: string[] = [];
  private steps = 0;

  constructor(private readonly variables: Map<string, string>) {}

  /** Each `$(shell …)` in a value. */
  commandsIn(text: string): string[] {
    this.commands = [];
    this.expand(text);
    return this.commands;
  }

  expand(text: string): string {
    this.steps += text.length + 1;
    if (this.steps > LIMITS.fileBytes) throw new RangeError();
    let result = "";
    for (let at = 0; at < text.length; at++) {
      const [character, next = ""] = [text[at], text[at + 1]];
      if (character !== "$") result += character;
      else if (next === "(" || next === "{") {
        const end = closing(text, at + 1);
        result += this.reference(text.slice(at + 2, end));
        at = end;
      } else {
        result += next === "$" ? "$" : this.reference(next);
        at++;
      }
    }
    return result;
  }

  private reference(inner: string): string {
    const [, name = inner, rest] = /^([\w-]+)\s+(.*)$/s.exec(inner) ?? [];
    if (name === "shell" && rest) {
      const command = this.expand(rest);
      this.commands.push(command);
      return `$(${command})`;
    }
    if (name === "call" && rest) {
      const [callee = "", ...args] = rest.split(",").map((arg) => this.expand(arg.trim()));
      for (const [index, arg] of args.entries()) this.variables.set(String(index + 1), arg.replaceAll("$", "$$$$"));
      return this.reference(callee);
    }
    if (/^(info|warning|error)$/.test(name)) return "";
    // Other functions are not worked out, but the commands in their arguments are found.
    if (rest) return unknown(`$(${name} ${this.expand(rest)})`);
    const value = this.variables.get(name);
    if (value === undefined || this.open.has(name)) return unknown(`$(${name})`);
    this.open.add(name);
    const expanded = this.expand(value);
    this.open.delete(name);
    return expanded;
  }
}

function closing(text: string, start: number): number {
  const [opener, closer] = text[start] === "(" ? "()" : "{}";
  let depth = 0;
  for (let at = start; at < text.length; at++) {
    if (text[at] === opener) depth++;
    if (text[at] === closer && --depth === 0) return at;
  }
  return text.length;
}
