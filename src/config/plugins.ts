// Which plugins a folder's settings enable, and how one plugin joins a configuration.
import { recordOf } from "../base/json";
import { inFolder, joined, nameOf } from "../base/paths";
import { say } from "../base/prose";
import { CONFLICTING_ENTRY_KEYS, MARKETPLACE_KEYS, PLUGIN_MANIFEST } from "../facts/project-files";
import { PLUGIN_MANIFEST_SCHEMA } from "../facts/schema/plugins";
import { asText, below, type Declared, declaredAt, membersOf } from "./document";
import { asFault } from "./faults";
import { hooksError } from "./hooks";
import { entriesOf, type MarketplaceEntry, marketplaceFileOf } from "./marketplaces";
import { PluginParts } from "./plugin-parts";
import type { Reader } from "./reader";
import type { Wanted } from "./tree";
import type { Fault, Settings } from "./types";

const SKILL_PLUGINS: Wanted = { file: /^[^/]+\/\.claude-plugin\/plugin\.json$/, folder: /^[^/]+(\/\.claude-plugin)?$/ };

const merged = (settings: readonly Settings[], ...keys: string[]): Map<string, Declared<unknown>> =>
  new Map(settings.flatMap(({ document }) => keys.flatMap((key) => membersOf(declaredAt(document, key)))));

/** A manifest in a skill's folder makes it a plugin, which loads unless `settings` switch it off. */
export function addSkillFolderPlugins(
  reader: Reader,
  path: string,
  folder: string,
  settings: readonly Settings[],
): void {
  const manifests = reader.tree.find(inFolder(path, "skills"), SKILL_PLUGINS);
  const switches = merged(manifests.length > 0 ? settings : [], "enabledPlugins");
  reader.tree.spend(switches.size);
  for (const manifest of manifests) {
    const name = reader.json(manifest.path).map((document) => asText(declaredAt(document, "name"))?.value)[0];
    if (!name || switches.get(`${name}@skills-dir`)?.value === false) continue;
    addPlugin(reader, { folder, root: manifest.path.slice(0, -PLUGIN_MANIFEST.length - 1), isSkillFolder: true });
  }
}

/** The plugins that `settings` enable, from marketplaces that the repository holds. */
export function addEnabledPlugins(reader: Reader, folder: string, settings: readonly Settings[]): void {
  const switches = merged(settings, "enabledPlugins");
  const marketplaces = merged(settings, ...MARKETPLACE_KEYS);
  reader.tree.spend(switches.size + marketplaces.size);
  for (const [key, marketplace] of marketplaces) {
    const file = marketplaceFileOf(marketplace, folder);
    if (file === undefined) continue;
    for (const document of reader.json(file)) {
      const names = [key, asText(declaredAt(document, "name"))?.value];
      for (const entry of entriesOf(file, document)) {
        reader.tree.spend(1);
        const isEnabled = names.some((name) => switches.get(`${entry.name}@${name}`)?.value);
        if (isEnabled && entry.root !== undefined) addPlugin(reader, { folder, root: entry.root, entry });
      }
    }
  }
}

interface PluginSource {
  /** Where the session starts. */
  folder: string;
  root: string;
  entry?: MarketplaceEntry;
  isSkillFolder?: true;
  /** Whoever installs a plugin approves its servers with it. */
  isInstalled?: true;
}

export function addPlugin(reader: Reader, { folder, root, entry, isSkillFolder, isInstalled }: PluginSource): void {
  const { found, tree } = reader;
  const skippedBefore = found.skipped.length;
  const [manifest] = reader.json(joined(root, PLUGIN_MANIFEST)).map((document) => declaredAt(document));
  const fault = manifest
    ? (manifestFault(manifest) ?? conflictWith(entry))
    : found.skipped.splice(skippedBefore)[0]?.fault;
  const name = (manifest && asText(below(manifest, "name"))?.value) || entry?.name || nameOf(root) || "plugin";
  const parts = new PluginParts(reader, root, { folder, plugin: name }, manifest, entry);

  const [{ hooks, modules, dropped }, servers, programs] = [parts.hooks(), parts.servers(), parts.programs()];
  tree.spend(hooks.length + servers.length + programs.length);
  found.agents.push(...parts.agents());
  found.skills.push(...parts.skills(isSkillFolder));
  for (const server of servers) {
    found.servers.push({ ...server, name: `plugin:${name}:${server.name}`, isApproved: isInstalled });
  }
  const [settings, scripts] = [parts.settings(), parts.scripts()];
  found.plugins.push({
    folder,
    name,
    root,
    entry: entry?.declared,
    manifest,
    fault,
    hooks,
    modules,
    programs,
    settings,
    scripts,
    dropped,
  });
}

/** An entry with `strict: false` stands in for the manifest, so Claude Code refuses a plugin that has both. */
function conflictWith(entry: MarketplaceEntry | undefined): Fault | undefined {
  const fields = recordOf(entry?.declared.value);
  const key = fields.strict === false && CONFLICTING_ENTRY_KEYS.find((it) => fields[it]);
  if (!key) return undefined;
  return {
    line: 1,
    reason: say`its marketplace entry has ${"strict: false"} and ${key}, which conflicts with having a manifest`,
  };
}

function manifestFault({ document }: Declared<unknown>): Fault | undefined {
  const { hooks } = document.data;
  const inline = typeof hooks === "object" && !Array.isArray(hooks) ? { hooks } : {};
  return asFault(document, PLUGIN_MANIFEST_SCHEMA(document.data) ?? hooksError(inline, []));
}
