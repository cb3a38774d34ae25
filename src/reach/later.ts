// What a walk can only follow once it has read the other files: their functions, variables and lists.
import { remember } from "../base/collections";
import { whyUnreadable } from "../base/failure";
import type { Context, OperationOf, RunCommand } from "./actions";
import { operationsOf } from "./commands";
import { ImportedCode, type Loaded } from "./imported";
import { scriptsListedIn } from "./mentions";
import type { Place } from "./recorder";
import type { Step } from "./types";
import { inRepository, oneOf, shown, startsUnknown } from "./values";
import type { Walk } from "./walk";

type Met = { command: RunCommand; place: Place };

export class Later {
  readonly imported = new ImportedCode();
  /** The functions that nothing is seen to call. They count only if a call may have been missed. */
  readonly uncalled: (() => void)[] = [];
  private readonly functions = new Map<string, Map<OperationOf<"function">["call"], Step>>();
  private readonly variables = new Map<string, Set<string>>();
  private readonly lists = new Set<string>();
  /** Commands that may turn out to be a function of a file that is not read yet. */
  private readonly calls: Met[] = [];
  /** Commands such as `$GIT push`, whose variable another file may set. */
  private throughVariables: (Met & { name: string })[] = [];

  constructor(
    private readonly walk: Walk,
    private readonly context: Context,
  ) {}

  define(operation: OperationOf<"function" | "sets">, step: Step): void {
    if (operation.type === "function")
      remember(this.functions, operation.name, () => new Map()).set(operation.call, step);
    else for (const [name, value] of operation.variables) remember(this.variables, name, () => new Set()).add(value);
  }

  /** Whether the command has to wait. */
  putsOff(command: RunCommand, place: Place): boolean {
    const [word = ""] = command.words;
    const [, name] = (startsUnknown(word) && /^\$\{?(\w+)\}?$/.exec(shown(word))) || [];
    if (name) this.throughVariables.push({ command, place, name });
    const mayBeFunction =
      /^[\w:.-]+$/.test(word) && operationsOf(command).some((it) => it.type === "effect" && it.kind === "program");
    if (mayBeFunction) this.calls.push({ command, place });
    return mayBeFunction;
  }

  /** Follows the first kind of work that is due. Returns whether there was any. */
  takeUp(): boolean {
    return (
      this.followCalls() ||
      this.followUncalled() ||
      this.followVariables() ||
      this.followLists() ||
      this.followImports()
    );
  }

  private followCalls(): boolean {
    const { walk } = this;
    const calls = this.calls.splice(0);
    for (const { command, place } of calls) {
      const [name = "", ...args] = command.words;
      const defined = this.functions.get(name);
      if (!defined) walk.run(command, place);
      else if (walk.visits.isNew(place, "function", command.words, defined.size))
        for (const [call, { file }] of defined) walk.follow(call(args), { file, from: place.step }, place);
    }
    return calls.length > 0;
  }

  private followUncalled(): boolean {
    const isDue = this.uncalled.length > 0 && this.walk.recorder.mayCallUnseen((name) => this.functions.has(name));
    if (isDue) for (const resume of this.uncalled.splice(0)) resume();
    return isDue;
  }

  private followVariables(): boolean {
    const { walk, variables } = this;
    const due = this.throughVariables.filter(({ name }) => variables.has(name));
    this.throughVariables = this.throughVariables.filter(({ name }) => !variables.has(name));
    for (const { command, place, name } of due)
      for (const value of oneOf([...(variables.get(name) ?? [])])) {
        const words = [...value.split(/[\s\uFDD2]+/).filter(Boolean), ...command.words.slice(1)];
        if (walk.visits.isNew(place, "variable", words)) walk.run({ ...command, words }, place);
      }
    return due.length > 0;
  }

  /** A dispatcher that starts a computed name may start any script that its data names. */
  private followLists(): boolean {
    const { walk } = this;
    const lists = walk.recorder.listsOfScripts().filter(({ path }) => !this.lists.has(path));
    for (const { path, step } of lists) {
      this.lists.add(path);
      const context = { ...this.context, self: inRepository(path) };
      walk.access.read(path, step, async (text) =>
        walk.follow(scriptsListedIn(text, context), { file: path, from: step }, { isConditional: true, depth: 1 }),
      );
    }
    return lists.length > 0;
  }

  private followImports(): boolean {
    const { walk } = this;
    const follow = async (files: Loaded[]): Promise<void> => {
      const found = await this.imported.commandsOf(files).catch((error) => {
        for (const { path, place } of files) walk.access.unparsed(path, place.step, whyUnreadable(error));
        return [];
      });
      for (const [index, { path, place }] of files.entries())
        walk.follow(found[index] ?? [], { file: path, from: place.step }, place);
    };
    const due = this.imported.takeDue();
    walk.waiting.push(...due.map((files) => ({ resume: () => follow(files) })));
    return due.length > 0;
  }
}
