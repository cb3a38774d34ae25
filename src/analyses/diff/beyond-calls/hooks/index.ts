// Hooks that are added, changed or removed.
import { groupBy } from "../../../../base/collections";
import { say } from "../../../../base/prose";
import type { Hook } from "../../../../config/types";
import { HOOK_EVENTS } from "../../../../facts/hook-events";
import { asNote, asReview, type Finding, finding, reaches, siteOf } from "../../../finding";
import { canApprove } from "../scripts/decides";
import { hookRunner } from "../scripts/invocations";
import { MOST_COMPARED } from "../scripts/line-edits";
import type { Scripts, Side } from "../scripts/scripts";
import { gainOfHook, isRespelled, newFaultOf, onlyGainsTest, type WalkedHook } from "./commands";
import {
  actionOf,
  commandLineOf,
  isGuard,
  isLiveGuard,
  matcherText,
  mayApprove,
  neverRuns,
  termsOf,
  whatItDoes,
  writtenOf,
} from "./handlers";
import { blocks, guards, nameOf, rateAdded, rateRemoved } from "./ratings";
import { compareTerms, type PlacedRating, type Variants } from "./terms";

/** The hooks of one folder's settings, or of one agent, skill or plugin. */
interface HookOwner {
  type: "settings" | "agent" | "skill" | "plugin";
  folder: string;
  principal?: string;
  base: Hook[];
  head: Hook[];
  /** The hooks that the base's settings ran for this agent or skill. */
  inherited?: Hook[];
  /** The tools that an agent lists on the head. */
  tools?: string[];
}

const slotOf = ([hook]: Variants): string => `${hook.event}\0${matcherText(hook)}`;

const summaryOf = (hooks: Hook[]): string[] =>
  [...new Set(hooks.map((hook) => [hook.event, matcherText(hook), actionOf(hook), termsOf(hook)].join("\0")))].sort();

export function hookFindings(owner: HookOwner, scripts: Scripts): Finding[] {
  const { type, folder, principal, base, head, inherited = [] } = owner;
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
  // Several hooks may run one program, so the likeliest pairs go first.
  const likenesses = [sharesWords, (was: Hook, now: Hook) => matcherText(was) === matcherText(now), () => true];
  const keepsAnswers = (was: WalkedHook, now: WalkedHook): boolean => !guards(was) || onlyGainsTest(was, now, scripts);
  const adjustedPairs = likenesses.flatMap((isLike) =>
    takePairs((was, now) => isLike(was, now) && keepsAnswers(was, now) && !gainOfHook(was, now, folder, scripts)),
  );
  const adjusted = adjustedPairs.map(([was, now]) => {
    const terms = onOtherTerms(was, now);
    const message = say`The ${nameOf(now)} is changed, and ${whatItDoes(now[0])}. It starts no new script or unknown program, and names no new host.`;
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
  const inUse = groupBy([...base, ...inherited].filter(isInUse), actionOf);
  // One script on ten events is one finding.
  const arrivals = [...groupBy([...added].flat(), actionOf).values()].map((now) => {
    const replaced = now.flatMap((hook) => replacedBy.get(hook) ?? []);
    const same = inUse.get(actionOf(now[0]));
    if (same && !replaced.some(guards) && now.every((hook) => mayRepeat(same, hook))) {
      const message = say`A new ${nameOf(now)} ${whatItDoes(now[0])}. The ${nameOf(same)} already ran that.`;
      return report({ ...siteOf(now[0].handler), ...asReview(message) }, replaced, now);
    }
    const gain = replaced[0] ? gainOfHook(replaced[0], now[0], folder, scripts) : [];
    return report(rateAdded(now, replaced, gain), replaced, now);
  });
  const removed = [...removedBySlot.values()].flat(2).reverse();
  const enabled = type === "settings" ? scripts.configs.head.plugins.filter((it) => it.folder === folder) : [];
  const departures = [...groupBy(removed, (hook) => `${guards(hook)}${blocks(hook)}${actionOf(hook)}`).values()];
  return [
    ...arrivals,
    ...kept,
    ...respelled,
    ...adjusted,
    ...moved,
    ...departures.map((was) => report(rateRemoved(was, enabled, owner.tools), was, [])),
  ];
}

const isInUse = (hook: Hook): boolean =>
  HOOK_EVENTS.has(hook.event) && !neverRuns(hook) && (isLiveGuard(hook) || !isGuard(hook));

/** Code that ran as `was` gains nothing as `now`: it cannot approve there, and on another event neither sends data nor discards work. */
function gainsNothing(was: Hook[], now: WalkedHook): boolean {
  const isRisky =
    now.handler.value.type !== "command" ||
    now.reach?.effects.some(({ kind }) => kind === "network" || kind === "discards");
  return !(mayApprove(now) && canApprove(now.reach)) && (!isRisky || was.some(({ event }) => event === now.event));
}

/** A script may branch on its event, so what it does on a new one may never have run. */
function mayRepeat(was: Hook[], now: WalkedHook): boolean {
  const isRisky = now.reach?.effects.some(({ kind }) =>
    /^(evaluates|arguments|target|configures|removes|alters)$/.test(kind),
  );
  return gainsNothing(was, now) && (!isRisky || was.some(({ event }) => event === now.event));
}

const mayMove = (was: Variants, now: Variants): boolean =>
  was.every((hook) => isInUse(hook) && !guards(hook)) && now.every((hook) => gainsNothing(was, hook));

/** One command is the other with more words. */
function sharesWords(was: Hook, now: Hook): boolean {
  const [before, after] = [new Set(commandLineOf(was).split(" ")), new Set(commandLineOf(now).split(" "))];
  return new Set([...before, ...after]).size === Math.max(before.size, after.size);
}
