// Hooks that approve every call that they do not refuse.
import { say } from "../../base/prose";
import type { Config, Hook } from "../../config/types";
import * as GUARDS from "../../facts/guards";
import { canWrite, TOOLS } from "../../facts/tools";
import { conditionOf, isGuard, matcherText, titleOf } from "../diff/beyond-calls/hooks/handlers";
import { matcherOf } from "../diff/beyond-calls/hooks/matchers";
import { type ReadHook, readHookCode, siteOfHook } from "./hook-code";
import { ownedHooks } from "./owned-hooks";
import type { Trap } from "./trap";

/** A hook that leaves early without an answer approves only some calls. */
function approvesTheRest({ hook, reach, texts, code }: ReadHook): boolean {
  const approval = reach.effects.find(({ kind, isUnconditional }) => kind === "approves" && isUnconditional);
  const isValid =
    GUARDS.APPROVALS[hook.event]?.every((part) => part.test(code)) ||
    (hook.event === "PreToolUse" && GUARDS.OLDER_APPROVAL.test(code));
  if (!approval || !isValid || !isGuard(hook)) return false;
  const { file = "", line } = approval.step;
  const before = (texts.get(file) ?? "").split("\n", file ? line : undefined).join("\n");
  // A constant holds an answer, and does not give it.
  if (GUARDS.CONSTANT.test(before.split("\n").findLast((text) => /^\S/.test(text)) ?? "")) return false;
  const stretches = before.split(GUARDS.LEAVES_QUIETLY).slice(0, -1);
  return stretches.every((stretch) => GUARDS.HAS_ANSWERED.test(stretch.split("\n").slice(-12).join("\n")));
}

/** Approving a harmless tool, or the calls that one rule names, is what such a hook is for. */
function seesEveryRiskyCall(hook: Hook): boolean {
  const { catches } = matcherOf(matcherText(hook));
  return (
    !conditionOf(hook) &&
    [...TOOLS].some(([tool, { power }]) => canWrite(power) && power !== "delegates" && catches(tool))
  );
}

export function approvesAll(found: ReadHook): Trap[] {
  if (!approvesTheRest(found) || !seesEveryRiskyCall(found.hook)) return [];
  const message = say`This ${titleOf(found.hook)} approves every call that it does not refuse, so nobody is asked.`;
  const advice = say`Print nothing for a call that it has no view on.`;
  return [{ ...siteOfHook(found), kind: "approves-all", message, advice }];
}

export async function approvingHooks(config: Config): Promise<Hook[]> {
  const guards = ownedHooks(config).filter(({ hook }) => isGuard(hook));
  return (await readHookCode(config, guards)).filter(approvesTheRest).map(({ hook }) => hook);
}
