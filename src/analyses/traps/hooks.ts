// Hooks that never run, in whole or in part, because of what they are asked to match.
import { distinctBy } from "../../base/collections";
import { excerpt } from "../../base/excerpt";
import { listed, type Prose, say } from "../../base/prose";
import { isMcpTool, splitRule } from "../../claude/rules";
import { asText, below, declaredAt, membersOf, placeOf } from "../../config/document";
import type { Dropped, Hook } from "../../config/types";
import { isComment } from "../../facts/keys/vocabulary";
import { TOOLS } from "../../facts/tools";
import { HOOK_KEYS } from "../../facts/traps";
import { isOnTools } from "../diff/beyond-calls/hooks/handlers";
import { matcherOf, mayCatchTools, toolsCaughtBy } from "../diff/beyond-calls/hooks/matchers";
import { toolMeantBy } from "./rules";
import { swap } from "./suggestions";
import { type Trap, widening } from "./trap";
import { droppedTraps, unknownKey } from "./unread";

/** The matcher that was meant, where a name is misspelt or an MCP server stands without its tools. */
function matcherMeantBy(text: string): string | undefined {
  if (/^mcp__[\w-]+$/.test(text)) return `${text}__.*`;
  const names = text.split(/[,|]/).map(toolMeantBy);
  return names.every(Boolean) ? names.join("|") : undefined;
}

function isDead(text: string): boolean {
  const isRule = TOOLS.has(splitRule(text).tool) && text.includes("(");
  if (toolsCaughtBy(text)?.length !== 0) return false;
  return isRule || matcherMeantBy(text) !== undefined || !mayCatchTools(text);
}

function adviceOn(text: string): Prose {
  const [meant, { tool }] = [matcherMeantBy(text), splitRule(text)];
  if (meant) return say`Write ${meant}.`;
  return TOOLS.has(tool)
    ? say`Match ${tool}, and put a rule in the handler's ${"if"}.`
    : say`Name tools, as in ${"Edit|Write"}.`;
}

function deadMatcher({ event, matcher }: Hook): Trap[] {
  if (!matcher) return [];
  const { value } = matcher;
  const trap = { kind: "dead-matcher", ...placeOf(matcher), about: `${event} ${value}` } as const;
  if (isDead(value)) {
    const meant = matcherMeantBy(value);
    const message = say`The matcher ${excerpt(value)} fits no tool's name, so this ${event} hook never runs.`;
    const advice = say`${adviceOn(value)} The hook then starts to run.${widening(true)}`;
    return [{ ...trap, message, advice, edit: meant ? swap(value, meant) : undefined }];
  }
  // A name that no tool has is harmless beside the tool that was meant, or when it is another program's.
  const parts = /^[\w ,|-]+$/.test(value) ? value.split(/[,|]/) : (value.match(/(?:\([^)]*\)?|[^|(])+/g) ?? []);
  const { catches } = matcherOf(value);
  const lost = parts
    .map((part) => part.trim())
    .filter((part) => {
      const { tool } = splitRule(part);
      const meant = TOOLS.has(tool) ? tool : isMcpTool(part) ? part : toolMeantBy(part);
      return meant !== undefined && (isMcpTool(meant) ? /^[\w ,|-]+$/.test(value) : !catches(meant)) && isDead(part);
    });
  const [first] = lost;
  if (first === undefined) return [];
  const message = say`In this matcher no tool's name fits ${listed(lost.map(excerpt), 3)}, so the ${event} hook does not see those calls.`;
  return [{ ...trap, message, advice: say`${adviceOn(first)}${widening(true)}` }];
}

/** Why an `if` lets no call through, if that is so. */
function whyNever(condition: string, hook: Hook): Prose | undefined {
  if (!isOnTools(hook)) return say`only events about tool calls take a condition`;
  const { tool, specifier = "" } = splitRule(condition);
  if (/\)\s*(\|\|?|&&|,| or | )\s*[A-Z]\w+\(/.test(specifier)) return say`it takes one rule, and no list`;
  if (isMcpTool(tool) && /^[\w*-]+$/.test(tool)) return undefined;
  if (!TOOLS.has(tool))
    return /^[A-Z*][\w*]*$/.test(tool) ? undefined : say`it must be one rule, such as ${"Bash(git *)"}`;
  const isCaught = matcherOf(hook.matcher?.value).catches(tool) !== false;
  return isCaught ? undefined : say`the matcher lets no ${tool} call reach it`;
}

function deadCondition(hook: Hook): Trap[] {
  const condition = asText(below(hook.handler, "if"));
  const why = condition?.value && whyNever(condition.value, hook);
  if (!condition || !why) return [];
  const message = say`The condition ${excerpt(condition.value)} never holds, so this ${hook.event} hook never runs: ${why}.`;
  const advice = say`Give each rule a handler of its own, under a matcher for its tool.${widening(true)}`;
  return [
    { kind: "dead-matcher", ...placeOf(condition), about: `${hook.event} if ${condition.value}`, message, advice },
  ];
}

function unreadKeys({ handler }: Hook): Dropped[] {
  const group = declaredAt(handler.document, ...handler.path.slice(0, -2));
  return Object.entries({ group, handler }).flatMap(([part, map]) =>
    membersOf(map)
      .filter(([key]) => !HOOK_KEYS[part as keyof typeof HOOK_KEYS].includes(key) && !isComment(key))
      .filter(([key]) => !HOOK_KEYS.labels.includes(key))
      .map(([key, at]) => {
        const isMisplaced = [...HOOK_KEYS.group, ...HOOK_KEYS.handler].includes(key);
        const place = part === "group" ? say`into the handler` : say`out of the handler, beside ${"hooks"}`;
        return { ...unknownKey(at, key), advice: isMisplaced ? say`Move it ${place}.` : say`Remove it.` };
      }),
  );
}

export const hookTraps = (hooks: readonly Hook[]): Trap[] => [
  ...distinctBy(hooks.filter(isOnTools), ({ matcher }) => matcher).flatMap(deadMatcher),
  ...hooks.flatMap(deadCondition),
  ...droppedTraps(hooks.flatMap(unreadKeys)),
];
