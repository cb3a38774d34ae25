import { constants, lstatSync, readFileSync, readlinkSync, type Stats } from "node:fs";
import { join } from "node:path";
import { LIMITS } from "../base/limits";
import { entriesOf, git } from "./git";
import { type BlobStore, type Entry, Snapshot } from "./snapshot";

export const topFolder = (): string => git(["rev-parse", "--show-toplevel"]).toString().replace(/\n$/, "");

const indexEntries = (top: string): Map<string, Entry> =>
  entriesOf(git(["-C", top, "ls-files", "-z", "--stage"]), "index");

/** What `git commit` would commit. */
export const stagedFiles = (objects: BlobStore): Snapshot =>
  new Snapshot("staged files", indexEntries(topFolder()), objects);

/** What `git add --all` would commit: ignored files, such as a personal `settings.local.json`, are left out. */
export function workingTree(objects: BlobStore): Snapshot {
  const top = topFolder();
  const inTop = (args: string[], input?: string): Buffer => git(["-C", top, ...args], input);
  const entries = indexEntries(top);
  const changed = inTop(["ls-files", "-z", "--modified", "--others", "--exclude-standard"]).toString().split("\0");
  const onDisk = new Map<string, () => Buffer | undefined>();
  const files: { path: string; stats: Stats }[] = [];
  for (const path of new Set(changed.filter(Boolean))) {
    const stats = lstatOf(join(top, path));
    if (stats?.isFile()) files.push({ path, stats });
    else if (stats?.isSymbolicLink()) {
      const target = readlinkSync(join(top, path));
      entries.set(path, { kind: "link", id: `link to ${target}` });
      onDisk.set(`link to ${target}`, () => Buffer.from(target));
    } else if (!stats || entries.get(path)?.kind !== "submodule") entries.delete(path);
  }

  const quoted = files.map(({ path }) => `"${path.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"\n`);
  const ids = files.length > 0 ? inTop(["hash-object", "--stdin-paths"], quoted.join("")).toString().split("\n") : [];
  for (const [index, { path, stats }] of files.entries()) {
    const id = ids[index] ?? path;
    entries.set(path, { kind: "file", id, isExecutable: (stats.mode & constants.S_IXUSR) !== 0 });
    onDisk.set(id, () => (stats.size <= LIMITS.fileBytes ? readFileSync(join(top, path)) : undefined));
  }

  const read = async (wanted: readonly string[]): Promise<Map<string, Buffer>> => {
    const blobs = new Map(await objects.read(wanted.filter((id) => !onDisk.has(id))));
    for (const id of wanted) {
      const content = onDisk.get(id)?.();
      if (content) blobs.set(id, content);
    }
    return blobs;
  };
  return new Snapshot("working tree", entries, { read });
}

/** A tracked path is gone, too, when a file has taken the place of its folder. */
function lstatOf(path: string): Stats | undefined {
  try {
    return lstatSync(path);
  } catch (error) {
    if (/^(ENOENT|ENOTDIR)$/.test((error as NodeJS.ErrnoException).code ?? "")) return undefined;
    throw error;
  }
}
