import { parseArgs } from "node:util";
import { Failure } from "../base/failure";
import { say } from "../base/prose";
import { auditOf } from "../pipeline/audit";
import { loadPolicy } from "../policy/load";
import { auditJson } from "../report/audit/json";
import { auditMarkdown } from "../report/audit/markdown";
import { auditPage } from "../report/audit/tables";
import { pageText } from "../report/audit/text";
import { wantsColour } from "../report/colour";
import { sarifReport } from "../report/sarif";
import { GitObjects } from "../source/objects";
import { snapshotAt } from "../source/revisions";
import { auditOrganisation } from "./audit-organisation";
import { type Answer, formatOf, policyFile, TEXT } from "./options";

export async function audit(args: string[]): Promise<Answer> {
  const { values } = parseArgs({ args, options: { ref: TEXT, policy: TEXT, format: TEXT, org: TEXT, shard: TEXT } });
  const { ref, org, shard } = values;
  const [format, policy] = [formatOf(values.format), policyFile(values.policy)];
  if (org === undefined ? shard !== undefined : ref !== undefined) {
    throw new Failure(say`${"--shard"} goes only with ${"--org"}, and ${"--ref"} only without it.`);
  }
  if (org !== undefined) return auditOrganisation({ org, shard, format, policy });

  const snapshot = await snapshotAt(new GitObjects(), ref);
  const result = await auditOf(snapshot, await loadPolicy(snapshot, { replacement: policy }));
  const render = {
    text: () => pageText(auditPage(result), wantsColour(process.stdout)),
    markdown: () => auditMarkdown(result),
    json: () => auditJson(result),
    sarif: () => sarifReport(result.findings),
  };
  return { output: render[format](), blocks: result.blocks };
}
