// What the code behind a hook can answer. Code that was not walked, or not understood, can answer anything.
import { isOpen, type Reach } from "../../../../reach";
import { describeCommand } from "../../../../reach/programs";

export const canApprove = (reach: Reach | undefined): boolean =>
  !reach || isOpen(reach) || reach.effects.some(({ kind }) => kind === "approves");

/** A compiler or a test runner may itself exit with 2, and a server may answer for the hook. */
export const canDecide = (reach: Reach | undefined): boolean =>
  canApprove(reach) ||
  !!reach?.effects.some(({ kind }) => kind === "refuses" || kind === "network") ||
  !!reach?.commands.some(({ words }) => describeCommand(words).only === "checks" && words[0] !== "command");
