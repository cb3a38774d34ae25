// Follows one command line, nearest files first.
import { remember } from "../base/collections";
import { newlinesIn } from "../base/text";
import { CODE_FILE } from "../facts/scripts";
import type { Action, Alias, Context, Operation, OperationOf, RunTask } from "./actions";
import { filesBehind, manifestsFor } from "./aliases";
import { builtFrom } from "./code/imports";
import { absentScript, operationsOf } from "./commands";
import { codeOf, spellsOut, usedBy } from "./contexts";
import { FileAccess, type Shared, type Waiting } from "./file-access";
import { type Files, type Found, fits, pathsOf } from "./files";
import { languageOfName, languageOfShebang } from "./languages";
import { scriptsListedIn } from "./mentions";
import { readingOf } from "./read";
import { type Place, Recorder } from "./recorder";
import { codeOfTask, keyOfScope } from "./tasks/bodies";
import { selectTasks } from "./tasks/select";
import { TASK_FILES } from "./tasks/task-files";
import type { Language, Reach, Start, Step } from "./types";
import { ARGUMENTS, inRepository, isKnown, namesOneFile, shown } from "./values";
import { Visits } from "./visits";

/** `line` is the line before the code's first, or with `isOneLine` the line that holds it all. */
type Where = Partial<Step> & { isOneLine?: boolean; shell?: string };

export class Walk {
  waiting: Waiting[] = [];
  private readonly recorder = new Recorder();
  private readonly visits: Visits;
  private readonly access: FileAccess;
  private readonly functions = new Map<string, Map<OperationOf<"function">["call"], Step>>();
  private readonly aliases = new Set<string>();
  private readonly lists = new Set<string>();
  /** The functions that nothing is seen to call. They count only if a call may have been missed. */
  private uncalled: (() => void)[] = [];
  /** Commands that may turn out to be a function of a file that is not read yet. */
  private calls: { command: OperationOf<"command">; place: Place }[] = [];

  constructor(
    private readonly files: Files,
    private readonly start: Start,
    private readonly shared: Shared,
  ) {
    this.visits = new Visits(shared, this.recorder);
    this.access = new FileAccess(files, start, shared, this.recorder, this.visits, (it) => this.waiting.push(it));
    const { code, context } = codeOf(start);
    this.waiting.push({
      resume: () => this.code("shell", code, context, {}, { isConditional: false, depth: 0 }),
    });
  }

  /** Takes up the calls that were put off. Returns whether there were any. */
  resolveCalls(): boolean {
    const { calls, uncalled } = this;
    this.calls = [];
    if (calls.length === 0 && uncalled.length > 0 && this.recorder.mayCallUnseen((name) => this.functions.has(name))) {
      this.uncalled = [];
      for (const resume of uncalled) resume();
      return true;
    }
    for (const { command, place } of calls) {
      const [name = "", ...args] = command.words;
      const defined = this.functions.get(name);
      if (!defined) this.run(command, place, operationsOf(command));
      else if (this.visits.isNew(place, "function", command.words, defined.size))
        for (const [call, { file }] of defined) this.follow(call(args), { file, from: place.step }, place);
    }
    return calls.length > 0 || this.followLists();
  }

  /** A dispatcher that starts a computed name may start any script that its data names. */
  private followLists(): boolean {
    const lists = this.recorder.listsOfScripts().filter(({ path }) => !this.lists.has(path));
    for (const { path, step } of lists) {
      this.lists.add(path);
      const context = { ...codeOf(this.start).context, self: inRepository(path) };
      this.access.read(path, step, async (text) =>
        this.follow(scriptsListedIn(text, context), { file: path, from: step }, { isConditional: true, depth: 1 }),
      );
    }
    return lists.length > 0;
  }

  result(): Reach {
    return this.recorder.result();
  }

  private async code(
    language: Language | "other",
    code: string,
    context: Context,
    where: Where,
    outer: Omit<Place, "step">,
  ): Promise<void> {
    const shell = language === "shell" ? code : undefined;
    this.follow((await readingOf(language, code, context)).actions, { ...where, shell }, outer);
  }

  private follow(actions: Action[], where: Where, outer: Omit<Place, "step">): void {
    const { file, task, from, line: offset = 0, isOneLine, shell } = where;
    if (shell && !outer.isCaptured) this.recorder.shell(shell);
    this.shared.stepsLeft -= actions.length;
    for (const action of actions) {
      if (action.type === "uncalled") this.uncalled.push(() => this.follow(action.read(), where, outer));
      const step = {
        file,
        task,
        from,
        line: isOneLine ? offset : offset + action.line,
        text: where.text ?? shown(action.text),
      };
      this.perform(action, {
        step,
        isConditional: outer.isConditional || !!action.isConditional,
        isCaptured: outer.isCaptured || action.isCaptured,
        shell: shell ? { code: shell, command: action.text } : undefined,
        depth: outer.depth + 1,
      });
    }
  }

  private perform(operation: Operation, place: Place): void {
    switch (operation.type) {
      case "command": {
        const operations = operationsOf(operation);
        const mayBeFunction =
          /^[\w:.-]+$/.test(operation.words[0] ?? "") &&
          operations.some((it) => it.type === "effect" && it.kind === "program");
        if (mayBeFunction) this.calls.push({ command: operation, place });
        else this.run(operation, place, operations);
        break;
      }
      case "function":
        remember(this.functions, operation.name, () => new Map()).set(operation.call, place.step);
        break;
      case "inline":
        this.inline(operation, place);
        break;
      case "script":
      case "executable":
        this.script(operation, place);
        break;
      case "task":
        this.task(operation, place);
        break;
      case "project":
        this.access.project(operation, place);
        break;
      case "alias":
        this.alias(operation, place);
        break;
      case "workspaces":
        for (const path of this.start.installedFrom ? [] : this.files.manifests(TASK_FILES[operation.format].names[0]))
          this.task({ ...operation, type: "task", paths: [inRepository(path)] }, place, operation.filters);
        break;
      case "data":
      case "tasks":
        this.performAll(this.access.data(operation, place), place);
        break;
      case "change":
        this.performAll(this.access.change(operation, place), place);
        break;
      default:
        this.recorder.note(operation, place);
    }
  }

  private performAll(operations: readonly Operation[] | undefined, place: Place): void {
    for (const operation of operations ?? [])
      this.perform(operation, {
        ...place,
        isCaptured: place.isCaptured || operation.isCaptured,
        depth: place.depth + 1,
      });
  }

  private run({ words }: OperationOf<"command">, place: Place, operations: Operation[]): void {
    this.recorder.command({ words: words.map(shown), step: place.step });
    for (const operation of operations) this.perform(operation, place);
  }

  private inline({ language, code, context }: OperationOf<"inline">, place: Place): void {
    const { step } = place;
    if (!this.visits.isNew(place, language, code, context.args, step.file, step.line)) return;
    // Code in a string or a here-document ends about where its command does.
    const line = step.line + Math.max(0, newlinesIn(step.text) - newlinesIn(code)) - 1;
    // The code has its variables filled in, so only the command that holds it may be shown.
    const where = { ...step, line: step.task ? step.line : line, isOneLine: !!step.task };
    this.waiting.push({ resume: () => this.code(language, code, context, where, place) });
  }

  private script(operation: OperationOf<"script" | "executable">, place: Place): void {
    const { step } = place;
    const isExecuted = operation.type === "executable";
    const paths = isExecuted ? [operation.path] : operation.paths;
    const [written = ""] = paths;
    const isScript = ({ path }: Found): boolean =>
      namesOneFile(written) || (!path.endsWith("_test.go") && (CODE_FILE.test(path) || !/\.(?!java$)\w+$/.test(path)));
    const found = this.access.find(paths, operation.context).filter(isScript);
    if (found.length === 0) {
      const [path] =
        isKnown(written) && (isExecuted || !operation.otherwise) ? pathsOf(written, operation.context, this.start) : [];
      if (path && (!isExecuted || operation.otherwise.some(({ type }) => type === "effect")))
        this.recorder.missing(path.path, step);
      this.performAll(operation.otherwise ?? [absentScript(written)], place);
      // The command names the build, and reaches the source only through it.
      const sources = builtFrom(written, operation.context);
      const [build] = sources.length > 0 ? pathsOf(written, operation.context, this.start) : [];
      if (build)
        this.performAll(sources, { ...place, step: { file: build.path, line: 1, text: step.text, from: step } });
    }
    for (const { path, isRelative } of found) {
      const { args, folders } = operation.context;
      const context = { ...operation.context, self: inRepository(path), args: args.length > 0 ? args : [ARGUMENTS] };
      // A computed name fits files of every language, and an interpreter is only ever given those of its own.
      const isOwnLanguage = isExecuted || (!namesOneFile(written) && languageOfName(path) !== undefined);
      const given = isOwnLanguage ? undefined : operation.language;
      const reached = this.recorder.file({ path, role: "code", step, isRelative, isExecuted });
      const isFixed = !this.start.isExample && spellsOut(step, args[0]);
      if (!this.visits.isNew(place, path, given, context.args, folders, isFixed)) continue;
      this.access.read(path, step, async (text) => {
        const language = given ?? languageOfShebang(text) ?? languageOfName(path) ?? "shell";
        reached.language = language === "other" ? undefined : language;
        const { actions, usesArguments } = await readingOf(
          language,
          text,
          usedBy(text, { ...context, isFirstArgumentFixed: language === "shell" && isFixed }),
          this.files.idOf(path),
        );
        reached.ignoresArguments = !usesArguments;
        this.follow(
          actions,
          { file: path, from: step, shell: language === "shell" ? text.replaceAll("\r\n", "\n") : undefined },
          place,
        );
      });
    }
  }

  private alias(alias: Alias, place: Place): void {
    const key = JSON.stringify([alias.kind, alias.name, alias.folder, !place.isCaptured]);
    if (this.aliases.has(key)) return;
    this.aliases.add(key);
    for (const manifest of manifestsFor(alias, this.files.manifests()))
      for (const { path } of this.access.find([manifest], alias.context))
        this.access.read(path, place.step, async (text) => this.performAll(filesBehind(alias, path, text), place));
  }

  private task(operation: RunTask, place: Place, filters: string[] = []): void {
    const { format, name, context, otherwise, isFromTask, except = [] } = operation;
    const { step } = place;
    const found = this.access.find(operation.paths, context).filter(({ path }) => !except.some((it) => fits(it, path)));
    if (found.length === 0) this.performAll(otherwise, place);
    for (const { path, isRelative } of found) {
      this.access.readTasks(operation, path, step, async (file, included) => {
        if (!this.visits.isNew(place, format, path, name, context.args, isFromTask, keyOfScope(operation))) return;
        const common = { path, step, isRelative, isExecuted: false };
        const selection = "tasks" in file ? selectTasks(file, operation, path, filters) : file;
        if (!("called" in selection)) {
          this.recorder.file({ ...common, role: "code" });
          return this.access.unparsed(path, step, selection);
        }
        const { called, isFound, elsewhere } = selection;
        if (!isFound && elsewhere.length === 0) this.performAll(otherwise, place);
        // Most workspaces lack the task.
        if (called.length + elsewhere.length === 0 && isKnown(name ?? "")) this.visits.discountLast();
        const through = (line: number, text: string, prefix = ""): Step => ({
          file: path,
          line,
          text,
          prefix,
          from: step,
        });
        for (const each of called) {
          const { origin, name: task } = each.task;
          const own = origin ? { path: origin.path, step: through(origin.line, origin.path) } : common;
          this.recorder.file({ ...common, ...own, role: "task", task: each.summary, format, included });
          for (const { language, code, context: inner, ...at } of codeOfTask(each, operation, path)) {
            const where = { ...at, file: own.path, task, from: own.step, isOneLine: true };
            await this.code(language, code, inner, where, place);
          }
        }
        for (const { written, line, prefix, ...wanted } of elsewhere) {
          const from = { ...place, step: through(line, written, prefix), depth: place.depth + 1 };
          this.task({ ...operation, ...wanted, otherwise: [] }, from);
        }
      });
    }
  }
}
