// Finds the configuration that applies once somebody installs it: plugins, managed settings and `treat-as` folders.
import { canonical, recordOf, without } from "../base/json";
import { foldersAbove, inFolder, parentOf } from "../base/paths";
import { MANIFEST_LABELS, MARKETPLACE_MANIFEST, PLUGIN_MANIFEST } from "../facts/project-files";
import { changedPaths, pathsWithin } from "../source/changed-paths";
import { resolveLinks } from "../source/links";
import type { Snapshot } from "../source/snapshot";
import { entriesOf, type MarketplaceEntry } from "./marketplaces";
import { listingOf, placesAmong } from "./places";
import { type Reader, readInRounds } from "./reader";
import type { Config, LoadOptions, Unreadable } from "./types";

/** One such configuration, before it is read. */
export interface Location {
  kind: "plugin" | "managed folder" | "managed file" | "user folder" | "project folder";
  path: string;
  entry?: MarketplaceEntry;
}

/** The `treat-as` paths, outermost first. */
function treatedAs(snapshot: Snapshot, { treatAs = {} }: LoadOptions): Location[] {
  const { isManagedSettings, isUserFolder, isProjectFolder } = treatAs;
  const { paths } = listingOf(snapshot);
  const outermost = (kind: Location["kind"], matches?: (folder: string) => boolean): Location[] => {
    if (!matches) return [];
    const parents = paths.map((path) => (snapshot.hasFile(path) ? parentOf(path) : path));
    const folders = [...new Set(parents)].flatMap(
      (parent) => foldersAbove(`${parent}/`).findLast((folder) => matches(folder || ".")) ?? [],
    );
    return [...new Set(folders)].map((path) => ({ kind, path }));
  };
  // A glob that names a folder means the JSON files in it.
  const isManaged = (path: string): boolean =>
    !!isManagedSettings?.(path) &&
    (path.endsWith(".json") || !isManagedSettings(parentOf(path))) &&
    placesAmong([path]).managed.size === 0;
  return [
    ...(isManagedSettings ? paths.filter(isManaged) : []).map((path): Location => ({ kind: "managed file", path })),
    ...outermost("user folder", isUserFolder),
    ...outermost("project folder", isProjectFolder),
  ];
}

function findLocations(reader: Reader, options: LoadOptions, matters: (folder: string) => boolean): Location[] {
  const { snapshot } = reader.found;
  const { places } = listingOf(snapshot);
  const entries = [...places.marketplace].filter(matters).flatMap((folder) => {
    const path = inFolder(folder, MARKETPLACE_MANIFEST);
    return reader.json(path).flatMap((document) => entriesOf(path, document));
  });
  reader.tree.spend(entries.length);
  const listed = new Set(entries.map(({ root }) => root));
  const locations: Location[] = [
    ...entries.flatMap((entry): Location[] =>
      entry.root === undefined || !reader.tree.has(entry.root) ? [] : [{ kind: "plugin", path: entry.root, entry }],
    ),
    ...[...places.plugin].filter((path) => !listed.has(path)).map((path): Location => ({ kind: "plugin", path })),
    ...[...places.managed].map((path): Location => ({ kind: "managed folder", path })),
    ...treatedAs(snapshot, options),
  ];
  return locations.filter(({ path }) => !path || !options.isIgnored?.(path));
}

export interface Search<T> {
  locations: T[];
  /** What kept us from finding them all. */
  unreadable: Unreadable[];
}

function search<T>(snapshot: Snapshot, options: LoadOptions, find: (reader: Reader) => T[]): Promise<Search<T>> {
  return readInRounds(snapshot, options, (reader) => {
    let locations: T[] = [];
    const { unreadable } = reader.collect(() => {
      locations = find(reader);
    });
    return { locations, unreadable };
  });
}

export const locationsIn = (snapshot: Snapshot, options: LoadOptions): Promise<Search<Location>> =>
  search(snapshot, options, (reader) => findLocations(reader, options, () => true));

/** The locations on each side that a change touches. It reads only marketplaces, and the manifests that changed. */
export async function changedLocations(
  base: Snapshot,
  head: Snapshot,
  options: LoadOptions,
): Promise<Record<"base" | "head", Search<Location>>> {
  const changed = changedPaths(base, head);
  const withoutLabels = (manifest: unknown): unknown => without(recordOf(manifest), (key) => MANIFEST_LABELS.has(key));
  const inspect = (reader: Reader): { location: Location; key: string; isEdited: boolean }[] => {
    const edited = withLinksTo(changed, reader.found.links);
    return findLocations(reader, options, (folder) => pathsWithin(edited, folder).length > 0).map((location) => {
      const { kind, path, entry } = location;
      const edits = pathsWithin(edited, path);
      const manifest = inFolder(path, PLUGIN_MANIFEST);
      // A release edits every manifest. That alone is no reason to read each plugin.
      const onlyManifest = kind === "plugin" && edits.length === 1 && edits[0] === manifest;
      const terms = onlyManifest ? reader.json(manifest).map(({ data }) => withoutLabels(data)) : [];
      const key = canonical([kind, path, withoutLabels(entry?.declared.value), terms]);
      const isBehindLink = resolveLinks(path, reader.found.links) !== path;
      return { location, key, isEdited: isBehindLink || (edits.length > 0 && !onlyManifest) };
    });
  };
  const sides = await Promise.all([search(base, options, inspect), search(head, options, inspect)]);
  const all = sides.flatMap(({ locations }) => locations);
  const editedKeys = new Set(all.filter(({ isEdited }) => isEdited).map(({ key }) => key));
  const differing = (side: (typeof sides)[number], other: typeof side): Search<Location> => {
    const kept = new Set(other.locations.map(({ key }) => key));
    const locations = side.locations.filter(({ key }) => editedKeys.has(key) || !kept.has(key));
    return { ...side, locations: locations.map(({ location }) => location) };
  };
  return { base: differing(sides[0], sides[1]), head: differing(sides[1], sides[0]) };
}

/** A link counts as changed when what it leads to does, or holds a further link. */
function withLinksTo(changed: readonly string[], links: Config["links"]): readonly string[] {
  const paths = [...links.keys()];
  const leadsToChange = (link: string): boolean => {
    const target = resolveLinks(link, links) ?? "";
    return pathsWithin(changed, target).length > 0 || pathsWithin(paths, target).length > 0;
  };
  const more = paths.filter(leadsToChange);
  return more.length > 0 ? [...new Set([...changed, ...more])].sort() : changed;
}
