// The repository's own configuration: what a session that starts in it loads.
import { groupBy } from "../base/collections";
import { Failure } from "../base/failure";
import { LIMITS } from "../base/limits";
import { inFolder } from "../base/paths";
import { say } from "../base/prose";
import type { Snapshot } from "../source/snapshot";
import type { Installed } from "./installed";
import { readLaunches } from "./launches";
import { addClaudeFolder, addServerFile } from "./layout";
import { isInOtherCase, refuseOtherCases } from "./letter-case";
import { listingOf } from "./places";
import { addEnabledPlugins, addSkillFolderPlugins } from "./plugins";
import { settingsAt } from "./project";
import { type Reader, readInRounds } from "./reader";
import { withPolicySettings } from "./settings";
import type { Config, Configs, LoadOptions } from "./types";

export async function loadConfig(snapshot: Snapshot, options: LoadOptions = {}): Promise<Config> {
  const { named, links, places } = listingOf(snapshot);
  const inOtherCase = named.filter(isInOtherCase);
  const pass = (reader: Reader): Config =>
    reader.collect(() => {
      addProjects(reader, places.project);
      refuseOtherCases(reader, inOtherCase, snapshot);
      if (links.length > LIMITS.files) throw new Failure(say`it has more than ${LIMITS.files} links`);
    });
  const [config, { unreadable, ...launched }] = await Promise.all([
    readInRounds(snapshot, options, pass),
    readLaunches(snapshot, options),
  ]);
  return withPolicySettings({ ...config, ...launched, unreadable: [...config.unreadable, ...unreadable] }, options);
}

/** The repository's own configuration, then one for each plugin, set of managed settings and `treat-as` folder. */
export async function loadConfigs(snapshot: Snapshot, options: LoadOptions = {}): Promise<Configs> {
  const { loadInstalled } = await import("./installed");
  const [own, installed] = await Promise.all([loadConfig(snapshot, options), loadInstalled(snapshot, options)]);
  // A plugin's `.mcp.json` also looks like that of a nested project.
  const pluginFolders = new Set(installed.configs.map(({ setup }) => setup?.plugin));
  return together({ ...own, servers: own.servers.filter(({ folder }) => !pluginFolders.has(folder)) }, installed);
}

/** The same for each side of a change, but with only those others that the change touches. */
export async function loadChangedConfigs(
  base: Snapshot,
  head: Snapshot,
  options: LoadOptions,
): Promise<[base: Configs, head: Configs]> {
  const withChange = { ...options, change: { base, head } };
  const hasOthers =
    Object.values(options.treatAs ?? {}).some(Boolean) ||
    [base, head]
      .map(listingOf)
      .some(({ places }) => places.plugin.size + places.marketplace.size + places.managed.size > 0);
  const [before, after, installed] = await Promise.all([
    loadConfig(base, withChange),
    loadConfig(head, withChange),
    hasOthers ? import("./installed").then((it) => it.loadChangedInstalled(base, head, options)) : undefined,
  ]);
  return installed ? [together(before, installed.base), together(after, installed.head)] : [[before], [after]];
}

const together = (own: Config, { configs, unreadable }: Installed): Configs => [
  { ...own, unreadable: [...own.unreadable, ...unreadable] },
  ...configs,
];

function addProjects(reader: Reader, folders: ReadonlySet<string>): void {
  const { found, tree } = reader;
  const claudeFolders = [...folders]
    .map((folder) => ({ folder, path: inFolder(folder, ".claude") }))
    .filter(({ path }) => tree.has(path));
  for (const { folder, path } of claudeFolders) addClaudeFolder(reader, path, folder, ["project", "local"]);
  const settings = groupBy(found.settings, ({ folder }) => folder);
  for (const { folder, path } of claudeFolders) {
    const nearby = settingsAt([...new Set([...(settings.get("") ?? []), ...(settings.get(folder) ?? [])])], folder);
    addSkillFolderPlugins(reader, path, folder, nearby);
    addEnabledPlugins(reader, folder, nearby);
  }
  // A plugin's own `.mcp.json` has been read as the plugin's.
  const pluginRoots = new Set(found.plugins.map(({ root }) => root).filter(Boolean));
  for (const folder of folders) {
    if (!pluginRoots.has(folder)) addServerFile(reader, inFolder(folder, ".mcp.json"), folder);
  }
}
