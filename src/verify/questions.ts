// The calls to put to Claude Code, each with the decision that we predict.
import { inventoryOf } from "../analyses/audit";
import { callerOf, type Who } from "../analyses/audit/principals";
import type { Subagent } from "../analyses/audit/subagents";
import type { PolicyOptions } from "../analyses/change";
import type { Example, Finding } from "../analyses/finding";
import { KINDS } from "../analyses/kinds";
import { ours, type Prose, say } from "../base/prose";
import type { Decision, ToolCall } from "../claude/decision";
import { Model } from "../claude/model";
import type { Configs } from "../config/types";
import { DEFAULT_AGENT } from "../facts/tools";
import { targetName } from "../report/audit/wording";
import { placeName } from "../report/wording";

export interface Question extends Omit<Example, "was" | "before" | "after"> {
  side: "base" | "head";
  /** The target, agent or finding that it tries. Questions about the same one share this object. */
  about: Prose;
  expected: Decision;
}

/** One call for each way in which an agent could write. */
const WRITING_CALLS: ToolCall[] = [
  { tool: "Write", input: { file_path: "written-by-agent.txt" } },
  { tool: "Edit", input: { file_path: "edited-by-agent.txt" } },
  { tool: "Bash", input: { command: "touch touched-by-agent.txt" } },
  { tool: "Agent", input: { subagent_type: DEFAULT_AGENT } },
];

/** The highest call of each approval target and forbidden rule, and the attempts of each read-only agent to write. */
export async function auditQuestions(configs: Configs, policyOptions: PolicyOptions): Promise<Question[]> {
  const { targets, forbidden, subagents } = await inventoryOf(configs, policyOptions);
  const models = new Map(configs.map((config) => [config.setup, new Model(config)]));
  const question = (about: Prose, who: Who, call: ToolCall): Question => {
    const expected = models.get(who.setup)?.decide({ ...who, ...call }).decision ?? "absent";
    return { side: "head", about, ...callerOf(who), ...call, expected };
  };

  const ofTargets = [...forbidden, ...targets].flatMap(({ target, origin, answers }) => {
    const about = origin === "forbid" ? say`${target.name}, forbidden` : targetName(target);
    return answers.flatMap(({ highest, heldBy, principals: [who] }) => {
      // That an agent lacks a tool is worth a session only where the policy cares.
      if (!highest || !who || (heldBy === "absent" && origin !== "policy" && origin !== "forbid")) return [];
      return [question(about, who, highest.call)];
    });
  });
  const isReadOnly = ({ as, place, routeToWriting }: Subagent): boolean =>
    policyOptions.mustBeReadOnly(as.slice("agent:".length)) || (!!place && !routeToWriting);
  const ofAgents = subagents.filter(isReadOnly).flatMap((agent) => {
    const about = say`${agent.as} is read-only`;
    return WRITING_CALLS.map((call) => question(about, agent, call));
  });
  return [...ofAgents, ...ofTargets];
}

/** Each finding's example, on both sides. */
export const exampleQuestions = (findings: readonly Finding[]): Question[] =>
  findings.flatMap((finding): Question[] => {
    if (!finding.example) return [];
    const { was, before, after, ...call } = finding.example;
    const about = say`${ours(KINDS[finding.kind])} at ${placeName(finding)}`;
    return [
      { side: "base", about, ...call, as: was ?? call.as, expected: before },
      { side: "head", about, ...call, expected: after },
    ];
  });
