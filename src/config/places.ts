// The places where configuration lives, found from paths alone.

import { lowerBound, once, remember } from "../base/collections";
import { LIMITS } from "../base/limits";
import { MANAGED_DROP_INS, MANAGED_SERVERS, MANAGED_SETTINGS } from "../facts/project-files";
import type { Snapshot } from "../source/snapshot";

/** A folder is a place of some kind when it holds one of these. A bare folder name matches a link or a submodule. */
const PLACES = {
  project: [".claude", ".claude/**", ".mcp.json"],
  plugin: [".claude-plugin", ".claude-plugin/plugin.json"],
  marketplace: [".claude-plugin", ".claude-plugin/marketplace.json"],
  managed: [MANAGED_SETTINGS, MANAGED_SERVERS, MANAGED_DROP_INS, `${MANAGED_DROP_INS}/*.json`],
};

type PlaceKind = keyof typeof PLACES;

/** How every glob above starts. Most paths have no such name, and so cost one search. */
const FIRST_NAME = /(?<=^|\/)(?:\.claude|\.mcp|managed-)/g;

const picomatch = (): typeof import("picomatch") => require("picomatch");

/** Loading picomatch takes a twentieth of a small run, so the start of a path decides wherever it can. */
export function matcherFor(globs: string[]): (path: string) => boolean {
  // A name may hold a newline, hence the flag.
  const compiled = once(() => picomatch()(globs, { dot: true, flags: "s", windows: false, fastpaths: false }));
  const starts = globs.map((glob) => ({ glob, start: glob.replace(/[*?[{].*/s, "") }));
  return (path) =>
    starts.some(({ glob, start }) =>
      glob === start ? path === glob : path.startsWith(start) && (glob === `${start}**` || compiled()(path)),
    );
}

const MATCHERS = Object.entries(PLACES).map(([kind, globs]) => ({
  kind: kind as PlaceKind,
  matches: matcherFor(globs),
}));

/** The folders of each kind that these paths show. */
export function placesAmong(paths: readonly string[]): Record<PlaceKind, Set<string>> {
  const places = { project: new Set<string>(), plugin: new Set(), marketplace: new Set(), managed: new Set() };
  for (const path of paths) {
    if (path.search(FIRST_NAME) < 0) continue;
    const start = path.length > LIMITS.pathNames ? path.split("/", LIMITS.pathNames).join("/") : path;
    // The loader then reports that this path is too long to follow.
    if (start !== path) places.project.add(start);
    for (const { index } of start.matchAll(FIRST_NAME)) {
      const folder = path.slice(0, Math.max(0, index - 1));
      for (const { kind, matches } of MATCHERS) {
        if (!places[kind].has(folder) && matches(path.slice(index))) places[kind].add(folder);
      }
    }
  }
  return places as Record<PlaceKind, Set<string>>;
}

interface Listing {
  /** Sorted. */
  paths: readonly string[];
  links: readonly string[];
  /** The few whose names could make them configuration or a workflow, in any letter case. */
  named: readonly string[];
  places: Record<PlaceKind, ReadonlySet<string>>;
}

const listings = new WeakMap<Snapshot, Listing>();

/** What a snapshot's paths tell, worked out once. */
export const listingOf = (snapshot: Snapshot): Listing =>
  remember(listings, snapshot, () => {
    const paths = snapshot.sortedPaths();
    const links: string[] = [];
    snapshot.entries.forEach(({ kind }, path) => {
      if (kind === "link") links.push(path);
    });
    const named = paths.filter((path) => /claude|mcp|managed-|\.ya?ml$/i.test(path));
    return { paths, links: links.sort(), named, places: placesAmong(named) };
  });

export function hasFolder(snapshot: Snapshot, folder: string): boolean {
  const [paths, start] = [snapshot.sortedPaths(), folder && `${folder}/`];
  return paths[lowerBound(paths, start)]?.startsWith(start) ?? false;
}

const SAMPLE_WORD = /^((test|fixture|example|template)s?|testdata)$/i;

/** `e2e-tests/app` and `TestProject` are such folders, and `latest` is not. */
export const isSampleFolder = (folder: string): boolean =>
  folder.split(/[^A-Za-z]+|(?<=[a-z])(?=[A-Z])/).some((word) => SAMPLE_WORD.test(word));
