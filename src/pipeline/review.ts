import type { PolicyOptions } from "../analyses/change";
import { compareAll } from "../analyses/diff/all-places";
import { worstFirst } from "../analyses/diff/compare";
import { type Finding, hasTrapFix, isConcern } from "../analyses/finding";
import { Failure } from "../base/failure";
import { LIMITS } from "../base/limits";
import { say } from "../base/prose";
import { loadedByNone, readChangedFiles } from "../config/changed-files";
import { loadChangedConfigs } from "../config/load";
import type { Config } from "../config/types";
import { policyEdits } from "../policy/edits";
import { loadPolicy, type PolicySources } from "../policy/load";
import { policyOptionsOf } from "../policy/options";
import { decide, type Outcome } from "../policy/outcome";
import type { RunningJob } from "../policy/own-jobs";
import { ownWorkflowEdits } from "../policy/own-workflow";
import type { Policy } from "../policy/types";
import type { Snapshot } from "../source/snapshot";

/** Everything that differs between two snapshots under a policy, worst first. */
export async function findChanges(
  base: Snapshot,
  head: Snapshot,
  policy: Policy,
  fixes?: PolicyOptions["fixes"],
  running?: RunningJob,
): Promise<Finding[]> {
  const policyOptions = { ...policyOptionsOf(policy), fixes };
  // These all start to read at the same moment, so that one request serves them.
  const [[before, after], changedFiles, ofPolicy, ofWorkflows] = await Promise.all([
    loadChangedConfigs(base, head, policyOptions),
    readChangedFiles(base, head, policyOptions),
    policyEdits(base, head, policy),
    ownWorkflowEdits(base, head, running),
  ]);
  const unloaded = loadedByNone(changedFiles, [...before, ...after]);
  const ofConfig = worstFirst([
    ...(await compareAll(before, after, policyOptions)),
    ...(unloaded.length > 0 ? (await import("../analyses/diff/unloaded")).unloadedFindings(unloaded, after[0]) : []),
  ]);
  if (policy.repairs && ofConfig.some(isConcern)) {
    const cure = say`This change repairs it, but has other edits that only a valid policy can judge. Repair it first.`;
    throw new Failure(say`${policy.repairs} ${cure}`);
  }
  const own = [...ofPolicy, ...ofWorkflows];
  const isCritical = ({ severity }: Finding): boolean => severity === "critical";
  const findings = [...own.filter(isCritical), ...ofConfig, ...own.filter((finding) => !isCritical(finding))];
  return withReleasedIds(findings, before[0], after[0], policy);
}

/** A waiver that names no finding, while something blocks, may have been written for release 1.0.0. */
async function withReleasedIds(findings: Finding[], base: Config, head: Config, policy: Policy): Promise<Finding[]> {
  const ids = new Set(findings.map(({ id }) => id));
  const unused = new Map(policy.terms.waivers.flatMap(({ id, expires }) => (ids.has(id) ? [] : [[id, expires]])));
  const blocks = blocksUnder(policy);
  if (unused.size === 0 || !findings.some(blocks)) return findings;
  const unwaived = { ...policy, terms: { ...policy.terms, waivers: [] } };
  const compare = (from: Snapshot, to: Snapshot): Promise<Finding[]> => findChanges(from, to, unwaived);
  return (await import("./former-ids")).withFormerIds({ base, head, findings, unused, blocks, compare });
}

export const blocksUnder =
  (policy: Policy) =>
  (finding: Finding): boolean =>
    decide({ findings: [finding], policy, base: "", head: "", now: new Date() }).blocks;

/** The same, with the fixes that are proved. */
export async function findChangesAndFixes(
  base: Snapshot,
  head: Snapshot,
  policy: Policy,
  running?: RunningJob,
): Promise<Finding[]> {
  const findings = await findChanges(base, head, policy, { blocks: blocksUnder(policy), areApplied: false }, running);
  if (!findings.some(hasTrapFix)) return findings;
  const { withProvedTrapFixes } = await import("./trap-fixes");
  return withProvedTrapFixes(findings, head, (from, to) => findChanges(from, to, policy), LIMITS.provedTrapFixes);
}

interface Request extends Omit<PolicySources, "change"> {
  /** The tip of the base branch, which holds the policy. */
  tip: Snapshot;
  base: Snapshot;
  head: Snapshot;
}

/** The whole review, where nobody can approve. */
export async function review({ tip, base, head, ...sources }: Request): Promise<Outcome> {
  const policy = await loadPolicy(tip, { ...sources, change: { base, head } });
  const findings = await findChangesAndFixes(base, head, policy);
  return decide({ findings, policy, base: base.name, head: head.name, now: new Date() });
}
