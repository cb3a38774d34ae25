import { remember } from "../../../../base/collections";
import { canonical } from "../../../../base/json";
import { foldersAbove, parentOf } from "../../../../base/paths";
import { installedFrom } from "../../../../config/project";
import type { Config } from "../../../../config/types";
import type { Start } from "../../../../reach";

/** A command, and where it is declared. */
export interface Invocation {
  /** A line for a shell, or a program and its arguments. */
  command: string | string[];
  /** Where the session starts. */
  folder: string;
  /** The file that declares it. */
  file: string;
}

const pluginRoots = new WeakMap<Config, Set<string>>();

export function pluginRootOf(config: Config, file: string): string | undefined {
  const roots = remember(pluginRoots, config, () => new Set(config.plugins.map(({ root }) => root)));
  return foldersAbove(file).find((folder) => roots.has(folder)) ?? config.setup?.plugin;
}

/** Equal setups get the same function, so that their walks can be shared between commits. */
const installers = new Map<string, Start["installedFrom"]>();

/** What `walk` needs to follow a command of this configuration. */
export function startOf(config: Config, { command, folder, file }: Invocation): Start {
  const { setup } = config;
  const root = pluginRootOf(config, file);
  return {
    command,
    folder,
    folders: {
      ...(root !== undefined && { CLAUDE_PLUGIN_ROOT: root }),
      ...(file.endsWith(".md") && { CLAUDE_SKILL_DIR: parentOf(file) }),
    },
    installedFrom: setup && remember(installers, canonical(setup), () => (path) => installedFrom(setup, path)),
  };
}
