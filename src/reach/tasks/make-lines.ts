// Sorts the lines of a Makefile, and of the files that it includes, into variables and rules.
import { LIMITS } from "../../base/limits";
import { MASK } from "../../base/secrets/values";
import { CURRENT, globValue, inRepository, oneOf } from "../values";
import { FullExpander } from "./make-variables";
import { type IncludedFiles, logicalLines, type Piece, setting, type Task } from "./tasks";

const ASSIGNMENT = /^(?:(?:export|override) +)*([\w.-]+)[ \t]*(:{0,3}|[?+!])= *(.*)$/s;
const RULE = /^([^:=#]+)::?(?!=)([^;#]*)(?:;(.*))?/s;
/** These change how every recipe runs. */
const SETTING = /^(override +)?(SHELL|MAKEFLAGS|\.(SHELLFLAGS|IGNORE|ONESHELL))\b|^export\b/;
/** As in `$(foreach app,$(APPS),$(eval …))`. With a colon after it, it would name targets. */
const ONE_CALL = /^\$[({](foreach|call)\b[^:]*$/;
const OWN = { MAKE: "make", CURDIR: CURRENT, PWD: CURRENT, RM: "rm -f", HOME: "~", CC: "cc" };

/** The mask for secrets does not know make's comparisons. */
const withoutSecret = (condition: string): string =>
  condition.replace(/(?<=(token|key|secret|pass)\w{0,40}\),)[^)]+/gi, MASK);

export interface Rule {
  part: Part;
  line: number;
  head: string;
  needs: string;
  /** The middle of `a b: %: %.c`. */
  targetPattern?: string;
  /** The `ENV=production` of `deploy: ENV = production`. */
  assignment?: string;
  /** Absent where the line only sets a variable for its target. */
  recipe?: Piece[];
  /** The conditionals around its recipe, or that variable. */
  options: Piece[];
}

/** What one file holds. */
export interface Part {
  origin?: Task["origin"];
  /** The values that are worked out as the file is read. */
  immediate: Piece[];
  settings: Piece[];
}

export class MakeLines {
  /** Each variable's last definition. */
  readonly variables = new Map<string, string>(Object.entries(OWN));
  /** Each variable's definitions in every branch. */
  readonly definitions = new Map(
    Object.entries({ ...OWN, MAKEFILE_LIST: "Makefile" }).map(([name, it]) => [name, [it]]),
  );
  readonly exported = new Set<string>();
  readonly full = new FullExpander();
  readonly parts: Part[] = [];
  /** In the order in which make meets them. */
  readonly rules: Rule[] = [];
  readonly includes = new Set<string>();
  private readonly seen = new Set<string>();

  constructor(private readonly included: IncludedFiles) {}

  read(text: string, origin?: Task["origin"], depth = 0): void {
    const part: Part = { origin, immediate: [], settings: [] };
    this.parts.push(part);
    this.readLines(logicalLines(text), part, depth);
  }

  private readLines(lines: Piece[], part: Part, depth: number): void {
    if (depth > LIMITS.nesting) throw new RangeError();
    const { variables, definitions } = this;
    const { origin } = part;
    const conditions: Piece[] = [];
    let defining: string | undefined;
    let current: Rule | undefined;
    for (const { line, text: whole } of lines) {
      const bare = whole.replace(/(^|\s)#.*/s, "").trim();
      const [, name, operator = "", value = ""] = ASSIGNMENT.exec(bare) ?? [];
      if (SETTING.test(whole)) part.settings.push(setting(line, bare));
      if (whole.startsWith("export ")) for (const it of name ? [name] : bare.split(/ +/)) this.exported.add(it);
      if (defining !== undefined) {
        if (bare === "endef") defining = undefined;
        else {
          variables.set(defining, `${variables.get(defining)}${whole.trim().replace(/^[@+-]+/, "")}\n`);
          definitions.set(defining, [`${definitions.get(defining)}${whole}\n`]);
        }
      } else if (whole[0] === (variables.get(".RECIPEPREFIX")?.[0] ?? "\t") && current) {
        current.recipe?.push({ line, text: whole.slice(1) });
        current.options.push(...conditions.slice(-LIMITS.nesting));
      } else if (bare.startsWith("define ")) {
        defining = bare.split(/[ =]+/)[1] ?? "";
        this.assign(defining, "", "", false);
      } else if (name) {
        current = undefined;
        const assigned = operator === "!" ? `$(shell ${value})` : value;
        if (/^[:!]/.test(operator)) part.immediate.push({ line, text: assigned });
        this.assign(name, operator, assigned, conditions.length > 0, origin?.path);
      } else if (/^[-s]?include /.test(bare)) {
        this.include(bare, origin ?? { line }, depth);
      } else if (/^(ifn?eq|ifn?def|else|endif|\$[({](shell|eval|if))\b/.test(bare) || ONE_CALL.test(bare)) {
        part.immediate.push({ line, text: bare });
        for (const made of this.full.textsEvaluatedBy(bare)) {
          const own = logicalLines(made).map((it) => ({ ...it, line }));
          this.readLines(own, part, depth + 1);
        }
        const before = /^(else|endif)/.test(bare) ? conditions.pop()?.written?.slice(0, 200) : undefined;
        const condition = [before ?? [], bare.replace(/\s*([(,])\s*/g, "$1")].flat().join("; ");
        if (/^(if|else)/.test(bare))
          conditions.push({ ...setting(line, condition), written: withoutSecret(condition) });
      } else current = this.rule(whole, line, part) ?? current;
    }
  }

  private assign(name: string, operator: string, value: string, isConditional: boolean, path?: string): void {
    const { variables, definitions } = this;
    const former = definitions.get(name) ?? [];
    // The list ends with the file that is being read.
    const own = path ? value.replace(/\$[({]MAKEFILE_LIST[)}]/g, (list) => `${list} ${inRepository(path)}`) : value;
    if (operator === "+") {
      variables.set(name, `${variables.get(name) ?? ""} ${value}`);
      definitions.set(name, former.length > 0 ? former.map((it) => `${it} ${own}`) : [own]);
      return;
    }
    const isKept = operator === "?" && variables.has(name);
    if (!isKept) variables.set(name, value);
    if (isConditional || !isKept) definitions.set(name, oneOf([own, ...(isConditional ? former : [])]));
  }

  /** Returns the rule if a recipe may follow. */
  private rule(text: string, line: number, part: Part): Rule | undefined {
    const [, head, needs = "", inline] = RULE.exec(text) ?? [];
    if (!head) return undefined;
    const [, name, , value] = ASSIGNMENT.exec(needs.trim()) ?? [];
    const [, targetPattern] = /^([^:$]*%[^:]*):/.exec(needs) ?? [];
    const options = [setting(line, `${head}:${needs}`.trim())];
    const rule: Rule = name
      ? { part, line, head, needs: "", options, assignment: `${name}=${value}` }
      : { part, line, head, needs, targetPattern, options: [], recipe: inline ? [{ line, text: inline }] : [] };
    this.rules.push(rule);
    return rule.recipe && rule;
  }

  /** `line` is the one of the first Makefile that leads here. */
  private include(statement: string, { line }: { line: number }, depth: number): void {
    for (const word of this.full.wordsOf(statement.replace(/^\S+/, ""))) {
      const wanted = globValue(word.replace(/^\*/, "./*"));
      this.includes.add(wanted);
      for (const { path, text } of this.included.get(wanted) ?? []) {
        if (this.seen.has(path)) continue;
        this.seen.add(path);
        this.read(text, { path, line }, depth + 1);
      }
    }
  }
}
