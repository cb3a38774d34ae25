// What `$1`, `$@` and `$NAME` stand for, at the point that a shell script has been read to.
import type { Context } from "../actions";
import { ARGUMENTS, GAP, isKnown, unknown } from "../values";
import type { Match } from "./cases";
import type { Variables } from "./variables";

const OUTSIDE: Readonly<Record<string, string>> = {
  HOME: "~",
  USERPROFILE: "~",
  TMPDIR: "/tmp",
  CLAUDE_ENV_FILE: unknown("$CLAUDE_ENV_FILE"),
};

/** What a `case` has shown a parameter to be. It holds while the parameter still has the very same `source`. */
type HeldMatch = Match & { source: readonly string[] | undefined };

/** A last argument that is unknown stands for any number of them. */
const shifted = (args: readonly string[]): string[] => args.slice(args.length > 1 || isKnown(args[0] ?? "") ? 1 : 0);

export class Parameters {
  args: readonly string[];
  private matches: HeldMatch[] = [];
  private loops = 0;

  constructor(
    private readonly context: Context,
    private readonly variables: Variables,
  ) {
    this.args = context.args;
  }

  valuesOf(name: string): readonly string[] | undefined {
    const { args, context } = this;
    const match = this.matches.findLast((it) => it.name === (name === "@" ? "1" : name));
    if (match && match.source === this.sourceOf(match.name))
      return name === "@" ? match.values.map((first) => [first, ...shifted(args)].join(GAP)) : match.values;
    if (name === "0" || name === "BASH_SOURCE") return context.self ? [context.self] : undefined;
    if (name === "@" || name === "*") return [args.join(GAP)];
    if (/^\d+$/.test(name)) return [args[Number(name) - 1] ?? args.findLast((arg) => !isKnown(arg)) ?? ""];
    return this.variables.get(name) ?? (Object.hasOwn(OUTSIDE, name) ? [OUTSIDE[name] ?? ""] : undefined);
  }

  /** After a count that is computed, any argument may come first. */
  shift(count = "1"): void {
    if (!/^\d+$/.test(count)) this.args = [ARGUMENTS];
    for (let left = Math.min(Number(count), this.args.length); left > 0; left--) this.args = shifted(this.args);
  }

  /** A copy ends what a `case` has shown of the arguments. */
  mayBeReplaced(): void {
    this.args = [...this.args];
  }

  /** Whether an arm is for another subcommand than the one that the script was given. A loop may come round after a `shift`. */
  rulesOut(match: Match | undefined): boolean {
    const { args, isFirstArgumentFixed } = this.context;
    if (match?.name !== "1" || !isFirstArgumentFixed || this.args !== args || this.loops > 0) return false;
    return match.values.every((value) => value.toLowerCase() !== args[0]?.toLowerCase());
  }

  inArm(match: Match | undefined, read: () => void): void {
    this.given([...this.matches, ...(match ? [{ ...match, source: this.sourceOf(match.name) }] : [])], read);
  }

  inLoop(read: () => void): void {
    this.loops++;
    this.given([], read);
    this.loops--;
  }

  inFunction(args: readonly string[], read: () => void): void {
    const outer = this.args;
    this.args = args;
    this.given([], () => this.variables.inFunction(read));
    this.args = outer;
  }

  private given(matches: HeldMatch[], read: () => void): void {
    const outer = this.matches;
    this.matches = matches;
    read();
    this.matches = outer;
  }

  private sourceOf(name: string): HeldMatch["source"] {
    return /^\d/.test(name) ? this.args : this.variables.get(name);
  }
}
