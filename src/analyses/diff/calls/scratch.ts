import { PROJECT } from "../../../claude/places";
import { folderPattern, parseGlob, pathPattern } from "../../../engine/patterns/path";
import { FILLER, matches, type Pattern } from "../../../engine/patterns/pattern";
import { SCRATCH_FOLDERS } from "../../../facts/paths";
import type { Snapshot } from "../../../source/snapshot";

/** The scratch folder that holds all of `pattern`, going by how it starts. */
export function scratchFolderOf({ prefix, sample }: Pattern): string | undefined {
  return SCRATCH_FOLDERS.find((name) => {
    const folder = folderPattern(`${PROJECT}/${name}`);
    return prefix.startsWith(`${folder.prefix}/`) || (prefix === folder.prefix && matches(folder, sample));
  });
}

/** Whether the root `.gitignore` ignores all of `folder`. The last line that speaks of it decides. */
export async function isIgnored(snapshot: Snapshot, folder: string): Promise<boolean> {
  const lines = ((await snapshot.read([".gitignore"])).get(".gitignore") ?? "").split(/\r?\n/);
  const last = lines.findLast(
    (line) =>
      line.includes(folder) &&
      matches(pathPattern("", parseGlob(line.replace(/^\uFEFF?!?/, ""), false)), `/${folder}/${FILLER}`),
  );
  return last !== undefined && !last.startsWith("!");
}
