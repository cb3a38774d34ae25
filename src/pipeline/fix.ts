// Applies fixes in memory, a round at a time, until none is left.
import { editsOf, type Finding, hasTrapFix, type LineEdit } from "../analyses/finding";
import { trapsOf } from "../analyses/traps";
import { loadConfig } from "../config/load";
import { policyOptionsOf } from "../policy/options";
import type { Policy } from "../policy/types";
import type { Snapshot } from "../source/snapshot";
import { edited } from "./edited";
import { blocksUnder, findChanges } from "./review";
import { isProved } from "./trap-fixes";

/** Each round applies at least one fix. A line with more rules than this takes a second run. */
const MOST_ROUNDS = 100;

interface Fixed {
  snapshot: Snapshot;
  applied: Finding[];
  /** What still blocks. */
  remaining: Finding[];
}

/** Of the fixes that edit one line, only the first can go in a round. */
function compatible(findings: Finding[]): Finding[] {
  const taken = new Set<string>();
  // Deleting a line of a list can depend on the commas of its neighbours.
  const linesOf = ({ file, line, text }: LineEdit): string[] =>
    (text === "" ? [line - 1, line] : [line]).map((at) => `${file}\0${at}`);
  return findings.filter((finding) => {
    const lines = editsOf(finding).flatMap(linesOf);
    if (lines.length === 0 || lines.some((line) => taken.has(line))) return false;
    for (const line of lines) taken.add(line);
    return true;
  });
}

/** Fixes the rules that block the change from `base`, and every trap in `head`. */
export async function applyFixes(base: Snapshot, head: Snapshot, policy: Policy): Promise<Fixed> {
  const blocks = blocksUnder(policy);
  const fixes = { blocks, areApplied: true };
  const policyOptions = { ...policyOptionsOf(policy), fixes };
  const refused = new Set<string>();
  async function trapFixes(snapshot: Snapshot): Promise<Finding[]> {
    const proved: Finding[] = [];
    for (const trap of (await trapsOf(await loadConfig(snapshot, policyOptions), policyOptions)).filter(hasTrapFix)) {
      const key = `${trap.id}\0${trap.file}`;
      if (!refused.has(key) && (await isProved(trap, snapshot, (from, to) => findChanges(from, to, policy))))
        proved.push(trap);
      else refused.add(key);
    }
    return proved;
  }

  const fixed: Fixed = { snapshot: head, applied: [], remaining: [] };
  for (let round = 0; ; round++) {
    fixed.remaining = (await findChanges(base, fixed.snapshot, policy, fixes)).filter(blocks);
    // A dead guard that comes to life may already hold what a rule would otherwise need a fix for.
    const traps = compatible(await trapFixes(fixed.snapshot));
    const next = traps.length > 0 ? traps : compatible(fixed.remaining);
    if (next.length === 0 || round === MOST_ROUNDS) return fixed;
    const snapshot = await edited(fixed.snapshot, next.flatMap(editsOf));
    const isWritten = ({ file }: Finding): boolean => snapshot.idOf(file) !== fixed.snapshot.idOf(file);
    if (!next.some(isWritten)) return fixed;
    fixed.applied.push(...next.filter(isWritten));
    fixed.snapshot = snapshot;
  }
}
