// Subagents that gain or lose whole tools.
import { distinctBy } from "../../../base/collections";
import { listed, ours, type Prose, say } from "../../../base/prose";
import { level } from "../../../claude/decision";
import type { Model } from "../../../claude/model";
import { type Permissions, toolsOf } from "../../../claude/permissions";
import { isMcpTool } from "../../../claude/rules";
import { powerOf, writingToolsOf } from "../../../claude/writing-tools";
import { placeAt } from "../../../config/document";
import type { Agent } from "../../../config/types";
import { type Power, TOOLS } from "../../../facts/tools";
import type { Change } from "../../change";
import { asNote, asReview, type Draft, type Finding, finding, type Severity } from "../../finding";
import type { Witness } from "../../witness";
import { canWriteInProject } from "./abilities";
import type { Cause } from "./cause";
import type { Models, PrincipalPair } from "./principals";

const ROUTES: Partial<Record<Power, string>> = {
  writes: "writes files",
  executes: "writes through redirects",
  delegates: "can hand the work to an agent that writes",
};

/** How a set of tools can write, by its first. */
export function routeToWriting([tool = ""]: readonly string[]): Prose {
  return say`${tool} ${ours(ROUTES[powerOf(tool)] ?? "")}`;
}

/** One witness for each tool that the principal gains. */
export function gainsOf(cause: Cause): Witness[] {
  const { before, after, skill } = cause.pair;
  return cause.changed
    .filter(({ channel }) => channel.name === channel.tool)
    .flatMap((changed) => {
      const highest = cause.riseBy(changed);
      // Where a person is still asked, a file of the project says the same as one that would alarm.
      const asks = changed.channel.family === "write" && highest?.after.decision === "ask";
      const rise = (asks && cause.riseAt(changed, after.resolvePath("src/any-file"))) || highest;
      if (rise || changed.channel.name !== "Skill" || before.has(changed.channel) || skill) return rise ?? [];
      // People have skills of their own, so the tool counts even where the repository has none to show it with.
      const [was, now] = [before.ruling("Skill", ""), after.ruling("Skill", "")];
      const call = { tool: "Skill", input: {} };
      return { changed, subject: "", call, before: was, after: now, from: level(was), to: level(now) };
    });
}

export function namesOf(gains: Witness[]): Prose {
  const nameOf = ({ changed: { channel }, subject }: Witness): string | Prose =>
    channel.family !== "mcp"
      ? channel.tool
      : /^mcp__.__.$/.test(subject)
        ? say`MCP tools`
        : subject.replace(/__.$/, "__*");
  const [certain, optional] = [false, true].map((flag) =>
    gains.filter(({ call }) => (TOOLS.get(call.tool)?.isOptional ?? false) === flag),
  );
  const names = [...(certain ?? []), ...(optional ?? [])].map(nameOf);
  return listed(names.length > 6 ? [...names.slice(0, 4), say`${names.length - 4} other tools`] : names);
}

export function gainSeverity(gains: Witness[], { before, after }: PrincipalPair): Severity {
  const { never = [] } = before.actor.limits;
  const [was, now] = [writingToolsOf(before, never), writingToolsOf(after, never)];
  const had = new Set(was.map(powerOf));
  if (canWriteInProject(before)) had.add("writes");
  // Where somebody had ruled this very tool out, another way to do the same does not excuse it.
  const isNewAbility = (tool: string): boolean => never.includes(tool) || !had.has(powerOf(tool));
  if (now.some((tool) => !was.includes(tool) && isNewAbility(tool))) return "high";
  return gains.every(({ changed }) => powerOf(changed.channel.tool) === "reads") ? "low" : "medium";
}

export function readOnlyLost(before: Permissions, after: Permissions): Prose {
  const [was, now] = [writingToolsOf(before), writingToolsOf(after)];
  const gained = now.filter((tool) => !was.includes(tool));
  if (gained.length === 0) return [];
  const hadWrite = was.some((tool) => powerOf(tool) === "writes");
  const gainsWrite = gained.some((tool) => powerOf(tool) === "writes");
  if (was.length === 0)
    return say`, so it is no longer read-only${gainsWrite ? [] : say` (${routeToWriting(gained)})`}`;
  return !hadWrite && gainsWrite ? say`, so it can now edit files itself` : [];
}

const writersOf = (model: Model, { name, folder }: Agent): string[] =>
  writingToolsOf(model.permissionsOf(`agent:${name}`, { cwd: folder }));

function about(agent: Agent): Pick<Draft, "file" | "line" | "principal"> {
  return { ...placeAt(agent, "tools"), principal: `agent:${agent.name}` };
}

/** Whether `agent` lists just the tools that `parts` had between them, and they have no limit or hook to lose. */
function isMergerOf(parts: Agent[], agent: Agent): boolean {
  const toolsIn = (agents: Agent[]): string =>
    [...new Set(agents.flatMap(({ tools = [] }) => tools.map(({ value }) => value)))].sort().join();
  const isPlain = ({ folder, tools, disallowedTools, hooks }: Agent): boolean =>
    folder === agent.folder && !!tools && disallowedTools.length + hooks.length === 0;
  return parts.every(isPlain) && !!agent.tools && toolsIn(parts) === toolsIn([agent]);
}

/** New agents: a note each, unless one may be a restricted agent under a new name. */
export function arrivalFindings({ agents, policyOptions }: Change, { base, head }: Models): Finding[] {
  const departed = agents.flatMap((pair) => (pair.base && !pair.head ? [pair.base] : []));
  const narrowest = distinctBy(departed, (agent) => writersOf(base, agent).join());
  const mayMerge =
    departed.length > 1 &&
    agents.filter((pair) => !pair.base).length === 1 &&
    !departed.some(({ name }) => policyOptions.mustBeReadOnly(name));
  return agents.flatMap(({ base: former, head: agent }): Finding[] => {
    const permissions = agent && !former && head.permissionsOf(`agent:${agent.name}`, { cwd: agent.folder });
    if (!agent || !permissions || base.permissionsOf(`agent:${agent.name}`, { cwd: agent.folder })) return [];
    const tools = toolsOf(permissions).filter((tool) => agent.tools || !TOOLS.get(tool)?.isOptional);
    const writers = writingToolsOf(permissions);
    const replaced = narrowest.find((gone) => writers.some((tool) => !writersOf(base, gone).includes(tool)));
    const common = { kind: "agent-tools", identity: [agent.name, tools], ...about(agent) } as const;
    if (replaced) {
      const more = listed(writers.filter((tool) => !writersOf(base, replaced).includes(tool)));
      if (mayMerge && isMergerOf(departed, agent)) {
        const names = listed(
          departed.map(({ name }) => name),
          4,
        );
        const message = say`The agents ${names} go, and ${agent.name} arrives with just the tools that they had between them. ${replaced.name} lacked ${more}.`;
        return [finding({ ...common, ...asReview(message) })];
      }
      const message = say`The agent ${replaced.name} goes, and ${agent.name} arrives with ${more}, which it lacked. If one replaces the other, that is a widening.`;
      return [finding({ ...common, direction: "review", severity: "high", message })];
    }
    const { only } = permissions.actor.limits;
    const hasMcp = only?.some(isMcpTool);
    const named = [...(hasMcp ? [say`MCP tools`] : []), ...tools];
    const isUnlimited = !only && agent.disallowedTools.length === 0;
    const has = isUnlimited ? say`every tool` : named.length > 0 ? listed(named, 10) : say`no built-in tool`;
    const reach = ours(writers.length > 0 || hasMcp ? "" : " It is read-only.");
    return [finding({ ...common, ...asNote(say`New agent ${agent.name}, with ${has}.${reach}`) })];
  });
}

/** The policy's `read-only-agents`. A new name does not release an agent from it. */
export function readOnlyBreaches({ agents, policyOptions }: Change, models: Models): Finding[] {
  return agents.flatMap(({ base, head }) => {
    if (!head || ![head, base].some((agent) => agent && policyOptions.mustBeReadOnly(agent.name))) return [];
    const had = base && policyOptions.mustBeReadOnly(base.name) ? writersOf(models.base, base) : [];
    const gained = writersOf(models.head, head).filter((tool) => !had.includes(tool));
    if (gained.length === 0) return [];
    const message = say`The policy wants ${head.name} read-only, but ${routeToWriting(gained)}.`;
    const identity = ["read-only", gained];
    return [
      finding({ kind: "forbidden", direction: "widened", severity: "critical", message, identity, ...about(head) }),
    ];
  });
}
