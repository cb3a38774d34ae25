// Hooks that are added, changed or removed.
import { groupBy } from "../../../../base/collections";
import { listed, ours, type Prose, say } from "../../../../base/prose";
import type { Hook } from "../../../../config/types";
import { HOOK_EVENTS } from "../../../../facts/hook-events";
import { asNarrowing, type Finding, finding, siteOf } from "../../../finding";
import { hookRunner, type Scripts } from "../scripts/invocations";
import {
  actionOf,
  deedOf,
  isGuard,
  isLiveGuard,
  matcherText,
  mayApprove,
  neverRuns,
  termsOf,
  titleOf,
} from "./handlers";
import { retuning, type Variants, type Verdict } from "./retuning";

/** The hooks of one folder's settings, or of one agent, skill or plugin. */
interface HookOwner {
  type: "settings" | "agent" | "skill" | "plugin";
  folder: string;
  principal?: string;
  base: Hook[];
  head: Hook[];
}

const byEventAndAction = (hooks: Hook[]): Map<string, Variants> =>
  groupBy(
    hooks.filter(({ event }) => HOOK_EVENTS.has(event)),
    (hook) => hook.event + actionOf(hook),
  );

const slotOf = ([hook]: Variants): string => `${hook.event}\0${matcherText(hook)}`;

const summaryOf = (hooks: Hook[]): string[] =>
  [...new Set(hooks.map((hook) => [hook.event, matcherText(hook), actionOf(hook), termsOf(hook)].join("\0")))].sort();

export function hookFindings({ type, folder, principal, base, head }: HookOwner, scripts: Scripts): Finding[] {
  const report = (verdict: Verdict, was: Hook[], now: Hook[]): Finding => {
    const edited = scripts.fingerprint(...now.slice(0, 1).map((hook) => hookRunner(hook, folder)));
    const identity = [type, folder, summaryOf(was), summaryOf(now), edited];
    return finding({ ...verdict, kind: "hook", principal, identity });
  };
  const [before, after] = [byEventAndAction(base), byEventAndAction(head)];
  const retuned = [...after].flatMap(([key, now]) => {
    const was = before.get(key);
    if (!was || summaryOf(was).join() === summaryOf(now).join()) return [];
    const verdict = retuning(was, now, type === "skill");
    return verdict ? report(verdict, was, now) : [];
  });

  const onlyIn = (own: typeof before, other: typeof before): Variants[] =>
    [...own].flatMap(([key, variants]) => (other.has(key) ? [] : [variants]));
  const vacancies = groupBy(onlyIn(before, after).reverse(), slotOf);
  const successors = new Map(onlyIn(after, before).map((now) => [now[0], vacancies.get(slotOf(now))?.pop() ?? []]));
  // One script on ten events is one finding.
  const arrivals = [...groupBy(onlyIn(after, before).flat(), actionOf).values()].map((now) => {
    const replaced = now.flatMap((hook) => successors.get(hook) ?? []);
    return report(arrival(now, replaced), replaced, now);
  });
  const gone = [...vacancies.values()].flat(2).reverse();
  const departures = [...groupBy(gone, (hook) => `${isLiveGuard(hook)}${actionOf(hook)}`).values()];
  return [...arrivals, ...retuned, ...departures.map((was) => report(departure(was), was, []))];
}

const nameOf = (hooks: Variants): Prose =>
  hooks.length === 1 ? titleOf(hooks[0]) : say`hook on ${listed([...new Set(hooks.map(({ event }) => event))], 4)}`;

function arrival(hooks: Variants, replaced: Hook[]): Verdict {
  const [hook] = hooks;
  const when = hooks.length === 1 ? say` ${ours(HOOK_EVENTS.get(hook.event)?.when ?? "")}` : [];
  const what =
    replaced.length > 0
      ? say`The ${nameOf(hooks)} is changed, and ${deedOf(hook)}${when}.`
      : say`A new ${nameOf(hooks)} ${deedOf(hook)}${when}.`;
  if (hooks.every(neverRuns) && !replaced.some(isLiveGuard)) {
    const message = say`The new ${nameOf(hooks)} that ${deedOf(hook)} never starts: its matcher is not a valid regular expression.`;
    return { ...siteOf(hook.handler), direction: "review", severity: "medium", message };
  }
  const power = replaced.some(isLiveGuard)
    ? say` It may no longer block what it did.`
    : hooks.some((each) => mayApprove(each) && isLiveGuard(each))
      ? say` It can approve in a person's place.`
      : [];
  const severity = hook.handler.value.type === "prompt" && power.length === 0 ? "medium" : "high";
  return { ...siteOf(hook.handler), direction: "widened", severity, message: say`${what}${power}` };
}

function departure(hooks: Variants): Verdict {
  const [hook] = hooks;
  const site = siteOf(undefined, hook.handler);
  const removed = say`The ${nameOf(hooks)} that ${deedOf(hook)} is removed`;
  if (isLiveGuard(hook)) {
    return {
      ...site,
      direction: "widened",
      severity: "high",
      message: say`${removed}, so whatever it blocked goes through.`,
    };
  }
  const message = isGuard(hook) ? say`${removed}. Its matcher caught no tool.` : say`${removed}.`;
  return { ...site, ...asNarrowing(message) };
}
