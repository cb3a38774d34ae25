// One edit shifts clauses on several channels. This gathers them again, and says what the edit was.
import { groupBy, remember } from "../../../base/collections";
import { ours, type Prose, say } from "../../../base/prose";
import type { Permissions } from "../../../claude/permissions";
import type { Clause, Clauses } from "../../../claude/rule-list";
import { type Declared, placeOf } from "../../../config/document";
import type { Contest } from "./contests";
import type { Edit } from "./edit";
import type { Shift } from "./shifts";
import { toolsEdit } from "./tools-edit";

export interface Cause {
  /** The line behind it; or the mode; or the principal's list of tools. */
  origin: Declared<string> | "mode" | "tools";
  shifts: [Shift, ...Shift[]];
}

export function causesOf(shifts: Shift[]): Cause[] {
  const originOf = ({ byMode, step, clause }: Shift): Cause["origin"] =>
    step === "tools" ? "tools" : byMode ? "mode" : (clause.source ?? "mode");
  return [...groupBy(shifts, originOf)].map(([origin, group]) => ({ origin, shifts: group }));
}

const NOUNS: Record<string, string> = {
  allow: "Allow rule",
  ask: "Ask rule",
  deny: "Deny rule",
  additionalDirectories: "Working directory",
  "allowed-tools": "Grant",
  "disallowed-tools": "Limit",
  disallowedTools: "Limit",
};

function nounOf({ path }: Declared<string>, { step }: Shift): Prose {
  const key = path.findLast((part) => typeof part === "string") ?? "";
  return ours(Object.hasOwn(NOUNS, key) ? (NOUNS[key] ?? "") : step === "fence" ? "Fence" : (NOUNS[step] ?? "Option"));
}

function modeEdit(base: Permissions, head: Permissions): Edit | undefined {
  const [was, now] = [base.actor.mode, head.actor.mode];
  const line = now ?? was;
  const words =
    was && now
      ? say`Mode ${was.value} becomes ${now.value}`
      : say`Mode ${line?.value ?? ""} ${ours(now ? "set" : "removed")}`;
  return line && { ...placeOf(line), side: now ? "head" : "base", words };
}

const byText = new WeakMap<Clauses, Map<string | undefined, Clause[]>>();

/** The same rule on the other side: then the edit lies in what surrounds it. */
function twinOf({ channel, index, clause }: Shift, other: Permissions): Clause | undefined {
  const indexOf = (set: Clauses): Map<string | undefined, Clause[]> =>
    remember(byText, set, () => groupBy(set.items, ({ source }) => source?.value));
  const sets = other.steps(channel)[index]?.sets ?? [];
  return sets.map((set) => indexOf(set).get(clause.source?.value)?.[0]).find(Boolean);
}

export function editOf({ origin, shifts: [shift] }: Cause, contest: Contest): Edit {
  const { isBackwards = false } = contest;
  const [base, head] = isBackwards ? [contest.after, contest.before] : [contest.before, contest.after];
  if (origin === "tools") return toolsEdit(contest, base, head);
  const unplaced: Edit = { file: ".claude/settings.json", line: 1, side: "head", words: say`The mode changes` };
  if (origin === "mode") return modeEdit(base, head) ?? unplaced;

  const isInHead = shift.isNew !== isBackwards;
  const rule = say`${nounOf(origin, shift)} ${origin.value}`;
  const twin = twinOf(shift, isInHead ? base : head);
  if (!twin) {
    return {
      ...placeOf(origin),
      side: isInHead ? "head" : "base",
      words: say`${rule} ${ours(isInHead ? "added" : "removed")}`,
    };
  }
  const [was, now] = isInHead ? [twin, shift.clause] : [shift.clause, twin];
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
  const why = was.exception ? "has other exceptions" : "applies to other working directories";
  return { ...placeOf(now.source ?? origin), side: "head", words: say`${rule} now ${ours(why)}` };
}
