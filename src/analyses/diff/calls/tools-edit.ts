// Which line changed a principal's list of tools.
import { ours, type Prose, say } from "../../../base/prose";
import type { Permissions } from "../../../claude/permissions";
import { placeAt, placeOf } from "../../../config/document";
import { mainAgentOf } from "../../../config/project";
import type { Agent, Definition } from "../../../config/types";
import type { Site } from "../../finding";
import type { PrincipalPair } from "./principals";

/** The line that a finding blames, and what happened to it. */
export interface BlamedLine extends Site {
  /** Starts a sentence. */
  words: Prose;
}

const at = (owner: Definition, key: string, side: BlamedLine["side"]): Site => ({
  ...placeAt(owner, key),
  side,
});

function agentEdit(base: Agent, head: Agent): BlamedLine {
  const text = (entries: Agent["tools"]): string | undefined => entries?.map(({ value }) => value).join();
  if (head.cutAt !== undefined && base.cutAt === undefined) {
    const words = say`A ${"---"} inside a value ends the frontmatter early`;
    return { file: head.document.file, line: head.cutAt, side: "head", words };
  }
  if (base.tools && !head.tools) {
    return { ...at(base, "tools", "base"), words: say`With no ${"tools"} line, an agent gets every tool` };
  }
  if (head.memory && !base.memory) return { ...placeOf(head.memory), side: "head", words: say`${"memory"} is set` };
  if (text(base.tools) !== text(head.tools)) {
    const words = base.name === head.name ? say`${"tools"} changed` : say`It seems to replace the agent ${base.name}`;
    return { ...at(head, "tools", "head"), words };
  }
  const isGone = head.disallowedTools.length === 0;
  const place = isGone ? at(base, "disallowedTools", "base") : at(head, "disallowedTools", "head");
  return { ...place, words: say`${"disallowedTools"} ${ours(isGone ? "removed" : "changed")}` };
}

export function toolsEdit(
  { agent, skill, launch, was: comparedWith }: PrincipalPair,
  base: Permissions,
  head: Permissions,
): BlamedLine {
  if (agent?.base && agent.head) return agentEdit(agent.base, agent.head);
  if (agent?.head && comparedWith) {
    return {
      ...at(agent.head, "tools", "head"),
      words: say`Compared with ${comparedWith}, since it could not be started before`,
    };
  }
  if (agent?.head) {
    return { ...at(agent.head, "name", "head"), words: say`This file replaces the built-in ${agent.head.name}` };
  }
  if (agent?.base) {
    return {
      ...at(agent.base, "name", "base"),
      words: say`Without this file, the built-in ${agent.base.name} returns`,
    };
  }
  if (skill?.head) {
    const words = say`The agent that runs this skill has other tools`;
    return { ...at(skill.head, skill.head.forkedAs ? "context" : "allowed-tools", "head"), words };
  }
  const [was, now] = [base, head].map(({ session }) => mainAgentOf(session.project));
  const line = launch ? launch.tools?.[0] : (now ?? was);
  const place = line ? placeOf(line) : launch ? placeAt(launch) : { file: "", line: 1 };
  if (launch) return { ...place, side: "head", words: say`Its list of tools changed` };
  const words = agent
    ? say`Compared with the main thread, since it could not be started before`
    : say`The agent that runs as the main thread changed`;
  return { ...place, side: now ? "head" : "base", words };
}
