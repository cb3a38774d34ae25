// Which files are searched for launches. Both sides of a change search the same ones.

import { remember } from "../../base/collections";
import { Failure } from "../../base/failure";
import { LIMITS } from "../../base/limits";
import { parentOf } from "../../base/paths";
import { say } from "../../base/prose";
import {
  BUILD_OUTPUT,
  LIKELY_PATH,
  LIST_FILE,
  NOT_SEARCHED,
  PERMISSION_WORDS,
  TASK_JSON,
} from "../../facts/launches/files";
import { COMMAND_MENTION, OPTION_MENTION, PIN, SDK_IMPORT } from "../../facts/launches/mentions";
import { changedPaths } from "../../source/changed-paths";
import { readWhatIsThere } from "../../source/partial";
import type { Snapshot } from "../../source/snapshot";
import { listingOf } from "../places";
import type { LoadOptions } from "../types";
import { formatOf, hasSteps, isSource } from "./formats";

interface Search {
  /** The files, other than workflows, whose text shows that they may hold a launch. */
  paths: string[];
  /** Those that are too large to read, or that a partial clone lacks. */
  tooLarge: string[];
  /** How many files a limit left out. */
  unsearched: number;
}

/** Few enough that one read stays far below the limit on its bytes. */
const BATCH = 1_000;

/** A source file of this size among the output of a build is a bundle, which may hold the whole SDK. */
const BUNDLE_BYTES = 256 * 1024;

/** Most files hold none of this, and one pass over them tells. */
const ANY_MENTION = /claude|tool|permission|Bash|Edit|Web(Fetch|Search)|mcp__|dontAsk|Write/i;

const mayHoldLaunch = (path: string, text: string): boolean =>
  COMMAND_MENTION.test(text) ||
  text.search(PIN) >= 0 ||
  (isSource(path) && (SDK_IMPORT.test(text) || OPTION_MENTION.test(text)));

/** Whether a file of this name can start a program. One with no ending can if it is executable, or lies with scripts. */
function isProgramFile(path: string, sides: Snapshot[]): boolean {
  if (path.endsWith(".json")) return TASK_JSON.test(path);
  if (formatOf(path)) return !hasSteps(path);
  const isExecutable = sides.some(({ entries }) => entries.get(path)?.isExecutable);
  return !/\.\w+$/.test(path) && (isExecutable || /(^|\/)(bin|scripts?|hooks|tools|ci|\.husky)\//.test(path));
}

/** Claude Code's own files name tools too, and no launch imports them. */
const mayHoldConstants = (path: string): boolean =>
  !hasSteps(path) && !/\.claude(-plugin)?\/[^/]*\.json$|(^|\/)(hooks|\.mcp|managed-settings)\.json$/.test(path);

const isSearched = (path: string, sides: Snapshot[], { isIgnored }: LoadOptions): boolean =>
  !NOT_SEARCHED.test(path) && sides.some(({ entries }) => entries.get(path)?.kind === "file") && !isIgnored?.(path);

async function scan(paths: string[], sides: Snapshot[]): Promise<Omit<Search, "unsearched"> & { naming: string[] }> {
  const found = { paths: new Set<string>(), tooLarge: new Set<string>(), naming: new Set<string>() };
  for (let start = 0; start < paths.length; start += BATCH) {
    const batch = paths.slice(start, start + BATCH);
    const reads = await Promise.all(sides.map((it) => readWhatIsThere(it, batch)));
    for (const [side, { contents }] of reads.entries()) {
      for (const path of batch) {
        const content = contents.get(path);
        if (!content && sides[side]?.entries.get(path)?.kind === "file") found.tooLarge.add(path);
        if (content && content.length > BUNDLE_BYTES && isSource(path) && BUILD_OUTPUT.test(path)) continue;
        const text = content?.toString(content[0] === 0xff ? "utf16le" : "latin1") ?? "";
        if (!ANY_MENTION.test(text)) continue;
        if (isProgramFile(path, sides) && mayHoldLaunch(path, text)) found.paths.add(path);
        if (mayHoldConstants(path) && PERMISSION_WORDS.test(text)) found.naming.add(path);
      }
    }
  }
  return { paths: [...found.paths], tooLarge: [...found.tooLarge], naming: [...found.naming] };
}

/** The unchanged files that may use a constant of one of `files`, nearest first. */
function neighboursOf(files: string[], candidates: string[]): string[] {
  const formats = new Set(files.map((file) => (isSource(file) ? formatOf(file) : undefined)));
  const distances = new Map<string, number>();
  for (const file of files) {
    for (let [folder, distance] = [parentOf(file), 0]; ; [folder, distance] = [parentOf(folder), distance + 1]) {
      distances.set(folder, Math.min(distance, distances.get(folder) ?? distance));
      if (folder === "") break;
    }
  }
  const distanceOf = (path: string): number => distances.get(path) ?? distanceOf(parentOf(path)) + 1;
  return candidates
    .filter((path) => formats.has(undefined) || formats.has(formatOf(path)))
    .map((path) => ({ path, distance: distanceOf(parentOf(path)) - (LIKELY_PATH.test(path) ? 3 : 0) }))
    .sort((a, b) => a.distance - b.distance)
    .slice(0, LIMITS.neighbourFiles)
    .map(({ path }) => path);
}

async function searchChange(base: Snapshot, head: Snapshot, options: LoadOptions): Promise<Search> {
  const sides = [base, head];
  const changed = changedPaths(base, head);
  const isWanted = (path: string): boolean =>
    isProgramFile(path, sides) || path.endsWith(".json") || LIST_FILE.test(path);
  const wanted = changed.filter((path) => isWanted(path) && isSearched(path, sides, options));
  if (wanted.length > LIMITS.changedSources) {
    throw new Failure(
      say`This change edits more than ${LIMITS.changedSources} files of code. Split it, or list their folders in ${"ignore-paths"}.`,
    );
  }
  const { naming, paths, tooLarge } = await scan(wanted, sides);
  // A bundle is built from files that are searched themselves, and large data is no script.
  const isScript = (path: string): boolean => !BUILD_OUTPUT.test(path) && (formatOf(path) ?? "data") !== "data";
  const found = { paths, tooLarge: tooLarge.filter(isScript), unsearched: 0 };
  // A file that is added or deleted is skipped: whatever imports it must have changed too, and is searched already.
  const edited = naming.filter((path) => base.entries.has(path) && head.entries.has(path));
  if (edited.length === 0) return found;
  const isChanged = new Set(changed);
  const others = programFilesIn(head, options).filter((path) => !isChanged.has(path));
  const near = await scan(neighboursOf(edited, others), [head]);
  return { ...found, paths: [...paths, ...near.paths] };
}

const programFilesIn = (snapshot: Snapshot, options: LoadOptions): string[] =>
  listingOf(snapshot).paths.filter((path) => isProgramFile(path, [snapshot]) && isSearched(path, [snapshot], options));

async function searchTree(snapshot: Snapshot, options: LoadOptions): Promise<Search> {
  const all = programFilesIn(snapshot, options);
  const likelyFirst = [true, false].flatMap((isLikely) => all.filter((path) => LIKELY_PATH.test(path) === isLikely));
  const { paths, tooLarge } = await scan(likelyFirst.slice(0, LIMITS.searchedSources), [snapshot]);
  return { paths, tooLarge: [], unsearched: Math.max(0, all.length - LIMITS.searchedSources) + tooLarge.length };
}

const searches = new WeakMap<object, Promise<Search>>();

export function searchFiles(snapshot: Snapshot, options: LoadOptions): Promise<Search> {
  const { change } = options;
  if (!change) return searchTree(snapshot, options);
  return remember(searches, change, () => searchChange(change.base, change.head, options));
}
