// When claude-code-action starts, and the mode and allow rules that it adds by itself. These depend on its release.
import {
  ACTION_GRANTS,
  CURRENT_RELEASE,
  LEGACY_RELEASE,
  MENTION_EVENT,
  PULL_REQUEST_EVENT,
  REMOVED_INPUTS,
} from "../../../facts/launches/action";
import { mayPredate } from "../../../facts/release";
import type { Launch } from "../../types";
import { isUnread } from "../placeholders";
import { inputsOf, type Step, usesOf } from "../workflow-file";
import type { CallChain } from "./callers";
import { eventsBehind } from "./job-settings";

/**
 * The release's name, such as `v1` or `beta`, or "". A commit's id does not say, but a comment after it or an input often does.
 * Inputs of v0 leave a doubt, since v1 ignores them. Then the less likely release follows.
 */
export function releasesOf(step: Step): [likelier: string, other?: string] {
  const { lines, lineOf } = step.job.workflow;
  const version = usesOf(step)?.version ?? "";
  const inputs = [...inputsOf(step).keys()];
  const isForV0 = !inputs.includes("claude_args") && inputs.some((name) => REMOVED_INPUTS.has(name));
  if (!/^[\da-f]{40}$/.test(version)) return [version];
  const comment = /#\s*(v\d+(\.\d+)*|beta)/.exec(lines[lineOf([...step.path, "uses"]) - 1] ?? "")?.[1];
  if (comment || inputs.includes("claude_args")) return [comment ?? "v1"];
  // The full action had no `prompt` before v1. The base action did.
  if (inputs.includes("prompt") && !usesBaseAction(step)) return ["v1"];
  return isForV0 ? ["v0", "v1"] : [""];
}

export const usesBaseAction = (step: Step): boolean => /base-action$/i.test(usesOf(step)?.name ?? "");

/** Whether it is Anthropic's own, and no fork. */
export const usesOriginal = (step: Step): boolean => /^anthropics\//i.test(usesOf(step)?.name ?? "");

const tracksProgress = (input: (name: string) => string): boolean => !/^(false)?$/i.test(input("track_progress"));

const isBefore = (since: string, release: string): boolean =>
  LEGACY_RELEASE.test(release) || (/^v1\.0\.\d+$/.test(release) && mayPredate(since, release));

/** With a prompt, the action starts on every event. v1 ignores the inputs that gave one before. */
export function whenItStarts(chain: CallChain, release: string, input: (name: string) => string): Launch["starts"] {
  if (LEGACY_RELEASE.test(release))
    return input("direct_prompt") || input("prompt") || !/^(tag)?$/.test(input("mode")) ? undefined : "on a mention";
  if (input("prompt")) return undefined;
  const events = eventsBehind(chain);
  const isV1 = CURRENT_RELEASE.test(release) && usesOriginal(chain.step);
  const hasUnknownCallers = chain.keepsDefaults || events.length === 0 || events.includes("workflow_call");
  const tracks = tracksProgress(input);
  const mayMention = events.some((event) => MENTION_EVENT.test(event) || (tracks && PULL_REQUEST_EVENT.test(event)));
  return !isV1 || hasUnknownCallers || mayMention ? "on a mention" : "never";
}

/** `reason` starts the sentence that tells of them. */
export function actionGrants(
  step: Step,
  release: string,
  input: (name: string) => string,
): { reason: string; mode?: string; rules: string[] } | undefined {
  const { mode, editTools, readTools, commentTool, ciTools, gitTools, pushTool, apiTools } = ACTION_GRANTS;
  const isLegacy = LEGACY_RELEASE.test(release);
  if (!isLegacy && input("prompt") && !tracksProgress(input)) return undefined;
  const reason = !usesOriginal(step)
    ? "If this fork does as the original does, it"
    : isLegacy
      ? "Before v1, the action itself"
      : "To answer a mention or track progress, the action itself";
  if (isLegacy && input("mode") === "agent") return { reason, rules: [...editTools, ...readTools] };
  const signs = input("use_commit_signing") === "true" && !input("ssh_signing_key");
  const commitsByApi = signs || (isLegacy && input("mode") === "remote-agent");
  const more = input("additional_permissions");
  const readsCi = isLegacy
    ? /actions\s*:\s*read/.test(more) || isUnread(more)
    : !isBefore(ACTION_GRANTS.ciSince, release);
  const rules = [...readTools, commentTool, ...(readsCi ? ciTools : []), ...(commitsByApi ? apiTools : gitTools)];
  if (!isBefore(ACTION_GRANTS.modeSince, release)) return { reason, mode, rules };
  return { reason, rules: [...editTools, ...rules, ...(commitsByApi ? [] : [pushTool])] };
}
