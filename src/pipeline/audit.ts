import { inventoryOf } from "../analyses/audit";
import type { Audit as Unjudged } from "../analyses/audit/summary";
import { sdkHint } from "../analyses/diff/launches";
import { loadConfig } from "../config/load";
import { decide, type Judged } from "../policy/outcome";
import { standardsOf } from "../policy/standards";
import type { Policy } from "../policy/types";
import type { Snapshot } from "../source/snapshot";

export type Audit = Omit<Unjudged, "findings"> & { findings: Judged[] };

export async function auditOf(snapshot: Snapshot, policy: Policy): Promise<Audit> {
  const standards = standardsOf(policy);
  const config = await loadConfig(snapshot, standards);
  const [inventory, hint] = await Promise.all([
    inventoryOf(config, standards),
    standards.isSdkFile ? undefined : sdkHint(config),
  ]);
  const ref = snapshot.name;
  const { blocks, findings } = decide({ findings: inventory.findings, policy, base: ref, head: ref, now: new Date() });
  return {
    ...inventory,
    ref,
    blocks,
    findings,
    notices: [...policy.notices, ...inventory.notices, ...(hint ? [hint] : [])],
  };
}
