// Loads each plugin, set of managed settings and `treat-as` folder, as an empty project with that one thing installed.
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

export const loadInstalled = async (snapshot: Snapshot, options: LoadOptions): Promise<Installed> =>
  load(snapshot, await locationsIn(snapshot, options), options);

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
  return limit ? refused(limit) : { base: before, head: after };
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
      // Managed settings under review take the place of the policy's copy, which would hide a rule that they lose.
      configs.push({ ...(setup.managed ? config : withPolicySettings(config, options)), setup });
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
