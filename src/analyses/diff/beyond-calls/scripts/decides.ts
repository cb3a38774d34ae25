// What the code behind a hook can answer. Code that was not walked, or not understood, can answer anything.
import { type Prose, say } from "../../../../base/prose";
import type { Hook } from "../../../../config/types";
import { isOpen, type Reach } from "../../../../reach";
import { runsChecker } from "../../../../reach/programs";

const holdsApproval = ({ effects }: Reach): boolean => effects.some(({ kind }) => kind === "approves");

export const canApprove = (reach: Reach | undefined): boolean =>
  !reach || holdsApproval(reach) || reach.gaps.length + reach.missing.length > 0 || (isOpen(reach) && reach.passesOn());

/** A sentence that keeps an approval in the code apart from one that is only not ruled out. Empty if there is neither. */
export function approvalInWords(reaches: (Reach | undefined)[]): Prose {
  if (reaches.some((reach) => !reach || holdsApproval(reach))) return say` It can approve in a person's place.`;
  return reaches.some(canApprove)
    ? say` Whether it can approve calls is not known, since not all that it runs can be checked.`
    : [];
}

export const NOW_DECIDES = say` The hook could not refuse or approve a call before, and now it may.`;

/** For an edit to what a guard runs or reads. */
export const editedGuardInWords = (reach: Reach): Prose =>
  say`That hook is a guard${holdsApproval(reach) ? say` that can approve calls` : []}, and the check cannot tell whether this tightens or loosens it.`;

/** It runs or asks something whose answer is not known. A compiler or a test runner may itself exit with 2. */
export const reliesOnOthers = (reach: Reach): boolean =>
  isOpen(reach) ||
  reach.effects.some(({ kind }) => kind === "network") ||
  reach.commands.some(({ words }) => runsChecker(words));

/** With `onFailure: "block"`, a child that only makes the hook crash refuses the call. */
export const canDecide = ({ handler }: Hook, reach: Reach | undefined): boolean =>
  !reach ||
  reach.effects.some(({ kind }) => kind === "refuses") ||
  canApprove(reach) ||
  (reliesOnOthers(reach) && (handler.value.onFailure === "block" || reach.passesOn()));
