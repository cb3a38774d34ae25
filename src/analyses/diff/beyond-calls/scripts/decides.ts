// What the code behind a hook can answer. Code that was not walked, or not understood, can answer anything.
import { type Prose, say } from "../../../../base/prose";
import { isOpen, type Reach } from "../../../../reach";
import { describeCommand } from "../../../../reach/programs";

const holdsApproval = ({ effects }: Reach): boolean => effects.some(({ kind }) => kind === "approves");

export const canApprove = (reach: Reach | undefined): boolean => !reach || isOpen(reach) || holdsApproval(reach);

/** A sentence that keeps an approval in the code apart from one that is only not ruled out. Empty if there is neither. */
export function approvalInWords(reaches: (Reach | undefined)[]): Prose {
  if (reaches.some((reach) => !reach || holdsApproval(reach))) return say` It can approve in a person's place.`;
  return reaches.some(canApprove)
    ? say` Whether it can approve calls is not known, since not all that it runs can be checked.`
    : [];
}

/** For an edit to what a guard runs or reads. */
export const editedGuardInWords = (reach: Reach): Prose =>
  say`That hook is a guard${holdsApproval(reach) ? say` that can approve calls` : []}, and the check cannot tell whether this tightens or loosens it.`;

/** A compiler or a test runner may itself exit with 2, and a server may answer for the hook. */
export const canDecide = (reach: Reach | undefined): boolean =>
  canApprove(reach) ||
  !!reach?.effects.some(({ kind }) => kind === "refuses" || kind === "network") ||
  !!reach?.commands.some(({ words }) => describeCommand(words).only === "checks" && words[0] !== "command");
