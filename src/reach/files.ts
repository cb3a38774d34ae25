// Finds the files that a value may name, and reads them in as few rounds as it can.
import { posix } from "node:path";
import { groupBy, idOf, once, remember, rememberPair } from "../base/collections";
import { foldersAbove, inFolder, joined, nameOf, parentOf } from "../base/paths";
import { withoutBom } from "../base/text";
import { CODE_FILE, WORKSPACE_FILE } from "../facts/scripts";
import { pathsBelow } from "../source/changed-paths";
import { resolveLinks } from "../source/links";
import type { Entry, Snapshot } from "../source/snapshot";
import type { Context } from "./actions";
import type { Start } from "./types";
import { CURRENT, folderOf, globValue, isAbsolute, isKnown, ROOT, shown, startsUnknown, UNKNOWN } from "./values";

/** A snapshot, and the target of each link in it. A `Config` is one. */
export interface Repository {
  snapshot: Snapshot;
  links: ReadonlyMap<string, string>;
}

export interface Found {
  path: string;
  isRelative: boolean;
}

/** One search for a file, with all that its answer rests on. */
export interface Lookup {
  found: Found[];
  /** The paths that were tried, whether or not they exist. */
  paths: string[];
  /** The folders that were listed. */
  folders: string[];
}

/** Stands for the project of a session that does not start in this repository. */
export const OTHER_PROJECT = "/project";

/** Somebody's own checkout, as in `/Users/me/app/.claude/hooks/x.sh`. */
const CHECKOUT = /^(\/Users|\/home|[A-Z]:\/Users)\/[^/]+\/.+?(?=\/\.claude\/)/;
const LONGEST_PATH = 1_024;
/** The scripts beside one that is read come with it, if they are this few. Its imports then cost no further round. */
const MOST_NEIGHBOURS = 120;

/** Whether `text` is `pattern`, in which an unknown part stands for any text. */
export function fits(pattern: string, text: string): boolean {
  const [first = "", ...rest] = pattern.split(UNKNOWN).filter((_piece, index) => index % 2 === 0);
  const last = rest.pop();
  if (last === undefined || !text.startsWith(first)) return pattern === text;
  let at = first.length;
  for (const piece of rest) {
    at = text.indexOf(piece, at);
    if (at < 0) return false;
    at += piece.length;
  }
  return text.length - last.length >= at && text.endsWith(last);
}

const cache = new WeakMap<Snapshot, Files>();

export const filesOf = (repository: Repository): Files =>
  remember(cache, repository.snapshot, () => new Files(repository));

export class Files {
  private readonly texts = new Map<string, string>();
  private readonly lookups = new WeakMap<readonly string[], Map<string, Lookup>>();
  private readonly lookupsByText = new Map<string, Lookup>();
  /** Only through one of these can a path lead anywhere but to the file of that name. */
  private readonly linksAndSubmodules = once(() => {
    const paths = new Set<string>();
    for (const [path, { kind }] of this.repository.snapshot.entries) if (kind !== "file") paths.add(path);
    return paths;
  });
  private readonly workspaceFiles = once(() => {
    const paths = this.repository.snapshot.sortedPaths();
    return groupBy(
      paths.filter((path) => WORKSPACE_FILE.test(path) && !path.includes("node_modules/")),
      nameOf,
    );
  });

  constructor(private readonly repository: Repository) {}

  /** The file of this name in each workspace. */
  manifests(name = "package.json"): readonly string[] {
    return this.workspaceFiles().get(name) ?? [];
  }

  idOf(path: string): string {
    return this.repository.snapshot.idOf(path);
  }

  /** `undefined` for a file that is not loaded yet, is too large, or is in a submodule. */
  textOf(path: string): string | undefined {
    return this.texts.get(path);
  }

  async load(paths: readonly string[]): Promise<void> {
    const wanted = paths.filter((path) => !this.texts.has(path));
    const folders = new Set(wanted.filter((path) => CODE_FILE.test(path)).map(parentOf));
    const neighbours = [...folders].flatMap((folder) => {
      const scripts = folder ? this.below(folder).filter((path) => CODE_FILE.test(path)) : [];
      return scripts.length <= MOST_NEIGHBOURS ? scripts : [];
    });
    const texts = await this.repository.snapshot.read([...new Set([...wanted, ...neighbours])]);
    for (const [path, text] of texts) this.texts.set(path, withoutBom(text));
  }

  /** The files that the first of `values` to name any stands for. An unknown part of a name stands for any text. */
  find(values: readonly string[], context: Context, start: Start): Found[] {
    return this.lookUp(values, context, start).found;
  }

  lookUp(values: readonly string[], context: Context, start: Start): Lookup {
    const from = `${start.installedFrom ? idOf(start.installedFrom) : ""}\0${start.folder}\0${folderOf(context.self ?? "")}`;
    // Walks that meet the same import hold the same list of values, and each has many candidates to try.
    return rememberPair(this.lookups, values, `${from}\0${context.folders.join("\0")}`, () => {
      const key = JSON.stringify([from, values.every(isAbsolute) ? [] : context.folders, values]);
      return remember(this.lookupsByText, key, () => this.search(values, context, start));
    });
  }

  /** Every file below the folder that `value` names, and that folder. */
  lookBelow(value: string, context: Context, start: Start): Lookup {
    // A name inside the folder keeps the root from being an empty path.
    const places = pathsOf(`${value}/_`, context, start).filter(({ path }) => isKnown(path));
    const lookups = places.map(({ path, isRelative }): Lookup => {
      const folder = resolveLinks(parentOf(path), this.repository.links) ?? "";
      const paths = this.below(folder);
      return { found: paths.map((each) => ({ path: each, isRelative })), paths: [], folders: [folder] };
    });
    const none = { found: [], paths: [], folders: lookups.flatMap(({ folders }) => folders) };
    return lookups.find(({ found }) => found.length > 0) ?? none;
  }

  private search(values: readonly string[], context: Context, start: Start): Lookup {
    const lookup: Lookup = { found: [], paths: [], folders: [] };
    for (const value of values) {
      for (const { path: pattern, isRelative } of pathsOf(value, context, start)) {
        const paths = isKnown(pattern) ? [pattern] : this.matching(pattern, lookup);
        const files = paths.flatMap((path) => this.fileAt(path, lookup) ?? []);
        if (files.length > 0) return { ...lookup, found: files.map((path) => ({ path, isRelative })) };
      }
    }
    return lookup;
  }

  private kindOf(path: string): Entry["kind"] | undefined {
    return this.repository.snapshot.entries.get(path)?.kind;
  }

  private leadsThroughLink(path: string): boolean {
    const linksAndSubmodules = this.linksAndSubmodules();
    for (let end = linksAndSubmodules.size > 0 ? path.length : 0; end > 0; end = path.lastIndexOf("/", end - 1)) {
      if (linksAndSubmodules.has(path.slice(0, end))) return true;
    }
    return false;
  }

  private fileAt(written: string, { paths }: Lookup): string | undefined {
    const { snapshot, links } = this.repository;
    paths.push(written);
    if (this.kindOf(written) === "file") return written;
    if (!this.leadsThroughLink(written)) return undefined;
    const path = resolveLinks(written, links) ?? written;
    paths.push(path);
    if (snapshot.entries.has(path)) return path;
    // A link that leads nowhere, and a submodule, stand for what is behind them.
    const holds = (above: string): boolean => (this.kindOf(above) ?? "file") !== "file";
    return foldersAbove(path).find(holds) ?? [written].find(holds);
  }

  private matching(pattern: string, { folders }: Lookup): string[] {
    const names = pattern.split("/");
    const fixed = names.findIndex((name) => !isKnown(name));
    // `$ROOT/$FILE` is any file at all, which tells nothing. A glob such as `*.mk` means them all.
    if (fixed === 0 && !pattern.startsWith(globValue("*"))) return [];
    const folder = resolveLinks(names.slice(0, fixed).join("/"), this.repository.links) ?? "";
    folders.push(folder);
    return this.below(folder).filter((path) => {
      const own = path.slice(folder ? folder.length + 1 : 0).split("/");
      return own.length === names.length - fixed && own.every((name, index) => fits(names[fixed + index] ?? "", name));
    });
  }

  private below(folder: string): readonly string[] {
    return pathsBelow(this.repository.snapshot.sortedPaths(), folder);
  }
}

/** The paths from the root that a value may stand for, likeliest first. */
export function pathsOf(written: string, context: Context, start: Start): Found[] {
  if (written === "" || written.length > LONGEST_PATH || written.includes("\n")) return [];
  const value = written.replaceAll("\\", "/").replace(CHECKOUT, ROOT);
  if (!isAbsolute(value)) return context.folders.flatMap((folder) => pathsOf(`${folder}/${value}`, context, start));
  if (startsUnknown(value)) {
    // A folder that is computed is most often the script's own, one above it, or the project.
    const rest = value.includes("/") ? value.slice(value.indexOf("/") + 1) : "";
    const own = context.self?.startsWith(ROOT) ? foldersAbove(context.self.slice(2)) : [];
    const hasFixedStart = isKnown(rest.split("/")[0] ?? "") && rest !== "";
    const folders = !hasFixedStart ? [] : start.installedFrom ? own : [...own, start.folder, ""];
    return [...new Set(folders)].map((folder) => ({ path: joined(folder, rest), isRelative: false }));
  }
  if (value.startsWith(ROOT)) return [{ path: joined(".", value.slice(1)), isRelative: false }];
  const isRelative = value.startsWith(CURRENT);
  if (!start.installedFrom)
    return isRelative ? [{ path: joined(inFolder(start.folder, "."), value.slice(1)), isRelative }] : [];
  const path = start.installedFrom(posix.normalize(shown(value.replace(`${OTHER_PROJECT}/`, ""))));
  return path === undefined ? [] : [{ path, isRelative }];
}
