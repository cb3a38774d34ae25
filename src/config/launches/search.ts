// Which files are searched for launches. Both sides of a change search the same ones.
import { Failure } from "../../base/failure";
import { LIMITS } from "../../base/limits";
import { nameOf, parentOf } from "../../base/paths";
import { say } from "../../base/prose";
import {
  BUILD_OUTPUT,
  HOLDS_NO_COMMAND,
  LIKELY_PATH,
  LIST_FILE,
  NOT_SEARCHED,
  PERMISSION_WORDS,
  PROMPT_FILE,
  SETTINGS_OR_SERVERS,
  TASK_JSON,
  TOOL_JSON,
} from "../../facts/launches/files";
import {
  COMMAND_MENTION,
  DISTINCTIVE_FLAG,
  LAUNCH_FLAG,
  OPTION_MENTION,
  PIN,
  SDK_IMPORT,
} from "../../facts/launches/mentions";
import { changedPaths } from "../../source/changed-paths";
import { readWhatIsThere } from "../../source/partial";
import type { Snapshot } from "../../source/snapshot";
import { isSampleFolder, listingOf } from "../places";
import type { LoadOptions } from "../types";
import { formatOf, hasSteps, holdsShell, isCode, isSource, readerFor } from "./formats";

/** Files other than workflows, by what their text shows. */
export interface Search {
  /** Those that may hold a launch. */
  paths: string[];
  /** Those that pin a release of Claude Code. */
  pinning: string[];
  /** Those that are too large to read, or that a partial clone lacks. */
  tooLarge: string[];
  /** How many files a limit left out. */
  unsearched: number;
}

/** Few enough that one read stays far below the limit on its bytes. */
export const BATCH = 1_000;

/** A source file of this size among the output of a build is a bundle, which may hold the whole SDK. */
const BUNDLE_BYTES = 256 * 1024;

/** Most files hold none of this, and one pass over them tells. */
const ANY_MENTION = /claude|tool|permission|Bash|Edit|Web(Fetch|Search)|mcp__|dontAsk|Write/i;

function mayHoldLaunch(path: string, text: string): boolean {
  const format = readerFor(path, text);
  if (path.endsWith(".json") && !TASK_JSON.test(path)) return DISTINCTIVE_FLAG.test(text);
  if (isCode(format) && (SDK_IMPORT.test(text) || OPTION_MENTION.test(text))) return true;
  return COMMAND_MENTION.test(text) && (holdsShell(format) || LAUNCH_FLAG.test(text));
}

/** Whether a file of this name can start a program. One with no ending can if it is executable, or lies with scripts. */
export function isProgramFile(path: string, sides: Snapshot[]): boolean {
  if (path.endsWith(".json")) return TASK_JSON.test(path) || (TOOL_JSON.test(path) && mayHoldConstants(path));
  if (formatOf(path)) return !hasSteps(path);
  if (/\.\w+$/.test(path)) return !HOLDS_NO_COMMAND.test(path);
  const isExecutable = sides.some(({ entries }) => entries.get(path)?.isExecutable);
  return isExecutable || /(^|\/)(bin|scripts?|hooks|tools|ci|\.husky)\//.test(path);
}

/** Claude Code's own files name tools too, and no launch imports them. */
const mayHoldConstants = (path: string): boolean =>
  !hasSteps(path) && !/\.claude(-plugin)?\/[^/]*\.json$|(^|\/)(hooks|\.mcp|managed-settings)\.json$/.test(path);

const isSearched = (path: string, sides: Snapshot[], { isIgnored }: LoadOptions): boolean =>
  !NOT_SEARCHED.test(path) && sides.some((side) => side.hasFile(path)) && !isIgnored?.(path);

/** Calls `visit` with each side's text of each file. Gives the files that could not be read. */
async function eachText(
  paths: string[],
  sides: Snapshot[],
  visit: (path: string, text: string) => void,
): Promise<string[]> {
  const tooLarge = new Set<string>();
  for (let start = 0; start < paths.length; start += BATCH) {
    const batch = paths.slice(start, start + BATCH);
    const reads = await Promise.all(sides.map((it) => readWhatIsThere(it, batch)));
    for (const [side, { contents }] of reads.entries()) {
      for (const path of batch) {
        const content = contents.get(path);
        if (!content && sides[side]?.hasFile(path)) tooLarge.add(path);
        if (!content || (content.length > BUNDLE_BYTES && isSource(path) && BUILD_OUTPUT.test(path))) continue;
        visit(path, content.toString(content[0] === 0xff ? "utf16le" : "latin1"));
      }
    }
  }
  return [...tooLarge];
}

/** Whether it may be settings or servers that count for little unless a launch is given them. */
const mayBeGiven = (path: string, text: string): boolean =>
  path.endsWith(".json") &&
  !TASK_JSON.test(path) &&
  (mayHoldConstants(path) ? SETTINGS_OR_SERVERS.test(text) : isSampleFolder(parentOf(path)));

/** `naming` are the files that name tools or a mode, and `given` those that a launch may name. */
async function scan(
  paths: string[],
  sides: Snapshot[],
): Promise<Omit<Search, "unsearched"> & { naming: string[]; given: string[] }> {
  const given = new Set<string>();
  const [launching, pinning, naming] = [new Set<string>(), new Set<string>(), new Set<string>()];
  const tooLarge = await eachText(paths, sides, (path, text) => {
    if (mayBeGiven(path, text) || (PROMPT_FILE.test(path) && text.startsWith("/"))) given.add(path);
    if (!ANY_MENTION.test(text)) return;
    const isProgram = isProgramFile(path, sides);
    if (isProgram && mayHoldLaunch(path, text)) launching.add(path);
    if (isProgram && text.search(PIN) >= 0) pinning.add(path);
    if (mayHoldConstants(path) && !path.endsWith(".md") && PERMISSION_WORDS.test(text)) naming.add(path);
  });
  return { paths: [...launching], pinning: [...pinning], naming: [...naming], given: [...given], tooLarge };
}

/** The unchanged files that may hold a launch which takes a value from an edited one. */
async function launchesUsing(
  edited: string[],
  changed: string[],
  head: Snapshot,
  options: LoadOptions,
): Promise<string[]> {
  const { nearestTo, usersOf } = await import("./neighbours");
  const isChanged = new Set(changed);
  const near = nearestTo(
    edited,
    programFilesIn(head, options).filter((path) => !isChanged.has(path)),
  );
  const texts = new Map<string, string>();
  // A changed file may be what hands the value on.
  await eachText([...near, ...nearestTo(edited, changed)], [head], (path, text) => texts.set(path, text));
  const launching = near.filter((path) => mayHoldLaunch(path, texts.get(path) ?? ""));
  const users = launching.length > 0 ? usersOf(edited, texts) : undefined;
  // Source code names a file of settings or servers in a string, and not in an import.
  const names = [...new Set(edited.filter((path) => path.endsWith(".json")).map(nameOf))];
  return launching.filter((path) => users?.has(path) || names.some((name) => texts.get(path)?.includes(name)));
}

/** The base's files of which one of `paths` is a new copy. */
function originalsOf(paths: string[], base: Snapshot, head: Snapshot, options: LoadOptions): string[] {
  const copies = new Set(paths.flatMap((path) => (base.entries.has(path) ? [] : nameAndContentOf(path, head))));
  if (copies.size === 0) return [];
  return listingOf(base).paths.filter(
    (path) => copies.has(nameAndContentOf(path, base)) && isSearched(path, [base], options),
  );
}

export const nameAndContentOf = (path: string, { entries }: Snapshot): string =>
  `${nameOf(path)}\0${entries.get(path)?.id}`;

async function searchChange(base: Snapshot, head: Snapshot, options: LoadOptions): Promise<Search> {
  const sides = [base, head];
  const isWanted = (path: string): boolean =>
    isProgramFile(path, sides) || path.endsWith(".json") || LIST_FILE.test(path) || PROMPT_FILE.test(path);
  const changed = changedPaths(base, head).filter((path) => isWanted(path) && isSearched(path, sides, options));
  if (changed.length > LIMITS.changedSources) {
    throw new Failure(
      say`This change edits more than ${LIMITS.changedSources} files of code. Split it, or list their folders in ${"ignore-paths"}.`,
    );
  }
  const { naming, given, paths, pinning, tooLarge } = await scan(changed, sides);
  // A file that is added or deleted is skipped: whatever imports it must have changed too, and is searched already.
  const edited = naming.filter((path) => base.entries.has(path) && head.entries.has(path));
  const used = [...edited, ...given];
  const others = used.length > 0 ? await launchesUsing(used, changed, head, options) : [];
  const originals = originalsOf(paths, base, head, options);
  // A bundle is built from files that are searched themselves, and large data is no script.
  const isScript = (path: string): boolean => !BUILD_OUTPUT.test(path) && (formatOf(path) ?? "data") !== "data";
  return {
    paths: [...new Set([...paths, ...others, ...originals])],
    pinning,
    tooLarge: tooLarge.filter(isScript),
    unsearched: 0,
  };
}

const programFilesIn = (snapshot: Snapshot, options: LoadOptions): string[] =>
  listingOf(snapshot).paths.filter((path) => isProgramFile(path, [snapshot]) && isSearched(path, [snapshot], options));

async function searchTree(snapshot: Snapshot, options: LoadOptions): Promise<Search> {
  const all = programFilesIn(snapshot, options);
  const likelyFirst = [true, false].flatMap((isLikely) => all.filter((path) => LIKELY_PATH.test(path) === isLikely));
  const { paths, pinning, tooLarge } = await scan(likelyFirst.slice(0, LIMITS.searchedSources), [snapshot]);
  const unsearched = Math.max(0, all.length - LIMITS.searchedSources) + tooLarge.length;
  return { paths, pinning, tooLarge: [], unsearched };
}

export const searchFiles = (snapshot: Snapshot, options: LoadOptions): Promise<Search> =>
  options.change ? searchChange(options.change.base, options.change.head, options) : searchTree(snapshot, options);
