// One hook: what it runs, and the terms on which it guards.
import { excerpt, originOf } from "../../../../base/excerpt";
import { canonical, listOf, textOf, without } from "../../../../base/json";
import { listed, type Prose, say } from "../../../../base/prose";
import { commandWordsOf } from "../../../../config/servers";
import type { Hook } from "../../../../config/types";
import { HANDLER_COSMETICS, HANDLER_TERMS, HOOK_EVENTS } from "../../../../facts/hook-events";
import { isComment } from "../../../../facts/keys/vocabulary";
import { isBroken, mayCatchTools } from "./matchers";

export const isAsync = ({ handler: { value } }: Hook): boolean => value.async === true || value.asyncRewake === true;

export const isGuard = (hook: Hook): boolean => HOOK_EVENTS.get(hook.event)?.power !== undefined && !isAsync(hook);

export const mayApprove = (hook: Hook): boolean => isGuard(hook) && HOOK_EVENTS.get(hook.event)?.power === "approves";

export const isOnTools = ({ event }: Hook): boolean => HOOK_EVENTS.get(event)?.matches === "tool";

export const neverRuns = (hook: Hook): boolean => isOnTools(hook) && isBroken(matcherText(hook));

export const guardsTools = (hook: Hook): boolean => isGuard(hook) && isOnTools(hook);

/** A guard whose matcher catches no tool never guarded anything. */
export const isLiveGuard = (hook: Hook): boolean =>
  isGuard(hook) && (!isOnTools(hook) || mayCatchTools(matcherText(hook)));

export const matcherText = ({ event, matcher }: Hook): string =>
  HOOK_EVENTS.get(event)?.matches ? (matcher?.value ?? "") : "";

export const conditionOf = ({ handler }: Hook): string => textOf(handler.value.if).replace(/:\*\)$/, " *)");

const QUOTABLE = /"((?:\$CLAUDE_[A-Z_]+)?[\w./-]*)"(?![\w])/g;

/** Quotes and braces round `$CLAUDE_PROJECT_DIR` change nothing, in a line that has no other shell syntax. */
function respelled(command: string): string {
  const bare = command
    .replace(/\$\{(CLAUDE_[A-Z_]+)\}(?=["/])/g, "$$$1")
    .replace(QUOTABLE, (quoted, word) => word || quoted)
    .trim();
  return /^[\w ./$=:@-]*$/.test(bare) ? bare.replace(/ +/g, " ") : command;
}

/** What a hook runs, in a form that reformatting leaves alone. */
export function actionOf({ handler: { value } }: Hook): string {
  const action = without(
    value,
    (key) => HANDLER_TERMS.includes(key) || HANDLER_COSMETICS.includes(key) || isComment(key),
  );
  const command = typeof value.command === "string" && !value.args ? respelled(value.command) : value.command;
  return canonical({ ...action, command });
}

/** The options that say when a hook runs and how firmly it guards. */
export const termsOf = ({ handler }: Hook): string =>
  canonical(without(handler.value, (key) => !HANDLER_TERMS.includes(key)));

/** Such as "runs `./lint.sh`". */
export function deedOf({ handler: { value } }: Hook): Prose {
  if (value.type === "http") {
    const variables = listOf(value.allowedEnvVars).map(excerpt);
    const secrets = variables.length > 0 ? say` and ${listed(variables)}` : [];
    return say`sends the event's data${secrets} to ${originOf(value.url) ?? "a URL"}`;
  }
  if (value.type === "mcp_tool")
    return say`calls the MCP tool ${excerpt(`${textOf(value.server)} ${textOf(value.tool)}`)}`;
  if (value.type === "prompt") return say`asks a model`;
  if (value.type === "agent") return say`starts an agent`;
  return say`runs ${excerpt(commandWordsOf(value).join(" "))}`;
}

/** Such as "`PreToolUse` hook on `Bash`". */
export function titleOf(hook: Hook): Prose {
  const on = conditionOf(hook) || matcherText(hook);
  return say`${hook.event} hook${on && on !== "*" ? say` on ${excerpt(on)}` : []}`;
}
