// Loads each plugin, set of managed settings and `treat-as` folder, as an empty project with that one thing installed.
import { isRecord, listOf, recordOf } from "../base/json";
import { LIMITS } from "../base/limits";
import { inFolder } from "../base/paths";
import { say } from "../base/prose";
import { MANAGED_DROP_INS, MANAGED_SERVERS, MANAGED_SETTINGS } from "../facts/project-files";
import type { Snapshot } from "../source/snapshot";
import { addClaudeFolder, addServerFile, addSettings } from "./layout";
import { changedLocations, type Location, locationsIn, type Search } from "./locations";
import { addPlugin, addSkillFolderPlugins } from "./plugins";
import { type Reader, readInRounds } from "./reader";
import { withPolicySettings } from "./settings";
import type { Wanted } from "./tree";
import type { Config, LoadOptions, Setup, Unreadable } from "./types";

export interface Installed {
  configs: Config[];
  /** What kept us from finding or loading them all. */
  unreadable: Unreadable[];
}

export async function loadInstalled(snapshot: Snapshot, options: LoadOptions): Promise<Installed> {
  const installed = await load(snapshot, await locationsIn(snapshot, options), options);
  return policyJoiner(installed.configs, options)(installed);
}

/** Only those that the change touches, on each side. */
export async function loadChangedInstalled(
  base: Snapshot,
  head: Snapshot,
  options: LoadOptions,
): Promise<Record<"base" | "head", Installed>> {
  const refused = (unreadable: Unreadable): Record<"base" | "head", Installed> => ({
    base: { configs: [], unreadable: [] },
    head: { configs: [], unreadable: [{ ...unreadable, id: head.name }] },
  });
  const found = await changedLocations(base, head, options);
  if (Math.max(found.base.locations.length, found.head.locations.length) > LIMITS.folders) {
    const reason = say`the change touches more than ${LIMITS.folders} plugins, managed settings and ${"treat-as"} folders`;
    return refused({ path: ".", line: 1, id: "", reason, isPastLimit: true });
  }
  const [before, after] = await Promise.all([load(base, found.base, options), load(head, found.head, options)]);
  // A limit on the base's side hides what the change takes away.
  const limit = [...after.unreadable, ...before.unreadable].find(({ path }) => path === ".");
  if (limit) return refused(limit);
  const withPolicy = policyJoiner([...before.configs, ...after.configs], options);
  return { base: withPolicy(before), head: withPolicy(after) };
}

/**
 * Adds the policy's `managed-settings` to each configuration. They may be a copy of a managed file in `configs`, and
 * would then hide what that file loses. So beside a managed file, they count only for what those files do not say.
 */
function policyJoiner(configs: Config[], options: LoadOptions): (installed: Installed) => Installed {
  const files = configs.flatMap(({ setup, settings }) => (setup?.managed ? settings : []));
  const managedSettings = options.managedSettings?.map((document) => ({
    ...document,
    data: files.reduce((data, file) => remainderOf(data, file.document.data), document.data),
  }));
  return ({ configs, unreadable }) => ({
    configs: configs.map((it) => withPolicySettings(it, it.setup?.managed ? { managedSettings } : options)),
    unreadable,
  });
}

const spellingOf = (item: unknown): string => String(item).replace(/:\*\)$/, " *)");

/** `data`, less the keys that `other` sets. A list of strings, such as rules, loses only the items that both have. */
function remainderOf(data: Record<string, unknown>, other: Record<string, unknown>): Record<string, unknown> {
  const entries = Object.entries(data).flatMap(([key, value]): [string, unknown][] => {
    if (!Object.hasOwn(other, key)) return [[key, value]];
    if (isRecord(value)) return [[key, remainderOf(value, recordOf(other[key]))]];
    const known = new Set(listOf(other[key]).map(spellingOf));
    const items = Array.isArray(value)
      ? value.filter((it) => typeof it === "string" && !known.has(spellingOf(it)))
      : [];
    return items.length > 0 ? [[key, items]] : [];
  });
  return Object.fromEntries(entries);
}

async function load(
  snapshot: Snapshot,
  { locations, unreadable }: Search<Location>,
  options: LoadOptions,
): Promise<Installed> {
  return readInRounds(snapshot, options, (reader) => {
    const configs: Config[] = [];
    for (const location of locations) {
      let setup: Setup = {};
      const config = reader.collect(() => {
        setup = addLocation(reader, location);
      });
      if (reader.isPastLimit) return { configs, unreadable: [...unreadable, ...config.unreadable] };
      configs.push({ ...config, setup });
    }
    return { configs, unreadable };
  });
}

/** Hidden files and subfolders do not count. */
const DROP_INS: Wanted = { file: /^[^./][^/]*\.json$/, folder: /^$/ };

function addLocation(reader: Reader, { kind, path, entry }: Location): Setup {
  const { tree, found } = reader;
  if (kind === "plugin") {
    addPlugin(reader, { folder: "", root: path, entry, isInstalled: true });
    return { plugin: path || "." };
  }
  if (kind === "managed file") {
    addSettings(reader, tree.find(path), "", "managed");
    return { managed: path };
  }
  if (kind === "managed folder") {
    const files = [
      ...tree.find(inFolder(path, MANAGED_SETTINGS)),
      ...tree.find(inFolder(path, MANAGED_DROP_INS), DROP_INS),
    ];
    addSettings(reader, files, "", "managed");
    found.managedServerFile = tree.find(inFolder(path, MANAGED_SERVERS))[0]?.file;
    addServerFile(reader, inFolder(path, MANAGED_SERVERS), "", { isApproved: true });
    return { managed: files[0]?.path ?? inFolder(path, MANAGED_SETTINGS) };
  }
  addClaudeFolder(reader, path, "", kind === "user folder" ? ["user"] : ["project", "local"]);
  addSkillFolderPlugins(reader, path, "", found.settings);
  return { installs: { from: path || ".", to: kind === "user folder" ? "~/.claude" : ".claude" } };
}
