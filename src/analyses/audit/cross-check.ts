// For each approval target and each principal: what stands between them, if anything.

import { idOf, remember } from "../../base/collections";
import { LIMITS } from "../../base/limits";
import { type Channel, channelNamed } from "../../claude/channels";
import { level, type Ruling, type ToolCall } from "../../claude/decision";
import type { Model } from "../../claude/model";
import { ABSENT, type Permissions } from "../../claude/permissions";
import { ANY_COMMAND, builtInTargets, policyTarget, ruleTarget, type Target } from "../../claude/targets";
import type { Hook, Setup } from "../../config/types";
import type { PolicyOptions } from "../change";
import { NEEDS_NOBODY } from "../witness";
import { channelsOf, namesCallsOn } from "./clauses";
import { hooksOn } from "./guard-hooks";
import type { Principal, Who } from "./principals";
import type { Highest, RuledCall, Searcher } from "./searcher";
import type { TaskCalls } from "./tasks";

/** What can hold a call back, weakest first. */
const HELD_BY = ["nothing", "classifier", "prompt", "ask", "deny", "absent"] as const;
export type HeldBy = (typeof HELD_BY)[number];

/** What holds a target back, for a group of principals. The calls are the first one's. */
export interface Standing extends Highest {
  heldBy: HeldBy;
  /** What happens with nobody there to answer. */
  unattended: "runs" | "classifier" | "canUseTool" | "refused";
  hooks: Hook[];
  /** The hook that answers in place of a person, whatever the call. */
  approvedBy?: Hook;
  principals: Who[];
}

export interface TargetRow {
  target: Target;
  origin: "policy" | "forbid" | "built-in" | "ask-rule";
  /** The least held first. */
  answers: Standing[];
}

/** Some calls, and how to find the one with the highest decision. */
interface CallSearch {
  channels: readonly Channel[];
  highest(permissions: Permissions, channels: readonly Channel[]): Highest;
  throughTask?(permissions: Permissions): RuledCall | undefined;
}

/** As a target, an ask rule covers only its own tools. `Edit(/db/**)` there says nothing about `cp x db/y`. */
export const targetQuestion = (
  target: Target,
  searcher: Searcher,
  tasks: TaskCalls,
  origin?: TargetRow["origin"],
): CallSearch => ({
  throughTask: origin === "forbid" ? undefined : (permissions) => tasks(permissions, target),
  channels: channelsOf(target).filter((channel) => origin !== "ask-rule" || namesCallsOn(target, channel)),
  highest: (permissions, channels) => searcher.highest(permissions, target, channels),
});

export const callQuestion = (call: ToolCall): CallSearch => ({
  channels: [channelNamed(call.tool)],
  highest: (permissions) => ({ highest: { call: { ...call }, ruling: permissions.decide(call) } }),
});

const heldByOf = ({ decision, step }: Ruling): HeldBy =>
  decision === "allow" ? "nothing" : decision === "ask" && step === "prompt" ? "prompt" : decision;

export const needsNobody = ({ heldBy }: Standing): boolean => heldBy === "nothing" || heldBy === "classifier";

/** The ask rules at the root, which are targets too. */
export const askRulesOf = (model: Model): string[] => [
  ...new Set(model.session("").sources.flatMap(({ ask }) => ask.map(({ value }) => value))),
];

export function targetsOf(model: Model, { approvalTargets, forbid }: PolicyOptions): Omit<TargetRow, "answers">[] {
  const asks = askRulesOf(model)
    .slice(0, LIMITS.auditedAskRules)
    .filter((ask) => !approvalTargets.some(({ rule }) => rule === ask));
  return [
    ...approvalTargets.map((entry) => ({ target: policyTarget(entry), origin: "policy" as const })),
    ...forbid.map((entry) => ({ target: policyTarget(entry), origin: "forbid" as const })),
    ...[...builtInTargets(), ANY_COMMAND].map((target) => ({ target, origin: "built-in" as const })),
    ...asks.map((rule) => ({ target: ruleTarget(rule), origin: "ask-rule" as const })),
  ].filter(({ target }) => channelsOf(target).length > 0);
}

/** A `PreToolUse` hook can approve only what no rule or built-in check holds. One at the prompt answers them all. */
function approverOf({ call, ruling }: RuledCall, principal: Principal, approving: ReadonlySet<Hook>): Hook | undefined {
  if (ruling.decision !== "ask") return undefined;
  return hooksOn(call, principal, principal.model.config).find(
    (hook) => approving.has(hook) && (ruling.step === "prompt" || hook.event === "PermissionRequest"),
  );
}

function answerOf(
  question: CallSearch,
  byRules: Highest,
  principal: Principal,
  approving: ReadonlySet<Hook>,
): Standing {
  const { permissions, hasCallback } = principal;
  const isHeld = approving.size > 0 && level(byRules.highest?.ruling ?? ABSENT) < NEEDS_NOBODY;
  // A hook sees only some tools, so each way of making the call is put to it.
  for (const channel of isHeld ? question.channels : []) {
    const { highest } = question.highest(permissions, [channel]);
    const approvedBy = highest && approverOf(highest, principal, approving);
    if (approvedBy)
      return { highest, heldBy: "nothing", unattended: "runs", hooks: [approvedBy], approvedBy, principals: [] };
  }
  const { highest, guarded } = byRules;
  const ruling = highest?.ruling ?? ABSENT;
  const heldBy = heldByOf(ruling);
  const asks = ruling.decision === "ask";
  const unanswered = asks && hasCallback ? "canUseTool" : "refused";
  const hooks = highest && level(ruling) > 0 ? hooksOn(highest.call, principal, principal.model.config) : [];
  return {
    highest,
    guarded: guarded && level(guarded.ruling) < level(ruling) ? guarded : undefined,
    heldBy,
    unattended: heldBy === "nothing" ? "runs" : heldBy === "classifier" ? heldBy : unanswered,
    hooks: hooks.filter(({ event }) => asks || event === "PreToolUse"),
    principals: [],
  };
}

/** In another folder, mode or setup, a principal is listed again only where it is the first to need no person. */
function repeatFilter(): (principal: Principal, answer: Standing) => boolean {
  const open = new Map<Setup | undefined, Map<string, Set<string>>>();
  return ({ who: { as, cwd, setup }, isRepeat }, answer) => {
    if (!needsNobody(answer)) return !isRepeat && !setup;
    const folders = remember(open, setup, () => new Map<string, Set<string>>());
    const here = remember(folders, cwd, () => new Set<string>());
    if ((isRepeat || setup) && (here.has("main") || here.has(as) || folders.get("")?.has(as))) return false;
    here.add(as);
    return true;
  };
}

/** `approving` are the hooks that approve whatever they do not refuse. */
export function answersTo(question: CallSearch, principals: Principal[], approving: ReadonlySet<Hook>): Standing[] {
  const answers = new Map<string, Standing>();

  function keyed(byRules: Highest, principal: Principal): [key: string, Standing] {
    const answer = answerOf(question, byRules, principal, approving);
    const { heldBy, unattended, highest, guarded, hooks } = answer;
    const { step, source } = highest?.ruling ?? {};
    const why = heldBy === "absent" ? [] : [step, source?.value, guarded?.ruling.source?.value];
    return [[heldBy, unattended, hooks.map(idOf), ...why].join("\0"), answer];
  }
  // Thousands of principals get the same call, and have no hook of their own to tell them apart.
  const shared = new Map<Highest, [string, Standing]>();
  const isListed = repeatFilter();
  for (const principal of principals) {
    const direct = question.highest(principal.permissions, question.channels);
    const task =
      direct.highest?.ruling.decision === "allow" ? undefined : question.throughTask?.(principal.permissions);
    const byRules = task ? { ...direct, highest: task } : direct;
    const isPlain = principal.hooks.length === 0 && !principal.hasCallback;
    const [key, answer] = isPlain
      ? remember(shared, byRules, () => keyed(byRules, principal))
      : keyed(byRules, principal);
    if (isListed(principal, answer)) remember(answers, key, () => answer).principals.push(principal.who);
  }
  return [...answers.values()].sort((a, b) => HELD_BY.indexOf(a.heldBy) - HELD_BY.indexOf(b.heldBy));
}
