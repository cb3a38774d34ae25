// Everything that a tool call can show: who is compared (principals), which clauses differ (shifts), which calls
// they move (proof), and what that amounts to (verdicts).
import { once, remember } from "../../../base/collections";
import { Failure } from "../../../base/failure";
import { say } from "../../../base/prose";
import { Model } from "../../../claude/model";
import type { Change } from "../../change";
import { type Finding, finding } from "../../finding";
import { arrivalFindings, readOnlyBreaches } from "./agent-tools";
import { contestOf } from "./contests";
import { Judge } from "./judge";
import { liftedParameters } from "./parameters";
import { Principals, startingFolders } from "./principals";
import { skillStartFindings } from "./skill-starts";
import { withVoidedFiles } from "./voided";

export async function callFindings(change: Change): Promise<Finding[]> {
  try {
    return withVoidedFiles(change, withStartableExamples(change, await judged(change)));
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    const { snapshot, settings } = change.head;
    const place = { file: settings[0]?.document.file ?? ".claude", line: 1 };
    const message = say`This change is too large to analyse: ${error.reason}. Split it up.`;
    return [
      finding({
        kind: "undecided",
        direction: "review",
        severity: "critical",
        message,
        identity: [snapshot.name],
        ...place,
      }),
    ];
  }
}

async function judged(change: Change): Promise<Finding[]> {
  const models = { base: new Model(change.base), head: new Model(change.head) };
  const judge = new Judge(change, models);
  const principals = new Principals(change, models);
  const contests = startingFolders(change).flatMap((cwd) => {
    const main = contestOf(models, "main", "main", cwd);
    if (!main) return [];
    return [main, ...principals.under(main, judge.shifts.of(main))];
  });

  // A change past the limit is refused before any of it is searched.
  for (const contest of contests) judge.shifts.of(contest);

  const findings = [arrivalFindings(change, models), readOnlyBreaches(change, models)];
  for (const contest of contests) findings.push(await judge.widenings(contest), liftedParameters(contest));
  findings.push(await skillStartFindings(change, models.head, judge));
  // Narrowings come last, since they share the work limit. A newcomer narrows nothing by having less than its stand-in.
  for (const contest of contests) {
    const isNewcomer = contest.was !== undefined && !(contest.agent ?? contest.skill)?.base;
    if (!isNewcomer && !contest.isUnedited) findings.push(judge.narrowings(contest));
  }
  return findings.flat();
}

/** An example needs a folder to start in on both sides. */
function withStartableExamples({ base, head }: Change, findings: Finding[]): Finding[] {
  const paths = once(() => [base, head].map(({ snapshot }) => [...snapshot.entries.keys()]));
  const known = new Map([["", true]]);
  const exists = (cwd: string): boolean =>
    remember(known, cwd, () => paths().every((side) => side.some((path) => path.startsWith(`${cwd}/`))));
  return findings.map((each) => (exists(each.example?.cwd ?? "") ? each : { ...each, example: undefined }));
}
