// Files that a script loads from beside it.
import { posix } from "node:path";
import { groupBy } from "../../../../base/collections";
import { foldersAbove, parentOf } from "../../../../base/paths";
import { listed, say } from "../../../../base/prose";
import type { Config } from "../../../../config/types";
import { CODE_FILE, HOOK_FOLDER, LIBRARY_FILE, MODULE_FILE, PROSE_FILE } from "../../../../facts/scripts";
import { resolveLinks } from "../../../../source/links";
import { type Finding, finding } from "../../../finding";
import { type FileEdit, siteOfEdit } from "../tree-edits";
import type { Scripts, Use } from "./invocations";

/**
 * Telling what a script loads takes a read. So only a changed file that belongs to the configuration, or is named
 * like a library, is looked for. `covered` files have findings of their own.
 */
export async function libraryFindings(
  head: Config,
  uses: Use[],
  covered: Set<string>,
  scripts: Scripts,
): Promise<Finding[]> {
  const { snapshot, links } = head;
  const starts = uses
    .filter(({ role }) => role === "code")
    .map((use) => ({ ...use, path: resolveLinks(use.path, links) ?? use.path }))
    .filter(({ path }) => snapshot.entries.has(path));
  const dedicatedHome = (path: string): string | undefined =>
    foldersAbove(path).find((folder) => folder && scripts.pluginRoots().has(folder)) ??
    foldersAbove(path).findLast((folder) => HOOK_FOLDER.test(`${folder}/`) && !/\.claude(\/skills)?$/.test(folder));
  const homes = [...groupBy(starts, ({ path }) => dedicatedHome(path) ?? parentOf(path))].flatMap(([folder, own]) => {
    const isDedicated = dedicatedHome(own[0].path) !== undefined;
    const isSuspect = ({ file }: FileEdit): boolean =>
      !covered.has(file) && !PROSE_FILE.test(file) && (isDedicated || LIBRARY_FILE.test(file.slice(folder.length)));
    const suspects = folder ? scripts.edits.below(folder).filter(isSuspect) : [];
    return suspects.length > 0 ? [{ folder, own, suspects }] : [];
  });
  if (homes.length === 0) return [];

  const code = new Map(homes.map(({ folder, own }) => [folder, own.map(({ path }) => path)]));
  for (const path of snapshot.entries.keys()) {
    if (CODE_FILE.test(path)) for (const folder of foldersAbove(path)) code.get(folder)?.push(path);
  }
  const texts = await snapshot.read([...new Set([...code.values()].flat())]);
  return homes.flatMap(({ folder, own, suspects }) => {
    const sources = new Map(code.get(folder)?.map((path) => [path, texts.get(path)]));
    const loaders = loadersOf(own, sources, suspects);
    return [...groupBy(suspects, ({ file }) => loaders.get(file))].flatMap(([use, edits]) => {
      if (!use) return [];
      const files = listed(
        edits.map(({ file }) => file),
        4,
      );
      return finding({
        ...siteOfEdit(edits[0]),
        kind: "script",
        direction: "review",
        severity: "high",
        message: say`${files} changed, and may be loaded by ${use.path}, which ${use.runner.title} runs with no prompt.`,
        identity: edits.map(({ file, after }) => [file, after]),
      });
    });
  });
}

/** Each file that the scripts mention by name, at any remove, with the script that leads to it. */
function loadersOf(starts: Use[], sources: Map<string, string | undefined>, suspects: FileEdit[]): Map<string, Use> {
  const files = [...sources.keys(), ...suspects.map(({ file }) => file)];
  const unmentioned = groupBy(
    files.flatMap((file) => namesOf(file).map((name) => ({ name, file }))),
    ({ name }) => name,
  );
  const loaders = new Map(starts.map((use) => [use.path, use]));
  const mention = (words: Iterable<string>, use: Use): void => {
    for (const word of words) {
      for (const { file } of unmentioned.get(word) ?? []) if (!loaders.has(file)) loaders.set(file, use);
      unmentioned.delete(word);
    }
  };
  // A launcher is told on its command line what to load.
  for (const use of starts) mention(wordsIn(String(use.runner.command)), use);
  for (const [path, use] of loaders) {
    const text = sources.get(path);
    // What is too large to read may mention anything.
    if (sources.has(path)) mention(text === undefined ? unmentioned.keys() : wordsIn(text), use);
  }
  return loaders;
}

const wordsIn = (text: string): string[] =>
  (text.match(/[\w.-]+/g) ?? []).flatMap((word) => [word, ...word.split(".")]);

/** Languages with modules leave the extension out, and name a folder for its index. */
function namesOf(file: string): string[] {
  const { base, name, dir } = posix.parse(file);
  if (!MODULE_FILE.test(base)) return [base];
  return name === "index" || name === "__init__" ? [name, posix.basename(dir)] : [name];
}
