// The traps in each settings file, agent, skill, launch and plugin that a change touches.

import { say } from "../../base/prose";
import { splitRule } from "../../claude/rules";
import type { Agent, Config, Launch, Plugin, RuleText, Settings, Skill } from "../../config/types";
import { type Change, ownSettings } from "../change";
import { pairLaunches } from "../diff/launches/pairs";
import { type Pair, pairBy } from "../pairs";
import { agentTraps, grantsTakenForLimits } from "./agents";
import { leakyDenies } from "./denies";
import { cutFrontmatter, duplicateAgents, localSettings, notLoaded, skippedFiles } from "./files";
import { hookTraps } from "./hooks";
import { keyTraps } from "./keys";
import { newerPins } from "./releases";
import { type Lists, newRules, rulesToCheck, ruleTraps } from "./rules";
import { shadowedRules } from "./shadows";
import { type Context, keyOf, type Trap } from "./trap";
import { droppedTraps } from "./unread";

/** `former` lets a search pass over the rules that were there before. */
type Search<T> = (item: T, context: Context, former?: T) => Trap[];

const programOf = ({ value }: RuleText): string => {
  const { tool, specifier = "" } = splitRule(value);
  return `${tool} ${tool === "Bash" ? specifier.split(/[ :*]/, 1) : ""}`;
};

/** A deny can start to leak when it is new, or when an allow rule for its program is. */
function deniesToCheck({ allow, deny = [] }: Lists, former: Lists = {}): readonly RuleText[] {
  if (deny.length === 0) return deny;
  const opened = new Set(newRules(allow, former.allow).map(programOf));
  if (opened.has("Bash ")) return deny;
  const fresh = new Set(newRules(deny, former.deny));
  return opened.size === 0 ? [...fresh] : deny.filter((rule) => fresh.has(rule) || opened.has(programOf(rule)));
}

// A file that the change voids has a finding of its own.
const inSettings: Search<Settings> = (file, context, former) => [
  ...(former && !former.fault ? [] : notLoaded(file.document.file, file.fault)),
  ...localSettings(file),
  ...keyTraps("settings", file.document, context),
  ...ruleTraps(file.permissions, context, former?.permissions),
  ...leakyDenies(deniesToCheck(file.permissions, former?.permissions), "main", file.folder, context),
  ...hookTraps(file.hooks),
  ...droppedTraps(file.dropped),
];

const inAgent: Search<Agent> = (agent, context) => [
  ...cutFrontmatter(agent),
  ...keyTraps("agent", agent.document, context),
  ...agentTraps(agent, context),
  ...hookTraps(agent.hooks),
  ...droppedTraps(agent.dropped),
];

const listsOf = (skill: Skill): Lists => ({ allow: skill.allowedTools, deny: skill.disallowedTools });

const inSkill: Search<Skill> = (skill, context, former) => [
  ...notLoaded(skill.document.file, skill.fault, say`this skill's grants and hooks`),
  ...cutFrontmatter(skill),
  ...keyTraps("skill", skill.document, context),
  ...ruleTraps(listsOf(skill), context, former && listsOf(former)),
  ...leakyDenies(skill.disallowedTools, `skill:${skill.name}`, skill.folder, context),
  ...grantsTakenForLimits(skill, context),
  ...hookTraps(skill.hooks),
  ...droppedTraps(skill.dropped),
];

const inLaunch: Search<Launch> = ({ principal, permissions, settings, dropped }, context) => [
  ...permissions.flatMap((lists) => [...ruleTraps(lists, context), ...leakyDenies(lists.deny, principal, "", context)]),
  ...hookTraps(settings.flatMap(({ hooks }) => hooks)),
  ...droppedTraps(dropped),
];

const inPlugin: Search<Plugin> = ({ hooks, dropped, fault, manifest }) => [
  ...notLoaded(manifest?.document.file ?? "", fault, say`all of this plugin`),
  ...hookTraps(hooks),
  ...droppedTraps(dropped),
];

const inConfig: Search<Config> = (config) => [
  ...duplicateAgents(config),
  ...[...skippedFiles(config), ...droppedTraps(config.dropped), ...newerPins(config)].map((trap) => ({
    ...trap,
    about: trap.file + trap.about,
  })),
];

const grantsOf = (owner?: Settings | Skill): Lists["allow"] =>
  owner && ("permissions" in owner ? owner.permissions.allow : owner.allowedTools);

const changed = <T>(pairs: readonly Pair<T>[]): Pair<T>[] => pairs.filter((pair) => pair.base !== pair.head);

export function trapsInDefinitions(change: Change, contexts: Record<"base" | "head", Context>): Trap[] {
  const { base, head, agents, skills } = change;

  function introduced<T>(
    pairs: readonly Pair<T>[],
    search: Search<T>,
    principalOf?: (item: T) => string | undefined,
  ): Trap[] {
    return pairs.flatMap(({ base: former, head: item }) => {
      const traps = item ? search(item, contexts.head, former) : [];
      if (!item || traps.length === 0) return [];
      const known = new Set(
        former && search(former, { ...contexts.base, only: new Set(traps.map(({ rule }) => rule)) }).map(keyOf),
      );
      return traps
        .filter((trap) => !known.has(keyOf(trap)))
        .map((trap) => ({ ...trap, principal: principalOf?.(item) }));
    });
  }

  const settings = pairBy(ownSettings(base), ownSettings(head), [({ path }) => path], () => "");
  const plugins = pairBy(base.plugins, head.plugins, [({ name }) => name], ({ folder }) => folder);

  const hasNewGuard = changed(settings).some((pair) =>
    (["deny", "ask"] as const).some(
      (list) => newRules(pair.head?.permissions[list], pair.base?.permissions[list]).length > 0,
    ),
  );
  const granting = [...settings, ...skills] as Pair<Settings | Skill>[];
  const inGrants: Search<Settings | Skill> = (owner, context, former) =>
    shadowedRules(
      rulesToCheck(newRules(grantsOf(owner), hasNewGuard ? [] : grantsOf(former)), context),
      owner.folder,
      context,
    );

  return [
    introduced(changed(settings), inSettings),
    introduced(hasNewGuard ? granting : changed(granting), inGrants, (owner) =>
      "name" in owner ? `skill:${owner.name}` : undefined,
    ),
    introduced(changed(agents), inAgent, ({ name }) => `agent:${name}`),
    introduced(changed(skills), inSkill, ({ name }) => `skill:${name}`),
    introduced(pairLaunches(base, head), inLaunch, ({ principal }) => principal),
    introduced(plugins, inPlugin),
    introduced([{ base, head }], inConfig),
  ].flat();
}
