// Files that look like configuration, in places where Claude Code never looks.
import { foldersAbove, inFolder, joined } from "../../base/paths";
import { ours, say } from "../../base/prose";
import { MARKETPLACE_MANIFEST, PLUGIN_MANIFEST } from "../../facts/project-files";
import { STRAY_FILES } from "../../facts/traps";
import type { Snapshot } from "../../source/snapshot";
import type { Trap } from "./trap";

/** Whether a plugin takes the file in: a manifest names it or its folder, or its `.claude` is a plugin's root. */
async function isInPlugin(file: string, snapshot: Snapshot): Promise<boolean> {
  const [claudeFolder] = /^(.*\/)?\.claude\//s.exec(file) ?? [];
  if (claudeFolder && snapshot.entries.has(claudeFolder + PLUGIN_MANIFEST)) return true;
  const manifests = foldersAbove(file).flatMap((folder) =>
    [PLUGIN_MANIFEST, MARKETPLACE_MANIFEST].map((name) => ({ folder, path: inFolder(folder, name) })),
  );
  const texts = await snapshot.read(manifests.map(({ path }) => path));
  return manifests.some(({ folder, path }) =>
    [...(texts.get(path) ?? "").matchAll(/"(\.[^"]*claude[^"]*)"/g)].some(([, named = ""]) =>
      `${file}/`.startsWith(`${joined(folder, named)}/`),
    ),
  );
}

export async function strayFiles(paths: readonly string[], snapshot: Snapshot): Promise<Trap[]> {
  const texts = await snapshot.read(paths.filter((file) => STRAY_FILES.some(({ path }) => path.test(file))));
  const traps = [...texts].map(async ([file, text]): Promise<Trap[]> => {
    const stray = STRAY_FILES.find(({ path, holds }) => path.test(file) && holds.test(text));
    if (!stray || (await isInPlugin(file, snapshot))) return [];
    const message = say`Claude Code never reads this file by itself${stray.effect ? say`, so ${ours(stray.effect)}` : []}.`;
    return [{ kind: "not-read", file, line: 1, about: "", message, advice: ours(stray.advice) }];
  });
  return (await Promise.all(traps)).flat();
}
