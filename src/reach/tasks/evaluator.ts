// What make, just and task have in common as they fill in variables.
import { LIMITS } from "../../base/limits";
import { shellQuoted } from "../../base/text";
import { oneOf } from "../values";

/** Variables as they are written. One that depends on a condition has several definitions. */
export type Definitions = ReadonlyMap<string, string | readonly string[]>;

type Names = Pick<ReadonlySet<string>, "has">;

export abstract class Evaluator {
  /** The nearest first. */
  private layers: readonly Definitions[] = [];
  /** For each variable being worked out, how many of its definitions are. One that names itself means the next. */
  private readonly open = new Map<string, number>();
  private choose = (options: readonly string[]): string => options[0] ?? "";
  private steps = 0;

  abstract evaluate(text: string): string;

  /** Runs `work` with more variables, which hide those of the same name. */
  within<T>(layers: readonly Definitions[], work: () => T): T {
    const outer = this.layers;
    this.layers = [...layers, ...outer];
    try {
      return work();
    } finally {
      this.layers = outer;
    }
  }

  /** What `work` gives, so often that each branch of each condition is taken once. */
  variants(work: () => string): string[] {
    const [met, results, outer] = [new Set<string>(), new Set<string>(), this.choose];
    const runs = [new Map<string, string>()];
    for (const chosen of runs) {
      this.choose = (options) => {
        const key = this.counted(options.join("\0"));
        if (!met.has(key)) runs.push(...options.slice(1).map((other) => new Map(chosen).set(key, other)));
        met.add(key);
        return chosen.get(key) ?? options[0] ?? "";
      };
      results.add(work());
    }
    this.choose = outer;
    return [...results];
  }

  /** `code`, after those of the `exported` variables that it uses. */
  withExports(code: string, exported: Names): string {
    return withVariables(this.counted(code), exported, (name) => this.variable(name));
  }

  protected pick(options: readonly string[]): string {
    return options.length === 1 ? (options[0] ?? "") : this.choose(oneOf(options));
  }

  protected variable(name: string): string | undefined {
    const depth = this.open.get(name) ?? 0;
    const definition = this.layers.filter((layer) => layer.has(name))[depth]?.get(name);
    if (definition === undefined) return undefined;
    this.open.set(name, depth + 1);
    try {
      return this.evaluate(typeof definition === "string" ? definition : this.pick(definition));
    } finally {
      this.open.set(name, depth);
    }
  }

  /** Counts `text` towards the limit for one file. */
  protected counted(text: string): string {
    this.steps += text.length + 1;
    if (this.steps > LIMITS.fileBytes) throw new RangeError();
    return text;
  }
}

/** Each is written as a default, so that the code still counts as reading it from the environment. */
export function withVariables(code: string, names: Names, lookUp: (name: string) => string | undefined): string {
  const used = new Set(["PATH", ...(code.match(/(?<=\$\{?)\w+/g) ?? [])]);
  const assignments = [...used].flatMap((name) => {
    const value = names.has(name) ? lookUp(name) : undefined;
    return value === undefined ? [] : `${name}=\${${name}:-${shellQuoted(value)}}; `;
  });
  return assignments.join("") + code;
}

/** The variables that words such as `ENV=production` give. */
export const assignedBy = (words: readonly string[]): Map<string, string> =>
  new Map(words.flatMap((word) => (word.includes("=") ? [word.split(/=(.*)/s, 2) as [string, string]] : [])));
