import { distinctBy } from "../base/collections";
import { joined, parentOf } from "../base/paths";
import type { Mode } from "../facts/modes";
import { MANAGED_DROP_INS, MANAGED_FOLDER } from "../facts/project-files";
import type { Declared } from "./document";
import {
  type Config,
  type Definition,
  LAYERS,
  type Launch,
  type PermissionSettings,
  type Project,
  type Settings,
  type Setup,
  type Skill,
} from "./types";

/** The stack of settings in `cwd`, weakest first. The root's local file applies everywhere, above a folder's own. */
export function settingsAt(settings: readonly Settings[], cwd: string): Settings[] {
  return settings
    .filter(({ folder, layer }) => folder === cwd || (folder === "" && layer !== "project"))
    .sort((a, b) => LAYERS.indexOf(a.layer) - LAYERS.indexOf(b.layer) || b.folder.length - a.folder.length);
}

const nearestLast = (a: Definition, b: Definition): number => a.folder.length - b.folder.length;

export function projectAt(config: Config, cwd: string): Project {
  // Definitions load from every folder up to the root, and plugins only from `cwd`.
  const applies = ({ folder, plugin }: Definition): boolean =>
    folder === cwd || (!plugin && (folder === "" || cwd.startsWith(`${folder}/`)));
  const agents = config.agents.filter(applies).sort((a, b) => nearestLast(a, b) || (a.path < b.path ? -1 : 1));

  return {
    cwd,
    settings: settingsAt(config.settings, cwd),
    agents: new Map(agents.map((agent) => [agent.name, agent])),
    skills: skillsByName(config.skills.filter(applies)),
  };
}

/** In a project a skill beats a command, unless it waits for a path. In a plugin a command beats a skill. */
function precedenceOf({ kind, plugin, paths }: Skill): number {
  if (kind === "command") return 1;
  return plugin || paths.length > 0 ? 2 : 0;
}

/** Every name under which a skill may be listed. */
export const namesOf = ({ name, alias }: Pick<Skill, "name" | "alias">): string[] => [name, `/${name}`, alias ?? name];

/**
 * Of those that share a name, a person starts the first, and Claude the first that it may start. Where these differ,
 * the person's is listed as `/NAME`. The others can be started only by an alias.
 */
function skillsByName(all: Skill[]): Map<string, Skill> {
  const ordered = all.sort((a, b) => precedenceOf(a) - precedenceOf(b) || nearestLast(b, a));
  // A file that is linked twice loads once.
  const loaded = distinctBy(ordered, ({ plugin, document }) => `${plugin}\0${document.file}`);
  const skills = new Map<string, Skill>();
  const hidden: Skill[] = [];
  for (const skill of loaded) {
    const first = skills.get(skill.name);
    if (first && (first.modelMayInvoke || !skill.modelMayInvoke)) hidden.push(skill);
    else {
      if (first) skills.set(`/${skill.name}`, first);
      skills.set(skill.name, skill);
    }
  }
  for (const skill of hidden) if (skill.alias && !skills.has(skill.alias)) skills.set(skill.alias, skill);
  return skills;
}

export const skillNamed = ({ skills }: Project, name: string): Skill | undefined =>
  skills.get(name) ?? [...skills.values()].find(({ alias }) => alias === name);

/** The settings files that a launch loads. It cannot leave the managed ones out. */
export const loadedBy = ({ settingSources }: Launch, { settings }: Config): Settings[] =>
  settingsAt(settings, "").filter(({ layer }) => layer === "managed" || settingSources.some((it) => it === layer));

export const isDisabled = (mode: Mode, sources: readonly PermissionSettings[]): boolean =>
  sources.some(({ disabledModes }) => disabledModes?.includes(mode));

/** The `agent` setting in force. */
export const mainAgentOf = ({ settings }: Project): Declared<string> | undefined =>
  settings.findLast(({ agent }) => agent)?.agent;

const HOME = /^(~|\$HOME|\$\{HOME\}|\/root|\/(home|Users)\/[^/]+)(?=\/)/;

/** The repository's file that a setup installs at `path`, such as `dot_claude/x.sh` for `~/.claude/x.sh`. */
export function installedFrom(setup: Setup | undefined, path: string): string | undefined {
  if (setup?.managed && MANAGED_FOLDER.test(path)) {
    const folder = parentOf(setup.managed);
    return joined(folder.endsWith(MANAGED_DROP_INS) ? parentOf(folder) : folder, path.replace(MANAGED_FOLDER, ""));
  }
  if (!setup?.installs) return undefined;
  const { from, to } = setup.installs;
  const plain = joined(path.replace(HOME, "~"));
  return plain.startsWith(`${to}/`) ? joined(from, plain.slice(to.length + 1)) : undefined;
}

/** The files that hold a launch's own settings and servers. */
export const filesUsedBy = ({ settings, servers }: Launch): string[] =>
  [...settings, ...servers.map(({ definition }) => definition)].map(({ document }) => document.file);
