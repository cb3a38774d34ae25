// Configuration that does not do what it says. `audit` lists every trap, and `diff` those that a change brings in.
import { distinctBy } from "../../base/collections";
import { say } from "../../base/prose";
import { Model } from "../../claude/model";
import type { Agent, Config, Launch, Plugin, Settings, Skill } from "../../config/types";
import { Budget } from "../../engine/patterns/budget";
import type { Change, Standards } from "../change";
import { pairLaunches } from "../diff/launches/pairs";
import { type Finding, finding } from "../finding";
import { type Pair, pairBy } from "../pairs";
import { agentTraps } from "./agents";
import { cutFrontmatter, deadMatchers, duplicateAgents, localSettings, notLoaded, skippedFiles } from "./files";
import { keyTraps } from "./keys";
import { type Lists, newRules, ruleTraps } from "./rules";
import { shadowedRules } from "./shadows";
import { replacementOf } from "./suggestions";
import type { Ground, Trap } from "./trap";

/** `former` lets a search pass over the rules that were there before. */
type Search<T> = (item: T, ground: Ground, former?: T) => Trap[];

type Owned = Trap & { principal?: string };

// A file that the change voids has a finding of its own.
const inSettings: Search<Settings> = (file, ground, former) => [
  ...(former && !former.fault ? [] : notLoaded(file.document.file, file.fault)),
  ...localSettings(file),
  ...keyTraps("settings", file.document, ground),
  ...ruleTraps(file.permissions, ground, former?.permissions),
  ...deadMatchers(file.hooks),
];

const inAgent: Search<Agent> = (agent, ground) => [
  ...cutFrontmatter(agent),
  ...keyTraps("agent", agent.document, ground),
  ...agentTraps(agent, ground),
  ...deadMatchers(agent.hooks),
];

const listsOf = (skill: Skill): Lists => ({ allow: skill.allowedTools, deny: skill.disallowedTools });

const inSkill: Search<Skill> = (skill, ground, former) => [
  ...notLoaded(skill.document.file, skill.fault, say`this skill's grants and hooks`),
  ...cutFrontmatter(skill),
  ...keyTraps("skill", skill.document, ground),
  ...ruleTraps(listsOf(skill), ground, former && listsOf(former)),
  ...deadMatchers(skill.hooks),
];

const inLaunch: Search<Launch> = ({ permissions, settings }, ground) => [
  ...permissions.flatMap((lists) => ruleTraps(lists, ground)),
  ...deadMatchers(settings.flatMap(({ hooks }) => hooks)),
];

const inPlugin: Search<Plugin> = ({ hooks }) => deadMatchers(hooks);

const grantsOf = (owner?: Settings | Skill): Lists["allow"] =>
  owner && ("permissions" in owner ? owner.permissions.allow : owner.allowedTools);

const keyOf = ({ kind, about }: Trap): string => `${kind} ${about}`;

export function introducedTraps({ base, head, agents, skills, standards }: Change): Promise<Finding[]> {
  const budget = new Budget();
  const groundOf = (config: Config): Ground => ({ model: new Model(config), standards, budget });
  const [before, after] = [groundOf(base), groundOf(head)];

  function introduced<T>(pairs: Pair<T>[], search: Search<T>, principalOf?: (item: T) => string | undefined): Owned[] {
    return pairs.flatMap(({ base: former, head: item }) => {
      const traps = item ? search(item, after, former) : [];
      if (!item || traps.length === 0) return [];
      const known = new Set(former && search(former, before).map(keyOf));
      return traps
        .filter((trap) => !known.has(keyOf(trap)))
        .map((trap) => ({ ...trap, principal: principalOf?.(item) }));
    });
  }
  const changed = <T>(pairs: Pair<T>[]): Pair<T>[] => pairs.filter((pair) => pair.base !== pair.head);
  const settings = pairBy(base.settings, head.settings, [({ path }) => path], () => "");
  const plugins = pairBy(base.plugins, head.plugins, [({ name }) => name], ({ folder }) => folder);

  const hasNewGuard = changed(settings).some((pair) =>
    (["deny", "ask"] as const).some(
      (list) => newRules(pair.head?.permissions[list], pair.base?.permissions[list]).length > 0,
    ),
  );
  const granting = [...settings, ...skills] as Pair<Settings | Skill>[];
  const inGrants: Search<Settings | Skill> = (owner, ground, former) =>
    shadowedRules(newRules(grantsOf(owner), hasNewGuard ? [] : grantsOf(former)), owner.folder, ground);

  const traps = [
    introduced(changed(settings), inSettings),
    introduced(hasNewGuard ? granting : changed(granting), inGrants, (owner) =>
      "name" in owner ? `skill:${owner.name}` : undefined,
    ),
    introduced(changed(agents), inAgent, ({ name }) => `agent:${name}`),
    introduced(changed(skills), inSkill, ({ name }) => `skill:${name}`),
    introduced(pairLaunches(base.launches, head.launches), inLaunch, ({ kind, name }) => `${kind}:${name}`),
    introduced(plugins, inPlugin),
    introduced([{ base, head }], (config) => [
      ...duplicateAgents(config),
      ...skippedFiles(config).map((trap) => ({ ...trap, about: trap.file })),
    ]),
  ];
  return findingsOf(traps.flat(), head);
}

/** Every trap is new to a repository that had no configuration. */
export const trapsOf = (config: Config, standards: Standards): Promise<Finding[]> =>
  introducedTraps(fromNothing(config, standards));

export function fromNothing(head: Config, standards: Standards): Change {
  const none = {
    settings: [],
    agents: [],
    skills: [],
    servers: [],
    plugins: [],
    launches: [],
    skipped: [],
    unreadable: [],
  };
  const added = <T>(items: T[]): Pair<T>[] => items.map((item) => ({ head: item }));
  return { base: { ...head, ...none }, head, agents: added(head.agents), skills: added(head.skills), standards };
}

async function findingsOf(traps: Owned[], { snapshot }: Config): Promise<Finding[]> {
  const texts = await snapshot.read([...new Set(traps.filter(({ edit }) => edit).map(({ file }) => file))]);
  const lines = new Map([...texts].map(([file, text]) => [file, text.split("\n")]));
  return distinctBy(traps, (trap) => `${trap.principal} ${trap.file} ${keyOf(trap)}`).map((trap) => {
    const { kind, file, line, about, principal, message, advice } = trap;
    const fix = { advice, replacement: replacementOf(trap, lines.get(file)?.[line - 1]) };
    // The same trap in many agents or skills has one id, and so becomes one note.
    const identity = [about, principal ? message : file];
    return finding({ kind, direction: "note", severity: "low", file, line, principal, message, fix, identity });
  });
}
