import { parseArgs } from "node:util";
import { setFlagsFromString } from "node:v8";
import { worstFirst } from "../analyses/audit/summary";
import { Failure } from "../base/failure";
import { digestOf } from "../base/json";
import { listed, say } from "../base/prose";
import type { ToolCall } from "../claude/decision";
import { splitRule, whyDead } from "../claude/rules";
import { ruleTarget, type Target } from "../claude/targets";
import { abilityOf, auditOf } from "../pipeline/audit";
import { loadPolicy } from "../policy/load";
import type { Policy } from "../policy/types";
import { type Ability, CAN_COLUMNS, canPage, canRows } from "../report/audit/can";
import { type CsvRow, csvText, INVENTORY_COLUMNS } from "../report/audit/csv";
import { answerJson, auditJson, HEADER, inventoryRows } from "../report/audit/json";
import {
  type Organisation,
  organisationCanPage,
  organisationPage,
  summaryJson,
  summaryOf,
} from "../report/audit/organisation";
import { auditPage } from "../report/audit/tables";
import { jsonText, plainText } from "../report/escape";
import { sarifReport } from "../report/sarif";
import { GitObjects } from "../source/objects";
import { snapshotAt } from "../source/revisions";
import type { Snapshot } from "../source/snapshot";
import type { Request } from "./audit-organisation";
import { parseCall } from "./explain";
import { type Answer, FORMATS, formatAmong, policyFile, print, TEXT } from "./options";
import { type Forms, render } from "./render";

const AUDIT_FORMATS = [...FORMATS, "csv"] as const;
type Format = (typeof AUDIT_FORMATS)[number];

/** With a star, or as a bare name, it stands for all the calls that it would match as a deny rule. */
async function callsNamed(text: string): Promise<ToolCall | Target> {
  if (!text.includes("*") && splitRule(text).specifier !== undefined) return parseCall(text);
  const why = whyDead(text, "deny");
  if (why) throw new Failure(say`${text} matches no call: ${why}.`);
  return ruleTarget(text);
}

const abilityJson = ({ answers, ...rest }: Ability): object => ({ ...rest, answers: answers.map(answerJson) });

async function auditRepository(snapshot: Snapshot, policy: Policy, format: Format, can?: string): Promise<Answer> {
  if (can !== undefined) {
    const ability = await abilityOf(snapshot, policy, await callsNamed(can));
    const forms: Forms = {
      page: () => canPage(can, ability),
      json: () => jsonText({ ...HEADER, call: can, ...abilityJson(ability) }),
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

const repositoriesJson = <T>({ results, failures }: Organisation<T>, jsonOf: (result: T) => object): object[] => [
  ...failures.map(({ name, failure }) => ({ name, failure: plainText(failure) })),
  ...results.map(jsonOf),
];

/** By name, so that two files can be compared. A repository that failed gets a row, or it would look empty. */
const repositoriesCsv = <T>(
  { results, failures }: Organisation<T>,
  columns: string[],
  rowsOf: (result: T) => CsvRow[],
): string =>
  csvText(
    ["repository", ...columns, "failure"],
    [
      ...failures.map(({ name, failure }) => ({ repository: name, failure: plainText(failure) })),
      ...results.flatMap((result) => rowsOf(result).map((row) => ({ repository: result.name, ...row }))),
    ],
  );

/** The output is printed even when it is incomplete. */
function answerFor({ failures }: Organisation<unknown>, answer: Answer): Answer {
  if (failures.length === 0) return answer;
  print(answer);
  throw new Failure(say`The report is incomplete: ${listed(failures.map(({ name }) => name))} could not be audited.`);
}

async function auditOrganisation(request: Request, format: Format, can?: string): Promise<Answer> {
  const { visitOrganisation } = await import("./audit-organisation");
  if (can !== undefined) {
    const calls = await callsNamed(can);
    const found = await visitOrganisation(request, (snapshot, policy) => abilityOf(snapshot, policy, calls));
    const forms: Forms = {
      page: () => organisationCanPage(can, found),
      json: () => jsonText({ ...HEADER, call: can, repositories: repositoriesJson(found, abilityJson) }),
      csv: () => repositoriesCsv(found, CAN_COLUMNS, canRows),
    };
    return answerFor(found, { output: render(forms, format) });
  }
  const found = await visitOrganisation(request, async (snapshot, policy) =>
    summaryOf(
      await auditOf(snapshot, policy, { showsEdits: format === "json" }),
      format === "json" || format === "csv",
    ),
  );
  const ranked = { ...found, results: found.results.toSorted((a, b) => worstFirst(a.counts, b.counts)) };
  // One run holds them all, so each path starts with its repository.
  const placed = ranked.results.flatMap(({ name, findings }) =>
    findings.map((finding) => ({ ...finding, id: digestOf([name, finding.id]), file: `${name}/${finding.file}` })),
  );
  const forms: Forms = {
    page: () => organisationPage(ranked),
    json: () => jsonText({ ...HEADER, repositories: repositoriesJson(ranked, summaryJson) }),
    csv: () => repositoriesCsv(found, INVENTORY_COLUMNS, ({ inventory = [] }) => inventory),
    sarif: () => sarifReport(placed),
  };
  return answerFor(found, { output: render(forms, format), blocks: found.results.some(({ blocks }) => blocks) });
}

export async function audit(args: string[]): Promise<Answer> {
  // V8 lets a heap grow fourfold between collections. An audit makes much garbage, so that doubles what it takes.
  setFlagsFromString("--heap-growing-percent=20");
  const options = { ref: TEXT, policy: TEXT, format: TEXT, org: TEXT, shard: TEXT, can: TEXT };
  const { values } = parseArgs({ args, options });
  const { ref, org, shard, can } = values;
  const formats = AUDIT_FORMATS.filter((name) => can === undefined || name !== "sarif");
  const [format, policy] = [formatAmong(formats, values.format), policyFile(values.policy)];
  if (org === undefined ? shard !== undefined : ref !== undefined) {
    throw new Failure(say`${"--shard"} goes only with ${"--org"}, and ${"--ref"} only without it.`);
  }
  if (org !== undefined) return auditOrganisation({ org, shard, policy }, format, can);
  const snapshot = await snapshotAt(new GitObjects(), ref);
  return auditRepository(snapshot, await loadPolicy(snapshot, { replacement: policy }), format, can);
}
