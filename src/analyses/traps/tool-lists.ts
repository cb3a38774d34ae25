// What an agent's `tools` and `disallowedTools` really give and take.
import { groupBy } from "../../base/collections";
import { listed, ours, say } from "../../base/prose";
import { isMcpTool, splitRule } from "../../claude/rules";
import { limitsOfAgent } from "../../claude/tool-limits";
import { placeOf } from "../../config/document";
import type { Agent, RuleText } from "../../config/types";
import { RETIRED_TOOLS, TOOLS } from "../../facts/tools";
import { toolMeantBy } from "./rules";
import { swap } from "./suggestions";
import { type Trap, widening } from "./trap";

const toolOf = ({ value }: RuleText): string => splitRule(value).tool;
const exists = (tool: string): boolean => TOOLS.has(tool) || isMcpTool(tool) || tool === "*";

function unknownTools(entries: readonly RuleText[], gives: boolean): Trap[] {
  return entries
    .filter((entry) => !exists(toolOf(entry)) && !RETIRED_TOOLS.includes(toolOf(entry)))
    .map((entry) => {
      const meant = toolMeantBy(toolOf(entry));
      return {
        kind: "unknown-tool",
        ...placeOf(entry),
        about: `${gives} ${entry.value}`,
        message: say`No tool is called ${toolOf(entry)}, so this entry ${ours(gives ? "gives" : "takes away")} nothing.`,
        advice: meant ? say`Write ${meant}.${widening(gives)}` : say`Remove it, or name a tool that exists.`,
        edit: meant ? swap(entry.value, meant) : undefined,
      };
    });
}

/** `Agent(name)` is left alone: it does limit an agent that runs as the main thread. */
function ignoredSpecifiers(entries: readonly RuleText[], gives: boolean): Trap[] {
  const scoped = entries.filter(({ value }) => (splitRule(value).specifier ?? "*") !== "*");
  return [...groupBy(scoped, toolOf)]
    .filter(([tool]) => TOOLS.has(tool) && !(gives && tool === "Agent"))
    .map(([tool, [entry]]) => ({
      kind: "ignored-specifier",
      ...placeOf(entry),
      about: `${gives} ${tool}`,
      message: say`The parentheses in ${entry.value} are ignored, so the agent ${ours(gives ? "gets" : "loses")} all of ${tool}.`,
      advice: gives
        ? say`Write ${tool}, and limit it with a ${"PreToolUse"} hook in this file or with deny rules in the settings.`
        : say`Move the entry to the deny rules in the settings, which gives the rest of ${tool} back.${widening(true)}`,
    }));
}

function lostTools({ tools = [], mode }: Agent): Trap[] {
  const isKept = (tool: string): boolean => tool === "ExitPlanMode" && mode?.value === "plan";
  const listedTools = tools.filter((entry) => toolOf(entry) !== "AskUserQuestion" && !isKept(toolOf(entry)));
  return [...groupBy(listedTools, (entry) => TOOLS.get(toolOf(entry))?.lostBy)].flatMap(([lostBy, entries]): Trap[] => {
    if (!lostBy) return [];
    const names = entries.map(toolOf);
    const [who, advice] =
      lostBy === "all"
        ? [say`A subagent never gets ${listed(names)}`, say`Leave that work to the main thread.`]
        : [
            say`In the background, which is the default, a subagent does not get ${listed(names)}`,
            say`Have it work without, or start it in the foreground.`,
          ];
    const message = say`${who}, although this one lists ${ours(names.length > 1 ? "them" : "it")}.`;
    return [{ kind: "lost-tool", ...placeOf(entries[0]), about: names.sort().join(), message, advice }];
  });
}

function noTools(agent: Agent): Trap[] {
  const [first] = agent.tools ?? [];
  const { only = ["*"], never } = limitsOfAgent(agent);
  const isUsable = (tool: string): boolean =>
    exists(tool) && !never?.includes(tool) && TOOLS.get(tool)?.lostBy !== "all";
  if (!first || only.some(isUsable)) return [];
  const message = say`Nothing in ${"tools"} is a tool that a subagent can have, so it gets none.`;
  const advice = say`Name tools as Claude Code spells them, such as ${"Read, Grep, Glob"}.${widening(true)}`;
  return [{ kind: "no-tools", ...placeOf(first), about: "", message, advice }];
}

export const toolListTraps = (agent: Agent, isMainThread: boolean): Trap[] => [
  ...(isMainThread ? [] : [...noTools(agent), ...lostTools(agent)]),
  ...[true, false].flatMap((gives) => {
    const entries = (gives ? agent.tools : agent.disallowedTools) ?? [];
    return [...unknownTools(entries, gives), ...ignoredSpecifiers(entries, gives)];
  }),
];
