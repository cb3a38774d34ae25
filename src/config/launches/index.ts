// Every place that starts Claude Code with options of its own. See docs/launches.md.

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
import { searchFiles } from "./search";
import { UnreadableFiles } from "./unreadable-files";

type Launches = Pick<Config, "launches" | "unreadable" | "pins" | "unsearched">;

/** Its first read starts at once, so that it shares a request with the rest of the configuration. */
export async function readLaunches(snapshot: Snapshot, options: LoadOptions): Promise<Launches> {
  const { change } = options;
  const isWanted = (path: string): boolean => snapshot.entries.get(path)?.kind === "file" && !options.isIgnored?.(path);
  const isSdkFile = (path: string): boolean => !!options.isSdkFile && isSource(path) && options.isSdkFile(path);
  const listing = listingOf(snapshot);
  const workflowPaths = listing.named.filter((path) => hasSteps(path) && !NOT_SEARCHED.test(path) && isWanted(path));
  const sdkPaths = options.isSdkFile ? listing.paths.filter((path) => isSdkFile(path) && isWanted(path)) : [];
  const [workflows, sdkFiles, search, links] = await Promise.all([
    textsOf(snapshot, workflowPaths),
    textsOf(snapshot, sdkPaths),
    searchFiles(snapshot, options),
    snapshot.read(listing.links.slice(0, LIMITS.files)),
  ]);
  const scripts = new Map([...sdkFiles, ...(await textsOf(snapshot, search.paths.filter(isWanted)))]);

  const unreadable = new UnreadableFiles(snapshot);
  for (const path of [...workflowPaths, ...sdkPaths, ...search.tooLarge.filter(isWanted)]) {
    if (!workflows.has(path) && !scripts.has(path))
      unreadable.add(path, say`it is larger than ${LIMITS.fileBytes} bytes, or missing from this clone`);
  }

  // An unchanged workflow matters to a script that changes, and an unchanged script to a workflow that does.
  const followsScripts = !change || search.paths.length > 0 || changedPaths(change.base, change.head).some(hasSteps);
  const mayStart = (text: string): boolean =>
    ACTION_MENTION.test(text) || COMMAND_MENTION.test(text) || (followsScripts && SIGN_IN_MENTION.test(text));
  const starting = new Set([...workflows].flatMap(([path, text]) => (mayStart(text) ? path : [])));
  const sources = { snapshot, links, workflows, starting, scripts, followsScripts, isSdkFile, isWanted };
  // Most changes stop here, and so never load the readers.
  const launches =
    starting.size + scripts.size > 0 ? await (await import("./read")).launchesAmong(sources, unreadable) : [];
  const pins = [...workflows, ...scripts].flatMap(([file, text]) => pinsIn(file, text));
  return { launches, unreadable: unreadable.all(), pins, unsearched: search.unsearched };
}

function pinsIn(file: string, text: string): Declared<string>[] {
  return [...text.matchAll(PIN)].slice(0, LIMITS.launches).map(({ 1: value = "", index }) => ({
    value,
    path: [],
    document: { file, data: {}, lineOf: () => lineAt(text, index) },
  }));
}
