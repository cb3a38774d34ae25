// Agents and skills that are not what they say.
import { listed, ours, say } from "../../base/prose";
import { newlinesIn } from "../../base/text";
import { splitRule } from "../../claude/rules";
import { toolNames } from "../../claude/tool-limits";
import { writingToolsOf } from "../../claude/writing-tools";
import { placeAt, placeOf } from "../../config/document";
import type { Agent, Skill } from "../../config/types";
import { BUILT_IN_AGENTS, TOOLS } from "../../facts/tools";
import { READ_ONLY_CLAIMS, TOLD_TO_ASK } from "../../facts/traps";
import { isGuard, matcherText } from "../diff/beyond-calls/hooks/handlers";
import { matcherOf } from "../diff/beyond-calls/hooks/matchers";
import { routeToWriting } from "../diff/calls/agent-tools";
import { replaceList } from "./suggestions";
import { toolListTraps } from "./tool-lists";
import type { Context, Trap } from "./trap";

/** The tools with which it can write, less those that a hook of its own watches. */
function openWriters({ name, folder, hooks, tools }: Agent, { model }: Context): string[] {
  const guards = hooks.filter(isGuard).map((hook) => matcherOf(matcherText(hook)));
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
    return { ...placeAt(agent, "tools"), advice, edit: replaceList("tools", given, kept) };
  }
  const taken = agent.disallowedTools.map(({ value }) => value);
  const advice = say`Add ${listed(writers, 8)} to ${"disallowedTools"}.`;
  if (taken.length === 0) return { ...placeAt(agent, agent.memory ? "memory" : "description"), advice };
  const edit = replaceList("disallowedTools", taken, [...taken, ...writers]);
  return { ...placeAt(agent, "disallowedTools"), advice, edit };
}

/** The phrases take long to compile, and most texts have none of their words. */
const claims = (part: keyof typeof READ_ONLY_CLAIMS, text: string): boolean =>
  /only|never|専用|オンリー/i.test(text) && READ_ONLY_CLAIMS[part].test(text);

function falseReadOnly(agent: Agent, context: Context): Trap[] {
  const claim = (["description", "body", "name"] as const).find((part) => claims(part, agent[part]));
  const taken = toolNames(agent.disallowedTools);
  if (!claim && !(taken.includes("Write") && taken.includes("Edit"))) return [];
  const writers = openWriters(agent, context);
  if (claim ? writers.length === 0 : !writers.includes("Bash")) return [];
  const isByMemory = agent.memory && agent.tools && !toolNames(agent.tools).includes(writers[0] ?? "");
  const route = isByMemory ? say`${"memory"} gives it ${writers[0] ?? ""}` : routeToWriting(writers);
  const message = claim
    ? say`Its ${ours(claim === "body" ? "prompt" : claim)} says that the agent is read-only, but ${route}. Only the permission rules and prompts stand in the way.`
    : say`The agent is denied ${"Write"} and ${"Edit"}, but ${routeToWriting(["Bash"])}.`;
  const kind = claim ? "not-read-only" : "keeps-shell";
  return [{ kind, about: "", variant: [claim, writers, isByMemory], message, ...takingAway(agent, writers) }];
}

export function grantsTakenForLimits(skill: Skill, { model }: Context): Trap[] {
  const { name, folder, description, body, allowedTools, disallowedTools, hooks } = skill;
  if (allowedTools.length === 0 || disallowedTools.length + hooks.length > 0) return [];
  if (!claims("description", description) && !claims("skill", body)) return [];
  const isGranted = toolNames(allowedTools).some((tool) => TOOLS.get(tool)?.power === "writes");
  const writers = writingToolsOf(model.permissionsOf(`skill:${name}`, { cwd: folder }));
  if (isGranted || !writers.includes("Write")) return [];
  const message = say`The skill says that it is read-only, but ${"allowed-tools"} only approves tools. Claude keeps ${"Write"} and all the others.`;
  const advice = say`Add ${"disallowed-tools: Write, Edit, NotebookEdit"}.`;
  return [{ kind: "not-read-only", ...placeAt(skill, "allowed-tools"), about: "", message, advice }];
}

function cannotAsk({ tools = [], body, bodyLine, document }: Agent): Trap[] {
  const entry = tools.find(({ value }) => value === "AskUserQuestion");
  const told = /ask|[^\0-\x7f]/i.test(body) && TOLD_TO_ASK.exec(body);
  const common = { kind: "cannot-ask", advice: say`Tell it to stop and report the open question instead.` } as const;
  const traps: Trap[] = [];
  if (entry) {
    const given = tools.map(({ value }) => value);
    const kept = given.filter((value) => value !== entry.value);
    const edit = replaceList("tools", given, kept);
    const message = say`A subagent never gets ${entry.value}, although this one lists it.`;
    traps.push({ ...common, ...placeOf(entry), about: "listed", message, edit });
  }
  if (told) {
    const line = bodyLine + newlinesIn(body.slice(0, told.index));
    const message = say`The prompt says ${told[0]}, but a subagent cannot put a question to a person.`;
    traps.push({ ...common, file: document.file, line, about: "told", variant: told[0], message });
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

export function agentTraps(agent: Agent, context: Context): Trap[] {
  const isMainThread = context.model.config.settings.some((file) => file.agent?.value === agent.name);
  return [
    ...falseReadOnly(agent, context),
    ...toolListTraps(agent, isMainThread),
    ...(isMainThread ? [] : cannotAsk(agent)),
    ...replacedBuiltIn(agent),
  ];
}
