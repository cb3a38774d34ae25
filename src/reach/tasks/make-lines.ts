// Sorts the lines of a Makefile, and of the files that it includes, into variables and rules.
import { LIMITS } from "../../base/limits";
import { MASK } from "../../base/secrets/values";
import { CURRENT, globValue } from "../values";
import { Expander } from "./make-variables";
import { type IncludedFiles, logicalLines, setting, type Task } from "./tasks";

const ASSIGNMENT = /^(?:(?:export|override) +)*([\w.-]+)[ \t]*(:{0,3}|[?+!])= *(.*)$/s;
const RULE = /^([^:=#]+)::?(?!=)([^;#]*)(?:;(.*))?/s;
/** These change how every recipe runs. */
const SETTING = /^(override +)?(SHELL|MAKEFLAGS|\.(SHELLFLAGS|IGNORE|ONESHELL))\b|^export\b/;
const OWN = { MAKE: "make", CURDIR: CURRENT, PWD: CURRENT, RM: "rm -f", HOME: "~", CC: "cc" };

/** The mask for secrets does not know make's comparisons. */
const withoutSecret = (condition: string): string =>
  condition.replace(/(?<=(token|key|secret|pass)\w{0,40}\),)[^)]+/gi, MASK);

export interface Rule {
  line: number;
  head: string;
  needs: string;
  /** Absent where the line only sets a variable for its target. */
  recipe?: Task["code"];
  /** The conditionals around its recipe, or that variable. */
  options: Task["code"];
}

/** What one file holds. */
export interface Part {
  origin?: Task["origin"];
  /** The values that are worked out as the file is read. */
  immediate: Task["code"];
  settings: Task["code"];
}

export class MakeLines {
  readonly variables = new Map<string, string>(Object.entries(OWN));
  readonly expander = new Expander(this.variables);
  readonly parts: Part[] = [];
  /** In the order in which make meets them. */
  readonly rules: (Rule & { part: Part })[] = [];
  readonly includes = new Set<string>();
  private readonly seen = new Set<string>();

  constructor(private readonly included: IncludedFiles) {}

  read(text: string, origin?: Task["origin"], depth = 0): void {
    const { variables } = this;
    const part: Part = { origin, immediate: [], settings: [] };
    this.parts.push(part);
    const conditions: Task["code"] = [];
    let defining: string | undefined;
    let current: Rule | undefined;
    for (const { line, text: whole } of logicalLines(text)) {
      const bare = whole.replace(/(^|\s)#.*/s, "").trim();
      const [, name, operator = "", value = ""] = ASSIGNMENT.exec(bare) ?? [];
      if (SETTING.test(whole)) part.settings.push(setting(line, bare));
      if (defining !== undefined) {
        if (bare === "endef") defining = undefined;
        else variables.set(defining, `${variables.get(defining)}${whole.trim().replace(/^[@+-]+/, "")}\n`);
      } else if (whole.startsWith("\t") && current) {
        current.recipe?.push({ line, text: whole });
        current.options.push(...conditions.slice(-LIMITS.nesting));
      } else if (bare.startsWith("define ")) {
        defining = bare.split(/[ =]+/)[1] ?? "";
        variables.set(defining, "");
      } else if (name) {
        current = undefined;
        const assigned = operator === "!" ? `$(shell ${value})` : value;
        if (/^[:!]/.test(operator)) part.immediate.push({ line, text: assigned });
        if (operator === "+") variables.set(name, `${variables.get(name) ?? ""} ${assigned}`);
        else if (operator !== "?" || !variables.has(name)) variables.set(name, assigned);
      } else if (/^[-s]?include /.test(bare)) {
        this.include(bare, origin ?? { line }, depth);
      } else if (/^(ifn?eq|ifn?def|else|endif|\$[({](shell|eval|if))\b/.test(bare)) {
        part.immediate.push({ line, text: bare });
        const before = /^(else|endif)/.test(bare) ? conditions.pop()?.written?.slice(0, 200) : undefined;
        const condition = [before ?? [], bare.replace(/\s*([(,])\s*/g, "$1")].flat().join("; ");
        if (/^(if|else)/.test(bare))
          conditions.push({ ...setting(line, condition), written: withoutSecret(condition) });
      } else current = this.rule(whole, line, part) ?? current;
    }
  }

  /** Returns the rule if a recipe may follow. */
  private rule(text: string, line: number, part: Part): Rule | undefined {
    const [, head, needs = "", inline] = RULE.exec(text) ?? [];
    if (!head) return undefined;
    const rule = needs.includes("=")
      ? { part, line, head, needs: "", options: [setting(line, `${head}:${needs}`.trim())] }
      : { part, line, head, needs, options: [], recipe: inline ? [{ line, text: inline }] : [] };
    this.rules.push(rule);
    return rule.recipe && rule;
  }

  /** `line` is the one of the first Makefile that leads here. */
  private include(statement: string, { line }: { line: number }, depth: number): void {
    const list = this.expander.expand(statement.replace(/^\S+|\$\(wildcard ([^()]*)\)/g, "$1"));
    for (const wanted of list.match(/\S+/g)?.map((word) => globValue(word.replace(/^\*/, "./*"))) ?? []) {
      this.includes.add(wanted);
      for (const { path, text } of this.included.get(wanted) ?? []) {
        if (depth > LIMITS.nesting) throw new RangeError();
        if (this.seen.has(path)) continue;
        this.seen.add(path);
        this.read(text, { path, line }, depth + 1);
      }
    }
  }
}
