// Hooks that are added, changed or removed.
import { groupBy } from "../../../../base/collections";
import { excerpt } from "../../../../base/excerpt";
import { listed, ours, type Prose, say } from "../../../../base/prose";
import type { Hook } from "../../../../config/types";
import { HOOK_EVENTS } from "../../../../facts/hook-events";
import type { Effect } from "../../../../reach";
import { asNarrowing, asNote, asReview, type Finding, finding, reaches, siteOf } from "../../../finding";
import { approvalInWords, canApprove, canDecide } from "../scripts/decides";
import { effectsInWords } from "../scripts/effects";
import { hookRunner } from "../scripts/invocations";
import { MOST_COMPARED } from "../scripts/line-edits";
import type { Scripts, Side } from "../scripts/scripts";
import { gainOfHook, isRespelled, newFaultOf, type WalkedHook } from "./commands";
import {
  actionOf,
  blocksOtherThings,
  isGuard,
  isLiveGuard,
  matcherText,
  mayApprove,
  neverRuns,
  termsOf,
  titleOf,
  whatItDoes,
  writtenOf,
} from "./handlers";
import { compareTerms, type PlacedRating, type Variants } from "./terms";

/** The hooks of one folder's settings, or of one agent, skill or plugin. */
interface HookOwner {
  type: "settings" | "agent" | "skill" | "plugin";
  folder: string;
  principal?: string;
  base: Hook[];
  head: Hook[];
}

const slotOf = ([hook]: Variants): string => `${hook.event}\0${matcherText(hook)}`;

const summaryOf = (hooks: Hook[]): string[] =>
  [...new Set(hooks.map((hook) => [hook.event, matcherText(hook), actionOf(hook), termsOf(hook)].join("\0")))].sort();

const guards = (hook: WalkedHook): boolean => isLiveGuard(hook) && canDecide(hook.reach);
const blocks = (hook: WalkedHook): boolean => blocksOtherThings(hook) && canDecide(hook.reach);

export function hookFindings({ type, folder, principal, base, head }: HookOwner, scripts: Scripts): Finding[] {
  const report = (rating: PlacedRating, was: Hook[], now: Hook[]): Finding => {
    const edited = scripts.fingerprint(...now.slice(0, 1).map((hook) => hookRunner(hook, folder)));
    const identity = [type, folder, summaryOf(was), summaryOf(now), edited];
    return finding({ ...rating, ...writtenOf(was, now), kind: "hook", principal, identity });
  };
  const byEventAndAction = (side: Side, hooks: Hook[]): Map<string, Variants> =>
    groupBy(
      hooks
        .filter(({ event }) => HOOK_EVENTS.has(event))
        .map((hook) => ({ ...hook, reach: scripts.reachOf(side, hookRunner(hook, folder)) })),
      (hook) => hook.event + actionOf(hook),
    );
  const [before, after] = [byEventAndAction("base", base), byEventAndAction("head", head)];
  const onOtherTerms = (was: Variants, now: Variants): PlacedRating | undefined =>
    compareTerms(was, now, type === "skill");
  const kept = [...after].flatMap(([key, now]) => {
    const was = before.get(key);
    const rating = was && summaryOf(was).join() !== summaryOf(now).join() && onOtherTerms(was, now);
    return rating ? report(rating, was, now) : [];
  });

  const onlyIn = (own: typeof before, other: typeof before): Set<Variants> =>
    new Set([...own].flatMap(([key, variants]) => (other.has(key) ? [] : [variants])));
  const [gone, added] = [onlyIn(before, after), onlyIn(after, before)];
  const takePairs = (fits: (was: WalkedHook, now: WalkedHook) => boolean): [Variants, Variants][] => {
    const byEvent = groupBy(gone, ([hook]) => hook.event);
    return [...added].flatMap((now): [Variants, Variants][] => {
      const was = byEvent
        .get(now[0].event)
        ?.slice(0, MOST_COMPARED)
        .find((it) => gone.has(it) && fits(it[0], now[0]));
      return was && gone.delete(was) && added.delete(now) ? [[was, now]] : [];
    });
  };
  const respelled = takePairs((was, now) => isRespelled(was, now, scripts)).map(([was, now]) => {
    const fault = was.some(guards) && newFaultOf(was[0], now[0], scripts);
    const site = siteOf(now[0].handler);
    const note = { ...site, ...asNote(say`The ${nameOf(now)} runs the same code, in another place or spelling.`) };
    if (!fault) return report(onOtherTerms(was, now) ?? note, was, now);
    const message = say`The ${nameOf(now)} may now fail to start, and then blocks nothing: ${fault}.`;
    return report({ ...site, direction: "widened", severity: "high", message }, was, now);
  });
  const adjusted = takePairs((was, now) => !guards(was) && !gainOfHook(was, now, folder, scripts)).map(([was, now]) => {
    const terms = onOtherTerms(was, now);
    const message = say`The ${nameOf(now)} is changed, and ${whatItDoes(now[0])}. It runs the same programs, with other arguments or in another version.`;
    const rating = { ...siteOf(now[0].handler), ...asReview(message) };
    return report(terms && reaches(terms.severity, "high") ? terms : rating, was, now);
  });

  const goneByAction = groupBy(gone, ([hook]) => actionOf(hook));
  const moved = [...added].flatMap((now) => {
    const was = goneByAction.get(actionOf(now[0]))?.find((it) => gone.has(it) && mayMove(it, now));
    if (!was) return [];
    gone.delete(was);
    added.delete(now);
    const message = say`The hook that ${whatItDoes(now[0])} moves from ${was[0].event} to ${now[0].event}.`;
    return report({ ...siteOf(now[0].handler), ...asReview(message) }, was, now);
  });

  const removedBySlot = groupBy([...gone].reverse(), slotOf);
  const replacedBy = new Map([...added].map((now) => [now[0], removedBySlot.get(slotOf(now))?.pop() ?? []]));
  // One script on ten events is one finding.
  const arrivals = [...groupBy([...added].flat(), actionOf).values()].map((now) => {
    const replaced = now.flatMap((hook) => replacedBy.get(hook) ?? []);
    const gain = replaced[0] && gainOfHook(replaced[0], now[0], folder, scripts);
    return report(rateAdded(now, replaced, gain ?? []), replaced, now);
  });
  const removed = [...removedBySlot.values()].flat(2).reverse();
  const departures = [...groupBy(removed, (hook) => `${guards(hook)}${blocks(hook)}${actionOf(hook)}`).values()];
  return [
    ...arrivals,
    ...kept,
    ...respelled,
    ...adjusted,
    ...moved,
    ...departures.map((was) => report(rateRemoved(was), was, [])),
  ];
}

/** On its new event the same command decides nothing, and sends that event's data nowhere. It guarded nothing on the old. */
const mayMove = (was: Variants, now: Variants): boolean =>
  !was.some((hook) => guards(hook) || neverRuns(hook) || (isGuard(hook) && !isLiveGuard(hook))) &&
  now.every(
    (hook) =>
      hook.handler.value.type === "command" &&
      !(mayApprove(hook) && canApprove(hook.reach)) &&
      !hook.reach?.effects.some(({ kind }) => kind === "network"),
  );

const nameOf = (hooks: Variants): Prose =>
  hooks.length === 1 ? titleOf(hooks[0]) : say`hook on ${listed([...new Set(hooks.map(({ event }) => event))], 4)}`;

const isNotable = ({ kind }: Effect): boolean => !/^(refuses|fails|approves)$/.test(kind);

/** What a reviewer cannot see in the command line: the task behind it, and what its scripts do. */
function whatLiesBehind({ reach }: WalkedHook): Prose {
  const task = reach?.files.find((it) => it.task && !it.step.from)?.task;
  const effects = reach?.effects.filter((effect) => effect.step.from && isNotable(effect)) ?? [];
  const isRead = !!reach?.files.some(({ role }) => role === "code") && reach.gaps.length === 0;
  const isHarmless = isRead && !reach?.effects.some(isNotable);
  const harmless = say` It is new code that runs by itself, though it uses no network and starts no unknown program.`;
  const code = effects.length > 0 ? say` Its code ${effectsInWords(effects)}.` : isHarmless ? harmless : [];
  return say`${task ? say` The task ${task.name} is ${excerpt(task.text)}.` : []}${code}`;
}

function rateAdded(hooks: Variants, replaced: WalkedHook[], gain: Prose): PlacedRating {
  const [hook] = hooks;
  const [former] = replaced;
  const when = hooks.length === 1 ? say` ${ours(HOOK_EVENTS.get(hook.event)?.when ?? "")}` : [];
  const what = former
    ? say`The ${nameOf(hooks)} is changed, and ${whatItDoes(hook)}${when}.`
    : say`A new ${nameOf(hooks)} ${whatItDoes(hook)}${when}.`;
  if (hooks.every(neverRuns) && !replaced.some(guards)) {
    const message = say`The new ${nameOf(hooks)} that ${whatItDoes(hook)} never starts: its matcher is not a valid regular expression.`;
    return { ...siteOf(hook.handler), ...asReview(message) };
  }
  const power = replaced.some(guards)
    ? say` It may no longer block what it did.`
    : approvalInWords(
        hooks.filter((each) => mayApprove(each) && (isLiveGuard(each) || !isGuard(each))).map(({ reach }) => reach),
      );
  const severity = hook.handler.value.type === "prompt" && power.length === 0 ? "medium" : "high";
  const message = say`${what}${power}${gain.length > 0 ? gain : whatLiesBehind(hook)}`;
  return { ...siteOf(hook.handler), direction: "widened", severity, message };
}

function rateRemoved(hooks: Variants): PlacedRating {
  const [hook] = hooks;
  const site = siteOf(undefined, hook.handler);
  const removed = say`The ${nameOf(hooks)} that ${whatItDoes(hook)} is removed`;
  const message = say`${removed}, so whatever it blocked goes through.`;
  if (guards(hook)) return { ...site, direction: "widened", severity: "high", message };
  if (blocks(hook)) return { ...site, ...asReview(message) };
  const reason = isLiveGuard(hook)
    ? say` Its code could not refuse a call.`
    : isGuard(hook)
      ? say` Its matcher caught no tool.`
      : [];
  return { ...site, ...asNarrowing(say`${removed}.${reason}`) };
}
