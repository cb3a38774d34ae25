// One hook: what it runs, and the terms on which it guards.
import { excerpt } from "../../../../base/excerpt";
import { canonical, listOf, textOf, without } from "../../../../base/json";
import { listed, type Prose, say } from "../../../../base/prose";
import { commandWordsOf } from "../../../../config/servers";
import type { Hook } from "../../../../config/types";
import { HANDLER_COSMETICS, HANDLER_TERMS, HOOK_EVENTS } from "../../../../facts/hook-events";
import { isComment } from "../../../../facts/keys/vocabulary";
import { catchesNothing, mayCatchTools } from "./matchers";

export const isAsync = ({ handler: { value } }: Hook): boolean => value.async === true || value.asyncRewake === true;

/** Its event waits for its answer, and goes on only if it lets it. */
export const decidesEvent = (hook: Hook): boolean =>
  /^(approves|blocks)$/.test(HOOK_EVENTS.get(hook.event)?.power ?? "") && !isAsync(hook);

export const mayApprove = (hook: Hook): boolean => HOOK_EVENTS.get(hook.event)?.power === "approves" && !isAsync(hook);

/** It is placed to decide on tool calls. Whether its code does so is for `canDecide` to say. */
export const isGuard = (hook: Hook): boolean => mayApprove(hook) && isOnTools(hook);

/** It can block a prompt, a stop or something else that is no tool call. */
export const blocksOtherThings = (hook: Hook): boolean =>
  HOOK_EVENTS.get(hook.event)?.power !== undefined && !isAsync(hook) && !isOnTools(hook);

export const isOnTools = ({ event }: Hook): boolean => HOOK_EVENTS.get(event)?.matches === "tool";

export const neverRuns = (hook: Hook): boolean => isOnTools(hook) && catchesNothing(matcherText(hook));

/** A guard whose matcher catches no tool never guarded anything. */
export const isLiveGuard = (hook: Hook): boolean => isGuard(hook) && mayCatchTools(matcherText(hook));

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

export const commandLineOf = ({ handler: { value } }: Hook): string => commandWordsOf(value).join(" ");

/** The hook on each side: its command if nothing else differs, or else all of it. */
export function writtenOf(was: Hook[], now: Hook[]): { before?: string; after?: string } {
  const restOf = (hook: Hook): string =>
    canonical([matcherText(hook), without(hook.handler.value, (key) => key === "command")]);
  const isPlain = [...was, ...now].every(
    (hook, _index, [first = hook]) =>
      !hook.handler.value.args && hook.handler.value.command && restOf(hook) === restOf(first),
  );
  const textFor = ([hook]: Hook[]): string | undefined =>
    hook && (isPlain ? commandLineOf(hook) : JSON.stringify({ matcher: hook.matcher?.value, ...hook.handler.value }));
  return { before: textFor(was), after: textFor(now) };
}

/** The options that say when a hook runs and how firmly it guards. */
export const termsOf = ({ handler }: Hook): string =>
  canonical(without(handler.value, (key) => !HANDLER_TERMS.includes(key)));

/** Such as "runs `./lint.sh`". */
export function whatItDoes({ handler: { value } }: Hook): Prose {
  if (value.type === "http") {
    const variables = listOf(value.allowedEnvVars).map(excerpt);
    const secrets = variables.length > 0 ? say` and ${listed(variables)}` : [];
    return say`sends the event's data${secrets} to ${excerpt(value.url)}`;
  }
  if (value.type === "mcp_tool")
    return say`calls the MCP tool ${excerpt(`${textOf(value.server)} ${textOf(value.tool)}`)}`;
  if (value.type === "prompt") return say`asks a model`;
  if (value.type === "agent") return say`starts an agent`;
  return say`runs ${excerpt(value.args ? commandWordsOf(value) : value.command)}`;
}

/** Such as "`PreToolUse` hook on `Bash`". */
export function titleOf(hook: Hook): Prose {
  const on = conditionOf(hook) || matcherText(hook);
  return say`${hook.event} hook${on && on !== "*" ? say` on ${excerpt(on)}` : []}`;
}
