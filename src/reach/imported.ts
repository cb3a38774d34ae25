// The commands that several files of JavaScript or Python make together, as where one imports `git` and calls `git("push")`.
import { groupBy, idOf, remember } from "../base/collections";
import type { Action, Context, Reading } from "./actions";
import { rememberUpTo } from "./cache";
import { callOf, commandsOf } from "./code/calls";
import type { Module } from "./code/modules";
import { moduleOf, placeIn } from "./code/read";
import { Values } from "./code/values";
import type { Place } from "./recorder";
import { scopesOf } from "./syntax/parse";

/** A file that was parsed. It holds no syntax tree, since only few of those are kept. */
export interface Loaded {
  path: string;
  language: Module["language"];
  text: string;
  context: Context;
  place: Place;
  reading: Reading;
}

const MOST_KEPT = 500;
const known = new Map<string, Promise<Action[][]>>();

export class ImportedCode {
  private readonly files = new Map<string, Loaded>();
  private readonly imports = new Map<string, Map<string, string>>();
  private hasGrown = false;

  add(file: Loaded): void {
    this.hasGrown ||= !this.files.has(file.path);
    remember(this.files, file.path, () => file);
  }

  addImport(importer: string, name: string, path: string): void {
    remember(this.imports, importer, () => new Map()).set(name, path);
  }

  /** The files of each language, if there are new ones and any computes a command. */
  takeDue(): Loaded[][] {
    const files = this.hasGrown && this.imports.size > 0 ? [...this.files.values()] : [];
    this.hasGrown = false;
    const byLanguage = [...groupBy(files, ({ language }) => language).values()];
    return byLanguage.filter((all) => all.length > 1 && all.some((it) => it.reading.computedCommands));
  }

  /** For each of the files, what it does not show by itself. Many hooks may load the same files. */
  commandsOf(files: Loaded[]): Promise<Action[][]> {
    const imports = files.map(({ path }) => [...(this.imports.get(path) ?? [])]);
    const versions = files.map(({ reading, text, context }) => [idOf(reading), text.includes("argv") && context.args]);
    return rememberUpTo(MOST_KEPT, known, JSON.stringify([versions, imports]), async () => {
      const modules = await modulesOf(files, imports);
      const values = new Values(modules as [Module, ...Module[]]);
      return files.map((file, index) => furtherCommands(file, modules[index] as Module, values));
    });
  }
}

async function modulesOf(files: Loaded[], imports: [name: string, path: string][][]): Promise<Module[]> {
  const modules = new Map<string, Module>();
  for (const { path, language, text, context } of files)
    modules.set(path, moduleOf(await scopesOf(language, path, text), language, text, context));
  return [...modules.values()].map((module, index) => {
    for (const [name, path] of imports[index] ?? []) {
      const loaded = modules.get(path);
      if (loaded) module.imports.set(name, loaded);
      loaded?.importers.add(module);
    }
    return module;
  });
}

const keyOf = (it: Action): string =>
  JSON.stringify([it.line, it.type === "command" ? it.words : it.type === "inline" && it.code]);

function furtherCommands(
  { text, reading: { actions, computedCommands } }: Loaded,
  { scopes }: Module,
  values: Values,
): Action[] {
  if (!computedCommands) return [];
  const shown = new Set(actions.map(keyOf));
  const place = placeIn(scopes, text);
  return computedCommands.at
    .flatMap((index) => scopes.ofKind("call")[index] ?? [])
    .flatMap((node) => {
      const operations = commandsOf(callOf(node, values.names), values, computedCommands.context) ?? [];
      return operations.map((it): Action => ({ ...it, ...place(node) }));
    })
    .filter((action) => !shown.has(keyOf(action)));
}
