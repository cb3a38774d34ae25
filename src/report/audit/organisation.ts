// An organisation's audit: one row for each repository, worst first.
import { type Audit, auditCounts, COUNTED, type Counts, unheldIn } from "../../analyses/audit/summary";
import type { Finding } from "../../analyses/finding";
import { counted, listed, type Prose, say } from "../../base/prose";
import type { Target } from "../../claude/targets";
import { findingJson } from "../json";
import type { Page, Row } from "../page";
import { AS_MODELLED } from "../wording";
import { type Ability, ableIn } from "./can";
import { type InventoryRow, inventoryRows } from "./json";
import { ANSWER_COLUMNS, answerRows } from "./targets";
import { resultOf, targetName } from "./wording";

/** What was found in each repository, and why the others could not be read. */
export interface Organisation<T> {
  results: (T & { name: string })[];
  failures: { name: string; failure: Prose }[];
}

/** What is kept of one repository's audit. */
interface Summary {
  ref: string;
  blocks: boolean;
  counts: Counts;
  /** The targets that need no person. */
  unheld: Target[];
  findings: Finding[];
  inventory?: InventoryRow[];
}

export const summaryOf = (audit: Audit, withInventory: boolean): Summary => ({
  ref: audit.ref,
  blocks: audit.blocks,
  counts: auditCounts(audit),
  unheld: unheldIn(audit.targets),
  findings: audit.findings,
  inventory: withInventory ? inventoryRows(audit.entries) : undefined,
});

export const summaryJson = ({ unheld, findings, inventory, ...rest }: Summary): object => ({
  ...rest,
  unheld: unheld.map(({ name }) => name),
  findings: findings.map(findingJson),
  inventory,
});

const COLUMNS: Record<keyof Counts, string> = {
  breaches: "Breaches",
  unanalysed: "Not analysed",
  unheld: "Skip a person",
  writable: "Writable",
  automatic: "Run by itself",
  traps: "Traps",
};

/** A repository that could not be read may hide anything, so these lead. */
const failureRows = ({ failures }: Organisation<unknown>, columns: number): Row[] =>
  failures.map(({ name, failure }) => ({
    cells: [say`${name}`, ...Array.from({ length: columns }, () => say`?`)],
    details: [failure],
    isAlarming: true,
  }));

const sizeOf = ({ results, failures }: Organisation<unknown>): Prose =>
  counted(results.length + failures.length, "repository", "repositories");

const FOOTER = say`Audited each default branch, ${AS_MODELLED}. Run ${"claude-permdiff audit"} in a repository for its details.`;

export function organisationPage(organisation: Organisation<Summary>): Page {
  const { results, failures } = organisation;
  const having = (key: keyof Counts): number => results.filter(({ counts }) => counts[key] > 0).length;
  const notable = results.filter(({ counts }) => COUNTED.some((key) => counts[key] > 0));
  const rows = notable.map(
    ({ name, counts, unheld, blocks }): Row => ({
      cells: [say`${name}`, ...COUNTED.map((key) => say`${counts[key]}`)],
      details: unheld.length > 0 ? [say`No person is needed for ${listed(unheld.map(targetName), 4)}.`] : [],
      isAlarming: blocks,
    }),
  );
  const columns = ["Repository", ...COUNTED.map((key) => COLUMNS[key]), "Notes"];
  const quiet = results.length - notable.length;
  return {
    title: "audit",
    result: resultOf(
      failures.length > 0 || results.some(({ blocks }) => blocks),
      having("unheld") + having("breaches") > 0,
    ),
    headline: say`${sizeOf(organisation)}: ${having("breaches")} in breach of the policy, ${having("unheld")} where an approval target can skip a person, ${failures.length} failed`,
    tables: [{ title: "Repositories", columns, rows: [...failureRows(organisation, COUNTED.length), ...rows] }],
    notices: [...(quiet > 0 ? [say`Not listed: ${quiet} with nothing to report.`] : []), FOOTER],
  };
}

export function organisationCanPage(call: string, organisation: Organisation<Ability>): Page {
  const { results, failures } = organisation;
  const able = results.filter((result) => ableIn(result).length > 0);
  const rows = able.flatMap(({ name, answers }) =>
    answerRows(answers, call)
      .filter(({ isAlarming }) => isAlarming)
      .map((row) => ({ ...row, cells: [say`${name}`, ...row.cells] })),
  );
  const columns = ["Repository", ...ANSWER_COLUMNS];
  return {
    title: "audit",
    result: able.length > 0 ? ["yellow", "Yes"] : failures.length > 0 ? ["red", "Unknown"] : ["green", "No"],
    headline: say`in ${able.length} of ${sizeOf(organisation)} somebody can make ${call} with no person asked, ${failures.length} failed`,
    tables: [{ title: "Who can", columns, rows: [...failureRows(organisation, 3), ...rows] }],
    notices: [FOOTER],
  };
}
