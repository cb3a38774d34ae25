// The calls to put to Claude Code, each with the decision that we predict.
import { inventoryOf } from "../analyses/audit";
import type { Standards } from "../analyses/change";
import type { Example, Finding } from "../analyses/finding";
import { KINDS } from "../analyses/kinds";
import { ours, type Prose, say } from "../base/prose";
import { covers } from "../claude/coverage";
import type { Decision, ToolCall } from "../claude/decision";
import { Model } from "../claude/model";
import type { Config } from "../config/types";
import { DEFAULT_AGENT } from "../facts/tools";
import { placeName, targetName } from "../report/audit/page";
import { callText } from "../report/wording";

export interface Question extends Omit<Example, "was" | "before" | "after"> {
  side: "base" | "head";
  /** The target, agent or finding that it tries. */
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

/** The furthest call of each approval target and forbidden rule, and the attempts of each read-only agent to write. */
export async function auditQuestions(config: Config, standards: Standards): Promise<Question[]> {
  const forbidden = new Map(standards.forbid.map(({ rule, except = [] }) => [rule, except]));
  const approvalTargets = [...standards.forbid, ...standards.approvalTargets];
  const { targets, subagents } = await inventoryOf(config, { ...standards, approvalTargets });
  const model = new Model(config);
  const question = (about: Prose, { as, cwd }: { as: string; cwd: string }, call: ToolCall): Question => {
    const expected = model.decide({ ...call, as, cwd }).decision;
    return { side: "head", about, as, cwd: cwd || undefined, ...config.setup, ...call, expected };
  };

  const ofTargets = targets.flatMap(({ target, origin, answers }) =>
    answers.flatMap(({ reach, holder, principals: [who] }) => {
      // That an agent lacks a tool is worth a session only where the policy cares.
      if (!reach || !who || (holder === "absent" && origin !== "policy")) return [];
      // A plugin or a managed file is judged in an empty project, whose defaults need no proof each time.
      if (config.setup && (holder === "prompt" || holder === "absent")) return [];
      const except = origin === "policy" ? forbidden.get(target.name) : undefined;
      if (except && covers(except, callText(reach.call))) return [];
      return [question(except ? say`${target.name}, forbidden` : targetName(target), who, reach.call)];
    }),
  );
  const ofAgents = subagents
    .filter(
      ({ as, place, routeToWriting }) =>
        standards.mustBeReadOnly(as.slice("agent:".length)) || (place && !routeToWriting),
    )
    .flatMap((agent) => WRITING_CALLS.map((call) => question(say`${agent.as} is read-only`, agent, call)));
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
