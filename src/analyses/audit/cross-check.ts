// For each approval target and each principal: what stands between them, if anything.
import { idOf, remember } from "../../base/collections";
import { LIMITS } from "../../base/limits";
import { type Channel, channelNamed } from "../../claude/channels";
import { level, type Ruling, type ToolCall } from "../../claude/decision";
import type { Model } from "../../claude/model";
import { ABSENT, type Permissions } from "../../claude/permissions";
import { ANY_COMMAND, builtInTargets, ruleTarget, type Target } from "../../claude/targets";
import type { Hook, Setup } from "../../config/types";
import type { PolicyOptions } from "../change";
import { NEEDS_NOBODY } from "../witness";
import { channelsOf, type Furthest, namesCallsOn, type RuledCall, type Searcher } from "./furthest";
import { hooksOn } from "./guard-hooks";
import type { Principal, Who } from "./principals";
import type { TaskCalls } from "./tasks";

/** What can hold a call back, weakest first. */
const HOLDERS = ["nothing", "classifier", "prompt", "ask", "deny", "absent"] as const;
export type Holder = (typeof HOLDERS)[number];

/** The principals that get one answer. The calls are the first one's. */
export interface Answer extends Furthest {
  holder: Holder;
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
  /** Weakest holder first. */
  answers: Answer[];
}

/** Some calls, and how to find the one that gets furthest. */
interface Question {
  channels: readonly Channel[];
  furthest(permissions: Permissions, channels: readonly Channel[]): Furthest;
  throughTask?(permissions: Permissions): RuledCall | undefined;
}

/** As a target, an ask rule covers only its own tools. `Edit(/db/**)` there says nothing about `cp x db/y`. */
export const targetQuestion = (
  target: Target,
  searcher: Searcher,
  tasks: TaskCalls,
  origin?: TargetRow["origin"],
): Question => ({
  throughTask: origin === "forbid" ? undefined : (permissions) => tasks(permissions, target),
  channels: channelsOf(target).filter((channel) => origin !== "ask-rule" || namesCallsOn(target, channel)),
  furthest: (permissions, channels) => searcher.furthest(permissions, target, channels),
});

export const callQuestion = (call: ToolCall): Question => ({
  channels: [channelNamed(call.tool)],
  furthest: (permissions) => ({ furthest: { call: { ...call }, ruling: permissions.decide(call) } }),
});

const holderOf = ({ decision, step }: Ruling): Holder =>
  decision === "allow" ? "nothing" : decision === "ask" && step === "prompt" ? "prompt" : decision;

export const needsNobody = ({ holder }: Answer): boolean => holder === "nothing" || holder === "classifier";

/** The ask rules at the root, which are targets too. */
export const askRulesOf = (model: Model): string[] => [
  ...new Set(model.session("").sources.flatMap(({ ask }) => ask.map(({ value }) => value))),
];

export function targetsOf(model: Model, { approvalTargets, forbid }: PolicyOptions): Omit<TargetRow, "answers">[] {
  const asks = askRulesOf(model)
    .slice(0, LIMITS.auditedAskRules)
    .filter((ask) => !approvalTargets.some(({ rule }) => rule === ask));
  return [
    ...approvalTargets.map(({ rule, reason }) => ({ target: ruleTarget(rule, { reason }), origin: "policy" as const })),
    ...forbid.map(({ rule, except }) => ({ target: ruleTarget(rule, { except }), origin: "forbid" as const })),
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

function answerOf(question: Question, byRules: Furthest, principal: Principal, approving: ReadonlySet<Hook>): Answer {
  const { permissions, hasCallback } = principal;
  const isHeld = approving.size > 0 && level(byRules.furthest?.ruling ?? ABSENT) < NEEDS_NOBODY;
  // A hook sees only some tools, so each way of making the call is put to it.
  for (const channel of isHeld ? question.channels : []) {
    const { furthest } = question.furthest(permissions, [channel]);
    const approvedBy = furthest && approverOf(furthest, principal, approving);
    if (approvedBy)
      return { furthest, holder: "nothing", unattended: "runs", hooks: [approvedBy], approvedBy, principals: [] };
  }
  const { furthest, guarded } = byRules;
  const ruling = furthest?.ruling ?? ABSENT;
  const holder = holderOf(ruling);
  const asks = ruling.decision === "ask";
  const unanswered = asks && hasCallback ? "canUseTool" : "refused";
  const hooks = furthest && level(ruling) > 0 ? hooksOn(furthest.call, principal, principal.model.config) : [];
  return {
    furthest,
    guarded: guarded && level(guarded.ruling) < level(ruling) ? guarded : undefined,
    holder,
    unattended: holder === "nothing" ? "runs" : holder === "classifier" ? holder : unanswered,
    hooks: hooks.filter(({ event }) => asks || event === "PreToolUse"),
    principals: [],
  };
}

/** In another folder, mode or setup, a principal is listed again only where it is the first to need no person. */
function repeatFilter(): (principal: Principal, answer: Answer) => boolean {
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
export function answersTo(question: Question, principals: Principal[], approving: ReadonlySet<Hook>): Answer[] {
  const answers = new Map<string, Answer>();

  function keyed(byRules: Furthest, principal: Principal): [key: string, Answer] {
    const answer = answerOf(question, byRules, principal, approving);
    const { holder, unattended, furthest, guarded, hooks } = answer;
    const { step, source } = furthest?.ruling ?? {};
    const why = holder === "absent" ? [] : [step, source?.value, guarded?.ruling.source?.value];
    return [[holder, unattended, hooks.map(idOf), ...why].join("\0"), answer];
  }
  // Thousands of principals get the same call, and have no hook of their own to tell them apart.
  const shared = new Map<Furthest, [string, Answer]>();
  const isListed = repeatFilter();
  for (const principal of principals) {
    const direct = question.furthest(principal.permissions, question.channels);
    const task =
      direct.furthest?.ruling.decision === "allow" ? undefined : question.throughTask?.(principal.permissions);
    const byRules = task ? { ...direct, furthest: task } : direct;
    const isPlain = principal.hooks.length === 0 && !principal.hasCallback;
    const [key, answer] = isPlain
      ? remember(shared, byRules, () => keyed(byRules, principal))
      : keyed(byRules, principal);
    if (isListed(principal, answer)) remember(answers, key, () => answer).principals.push(principal.who);
  }
  return [...answers.values()].sort((a, b) => HOLDERS.indexOf(a.holder) - HOLDERS.indexOf(b.holder));
}
