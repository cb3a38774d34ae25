// Each approval target against each principal.
import { remember } from "../../base/collections";
import { LIMITS } from "../../base/limits";
import { level, type Ruling } from "../../claude/decision";
import type { Model } from "../../claude/model";
import { ABSENT } from "../../claude/permissions";
import { ANY_COMMAND, builtInTargets, ruleTarget, type Target } from "../../claude/targets";
import type { Hook } from "../../config/types";
import type { Standards } from "../change";
import { hooksOn } from "./guard-hooks";
import type { Principal, Who } from "./principals";
import { channelsOf, type Furthest, type Searcher } from "./reach";

/** What holds the call of a target that gets furthest. Weakest first. */
const HOLDERS = ["nothing", "classifier", "prompt", "ask", "deny", "absent"] as const;
export type Holder = (typeof HOLDERS)[number];

/** The principals that get one answer. The calls are the first one's. */
export interface Answer extends Furthest {
  holder: Holder;
  /** What happens with nobody there to answer. */
  unattended: "runs" | "classifier" | "canUseTool" | "refused";
  hooks: Hook[];
  principals: Who[];
}

export interface TargetRow {
  target: Target;
  origin: "policy" | "built-in" | "ask-rule";
  /** Weakest holder first. */
  answers: Answer[];
}

const holderOf = ({ decision, step }: Ruling): Holder =>
  decision === "allow" ? "nothing" : decision === "ask" && step === "prompt" ? "prompt" : decision;

export const needsNobody = ({ holder }: Answer): boolean => holder === "nothing" || holder === "classifier";

/** The ask rules at the root, which are targets too. */
export const askRulesOf = (model: Model): string[] => [
  ...new Set(model.session("").sources.flatMap(({ ask }) => ask.map(({ value }) => value))),
];

function targetsOf(model: Model, { approvalTargets }: Standards): Omit<TargetRow, "answers">[] {
  const asks = askRulesOf(model)
    .slice(0, LIMITS.auditedAskRules)
    .filter((ask) => !approvalTargets.some(({ rule }) => rule === ask));
  return [
    ...approvalTargets.map(({ rule, reason }) => ({ target: ruleTarget(rule, { reason }), origin: "policy" as const })),
    ...[...builtInTargets(), ANY_COMMAND].map((target) => ({ target, origin: "built-in" as const })),
    ...asks.map((rule) => ({ target: ruleTarget(rule), origin: "ask-rule" as const })),
  ].filter(({ target }) => channelsOf(target).length > 0);
}

function answerOf({ reach, guarded }: Furthest, principal: Principal, model: Model): Answer {
  const ruling = reach?.ruling ?? ABSENT;
  const holder = holderOf(ruling);
  const asks = ruling.decision === "ask";
  const unanswered = asks && principal.hasCallback ? "canUseTool" : "refused";
  return {
    reach,
    guarded: guarded && level(guarded.ruling) < level(ruling) ? guarded : undefined,
    holder,
    unattended: holder === "nothing" ? "runs" : holder === "classifier" ? holder : unanswered,
    hooks:
      reach && level(ruling) > 0
        ? hooksOn(reach.call, principal, model.config).filter(({ event }) => asks || event === "PreToolUse")
        : [],
    principals: [],
  };
}

export function crossCheck(
  model: Model,
  principals: Principal[],
  standards: Standards,
  searcher: Searcher,
): TargetRow[] {
  const rows = targetsOf(model, standards).map((row) => ({ ...row, answers: new Map<string, Answer>() }));
  const open = new Set<string>();
  const ids = new Map<Hook, number>();
  for (const principal of principals) {
    for (const { target, answers } of rows) {
      const answer = answerOf(searcher.furthest(principal.permissions, target), principal, model);
      // In another folder or mode, a principal is listed again only where it is the first to need no person.
      const { as, cwd } = principal.who;
      const keyOf = (...who: string[]): string => [target.name, ...who].join("\0");
      const isKnown = (): boolean => [keyOf("main", cwd), keyOf(as, cwd), keyOf(as, "")].some((key) => open.has(key));
      if (principal.isRepeat && (!needsNobody(answer) || isKnown())) continue;
      if (needsNobody(answer)) open.add(keyOf(as, cwd));
      const { holder, unattended, reach, guarded, hooks } = answer;
      const why =
        holder === "absent" ? [] : [reach?.ruling.step, reach?.ruling.source?.value, guarded?.ruling.source?.value];
      const key = [holder, unattended, hooks.map((hook) => remember(ids, hook, () => ids.size)), ...why].join("\0");
      remember(answers, key, () => answer).principals.push(principal.who);
    }
  }
  const byHolder = (a: Answer, b: Answer): number => HOLDERS.indexOf(a.holder) - HOLDERS.indexOf(b.holder);
  return rows.map((row) => ({ ...row, answers: [...row.answers.values()].sort(byHolder) }));
}
