import { type Draft, type Finding, finding } from "../analyses/finding";
import { type Prose, say } from "../base/prose";
import type { Snapshot } from "../source/snapshot";
import { faultsOf, policyIdOf, policyIn } from "./load";
import { looseningsOf } from "./loosening";
import type { PolicyFile } from "./parse";
import type { Policy } from "./types";

/** The keys that are loosened by taking entries away. */
const GUARDS = ["approval-targets", "forbid", "read-only-agents", "sdk-files"];

/** Findings about the policy file itself. A critical one blocks at every `fail-on` but `never`. */
export async function policyEdits(base: Snapshot, head: Snapshot, policy: Policy): Promise<Finding[]> {
  if (policyIdOf(base) === policyIdOf(head)) return [];
  const [before, after] = await Promise.all([policyIn(base), policyIn(head)]);

  const about = (source: PolicyFile, line: number, message: Prose, rest?: Partial<Draft>): Finding =>
    finding({
      kind: "policy",
      direction: "review",
      severity: "critical",
      side: source === before ? "base" : "head",
      file: source.file,
      line,
      message,
      identity: [policyIdOf(head)],
      ...rest,
    });

  if (after.faults[0]) {
    const message = say`The policy is not valid, so every later pull request would fail.${faultsOf(after)}`;
    return [about(after, after.faults[0].line, message)];
  }

  const edit = head.entries.has(after.file) ? say`loosened` : say`deleted`;
  const findings = looseningsOf(before.terms, after.terms, policy.failOnInput).map(({ key, values, effect }) => {
    const source = after.terms[key] === undefined || GUARDS.includes(key) ? before : after;
    return about(source, source.lineOf([key]), say`The policy is ${edit}: ${effect}.`, { identity: [key, values] });
  });

  if (before.faults[0]) {
    const message = say`This repairs the policy. Check that it keeps what the faulty lines meant.${faultsOf(before)}`;
    return [...findings, about(before, before.faults[0].line, message, { severity: "low" })];
  }
  if (findings.length > 0 || JSON.stringify(before.terms) === JSON.stringify(after.terms)) return findings;
  const message = say`The policy changes, and is no looser. That takes effect once this is merged.`;
  return [about(head.entries.has(after.file) ? after : before, 1, message, { direction: "note", severity: "low" })];
}
