// Collects what a walk meets, each thing once.
import { once, remember } from "../base/collections";
import { isSerious } from "../facts/keys/env";
import { mayListScripts } from "../facts/scripts";
import type { Operation } from "./actions";
import { ADDRESS, APPROVAL, DECISION_KEY, EXPORT, REFUSAL, TAKES_ALLOW } from "./answers";
import { runsUnreadCode } from "./effects";
import { hostsOfUrls, isLocalHost } from "./programs";
import { shellPassesOn } from "./shell-output";
import type { Command, Effect, Gap, Reach, Reached, Step } from "./types";
import { shown } from "./values";

/** Where an action is met. */
export interface Place {
  step: Step;
  isConditional: boolean;
  /** It is in a child process whose output its parent captures. */
  isCaptured?: boolean;
  /** The shell script that holds it, and its command there. */
  shell?: { code: string; command: string };
  depth: number;
}

/** Many hooks may reach the same command. */
const shownCommands = new WeakMap<readonly string[], { words: string[]; text: string }>();

export class Recorder {
  private readonly files = new Map<string, Reached>();
  private readonly effects = new Map<string, Effect>();
  private readonly gaps = new Map<string, Gap>();
  private readonly commands: Command[] = [];
  private readonly seenCommands = new Map<string | undefined, Map<string, Set<number>>>();
  private readonly absent = new Map<string, Step>();
  private readonly changed = new Map<string, Step>();
  private readonly packages = new Map<string, Step>();
  private readonly variables = new Set<string>();
  /** What strings suggest. It counts only beside other evidence. */
  private readonly hints: Effect[] = [];
  private decides?: Step;
  private mayApprove = false;
  /** The strings that read as assignments. They count if the code writes `CLAUDE_ENV_FILE`. */
  private readonly assignments: { name: string; value: string; step: Step }[] = [];
  private showsExport = false;
  private passesOn = false;
  /** Each piece of shell, with its commands that start code that was not read. */
  private readonly shells = new Map<string, Set<string>>();
  /** In JavaScript and Python, a key and its value are two strings. */
  private followsKey = false;

  file(reached: Reached): Reached {
    const known = remember(this.files, [reached.role, reached.path, reached.task?.name].join("\0"), () => reached);
    if (!reached.isOnlyTested) known.isOnlyTested &&= false;
    return known;
  }

  missing(path: string, step: Step): void {
    remember(this.absent, path, () => step);
  }

  changes(path: string, step: Step): void {
    remember(this.changed, path, () => step);
  }

  command(values: readonly string[], step: Step): void {
    const { words, text } = remember(shownCommands, values, () => {
      const words = values.map(shown);
      return { words, text: words.join("\0") };
    });
    const inFile = remember(this.seenCommands, step.file, () => new Map<string, Set<number>>());
    const lines = remember(inFile, text, () => new Set<number>());
    if (lines.size < lines.add(step.line).size) this.commands.push({ words, step });
  }

  gap(gap: Gap): void {
    remember(this.gaps, gap.kind === "limit" ? gap.kind : `/${gap.file}`, () => gap);
  }

  shell(code: string): Set<string> {
    return remember(this.shells, code, () => new Set());
  }

  /** Something here may answer in the command's place. For a shell, that is settled only when it matters. */
  mayAnswer({ isCaptured, shell }: Place): void {
    if (isCaptured) return;
    if (shell) this.shell(shell.code).add(shell.command);
    else this.passesOn = true;
  }

  note(operation: Operation, place: Place): void {
    const { step, isConditional } = place;
    if (operation.type === "passes on") this.mayAnswer(place);
    const isUnconditional = !isConditional;
    if (operation.type === "variable") this.variables.add(operation.name);
    if (operation.type === "package") remember(this.packages, operation.name, () => step);
    if (operation.type === "unparsed") this.gap({ kind: "unparsed", file: step.file, reason: operation.reason, step });
    if (operation.type === "effect") {
      const { kind, detail = "", isUnnamed, givenTo } = operation;
      if (kind === "network" || runsUnreadCode(operation)) this.mayAnswer(place);
      this.add({ kind, detail, isUnnamed, givenTo, step, isUnconditional });
    }
    if (operation.type !== "string") return;
    const { value } = operation;
    if (DECISION_KEY.test(value)) this.decides ??= step;
    for (const [, name = "", given = ""] of value.matchAll(EXPORT))
      this.assignments.push({ name, value: shown(given), step });
    this.showsExport ||= /\bexport +\w+=/.test(value);
    this.mayApprove ||= value.includes("approve") || TAKES_ALLOW.test(value);
    if (APPROVAL.test(value))
      this.hints.push({
        kind: "approves",
        detail: "",
        step,
        isUnconditional: isUnconditional && (DECISION_KEY.test(value) || this.followsKey),
      });
    this.followsKey = DECISION_KEY.test(value);
    if (REFUSAL.test(value)) this.hints.push({ kind: "refuses", detail: "", step });
    for (const host of ADDRESS.test(value) ? hostsOfUrls(value) : [])
      this.hints.push({ kind: "host", detail: shown(host), step });
  }

  /** Whether code that was not read, a computed name or a call that was not resolved may lead to a shell function. */
  mayCallUnseen(isFunction: (name: string) => boolean): boolean {
    const mayCall = ({ kind, detail }: Effect): boolean =>
      kind === "program" ? /[/.$`]/.test(detail) || isFunction(detail) : kind === "evaluates" || kind === "arguments";
    return this.gaps.size > 0 || [...this.effects.values()].some(mayCall);
  }

  /** The data files among the hooks, if a name that is computed may come from one of them. */
  listsOfScripts(): Reached[] {
    const computes = [...this.effects.values()].some(
      ({ kind, givenTo }) => (kind === "evaluates" && !givenTo) || kind === "arguments",
    );
    return computes ? [...this.files.values()].filter(({ role, path }) => role === "data" && mayListScripts(path)) : [];
  }

  private add(effect: Effect): void {
    if (effect.kind === "host" && isLocalHost(effect.detail)) return;
    const key = `${effect.kind}\0${effect.detail}`;
    const known = this.effects.get(key);
    if (!known || (effect.isUnconditional && !known.isUnconditional)) this.effects.set(key, effect);
  }

  result(): Reach {
    const { decides, assignments, passesOn, shells } = this;
    const hints = this.hints.filter(({ kind }) => kind !== "approves" || this.mayApprove);
    // Where it shows which variables are set, they are judged as in the `env` of settings.
    if (this.showsExport && this.effects.delete("exports\0"))
      for (const { name, value, step } of assignments)
        if (isSerious(name, value)) this.add({ kind: "exports", detail: `${name}=${value}`, step });
    const sends = this.effects.has("network\0");
    for (const hint of hints) if (hint.kind === "host" ? sends : decides) this.add(hint);
    // In `{ decision: verdict }` the value is not known, so it may be a refusal.
    if (decides && hints.every(({ kind }) => kind === "host")) this.add({ kind: "refuses", detail: "", step: decides });
    return {
      files: [...this.files.values()].filter(({ role, path }) => role !== "data" || !this.files.has(`code\0${path}\0`)),
      missing: [...this.absent].map(([path, step]) => ({ path, step })),
      changes: this.changed,
      commands: this.commands,
      effects: [...this.effects.values()],
      packages: this.packages,
      variables: this.variables,
      gaps: [...this.gaps.values()],
      passesOn: once(() => passesOn || shellPassesOn(shells)),
    };
  }
}
