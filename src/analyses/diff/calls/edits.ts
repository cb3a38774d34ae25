// Which line a cause comes from, and what happened to it.

import { groupBy, remember } from "../../../base/collections";
import { ours, type Prose, say } from "../../../base/prose";
import { setsOf } from "../../../claude/order";
import type { Permissions } from "../../../claude/permissions";
import type { Clause, Clauses } from "../../../claude/rule-list";
import { type Declared, placeOf } from "../../../config/document";
import { actionReasonFor, isActionDefault } from "../../../config/launches/value";
import type { Skill } from "../../../config/types";
import type { Changed } from "../../witness";
import { promptEdit } from "../launches/prompt-commands";
import type { Cause } from "./cause";
import { type BlamedLine, toolsEdit } from "./tools-edit";

const NOUNS: Record<string, string> = {
  allow: "Allow rule",
  ask: "Ask rule",
  deny: "Deny rule",
  additionalDirectories: "Working directory",
  "allowed-tools": "Grant",
  "disallowed-tools": "Limit",
  disallowedTools: "Limit",
};

function nounOf({ path }: Declared<string>, { row: { name: step } }: Changed): Prose {
  const key = path.findLast((part) => typeof part === "string") ?? "";
  return ours(Object.hasOwn(NOUNS, key) ? (NOUNS[key] ?? "") : step === "fence" ? "Fence" : (NOUNS[step] ?? "Option"));
}

/** claude-code-action sets a mode and allows some tools by itself, in a step with no `prompt` or with `track_progress`. */
function defaultEdit(declared: Declared<string>, isInHead: boolean, grant: Prose): BlamedLine {
  const words = isInHead
    ? say`${ours(actionReasonFor(declared) ?? "")} ${grant}`
    : say`The action no longer ${grant} by itself`;
  return { ...placeOf(declared), side: isInHead ? "head" : "base", words };
}

function modeEdit(base: Permissions, head: Permissions): BlamedLine | undefined {
  const [was, now] = [base.actor.mode, head.actor.mode];
  const line = now ?? was;
  if (line && isActionDefault(line)) return defaultEdit(line, line === now, say`sets the mode ${line.value}`);
  const words =
    was && now
      ? say`Mode ${was.value} becomes ${now.value}`
      : say`Mode ${line?.value ?? ""} ${ours(now ? "set" : "removed")}`;
  return line && { ...placeOf(line), side: now ? "head" : "base", words };
}

const byText = new WeakMap<Clauses, Map<string | undefined, Clause[]>>();

/** The same rule on the other side: then the edit lies in what surrounds it. */
function sameRuleIn({ channel, row, clause }: Changed, other: Permissions): Clause | undefined {
  const indexOf = (set: Clauses): Map<string | undefined, Clause[]> =>
    remember(byText, set, () => groupBy(set.items, ({ source }) => source?.value));
  const sets = setsOf(other.order(channel), row.name);
  return sets.map((set) => indexOf(set).get(clause.source?.value)?.[0]).find(Boolean);
}

/** Whether its frontmatter is invalid, or the rule's key lies in the body, as it does below a comment or a stray `---`. */
function isUnread({ fault, document, body }: Skill, { path: [key = ""], value }: Declared<string>): boolean {
  // Below a code fence, the key is only an example.
  const [prose = ""] = body.split("```", 1);
  return !!fault || (!(key in document.data) && prose.includes(`\n${key}:`) && prose.includes(value));
}

export function editOf({ origin, pair, changed: [changed] }: Cause): BlamedLine {
  const { isReversed = false } = pair;
  const [base, head] = isReversed ? [pair.after, pair.before] : [pair.before, pair.after];
  if (origin === "tools") return toolsEdit(pair, base, head);
  const unplaced: BlamedLine = { file: ".claude/settings.json", line: 1, side: "head", words: say`The mode changes` };
  if (origin === "mode") return modeEdit(base, head) ?? unplaced;

  const isInHead = (changed.how === "added") !== isReversed;
  const rule = say`${nounOf(origin, changed)} ${origin.value}`;
  const kept = sameRuleIn(changed, isInHead ? base : head);
  const lock = (isInHead ? base : head).session.managedRulesOnly;
  if (!kept && lock && !(isInHead ? head : base).session.managedRulesOnly) {
    const words = say`${"allowManagedPermissionRulesOnly"} ${ours(isInHead ? "removed" : "set")}, which affects ${origin.value}`;
    return { ...placeOf(lock), side: isInHead ? "base" : "head", words };
  }
  const { base: shadow, head: skill } = pair.skill ?? {};
  if (!kept && pair.isUnshadowed && shadow && skill && [shadow, skill].some((it) => it.document === origin.document)) {
    const words = say`This file no longer hides ${skill.path}, which ${ours(isInHead ? "has" : "lacks")} ${origin.value}`;
    return { file: shadow.document.file, line: 1, side: "base", words };
  }
  const [own, other] = isInHead ? [skill, shadow] : [shadow, skill];
  if (!kept && skill && other && own?.document === origin.document && !own.fault && isUnread(other, origin)) {
    const words = isInHead
      ? say`${rule} takes effect, as frontmatter that Claude Code could not read is repaired`
      : say`${rule} lapses, as Claude Code can no longer read the frontmatter`;
    return { ...placeOf(origin), side: isInHead ? "head" : "base", words };
  }
  const byPrompt = !kept && promptEdit(origin, pair, isInHead);
  if (byPrompt) return byPrompt;
  if (!kept && isActionDefault(origin)) return defaultEdit(origin, isInHead, say`allows ${origin.value}`);
  if (!kept && isInHead && pair.was === "main" && pair.baseLaunch)
    return { ...placeOf(origin), side: "head", words: say`${rule} takes effect, as the step now starts` };
  if (!kept) {
    return {
      ...placeOf(origin),
      side: isInHead ? "head" : "base",
      words: say`${rule} ${ours(isInHead ? "added" : "removed")}`,
    };
  }
  const [was, now] = isInHead ? [kept, changed.clause] : [changed.clause, kept];
  const link = now.link ?? was.link;
  if (link !== undefined) {
    return {
      ...placeOf(now.source ?? origin),
      side: "head",
      words: say`${rule} names the link ${link}, which changed`,
    };
  }
  if (now.exception && now.exception.value !== was.exception?.value) {
    return { ...placeOf(now.exception), side: "head", words: say`${rule} gains the exception ${now.exception.value}` };
  }
  if (/\$\{CLAUDE_(PLUGIN_ROOT|SKILL_DIR)\}/.test(origin.value) && shadow?.path !== skill?.path) {
    return { ...placeOf(now.source ?? origin), side: "head", words: say`${rule} follows the skill to another folder` };
  }
  const isCommand = changed.channel.family === "command";
  const why = isCommand
    ? "meets other deny rules"
    : was.exception
      ? "has other exceptions"
      : "applies to other working directories";
  return { ...placeOf(now.source ?? origin), side: "head", words: say`${rule} now ${ours(why)}` };
}
