// Puts calls to the real Claude Code, and compares what it decides with what we predicted.
import { certainSkillOf } from "../analyses/diff/launches/prompt-commands";
import { groupBy } from "../base/collections";
import { Failure } from "../base/failure";
import { LIMITS } from "../base/limits";
import { type Prose, say } from "../base/prose";
import { isPortable } from "../claude/channels";
import { type Decision, RANK } from "../claude/decision";
import { Model } from "../claude/model";
import type { Configs } from "../config/types";
import { TOOLS } from "../facts/tools";
import type { Question } from "./questions";
import type { CallResult, Session } from "./session";
import { sessionFor } from "./setup";

/** A question, and what came of it. `expected` now takes in the answer of a guard that ran. */
export interface Trial extends Question, Omit<CallResult, "decision"> {
  got: CallResult["decision"];
}

export interface Verification {
  trials: Trial[];
  /** Questions that the jail cannot put, and why not. */
  unasked: (Question & { reason: Prose })[];
}

export type Sides = Record<Question["side"], Configs>;

/** Runs sessions, and gives the results of each. */
export type SessionRunner = (sessions: (() => Promise<Session>)[]) => Promise<CallResult[][]>;

export const differs = ({ expected, got }: Trial): boolean => got !== "error" && RANK[got] !== RANK[expected];

/** A guard's answer cannot be predicted, so it joins the prediction. One that refuses or fails is expected to stop the call. */
function withGuard(byRules: Decision, { guard, decision }: CallResult): Decision {
  if (RANK[byRules] === RANK.deny) return byRules;
  if (guard === "refused" || guard === "failed") return "deny";
  // An approval gives way to an ask rule, and a decision does not say whether one matched.
  if (guard === "approved" && decision === "allow") return "allow";
  return guard === "asked" ? "ask" : byRules;
}

function obstacleTo(question: Question, [config]: Configs): Prose | undefined {
  const { tool, as, touches } = question;
  if (TOOLS.get(tool)?.isOptional) return say`only some platforms and plans have ${tool}`;
  if (touches) return say`the skill loads only after Claude has touched ${touches}`;
  if (!isPortable(question)) return say`the call depends on where the repository is on disk`;
  if (/^(main$|agent:|skill:)/.test(as)) return undefined;
  const launch = config.launches.find(({ principal }) => principal === as);
  if (!launch) return say`this side has no such launch`;
  const model = new Model(config);
  const isUncertain = model.launched(launch).actor.allow && !certainSkillOf(launch, model);
  return isUncertain ? say`its prompt runs a slash command only sometimes, or one that also limits it` : undefined;
}

export async function verify(
  questions: readonly Question[],
  sides: Sides,
  { runsHooks, runSessions }: { runsHooks: boolean; runSessions: SessionRunner },
): Promise<Verification> {
  const unasked: Verification["unasked"] = [];
  const askable = questions.filter((question) => {
    const reason = obstacleTo(question, sides[question.side]);
    if (reason) unasked.push({ ...question, reason });
    return !reason;
  });
  // Each principal gets a session of its own, because a skill's grants last to the end of one.
  const keyOf = ({ side, as, cwd, mode, plugin, managed, installs }: Question): string =>
    JSON.stringify([side, as, cwd, mode, plugin, managed, installs]);
  const groups = [...groupBy(askable, keyOf).values()];
  if (groups.length > LIMITS.sessions)
    throw new Failure(say`That takes ${groups.length} sessions of Claude Code, and the limit is ${LIMITS.sessions}.`);

  const results = await runSessions(groups.map((group) => () => sessionFor(group, sides[group[0].side], runsHooks)));
  const byQuestion = new Map(groups.flatMap((group, at) => group.map((each, index) => [each, results[at]?.[index]])));
  const trials = askable.map((question): Trial => {
    const result = byQuestion.get(question) ?? { decision: "error" };
    const { decision: got, ...rest } = result;
    return { ...question, expected: withGuard(question.expected, result), got, ...rest };
  });
  return { trials, unasked };
}
