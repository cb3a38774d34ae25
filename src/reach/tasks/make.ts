// The rules of a Makefile. Both branches of a conditional count, and so does its condition.
import { remember } from "../../base/collections";
import { LIMITS } from "../../base/limits";
import { shellQuoted } from "../../base/text";
import { CURRENT, globValue, isKnown, shown, unknown } from "../values";
import { logicalLines, onLoad, optionsOf, setting, type Task, type TaskFile } from "./tasks";

const ASSIGNMENT = /^(?:(?:export|override) +)*([\w.-]+)[ \t]*(:{0,3}|[?+!])= *(.*)$/s;
const RULE = /^([^:=#]+)::?(?!=)([^;#]*)(?:;(.*))?/s;
/** These change how every recipe runs. */
const SETTING = /^(override +)?(SHELL|MAKEFLAGS|\.(SHELLFLAGS|IGNORE|ONESHELL))\b|^export\b/;
const OWN = { MAKE: "make", CURDIR: CURRENT, PWD: CURRENT, RM: "rm -f", HOME: "~", CC: "cc" };

interface Rule {
  line: number;
  head: string;
  needs: string;
  recipe: Task["code"];
  /** The conditionals around it or its recipe, or the variable that it sets for its target. */
  options: Task["code"];
}

export function readMakefile(text: string): TaskFile {
  const variables = new Map<string, string>(Object.entries(OWN));
  const rules: Rule[] = [];
  /** The conditionals that are open. */
  const conditions: Task["code"] = [];
  const immediate: Task["code"] = [];
  const includes: TaskFile["includes"] = [];
  const settings: Task["code"] = [];
  let defining: string | undefined;
  let current: Rule | undefined;
  for (const { line, text: whole } of logicalLines(text)) {
    const bare = whole.replace(/(^|\s)#.*/s, "").trim();
    const [, name, operator, value = ""] = ASSIGNMENT.exec(bare) ?? [];
    if (SETTING.test(whole)) settings.push(setting(line, bare));
    if (defining !== undefined) {
      if (bare === "endef") defining = undefined;
      else variables.set(defining, `${variables.get(defining)}${whole.trim().replace(/^[@+-]+/, "")}\n`);
    } else if (whole.startsWith("\t") && current) {
      current.recipe.push({ line, text: whole });
      current.options.push(...conditions.slice(-LIMITS.nesting));
    } else if (bare.startsWith("define ")) {
      defining = bare.split(/[ =]+/)[1] ?? "";
      variables.set(defining, "");
    } else if (name) {
      current = undefined;
      const assigned = operator === "!" ? `$(shell ${value})` : value;
      if (/^[:!]/.test(operator ?? "")) immediate.push({ line, text: assigned });
      if (operator === "+") variables.set(name, `${variables.get(name) ?? ""} ${assigned}`);
      else if (operator !== "?" || !variables.has(name)) variables.set(name, assigned);
    } else if (/^[-s]?include /.test(bare)) {
      for (const path of bare
        .replace(/\$\(wildcard ([^()]*)\)/g, "$1")
        .split(/ +/)
        .slice(1))
        includes.push({ path, prefix: "", line });
    } else if (/^(ifn?eq|ifn?def|else|endif|\$[({](shell|eval|if))\b/.test(bare)) {
      immediate.push({ line, text: bare });
      const before = /^(else|endif)/.test(bare) ? conditions.pop()?.written?.slice(0, 200) : undefined;
      if (/^(if|else)/.test(bare)) conditions.push(setting(line, [before ?? [], bare].flat().join("; ")));
    } else {
      const [, head, needs = "", inline] = RULE.exec(whole) ?? [];
      if (!head) continue;
      const rule: Rule = { line, head, needs, recipe: inline ? [{ line, text: inline }] : [], options: [] };
      if (needs.includes("=")) rules.push({ ...rule, needs: "", recipe: [], options: [setting(line, bare)] });
      else {
        current = rule;
        rules.push(rule);
      }
    }
  }

  const expander = new Expander(variables);
  const wordsOf = (list: string): string[] => expander.expand(list).match(/[^\s|]+/g) ?? [];
  const paths = includes.map((include) => ({ ...include, path: globValue(expander.expand(include.path)) }));
  // A variable that this file does not set may come from one that it includes. So those count as the task's data.
  const readsOfIncludes = paths.map(({ path, line }) => ({
    line,
    text: `cat ${shellQuoted(path)}`,
    written: `include ${shown(path)}`,
  }));
  const tasks = new Map<string, Task>();
  const options = new Map<string, Set<Task["code"][number]>>();
  for (const rule of rules) {
    for (const name of wordsOf(rule.head).filter((word) => !/^\.[A-Z_]+$/.test(word))) {
      const task = remember(tasks, name, (): Task => ({ name, line: rule.line, code: [], needs: [] }));
      const own = remember(options, name, () => new Set());
      for (const option of rule.options) own.add(option);
      task.needs.push(...wordsOf(rule.needs));
      variables.set("@", name);
      for (const piece of rule.recipe) {
        const code = expander.expand(piece.text).replace(/^[\s@+-]+/, "");
        if (!code.startsWith("#") && code !== "")
          task.code.push({ line: piece.line, text: code, written: piece.text.trim() });
        if (/^\s*[@+]*-/.test(piece.text)) own.add(setting(piece.line, piece.text.trim()));
        if (!isKnown(code)) for (const read of readsOfIncludes) own.add(read);
      }
    }
  }
  const [first] = [...wordsOf("$(.DEFAULT_GOAL)").filter((name) => tasks.has(name)), ...tasks.keys()];
  const code = immediate.flatMap(({ line, text: value }) =>
    expander.commandsIn(value).map((command) => ({ line, text: command, written: value })),
  );
  const others = [...options].flatMap(([name, own]) => optionsOf(name, [...own]));
  return { tasks: [...tasks.values(), ...others, ...onLoad([...code, ...settings])], first, includes: paths };
}

class Expander {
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
