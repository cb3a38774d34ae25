// Agents that are not what they say.
import { listed, ours, say } from "../../base/prose";
import { newlinesIn } from "../../base/text";
import { writingToolsOf } from "../../claude/permissions";
import { splitRule } from "../../claude/rules";
import { toolNames } from "../../claude/tool-limits";
import { placeAt, placeOf } from "../../config/document";
import type { Agent } from "../../config/types";
import { BUILT_IN_AGENTS, TOOLS } from "../../facts/tools";
import { READ_ONLY_CLAIMS, TOLD_TO_ASK } from "../../facts/traps";
import { routeToWriting } from "../diff/calls/agent-tools";
import { guardsTools, matcherText } from "../diff/surface/hooks/handlers";
import { matcherOf } from "../diff/surface/hooks/matchers";
import { relist } from "./suggestions";
import { toolListTraps } from "./tool-lists";
import type { Ground, Trap } from "./trap";

/** The tools with which it can write, less those that a hook of its own watches. */
function openWriters({ name, folder, hooks, tools }: Agent, { model }: Ground): string[] {
  const guards = hooks.filter(guardsTools).map((hook) => matcherOf(matcherText(hook)));
  const writers = writingToolsOf(model.permissionsOf(`agent:${name}`, { cwd: folder }));
  const open = writers.filter((tool) => guards.every(({ catches }) => catches(tool) === false));
  return tools || open.some((tool) => !TOOLS.get(tool)?.isOptional) ? open : [];
}

/** The fix that takes `writers` away. */
function takingAway(agent: Agent, writers: string[]): Pick<Trap, "file" | "line" | "advice" | "edit"> {
  const given = agent.tools?.map(({ value }) => value) ?? [];
  if (writers.every((tool) => toolNames(agent.tools ?? []).includes(tool))) {
    const kept = given.filter((entry) => !writers.includes(splitRule(entry).tool));
    const advice = say`Take ${listed(writers)} out of ${"tools"}.`;
    return { ...placeAt(agent, "tools"), advice, edit: relist("tools", given, kept) };
  }
  const taken = agent.disallowedTools.map(({ value }) => value);
  const advice = say`Add ${listed(writers, 8)} to ${"disallowedTools"}.`;
  if (taken.length === 0) return { ...placeAt(agent, agent.memory ? "memory" : "description"), advice };
  return {
    ...placeAt(agent, "disallowedTools"),
    advice,
    edit: relist("disallowedTools", taken, [...taken, ...writers]),
  };
}

function falseReadOnly(agent: Agent, ground: Ground): Trap[] {
  const claim = (["description", "body", "name"] as const).find((part) => READ_ONLY_CLAIMS[part].test(agent[part]));
  const taken = toolNames(agent.disallowedTools);
  if (!claim && !(taken.includes("Write") && taken.includes("Edit"))) return [];
  const writers = openWriters(agent, ground);
  if (claim ? writers.length === 0 : !writers.includes("Bash")) return [];
  const isByMemory = agent.memory && agent.tools && !toolNames(agent.tools).includes(writers[0] ?? "");
  const route = isByMemory ? say`${"memory"} gives it ${writers[0] ?? ""}` : routeToWriting(writers);
  const message = claim
    ? say`Its ${ours(claim === "body" ? "prompt" : claim)} says that the agent is read-only, but ${route}. Only the permission rules and prompts stand in the way.`
    : say`The agent is denied ${"Write"} and ${"Edit"}, but ${routeToWriting(["Bash"])}.`;
  return [{ kind: claim ? "not-read-only" : "keeps-shell", about: "", message, ...takingAway(agent, writers) }];
}

function cannotAsk({ tools = [], body, bodyLine, document }: Agent): Trap[] {
  const entry = tools.find(({ value }) => value === "AskUserQuestion");
  const told = TOLD_TO_ASK.exec(body);
  const common = { kind: "cannot-ask", advice: say`Tell it to stop and report the open question instead.` } as const;
  const traps: Trap[] = [];
  if (entry) {
    const given = tools.map(({ value }) => value);
    const edit = relist(
      "tools",
      given,
      given.filter((value) => value !== entry.value),
    );
    const message = say`A subagent never gets ${entry.value}, although this one lists it.`;
    traps.push({ ...common, ...placeOf(entry), about: "listed", message, edit });
  }
  if (told) {
    const line = bodyLine + newlinesIn(body.slice(0, told.index));
    const message = say`The prompt says ${told[0]}, but a subagent cannot put a question to a person.`;
    traps.push({ ...common, file: document.file, line, about: "told", message });
  }
  return traps;
}

function replacedBuiltIn(agent: Agent): Trap[] {
  const builtIn = BUILT_IN_AGENTS.get(agent.name);
  if (!builtIn) return [];
  const unlike = builtIn.disallowedTools ? say` It keeps none of the built-in's limits on writing.` : [];
  const message = say`This file replaces the built-in ${agent.name}, which Claude starts by itself.${unlike}`;
  const advice = say`If that is not meant, give it another name.`;
  return [{ kind: "replaces-built-in", ...placeAt(agent, "name"), about: agent.name, message, advice }];
}

export function agentTraps(agent: Agent, ground: Ground): Trap[] {
  const isMainThread = ground.model.config.settings.some((file) => file.agent?.value === agent.name);
  return [
    ...falseReadOnly(agent, ground),
    ...toolListTraps(agent, isMainThread),
    ...(isMainThread ? [] : cannotAsk(agent)),
    ...replacedBuiltIn(agent),
  ];
}
