import { SEVERITIES } from "../analyses/finding";
import { groupBy } from "../base/collections";
import { counted, ours, type Prose, say } from "../base/prose";
import { POLICY_FILE } from "../policy/load";
import { countsOf, type FindingWithStatus, isBlocking } from "../policy/outcome";
import { type History, type PastCheck, wouldBlock } from "../policy/past-checks";
import { jsonText, plainText } from "./escape";
import { findingJson, HEADER } from "./json";
import { cutShort, type Page, type Row, sentences, type Table } from "./page";
import { exampleProse, placeName, shortName } from "./wording";

/** Rows in each table that people read. JSON has them all. */
const MOST_ROWS = 8;

const blockingIn = ({ outcome }: PastCheck): FindingWithStatus[] => outcome?.findings.filter(isBlocking) ?? [];

/** How many commits have a blocking finding of each kind, or in each file. The commonest comes first. */
function blocksBy(field: "kind" | "file", checks: PastCheck[]): [name: string, commits: number][] {
  const names = checks.flatMap((check) => [...new Set(blockingIn(check).map((finding) => finding[field]))]);
  return [...groupBy(names, (name) => name)]
    .map(([name, { length }]): [string, number] => [name, length])
    .sort(([, a], [, b]) => b - a);
}

const table = (title: string, columns: string[], rows: Row[], notes?: Prose[]): Table =>
  cutShort(MOST_ROWS, { title, columns, rows, notes });

const countRows = (counts: [string, number][]): Row[] =>
  counts.map(([name, commits]) => ({ cells: [say`${commits}`, say`${name}`], details: [] }));

function blockRow(check: PastCheck): Row {
  const [worst, ...others] = blockingIn(check);
  const { commit, failure } = check;
  const cells = [ours(shortName(commit.id)), ours(worst?.severity ?? "no answer"), say`${commit.subject}`];
  const details = sentences(
    worst ? say`${placeName(worst)}: ${worst.message}` : failure,
    worst?.example && say`For example, ${exampleProse(worst.example)}.`,
    others.length > 0 && say`And ${counted(others.length, "more blocking finding")}.`,
  );
  return { cells, details };
}

/** No answer at all is worse than any severity. */
function weightOf(check: PastCheck): number {
  const [worst] = blockingIn(check);
  return worst ? SEVERITIES.indexOf(worst.severity) : SEVERITIES.length;
}

export function historyPage({ checks, proposals, stillBlocking }: History, notices: Prose[]): Page {
  const blocked = checks.filter(wouldBlock);
  const reported = checks.filter(({ outcome }) => outcome?.blocks === false && outcome.findings.length > 0);
  const proposalRows = proposals.map(({ line, clears, givesUp }) => ({
    cells: [say`${clears.length} of ${blocked.length}`, say`${line}`],
    details: [givesUp],
  }));
  const together = proposals.length > 1 ? say` With all of them, ${stillBlocking} would still block.` : [];
  const worstFirst = blocked.toSorted((a, b) => weightOf(b) - weightOf(a));
  const more = reported.length > 0 ? say`, and ${reported.length} more would have passed with findings` : [];
  return {
    title: "history",
    result: [blocked.length > 0 ? "yellow" : "green", "Checked"],
    headline: say`${blocked.length} of ${counted(checks.length, "commit")} would have blocked${more}`,
    tables: [
      table("Worst blocks", ["Commit", "Severity", "Subject", "Worst finding"], worstFirst.map(blockRow), [
        say`To see all of one commit, run ${"claude-permdiff diff --base COMMIT~ --head COMMIT"}.`,
      ]),
      table("Blocks by kind", ["Commits", "Kind", ""], countRows(blocksBy("kind", blocked))),
      table("Blocks by path", ["Commits", "File", ""], countRows(blocksBy("file", blocked))),
      table("Policy lines that would remove blocks", ["Removes", "Line", "What it gives up"], proposalRows, [
        say`Each was tried alone on the blocked commits.${together}`,
        say`Add a line to ${POLICY_FILE} only if those blocks were not deserved. Entries of one key share a list.`,
      ]),
    ],
    notices,
  };
}

export function historyJson({ checks, proposals, stillBlocking }: History, notices: Prose[]): string {
  return jsonText({
    ...HEADER,
    blocked: checks.filter(wouldBlock).length,
    byKind: blocksBy("kind", checks).map(([kind, commits]) => ({ kind, commits })),
    byPath: blocksBy("file", checks).map(([file, commits]) => ({ file, commits })),
    proposals: proposals.map(({ line, clears, givesUp }) => ({
      line,
      clears: clears.map(({ id }) => id),
      givesUp: plainText(givesUp),
    })),
    stillBlocking,
    notices: notices.map(plainText),
    commits: checks.map((check) => ({
      commit: check.commit.id,
      subject: check.commit.subject,
      verdict: check.outcome?.verdict ?? "failed",
      blocks: wouldBlock(check),
      error: check.failure && plainText(check.failure),
      counts: check.outcome && countsOf(check.outcome),
      findings: check.outcome?.findings.map(findingJson) ?? [],
    })),
  });
}
