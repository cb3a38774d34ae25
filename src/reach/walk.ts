// Follows one command line, nearest files first.
import { newlinesIn } from "../base/text";
import { CODE_FILE } from "../facts/scripts";
import type { Action, Alias, Context, Operation, OperationOf, RunCommand, RunTask } from "./actions";
import { filesBehind, manifestsFor } from "./aliases";
import { builtFrom } from "./code/imports";
import { absentScript, operationsOf } from "./commands";
import { codeOf, spellsOut, usedBy } from "./contexts";
import { FileAccess, type Shared, type Waiting } from "./file-access";
import { type Files, type Found, fits, pathsOf } from "./files";
import { languageOfName, languageOfShebang } from "./languages";
import { Later } from "./later";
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
  readonly recorder = new Recorder();
  readonly visits: Visits;
  readonly access: FileAccess;
  readonly later: Later;
  private readonly aliases = new Set<string>();

  constructor(
    private readonly files: Files,
    private readonly start: Start,
    private readonly shared: Shared,
  ) {
    this.visits = new Visits(shared, this.recorder);
    this.access = new FileAccess(files, start, shared, this.recorder, this.visits, (it) => this.waiting.push(it));
    const { code, context } = codeOf(start);
    this.later = new Later(this, context);
    this.waiting.push({
      resume: () => this.code("shell", code, context, {}, { isConditional: false, depth: 0 }),
    });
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

  follow(actions: Action[], where: Where, outer: Omit<Place, "step">): void {
    const { file, task, from, line: offset = 0, isOneLine, shell } = where;
    if (shell && !outer.isCaptured) this.recorder.shell(shell);
    this.shared.stepsLeft -= actions.length;
    for (const action of actions) {
      if (action.type === "uncalled") this.later.uncalled.push(() => this.follow(action.read(), where, outer));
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
      case "command":
        if (!this.later.putsOff(operation, place)) this.run(operation, place);
        break;
      case "function":
      case "sets":
        this.later.define(operation, place.step);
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

  run(command: RunCommand, place: Place): void {
    this.recorder.command(command.words, place.step);
    for (const operation of operationsOf(command)) this.perform(operation, place);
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
      if (!isExecuted && operation.importedAs && step.file)
        this.later.imported.addImport(step.file, operation.importedAs, path);
      const isFixed = !this.start.isExample && spellsOut(step, args[0]);
      if (!this.visits.isNew(place, path, given, context.args, folders, isFixed)) continue;
      this.access.read(path, step, async (text) => {
        const language = given ?? languageOfShebang(text) ?? languageOfName(path) ?? "shell";
        reached.language = language === "other" ? undefined : language;
        const reading = await readingOf(
          language,
          text,
          usedBy(text, { ...context, isFirstArgumentFixed: language === "shell" && isFixed }),
          this.files.idOf(path),
        );
        reached.ignoresArguments = !reading.usesArguments;
        if (
          (language === "javascript" || language === "python") &&
          !reading.actions.some(({ type }) => type === "unparsed")
        )
          this.later.imported.add({ path, language, text, context, place, reading });
        this.follow(
          reading.actions,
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
