import { parseArgs } from "node:util";
import { Failure } from "../base/failure";
import { say } from "../base/prose";
import type { ToolCall } from "../claude/decision";
import { splitRule, whyDead } from "../claude/rules";
import { ruleTarget, type Target } from "../claude/targets";
import { abilityOf, auditOf } from "../pipeline/audit";
import { loadPolicy } from "../policy/load";
import type { Policy } from "../policy/types";
import { CAN_COLUMNS, canPage, canRows } from "../report/audit/can";
import { csvText, INVENTORY_COLUMNS } from "../report/audit/csv";
import { abilityJson, auditJson, inventoryRows } from "../report/audit/json";
import { auditPage } from "../report/audit/tables";
import { jsonText } from "../report/escape";
import { HEADER } from "../report/json";
import { sarifReport } from "../report/sarif";
import { GitObjects } from "../source/objects";
import { snapshotAt } from "../source/revisions";
import type { Snapshot } from "../source/snapshot";
import { parseCall } from "./explain";
import { type Answer, FORMATS, formatAmong, policyFile, TEXT } from "./options";
import { type Forms, render } from "./render";

const AUDIT_FORMATS = [...FORMATS, "csv"] as const;
export type Format = (typeof AUDIT_FORMATS)[number];

/** The value of `--can`, and the calls that it stands for. */
export interface Can {
  text: string;
  calls: ToolCall | Target;
}

/** With a star, or as a bare name, it stands for all the calls that it would match as a deny rule. */
async function callsNamed(text: string): Promise<ToolCall | Target> {
  if (!text.includes("*") && splitRule(text).specifier !== undefined) return parseCall(text);
  const why = whyDead(text, "deny");
  if (why) throw new Failure(say`${text} matches no call: ${why}.`);
  return ruleTarget(text);
}

async function auditRepository(snapshot: Snapshot, policy: Policy, format: Format, can?: Can): Promise<Answer> {
  if (can) {
    const ability = await abilityOf(snapshot, policy, can.calls);
    const forms: Forms = {
      page: () => canPage(can.text, ability),
      json: () => jsonText({ ...HEADER, call: can.text, ...abilityJson(ability) }),
      csv: () => csvText(CAN_COLUMNS, canRows(ability)),
    };
    return { output: render(forms, format) };
  }
  const result = await auditOf(snapshot, policy, { showsEdits: format === "json" });
  const forms: Forms = {
    page: () => auditPage(result),
    json: () => auditJson(result),
    csv: () => csvText(INVENTORY_COLUMNS, inventoryRows(result.entries)),
    sarif: () => sarifReport(result.findings),
  };
  return { output: render(forms, format), blocks: result.blocks };
}

export async function audit(args: string[]): Promise<Answer> {
  const options = { ref: TEXT, policy: TEXT, format: TEXT, org: TEXT, shard: TEXT, can: TEXT };
  const { values } = parseArgs({ args, options });
  const { ref, org, shard } = values;
  const formats = AUDIT_FORMATS.filter((name) => values.can === undefined || name !== "sarif");
  const [format, policy] = [formatAmong(formats, values.format), policyFile(values.policy)];
  if (org === undefined ? shard !== undefined : ref !== undefined) {
    throw new Failure(say`${"--shard"} goes only with ${"--org"}, and ${"--ref"} only without it.`);
  }
  const can = values.can === undefined ? undefined : { text: values.can, calls: await callsNamed(values.can) };
  if (org !== undefined) {
    const { auditOrganisation } = await import("./audit-organisation");
    return auditOrganisation({ org, shard, policy }, format, can);
  }
  const snapshot = await snapshotAt(new GitObjects(), ref);
  return auditRepository(snapshot, await loadPolicy(snapshot, { replacement: policy }), format, can);
}
