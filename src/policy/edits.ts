// Findings about policy files. A critical one blocks at every `fail-on` but `never`.
import { type Draft, type Finding, finding } from "../analyses/finding";
import { type Prose, say } from "../base/prose";
import type { Snapshot } from "../source/snapshot";
import { faultsOf, policyFileAt, policyIdOf, policyIn } from "./load";
import { changedSharedPolicies } from "./shared";
import type { FailOn, Policy, PolicyFile } from "./types";

/** The keys that are loosened by taking entries away, so that the base has the line to show. */
const LOOSENED_BY_REMOVAL = ["approval-targets", "forbid", "read-only-agents", "sdk-files", "treat-as"];

interface Edit {
  before: PolicyFile;
  after: PolicyFile;
  isDeleted: boolean;
  /** Whether it is the policy of other repositories. */
  isShared: boolean;
  /** Changes whenever the edited file does. */
  version: string;
  failOnInput?: FailOn;
}

async function findingsOf({ before, after, isDeleted, isShared, version, failOnInput }: Edit): Promise<Finding[]> {
  const policy = isShared ? say`The policy for other repositories` : say`The policy`;
  const ofFile = isShared ? [after.file] : [];
  const about = (source: PolicyFile, line: number, message: Prose, rest?: Partial<Draft>): Finding =>
    finding({
      kind: "policy",
      direction: "review",
      severity: "critical",
      side: source === before ? "base" : "head",
      file: source.file,
      line,
      message,
      identity: [version, ...ofFile],
      ...rest,
    });

  const fails = say`every later pull request${isShared ? say` in them` : say``} would fail`;
  if (isShared && isDeleted) return [about(before, 1, say`${policy} is deleted, so ${fails}.`)];
  if (after.faults[0]) {
    return [about(after, after.faults[0].line, say`${policy} is not valid, so ${fails}.${faultsOf(after)}`)];
  }

  const { looseningsOf } = await import("./loosening");
  const edit = isDeleted ? say`deleted` : say`loosened`;
  const findings = looseningsOf(before.terms, after.terms, failOnInput).map(({ key, values, effect }) => {
    const source = after.terms[key] === undefined || LOOSENED_BY_REMOVAL.includes(key) ? before : after;
    const identity = [key, values, ...ofFile];
    return about(source, source.lineOf([key]), say`${policy} is ${edit}: ${effect}.`, { identity });
  });

  if (before.faults[0]) {
    const message = say`This repairs the policy. Check that it keeps what the faulty lines meant.${faultsOf(before)}`;
    return [...findings, about(before, before.faults[0].line, message, { severity: "low" })];
  }
  if (findings.length > 0 || JSON.stringify(before.terms) === JSON.stringify(after.terms)) return findings;
  const message = say`${policy} changes, and is no looser. That takes effect once this is merged.`;
  return [about(isDeleted ? before : after, 1, message, { direction: "note", severity: "low" })];
}

async function ownPolicyEdits(base: Snapshot, head: Snapshot, { failOnInput }: Policy): Promise<Finding[]> {
  const version = policyIdOf(head);
  if (policyIdOf(base) === version) return [];
  const [before, after] = await Promise.all([policyIn(base), policyIn(head)]);
  return findingsOf({ before, after, isDeleted: !head.entries.has(after.file), isShared: false, version, failOnInput });
}

export async function policyEdits(base: Snapshot, head: Snapshot, policy: Policy): Promise<Finding[]> {
  const shared = (await changedSharedPolicies(base, head, policy)).map(async (file) => {
    const [before, after] = await Promise.all([policyFileAt(base, file), policyFileAt(head, file)]);
    const entry = head.entries.get(file);
    return findingsOf({ before, after, isDeleted: !entry, isShared: true, version: entry?.id ?? "" });
  });
  return (await Promise.all([ownPolicyEdits(base, head, policy), ...shared])).flat();
}
