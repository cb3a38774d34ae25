// The plugins that the repository holds and enables.
import { canonical } from "../../../base/json";
import { joined } from "../../../base/paths";
import { say } from "../../../base/prose";
import type { Plugin } from "../../../config/types";
import {
  LAUNCHED,
  MANIFEST_KEYS,
  MANIFEST_LAUNCHERS,
  MOD,
  PLUGIN_FILES,
  PLUGIN_HOOKS,
  PLUGIN_LAUNCHERS,
  PLUGIN_MANIFEST,
} from "../../../facts/project-files";
import { MODULE_FILE, PROSE_FILE, TEST_FILE } from "../../../facts/scripts";
import type { Change } from "../../change";
import { type Finding, finding } from "../../finding";
import { fileFindings } from "./files";
import { hookFindings } from "./hooks";
import { keyFindings, type Layers, layersAt, layersOf } from "./keys";
import type { Scripts } from "./scripts/invocations";
import type { FileEdit, TreeEdits } from "./tree-edits";

export async function pluginFindings(change: Change, scripts: Scripts): Promise<Finding[]> {
  const { edits } = scripts;
  const byName = (plugins: Plugin[]): Map<string, Plugin> =>
    new Map(plugins.map((plugin) => [`${plugin.folder}\0${plugin.name}`, plugin]));
  const [before, after] = [byName(change.base.plugins), byName(change.head.plugins)];
  const hooks = [...new Map([...before, ...after])].flatMap(([key, { folder }]) => {
    const [base = [], head = []] = [before.get(key)?.hooks, after.get(key)?.hooks];
    return after.has(key) || edits.keepsFolder(folder)
      ? hookFindings({ type: "plugin", folder, base, head }, scripts)
      : [];
  });
  const arrivals = [...after].flatMap(([key, plugin]) => (before.has(key) ? [] : selfEnabling(plugin, edits)));
  const roots = [...new Set(change.head.plugins.map(({ root }) => root))].filter(
    (root) => edits.below(root).length > 0,
  );
  return [...hooks, ...arrivals, ...(await contentFindings(roots, edits))];
}

/** A manifest in a skill's folder makes it a plugin, with no setting to show for it. */
function selfEnabling({ root, name }: Plugin, edits: TreeEdits): Finding[] {
  if (!root.includes(".claude/skills/")) return [];
  const message = say`This folder now loads as the plugin ${name}, with no installation.`;
  return edits
    .at(joined(root, PLUGIN_MANIFEST))
    .map(({ file }) =>
      finding({ file, line: 1, kind: "plugin", direction: "widened", severity: "medium", message, identity: [root] }),
    );
}

async function contentFindings(roots: string[], edits: TreeEdits): Promise<Finding[]> {
  const inEach = (paths: string[]): string[] => roots.flatMap((root) => paths.map((path) => joined(root, path)));
  const [documents, texts] = await Promise.all([
    edits.readJson(inEach([PLUGIN_MANIFEST, PLUGIN_HOOKS])),
    edits.read(inEach(PLUGIN_LAUNCHERS)),
  ]);
  return roots.flatMap((root) => {
    const layersIn = (path: string): Layers => {
      const sides = documents.get(joined(root, path));
      return sides ? layersOf([sides.base], [sides.head]) : layersOf([], []);
    };
    const subject = { kind: "plugin", reach: root } as const;
    const manifest = layersIn(PLUGIN_MANIFEST);
    const modules = layersAt(layersIn(PLUGIN_HOOKS), ["modules"]);
    const isModCode = ({ file }: FileEdit): boolean => MODULE_FILE.test(file) && !TEST_FILE.test(file);
    const commands = [
      ...PLUGIN_LAUNCHERS.map((path) => texts.get(joined(root, path))?.head),
      ...layersAt(manifest, ...MANIFEST_LAUNCHERS).head.map(({ value }) => canonical(value)),
    ];
    const launched = new Set(
      commands
        .join()
        .match(/(?<=\/)[\w./-]+/g)
        ?.map((path) => joined(root, path)),
    );
    return [
      ...keyFindings(MANIFEST_KEYS, manifest, subject),
      ...keyFindings(MOD, modules, subject),
      ...fileFindings(modules.head.length > 0 ? edits.below(root).filter(isModCode) : [], MOD, "plugin"),
      ...fileFindings(
        [...launched].flatMap((path) => edits.at(path)),
        LAUNCHED,
        "script",
      ),
      ...[...PLUGIN_FILES].flatMap(([name, fact]) => {
        const path = joined(root, name);
        const files = [...edits.at(path), ...edits.below(path)].filter(({ file }) => !PROSE_FILE.test(file));
        return fileFindings(files, fact, "plugin");
      }),
    ];
  });
}
