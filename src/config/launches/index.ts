// Every place that starts Claude Code with options of its own. See docs/launches.md.
import { remember } from "../../base/collections";
import { LIMITS } from "../../base/limits";
import { say } from "../../base/prose";
import { lineAt } from "../../base/text";
import { NOT_SEARCHED } from "../../facts/launches/files";
import { ACTION_MENTION, COMMAND_MENTION, PIN, SIGN_IN_MENTION } from "../../facts/launches/mentions";
import { changedPaths } from "../../source/changed-paths";
import type { Snapshot } from "../../source/snapshot";
import type { Declared } from "../document";
import { listingOf } from "../places";
import type { Config, LoadOptions } from "../types";
import { hasSteps, isSource, textsOf } from "./formats";
import { type Search, searchFiles } from "./search";
import type { Sources } from "./sources";
import { UnreadableFiles } from "./unreadable-files";

type Launches = Pick<Config, "launches" | "unreadable" | "pins" | "unsearched">;

const changes = new WeakMap<object, Promise<Launches[]>>();

/** The two sides of a change are read together, since what is worth reading depends on both. */
export async function readLaunches(snapshot: Snapshot, options: LoadOptions): Promise<Launches> {
  const { change } = options;
  const snapshots: [Snapshot, ...Snapshot[]] = change ? [change.base, change.head] : [snapshot];
  const sides = await remember(changes, change ?? {}, () => readSides(snapshots, options));
  return sides[snapshots.indexOf(snapshot)] as Launches;
}

/** Its first reads start at once, so that they share a request with the rest of the configuration. */
async function readSides(snapshots: [Snapshot, ...Snapshot[]], options: LoadOptions): Promise<Launches[]> {
  const { change } = options;
  const search = searchFiles(snapshots[0], options);
  const sides = await Promise.all(snapshots.map((snapshot) => sourcesIn(snapshot, search, options)));
  const changed = change && changedPaths(change.base, change.head);
  const mayHoldLaunches = ({ signsIn, starting, scripts }: Sources): boolean =>
    starting.size + scripts.size > 0 || signsIn;
  // Most changes stop here, and so never load the readers.
  const launches = sides.some(mayHoldLaunches) ? await (await import("./read")).launchesIn(sides, changed) : [];
  const { unsearched } = await search;
  return sides.map(({ unreadable, pins }, at) => ({
    launches: launches[at] ?? [],
    unreadable: unreadable.all(),
    pins,
    unsearched,
  }));
}

async function sourcesIn(
  snapshot: Snapshot,
  search: Promise<Search>,
  options: LoadOptions,
): Promise<Sources & Pick<Launches, "pins">> {
  const isWanted = (path: string): boolean => snapshot.hasFile(path) && !options.isIgnored?.(path);
  const isSdkFile = (path: string): boolean => !!options.isSdkFile && isSource(path) && options.isSdkFile(path);
  const listing = listingOf(snapshot);
  const workflowPaths = listing.named.filter((path) => hasSteps(path) && !NOT_SEARCHED.test(path) && isWanted(path));
  const sdkPaths = options.isSdkFile ? listing.paths.filter((path) => isSdkFile(path) && isWanted(path)) : [];
  const [workflows, sdkFiles, { paths, pinning, tooLarge }, links] = await Promise.all([
    textsOf(snapshot, workflowPaths),
    textsOf(snapshot, sdkPaths),
    search,
    snapshot.read(listing.links.slice(0, LIMITS.files)),
  ]);
  const scripts = new Map([...sdkFiles, ...(await textsOf(snapshot, paths.filter(isWanted)))]);

  const unreadable = new UnreadableFiles(snapshot);
  for (const path of [...workflowPaths, ...sdkPaths, ...tooLarge.filter(isWanted)]) {
    if (!workflows.has(path) && !scripts.has(path))
      unreadable.add(path, say`it is larger than ${LIMITS.fileBytes} bytes, or missing from this clone`);
  }
  const mayStart = (text: string): boolean => ACTION_MENTION.test(text) || COMMAND_MENTION.test(text);
  const starting = new Set([...workflows].flatMap(([path, text]) => (mayStart(text) ? path : [])));
  const withPins = new Map([...workflows, ...sdkFiles, ...(await textsOf(snapshot, pinning.filter(isWanted)))]);
  const pins = [...withPins].flatMap(([file, text]) => pinsIn(file, text));
  const signsIn = [...workflows.values()].some((text) => SIGN_IN_MENTION.test(text));
  return { snapshot, links, workflows, signsIn, starting, scripts, unreadable, pins, isSdkFile, isWanted };
}

function pinsIn(file: string, text: string): Declared<string>[] {
  return [...text.matchAll(PIN)].slice(0, LIMITS.launches).map(({ 1: value = "", index }) => ({
    value,
    path: [],
    document: { file, data: {}, lineOf: () => lineAt(text, index) },
  }));
}
