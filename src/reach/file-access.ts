// How one walk finds, reads and records files. What their code leads to is the walk's own job.
import { type Prose, say } from "../base/prose";
import { mayHoldRules } from "../facts/scripts";
import type { Context, FileChange, Operation, OperationOf, RunTask } from "./actions";
import { effectsOfRemoval, takenBelow } from "./file-changes";
import type { Files, Found, Lookup } from "./files";
import { targetsOfRead } from "./path-targets";
import { MANIFEST, referencesIn, sourcesAmong } from "./projects";
import { tasksIn } from "./read";
import type { Place, Recorder } from "./recorder";
import type { IncludedFiles, TaskFile } from "./tasks/tasks";
import type { Start, Step } from "./types";
import { folderOf, inRepository, isKnown, namesOneFile } from "./values";
import type { Visits } from "./visits";

/** What all the walks of one call have in common. */
export interface Shared {
  stepsLeft: number;
  lookups: Set<Lookup>;
  /** The files whose text was asked for. */
  read: Set<string>;
}

/** What goes on once its file is read. */
export interface Waiting {
  path?: string;
  resume: () => Promise<void> | void;
}

export class FileAccess {
  constructor(
    private readonly files: Files,
    private readonly start: Start,
    private readonly shared: Shared,
    private readonly recorder: Recorder,
    private readonly visits: Visits,
    private readonly wait: (waiting: Waiting) => void,
  ) {}

  find(paths: string[], context: Context): Found[] {
    const lookup = this.files.lookUp(paths, context, this.start);
    this.shared.lookups.add(lookup);
    return lookup.found;
  }

  /** Records the files that are read, and returns the effects of that. */
  data({ type: role, paths, context, isOnlyTested }: OperationOf<"data" | "tasks">, place: Place): Operation[] {
    // A file whose name is computed is most often the one that a tool call is about, unless it may hold rules.
    for (const found of this.find(paths, context))
      if (paths.every(namesOneFile) || mayHoldRules(found.path))
        this.recorder.file({ ...found, role, step: place.step, isExecuted: false, isOnlyTested });
    return isOnlyTested ? [] : paths.flatMap(targetsOfRead);
  }

  /** The same, for files that are changed. */
  change(change: FileChange, place: Place): Operation[] {
    const { how, paths, context } = change;
    const [path = ""] = paths;
    const lookup =
      path && isKnown(path) && how !== "writes" ? this.files.lookBelow(path, context, this.start) : undefined;
    if (lookup) this.shared.lookups.add(lookup);
    const [folder = ""] = lookup?.folders ?? [];
    const [files, below] = [this.find(paths, context), takenBelow(change, lookup?.found ?? [], folder)];
    if (how !== "disables") for (const found of [...files, ...below]) this.recorder.changes(found.path, place.step);
    return how === "writes" ? [] : effectsOfRemoval(files, below, folder);
  }

  project(operation: OperationOf<"project">, place: Place): void {
    const { step } = place;
    const lookup = this.files.lookBelow(operation.folder, operation.context, this.start);
    const [folder = ""] = lookup.folders;
    this.shared.lookups.add(lookup);
    if (!this.visits.isNew(place, "project", folder, operation.files.source)) return;
    for (const found of sourcesAmong(lookup.found, folder, operation.files)) {
      this.recorder.file({ ...found, role: "project", step, isExecuted: false });
      if (!folder || !MANIFEST.test(found.path)) continue;
      this.read(found.path, step, async (text) => {
        for (const other of referencesIn(text))
          this.project({ ...operation, folder: `${folderOf(inRepository(found.path))}/${other}` }, place);
      });
    }
  }

  read(path: string, step: Step, use: (text: string) => Promise<void>): void {
    this.readAll([path], step, async (texts) => {
      for (const text of texts.values()) await use(text);
    });
  }

  /** Reads a file of tasks, and then the files that it reads in, until it names no more. `use` gets their paths too. */
  readTasks(
    { format, context }: RunTask,
    path: string,
    step: Step,
    use: (file: TaskFile | Prose, included: string[]) => Promise<void>,
  ): void {
    // make looks for those files where it runs, and just beside its file.
    const from = format === "make" ? context : { ...context, folders: [folderOf(inRepository(path))] };
    const parse = async (text: string, known: IncludedFiles): Promise<void> => {
      const included = [...known.values()].flat().map((it) => it.path);
      const id = [path, ...included].map((it) => this.files.idOf(it)).join() + [...known.keys(), ...included];
      const file = tasksIn(format, text, id, known);
      const names = ("tasks" in file && file.readsIn?.filter((name) => !known.has(name))) || [];
      const wanted = names.map((name) => [name, this.find([name], from).map((it) => it.path)] as const);
      const paths = wanted.flatMap(([, found]) => found);
      if (paths.length === 0) return use(file, included);
      this.readAll(paths, step, (texts) => {
        const more = wanted.map(
          ([name, found]) => [name, found.map((it) => ({ path: it, text: texts.get(it) ?? "" }))] as const,
        );
        return parse(text, new Map([...known, ...more]));
      });
    };
    this.read(path, step, (text) => parse(text, new Map()));
  }

  /** A file that cannot be read is left out, and recorded as a gap. */
  private readAll(paths: string[], step: Step, use: (texts: ReadonlyMap<string, string>) => Promise<void>): void {
    const texts = new Map<string, string>();
    let left = paths.length;
    for (const path of paths) {
      const resume = async (): Promise<void> => {
        const text = this.files.textOf(path);
        if (text !== undefined) texts.set(path, text);
        else this.unparsed(path, step, say`it is too large, or kept elsewhere`);
        if (--left === 0) await use(texts);
      };
      this.shared.read.add(path);
      this.wait({ path, resume });
    }
  }

  unparsed(file: string, step: Step, reason: Prose): void {
    this.recorder.gap({ kind: "unparsed", file, reason, step });
  }
}
