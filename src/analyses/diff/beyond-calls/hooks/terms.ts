// A hook that runs what it did, on other terms.

import { excerpt } from "../../../../base/excerpt";
import { LIMITS } from "../../../../base/limits";
import { listed, type Prose, say } from "../../../../base/prose";
import type { Hook } from "../../../../config/types";
import { defaultTimeout } from "../../../../facts/hook-events";
import { TOOLS } from "../../../../facts/tools";
import { type Direction, type Rating, type Severity, type Site, siteOf } from "../../../finding";
import { canApprove, canDecide } from "../scripts/decides";
import type { WalkedHook } from "./commands";
import {
  blocksOtherThings,
  conditionOf,
  isAsync,
  isLiveGuard,
  isOnTools,
  matcherText,
  mayApprove,
  neverRuns,
  termsOf,
  whatItDoes,
} from "./handlers";
import { caughtOnlyBy, type Matcher, matcherOf } from "./matchers";

/** Hooks that run the same thing on the same event. */
export type Variants = [WalkedHook, ...WalkedHook[]];

export type PlacedRating = Rating & Site;

type Matched = WalkedHook & { names: Matcher };

/** A guard that is not slow is not shorter by this many seconds. */
const AMPLE_TIMEOUT = 10;

const rating = (direction: Direction, severity: Severity, hook: Hook, what: Prose): PlacedRating => ({
  ...siteOf(hook.handler),
  direction,
  severity,
  message: say`The ${hook.event} hook that ${whatItDoes(hook)} ${what}.`,
});

export function compareTerms(base: Variants, head: Variants, isInSkill: boolean): PlacedRating | undefined {
  const [first] = head;
  if (base.length + head.length > LIMITS.hookVariants) {
    return rating("review", "high", first, say`has more than ${LIMITS.hookVariants} variants, too many to compare`);
  }
  const matched = (hook: WalkedHook): Matched => ({ ...hook, names: matcherOf(matcherText(hook)) });
  const [before, after] = [base.map(matched), head.map(matched)];
  const losses = before.flatMap((hook) => lossOf(hook, after, first, isInSkill) ?? []);
  const gains = after.flatMap((hook) => gainOf(hook, before) ?? []);
  const known = new Set(base.map(termsOf));
  const other = head.find((hook) => !known.has(termsOf(hook)));
  const ratings = [...losses, ...gains];
  return (
    ratings.find(({ severity }) => severity === "high") ??
    ratings.find(({ severity }) => severity === "medium") ??
    ratings[0] ??
    (other && rating("note", "low", other, say`has other options, which loosen no guard`))
  );
}

/** What `hook` runs for and none of `others` does. `undefined` when that cannot be decided. */
function onlyFor(hook: Matched, others: Matched[]): string[] | undefined {
  const asOften = others.filter((other) => ["", conditionOf(hook)].includes(conditionOf(other)));
  const names = caughtOnlyBy(
    hook.names,
    asOften.map((other) => other.names),
    isOnTools(hook),
  );
  // One condition may well cover another.
  return conditionOf(hook) && others.some(conditionOf) && names?.length ? undefined : names;
}

const matchedBy = (hook: Hook): string => excerpt(conditionOf(hook) || matcherText(hook) || "*");
const isPlain = (hook: Matched): boolean => hook.names.text !== "" && !conditionOf(hook);

function lossOf(hook: Matched, head: Matched[], shown: Hook, isInSkill: boolean): PlacedRating | undefined {
  const names = onlyFor(hook, head);
  const site = siteOf(conditionOf(shown) ? shown.handler : (shown.matcher ?? shown.handler));
  const fewer =
    names && [hook, ...head].every(isPlain)
      ? say`no longer runs for ${listed(names.map(excerpt))}`
      : say`now runs for ${listed(head.map(matchedBy))} in place of ${matchedBy(hook)}`;
  if (blocksOtherThings(hook) && canDecide(hook, hook.reach)) {
    const loss =
      names?.length === 0
        ? head.map((other) => weakening(hook, other, isInSkill)).find(Boolean)
        : { ...rating("review", "medium", shown, fewer), ...site };
    return loss && { ...loss, direction: "review", severity: "medium" };
  }
  if (!isLiveGuard(hook) || !canDecide(hook, hook.reach))
    return names?.length ? { ...rating("narrowed", "low", shown, fewer), ...site } : undefined;
  if (!names) return { ...rating("review", "high", shown, say`${fewer}, which may leave calls unchecked`), ...site };
  if (names.length > 0) return { ...rating("widened", "high", shown, say`${fewer}, so it blocks less`), ...site };
  const weaker = head.map((other) => weakening(hook, other, isInSkill));
  const asFirm = head.filter((_other, index) => !weaker[index]);
  return onlyFor(hook, asFirm)?.length === 0 ? undefined : weaker.find((each) => each);
}

function weakening(before: Hook, after: Hook, isInSkill: boolean): PlacedRating | undefined {
  const [was, now] = [before.handler.value, after.handler.value];
  const weaker = (how: Prose, severity: Severity = "high"): PlacedRating => rating("widened", severity, after, how);
  const timeoutOf = ({ timeout, type }: typeof was): number =>
    typeof timeout === "number" ? timeout : defaultTimeout(after.event, type);
  if (isAsync(after)) return weaker(say`now runs in the background, where it cannot block`);
  if (isInSkill && now.once === true && was.once !== true) return weaker(say`now runs only once in a session`);
  if (now.continueOnBlock === true && was.continueOnBlock !== true) return weaker(say`no longer ends the turn`);
  if (now.onFailure === "block") return undefined;
  if (was.onFailure === "block") return weaker(say`no longer blocks when it fails`);
  if (timeoutOf(now) >= timeoutOf(was)) return undefined;
  const shorter = say`now gives up, and blocks nothing, after ${timeoutOf(now)} s in place of ${timeoutOf(was)} s`;
  return weaker(shorter, timeoutOf(now) < AMPLE_TIMEOUT ? "high" : "medium");
}

function gainOf(hook: Matched, base: Matched[]): PlacedRating | undefined {
  if (base.every(neverRuns) && !neverRuns(hook)) {
    return rating("widened", "high", hook, say`had a matcher that caught no tool, and now runs for ${matchedBy(hook)}`);
  }
  const names = onlyFor(hook, mayApprove(hook) ? base.filter(mayApprove) : base);
  if (names?.length === 0) return undefined;
  const more = say`now also runs for ${listed(names && isPlain(hook) ? names.map(excerpt) : [matchedBy(hook)])}`;
  const needsNoApproval = isOnTools(hook) && names?.every((name) => TOOLS.get(name)?.isHarmless);
  const found =
    mayApprove(hook) && canApprove(hook.reach) && !needsNoApproval
      ? rating("review", "high", hook, say`${more}. Check that it only blocks: a hook can also approve`)
      : rating("review", "medium", hook, more);
  return { ...found, ...siteOf(hook.matcher ?? hook.handler) };
}
