import { ours } from "../../../base/prose";
import { placeOf } from "../../../config/document";
import { isUnread, whereWritten, withoutCores } from "../../../config/launches/value";
import type { Launch } from "../../../config/types";
import { EVERYTHING, INPUTS, OUTSIDE_EVENTS } from "../../../facts/launches/action";
import type { Direction, Draft, Severity } from "../../finding";
import { eventsOf, type OptionEdit, optionEdit, takesInputs } from "./option-edits";
import { messageOf, sidesOf } from "./wording";

/** A finding about a launch. `launchFindings` adds its kind and its principal. */
export type LaunchDraft = Pick<
  Draft,
  "direction" | "severity" | "message" | "identity" | "file" | "line" | "side" | "fix" | "before" | "after" | "option"
>;

function isOpenToAnybody(launch: Launch): boolean {
  const { allowed_non_write_users: outsiders, "base action": isUnchecked } = launch.document.data;
  return Boolean(outsiders || isUnchecked) && eventsOf(launch).some((event) => OUTSIDE_EVENTS.has(event));
}

/** Whether another finding says it all. */
function isRedundant({ key, after, gained, lost }: OptionEdit, base: Launch | undefined, head: Launch): boolean {
  // The action's own inputs say nothing of a command that takes its place.
  if (Object.hasOwn(INPUTS, key)) return !takesInputs(head) && after.length === 0;
  if (key === "app token")
    return [base, head].some((launch) => String(launch?.document.data.permissions).includes("write-all"));
  const isOnBothSides = (event: string): boolean => eventsOf(base).includes(event) && eventsOf(head).includes(event);
  return key === "types" && !!base && ![...gained, ...lost].some(({ text }) => isOnBothSides(text.split(":")[0] ?? ""));
}

/** Whether an unreadable value matters little: the launch skips approval anyway, or may be no launch at all. */
function isOfLittleWeight({ key }: OptionEdit, base: Launch | undefined, head: Launch): boolean {
  const skipsApproval = (launch: Launch | undefined): boolean =>
    launch?.permissions[0]?.mode?.value === "bypassPermissions";
  return head.form === "options" || (/^(allowedTools|skills)$/.test(key) && [base, head].every(skipsApproval));
}

/** What the change to one option means, if no call shows it. */
export function compareOption(key: string, base: Launch | undefined, head: Launch): LaunchDraft | undefined {
  const edit = optionEdit(key, base, head);
  const { fact, gained, lost, isIndirect, wasDefault } = edit;
  const [looser, tighter] = fact.widens === "losing" ? [lost, gained] : [gained, lost];
  // Whatever a new restriction turns out to be, it allows nothing more.
  const onlyRestricts = fact.widens === "losing" && fact.isModelled && lost.length === 0;
  const cannotTell = !onlyRestricts && [...gained, ...looser].some(({ text }) => isUnread(text));
  const cause = (fact.widens === "losing" && !cannotTell ? lost[0] : undefined) ?? gained[0] ?? lost[0];
  if (!cause || isRedundant(edit, base, head)) return undefined;

  const isCovered = tighter.some(({ text }) => EVERYTHING.includes(text));
  const widens = fact.isCondition ? lost.length > 0 : fact.widens === "changing" || (looser.length > 0 && !isCovered);
  const isCertain = fact.widens !== "changing" && !wasDefault;
  const direction: Direction = cannotTell || (widens && !isCertain) ? "review" : widens ? "widened" : "narrowed";
  const isOpen = isOpenToAnybody(head);
  const isGrave = !wasDefault && (gained.some(({ text }) => fact.grave?.test(text)) || (fact.isGate && isOpen));
  const isMild = isIndirect || (cannotTell && isOfLittleWeight(edit, base, head));
  const severity: Severity = direction === "narrowed" ? "low" : isMild ? "medium" : isGrave ? "high" : fact.severity;
  return {
    ...placeOf(whereWritten(cause.declared)),
    ...sidesOf(edit),
    side: gained.includes(cause) ? "head" : "base",
    direction,
    severity,
    option: key,
    message: messageOf(edit, head, { cannotTell, isOpen }),
    identity: [key, ...[gained, lost].map((items) => items.map(({ text }) => withoutCores(text)).sort())],
    ...(fact.isModelled && cannotTell && { fix: { advice: ours("Write it as a literal, or as a constant.") } }),
  };
}
