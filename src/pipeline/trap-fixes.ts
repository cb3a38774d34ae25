// A trap's fix is offered only once it is shown to clear the trap, to bring in no other, and to widen nothing.
import { editsOf, type Finding, hasTrapFix, isConcern } from "../analyses/finding";
import type { Snapshot } from "../source/snapshot";
import { edited } from "./edited";

export type Compare = (from: Snapshot, to: Snapshot) => Promise<Finding[]>;

const isTrap = ({ direction, fix }: Finding): boolean => direction === "note" && fix !== undefined;

export async function isProved(trap: Finding, head: Snapshot, compare: Compare): Promise<boolean> {
  const fixed = await edited(head, editsOf(trap));
  if ((await compare(head, fixed)).some((each) => isConcern(each) || isTrap(each))) return false;
  // Undoing the fix brings the trap in, so the fix had cleared it.
  return (await compare(fixed, head)).some(({ kind, file }) => kind === trap.kind && file === trap.file);
}

/** A fix that is not proved keeps its advice and loses its edits. Repairing a dead allow rule is one, since it widens. */
export async function withProvedTrapFixes(
  findings: Finding[],
  head: Snapshot,
  compare: Compare,
  most: number,
): Promise<Finding[]> {
  const proved = new Set<Finding>();
  for (const trap of findings.filter(hasTrapFix).slice(0, most))
    if (await isProved(trap, head, compare)) proved.add(trap);
  return findings.map((each) =>
    each.fix && hasTrapFix(each) && !proved.has(each) ? { ...each, fix: { advice: each.fix.advice } } : each,
  );
}
