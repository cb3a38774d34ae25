import { inventoryOf, whoCan } from "../analyses/audit";
import type { Audit as Unjudged } from "../analyses/audit/summary";
import { Failure } from "../base/failure";
import { LIMITS } from "../base/limits";
import { say } from "../base/prose";
import type { ToolCall } from "../claude/decision";
import type { Target } from "../claude/targets";
import { loadConfigs } from "../config/load";
import { policyOptionsOf } from "../policy/options";
import { decide, type FindingWithStatus } from "../policy/outcome";
import type { Policy } from "../policy/types";
import type { Ability } from "../report/audit/can";
import type { Snapshot } from "../source/snapshot";
import { findChanges } from "./review";
import { type Compare, withProvedTrapFixes } from "./trap-fixes";

export type Audit = Omit<Unjudged, "findings"> & { findings: FindingWithStatus[] };

const ENTRIES_PER_PROOF = 1000;

/** Only JSON shows the edit that fixes a trap, and each costs a proof. */
export async function auditOf(snapshot: Snapshot, policy: Policy, { showsEdits = true } = {}): Promise<Audit> {
  const policyOptions = policyOptionsOf(policy);
  const configs = await loadConfigs(snapshot, policyOptions);
  const inventory = await inventoryOf(configs, policyOptions);
  const { unsearched } = configs[0];
  const hint =
    unsearched &&
    say`${unsearched} scripts and source files were not searched for launches. Name those that use the Agent SDK in ${"sdk-files"}.`;
  const ref = snapshot.name;
  // Each proof reads all the configuration again, so a large one gets fewer.
  const proofs = Math.floor(LIMITS.provedTrapFixes / Math.ceil((inventory.entries.length + 1) / ENTRIES_PER_PROOF));
  const compare: Compare = (from, to) => findChanges(from, to, policy);
  const proved = await withProvedTrapFixes(inventory.findings, snapshot, compare, showsEdits ? proofs : 0);
  const { blocks, findings } = decide({ findings: proved, policy, base: ref, head: ref, now: new Date() });
  return {
    ...inventory,
    ref,
    blocks,
    findings,
    notices: [...policy.notices, ...inventory.notices, ...(hint ? [hint] : [])],
  };
}

export async function abilityOf(snapshot: Snapshot, policy: Policy, what: ToolCall | Target): Promise<Ability> {
  const { answers, isSure } = await whoCan(await loadConfigs(snapshot, policyOptionsOf(policy)), what);
  if (isSure) return { ref: snapshot.name, answers };
  throw new Failure(
    say`Some configuration cannot be analysed, and may hide a grant. ${"claude-permdiff audit"} names it.`,
  );
}
