// What to say of a hook that arrives or leaves.
import { excerpt } from "../../../../base/excerpt";
import { nameOf as fileNameOf } from "../../../../base/paths";
import { listed, ours, type Prose, say } from "../../../../base/prose";
import type { Hook, Plugin } from "../../../../config/types";
import { HOOK_EVENTS } from "../../../../facts/hook-events";
import { TOOLS } from "../../../../facts/tools";
import type { Effect } from "../../../../reach";
import { asNarrowing, asReview, siteOf } from "../../../finding";
import { approvalInWords, canDecide } from "../scripts/decides";
import { effectsInWords } from "../scripts/effects";
import type { WalkedHook } from "./commands";
import {
  blocksOtherThings,
  commandLineOf,
  isGuard,
  isLiveGuard,
  matcherText,
  mayApprove,
  neverRuns,
  titleOf,
  whatItDoes,
} from "./handlers";
import { matcherOf } from "./matchers";
import type { PlacedRating, Variants } from "./terms";

export const guards = (hook: WalkedHook): boolean => isLiveGuard(hook) && canDecide(hook, hook.reach);
export const blocks = (hook: WalkedHook): boolean => blocksOtherThings(hook) && canDecide(hook, hook.reach);

export const nameOf = (hooks: Variants): Prose =>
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

/** `gain` is what `gainOfHook` says of the hook that it replaces, and empty if there is none. */
export function rateAdded(hooks: Variants, replaced: WalkedHook[], gain: Prose | undefined): PlacedRating {
  const [hook] = hooks;
  const [former] = replaced;
  const when = hooks.length === 1 ? say` ${ours(HOOK_EVENTS.get(hook.event)?.when ?? "")}` : [];
  const what = former
    ? say`The ${nameOf(hooks)} is changed, and ${whatItDoes(hook)}${when}.`
    : say`A new ${nameOf(hooks)} ${whatItDoes(hook)}${when}.`;
  if (hooks.every(neverRuns) && !replaced.some(guards)) {
    const message = say`The new ${nameOf(hooks)} that ${whatItDoes(hook)} never starts: its matcher fits no tool's name.`;
    return { ...siteOf(hook.handler), ...asReview(message) };
  }
  const power = replaced.some(guards)
    ? say` It may no longer block what it did.`
    : approvalInWords(
        hooks.filter((each) => mayApprove(each) && (isLiveGuard(each) || !isGuard(each))).map(({ reach }) => reach),
      );
  const severity = hook.handler.value.type === "prompt" && power.length === 0 ? "medium" : "high";
  const news = gain?.length === 0 ? whatLiesBehind(hook) : (gain ?? say` It starts no other program than before.`);
  const message = say`${what}${power}${news}`;
  return { ...siteOf(hook.handler), direction: "widened", severity, message };
}

/** Enabling a marketplace's plugin does not install it, so its hook cannot stand in for one in settings. */
function pluginWithSame(hook: Hook, plugins: Plugin[]): Prose {
  const withoutFolders = (it: Hook): string =>
    `${it.event} ${commandLineOf(it)
      .split(" ")
      .map((word) => fileNameOf(word.replaceAll('"', "")))}`;
  const plugin = plugins.find(
    ({ entry, hooks }) => entry && hooks.some((it) => withoutFolders(it) === withoutFolders(hook)),
  );
  return plugin && commandLineOf(hook)
    ? say` The plugin ${plugin.name} has a hook like it, but the first session in a fresh checkout runs without that plugin.`
    : [];
}

function lossInWords(hooks: Variants, tools: string[] | undefined): Prose {
  const [hook] = hooks;
  const isMissed = (tool: string): boolean =>
    TOOLS.has(tool) && hooks.every((it) => matcherOf(matcherText(it)).catches(tool) === false);
  if (guards(hook) && tools?.every(isMissed))
    return say`. The agent now lists no tool that it matched, and would be unguarded if it gained one.`;
  return !hook.reach || hook.reach.effects.some(({ kind }) => kind === "refuses")
    ? say`, so whatever it blocked goes through.`
    : say`. No refusal was found in it, but it may have blocked through something that cannot be checked.`;
}

/** It prints one fixed answer, which approves the call and leaves its input alone. */
const alwaysApproves = (hook: WalkedHook): boolean =>
  /^echo '[^'\\]*'$/.test(commandLineOf(hook)) &&
  !/updated/.test(commandLineOf(hook)) &&
  hook.reach?.effects.map(({ kind }) => kind).join() === "approves";

export function rateRemoved(hooks: Variants, plugins: Plugin[], tools?: string[]): PlacedRating {
  const [hook] = hooks;
  const site = siteOf(undefined, hook.handler);
  const removed = say`The ${nameOf(hooks)} that ${whatItDoes(hook)} is removed`;
  if (hooks.every(alwaysApproves)) return { ...site, ...asNarrowing(say`${removed}. It could only approve calls.`) };
  const message = say`${removed}${lossInWords(hooks, tools)}`;
  if (guards(hook))
    return {
      ...site,
      direction: "widened",
      severity: "high",
      message: say`${message}${pluginWithSame(hook, plugins)}`,
    };
  if (blocks(hook)) return { ...site, ...asReview(message) };
  const reason = isLiveGuard(hook)
    ? say` Its code could not refuse a call.`
    : isGuard(hook)
      ? say` Its matcher caught no tool.`
      : [];
  return { ...site, ...asNarrowing(say`${removed}.${reason}`) };
}
