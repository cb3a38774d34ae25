import { constants, lstatSync, readFileSync, readlinkSync, type Stats } from "node:fs";
import { once } from "../base/collections";
import { Failure } from "../base/failure";
import { LIMITS } from "../base/limits";
import { listed, say } from "../base/prose";
import { git, tryGit } from "./git";
import { pathOf } from "./names";
import { type BlobStore, type Entry, entryOf, Snapshot } from "./snapshot";

export function topFolder(): string {
  return git(["rev-parse", "--show-toplevel"]).toString().replace(/\n$/, "");
}

interface Index {
  entries: Map<string, Entry>;
  /** The paths that a merge, rebase or pick has left in conflict. */
  unmerged: Set<string>;
  /** The paths that may differ on disk, each with its bytes in Latin-1. */
  dirty: Map<string, string>;
}

/** `ls-files -t` prints `TAG MODE ID STAGE<tab>PATH`, or `? PATH` for an untracked file. */
function indexOf(top: string, ...options: string[]): Index {
  const index: Index = { entries: new Map(), unmerged: new Set(), dirty: new Map() };
  const rows = git(["-C", top, "ls-files", "-z", "-t", "--stage", ...options]).toString("latin1");
  for (const row of rows.split("\0").slice(0, -1)) {
    const tag = row[0];
    const tab = tag === "?" ? 1 : row.indexOf("\t");
    // A repository inside this one is listed as a folder.
    const bytes = row.slice(tab + 1, row.endsWith("/") ? -1 : undefined);
    const path = pathOf(bytes);
    if (tag !== "?") index.entries.set(path, entryOf(row.slice(2, 8), row.slice(9, tab - 2)));
    if (tag === "M") index.unmerged.add(path);
    if (tag !== "H" && tag !== "S") index.dirty.set(path, bytes);
  }
  return index;
}

const conflictIn = (paths: string[]): Failure =>
  new Failure(say`There is an unresolved conflict in ${listed(paths)}. Resolve it and ${"git add"} the result.`);

/** What `git commit` would commit. */
export function stagedFiles(objects: BlobStore): Snapshot {
  const { entries, unmerged } = indexOf(topFolder());
  if (unmerged.size > 0) throw conflictIn([...unmerged]);
  return new Snapshot("staged files", entries, objects);
}

interface DiskFile {
  path: string;
  /** The whole path, which need not be UTF-8. */
  location: Buffer;
  stats: Stats;
}

/** What `git add --all` would commit: ignored files, such as a personal `settings.local.json`, are left out. */
export function workingTree(objects: BlobStore): Snapshot {
  const top = topFolder();
  const { entries, unmerged, dirty } = indexOf(top, "--modified", "--others", "--exclude-standard");
  const [keepsLinks, keepsModes] = [isSet("core.symlinks"), isSet("core.fileMode")];
  const files: DiskFile[] = [];
  const links = new Map<string, Buffer>();
  for (const [path, bytes] of dirty) {
    const location = Buffer.concat([Buffer.from(`${top}/`), Buffer.from(bytes, "latin1")]);
    const stats = lstatOf(location);
    if (stats?.isFile()) files.push({ path, location, stats });
    else if (stats?.isSymbolicLink()) {
      const target = readlinkSync(location, "buffer");
      entries.set(path, entryOf("120000", `link to ${target}`));
      links.set(`link to ${target}`, target);
    } else if (stats && lstatOf(Buffer.concat([location, Buffer.from("/.git")]))) {
      entries.set(path, entryOf("160000", tryGit("-C", `${top}/${path}`, "rev-parse", "HEAD") ?? "no commit"));
    } else if (!stats || entries.get(path)?.kind !== "submodule") entries.delete(path);
  }

  const filesById = new Map<string, DiskFile>();
  for (const [file, id] of idsOf(top, files)) {
    // Where the disk cannot hold links or modes, git keeps what the index has.
    const staged = entries.get(file.path);
    const isLink = staged?.kind === "link" && !keepsLinks();
    const [was, seems] = [staged?.isExecutable === true, (file.stats.mode & constants.S_IXUSR) !== 0];
    const isExecutable = was === seems || !keepsModes() ? was : seems;
    entries.set(file.path, { kind: isLink ? "link" : "file", id, isExecutable: isExecutable && !isLink });
    filesById.set(id, file);
  }

  const read = async (ids: readonly string[]): Promise<Map<string, Buffer>> => {
    const contents = new Map(await objects.read(ids.filter((id) => !filesById.has(id) && !links.has(id))));
    let total = 0;
    for (const id of new Set(ids)) {
      const [file, target] = [filesById.get(id), links.get(id)];
      if (target) contents.set(id, target);
      if (!file || file.stats.size > LIMITS.fileBytes || total + file.stats.size > LIMITS.totalBytes) continue;
      total += file.stats.size;
      const content = readFileSync(file.location);
      if (unmerged.has(file.path) && /^<{7,} /m.test(content.toString())) throw conflictIn([file.path]);
      contents.set(id, content);
    }
    return contents;
  };
  return new Snapshot("working tree", entries, { read });
}

/** Asked only where the disk and the index disagree. Both settings default to true. */
const isSet = (key: string): (() => boolean) => once(() => tryGit("config", "--type=bool", key) !== "false");

/** Git's ids, for the smallest files that the limits let anybody read. Any other gets an id that counts as a change. */
function idsOf(top: string, files: DiskFile[]): Map<DiskFile, string> {
  let total = 0;
  const small = files
    .toSorted((a, b) => a.stats.size - b.stats.size)
    .filter(({ stats: { size } }) => {
      total += size;
      return size <= LIMITS.fileBytes && total <= LIMITS.totalBytes;
    });
  const relative = ({ location }: DiskFile): string => location.toString("latin1", Buffer.byteLength(top) + 1);
  const quoted = small.map((file) => `"${relative(file).replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"\n`);
  const input = Buffer.from(quoted.join(""), "latin1");
  const hashes = small.length > 0 ? git(["-C", top, "hash-object", "--stdin-paths"], input).toString().split("\n") : [];
  const ids = new Map(small.map((file, index) => [file, hashes[index]]));
  return new Map(files.map((file) => [file, ids.get(file) ?? `${file.path} ${file.stats.size} ${file.stats.mtimeMs}`]));
}

/** A tracked path is gone, too, when a file has taken the place of its folder. */
function lstatOf(location: Buffer): Stats | undefined {
  try {
    return lstatSync(location);
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === "ENOENT" || code === "ENOTDIR") return undefined;
    throw new Failure(say`Could not read the working tree: ${message}`);
  }
}
