// An organisation's audit: one row for each repository, worst first.
import { COUNTED, type Counts, type Standing } from "../../analyses/audit/summary";
import { counted, listed, say } from "../../base/prose";
import { AS_MODELLED } from "../wording";
import { type Page, type Row, resultOf, targetName } from "./page";

const COLUMNS: Record<keyof Counts, string> = {
  breaches: "Breaches",
  unanalysed: "Not analysed",
  unheld: "Skip a person",
  writable: "Writable",
  automatic: "Run by itself",
  traps: "Traps",
};

const hasNothing = (standing: Standing): boolean =>
  "summary" in standing && COUNTED.every((key) => standing.summary.counts[key] === 0);

function rowOf(standing: Standing): Row {
  const name = say`${standing.name}`;
  if ("failure" in standing) {
    return { cells: [name, ...COUNTED.map(() => say`?`)], details: [standing.failure], isAlarming: true };
  }
  const { counts, unheld, blocks } = standing.summary;
  return {
    cells: [name, ...COUNTED.map((key) => say`${counts[key]}`)],
    details: unheld.length > 0 ? [say`No person is needed for ${listed(unheld.map(targetName), 4)}.`] : [],
    isAlarming: blocks,
  };
}

export function organisationPage(standings: Standing[]): Page {
  const failed = standings.filter((standing) => "failure" in standing).length;
  const having = (key: keyof Counts): number =>
    standings.filter((each) => "summary" in each && each.summary.counts[key] > 0).length;
  const rows = standings.filter((standing) => !hasNothing(standing)).map(rowOf);
  const all = counted(standings.length, "repository", "repositories");
  return {
    headline: say`${all}: ${having("breaches")} in breach of the policy, ${having("unheld")} where an approval target can skip a person, ${failed} failed`,
    title: "audit",
    result: resultOf(
      rows.some(({ isAlarming }) => isAlarming),
      having("unheld") > 0,
    ),
    tables: [{ title: "Repositories", columns: ["Repository", ...COUNTED.map((key) => COLUMNS[key]), "Notes"], rows }],
    notices: [
      ...(rows.length < standings.length
        ? [say`Not listed: ${standings.length - rows.length} with nothing to report.`]
        : []),
      say`Audited each default branch, ${AS_MODELLED}. Run ${"claude-permdiff audit"} in a repository for its details.`,
    ],
  };
}
