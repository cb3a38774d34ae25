import { groupBy } from "../../base/collections";
import { canonical, digestOf } from "../../base/json";
import { plain } from "../../base/prose";
import type { Config } from "../../config/types";
import type { Change, PolicyOptions } from "../change";
import { DIRECTIONS, editsOf, type Finding, isConcern, type OtherPlace, SEVERITIES } from "../finding";
import { pairUp } from "../pairs";
import { introducedTraps } from "../traps";
import { findingsBeyondCalls } from "./beyond-calls";
import { callFindings } from "./calls";
import { explainIgnoredPlugin, explainNewlyLoaded } from "./newly-loaded";
import { withSamplesCapped } from "./sample-folders";

/** The same edit in many files is one finding. Its id names everybody affected, so it changes when one joins. */
export function merged(findings: Finding[]): Finding[] {
  const groups = groupBy(findings, ({ id }) => id);
  const idFor = (id: string, group: Finding[]): string =>
    digestOf([id, group.map(({ principal = "" }) => principal).sort()]);
  const ids = new Map([...groups].map(([id, group]) => [id, idFor(id, group)]));
  return [...groups].map(([id, [first, ...others]]) => ({
    ...first,
    id: ids.get(id) ?? id,
    formerIds: first.formerIds?.map((former) => idFor(former, [first, ...others])),
    cause: first.cause && ids.get(first.cause),
    fix: first.fix && others.length > 0 ? { ...first.fix, edits: [first, ...others].flatMap(editsOf) } : first.fix,
    alsoIn: others.length > 0 ? others.map((other) => placeBeside(first, other)) : first.alsoIn,
  }));
}

/** One id may cover a rule that took effect in another way, or a tool whose call is decided otherwise. */
function placeBeside(first: Finding, { file, line, rule, message, example }: Finding): OtherPlace {
  const callOf = (it: Finding["example"]): string => canonical([it?.tool, it?.input, it?.after]);
  const isSame = callOf(example) === callOf(first.example) && (!rule || plain(message) === plain(first.message));
  return isSame ? { file, line } : { file, line, isOnlySimilar: true };
}

export function weightOf(finding: Finding): number {
  const gravity = isConcern(finding) ? SEVERITIES.indexOf(finding.severity) + 1 : 0;
  return gravity * DIRECTIONS.length + DIRECTIONS.indexOf(finding.direction);
}

export const worstFirst = (findings: Finding[]): Finding[] => findings.sort((a, b) => weightOf(b) - weightOf(a));

/** What each analysis finds, before repeats are merged. */
export async function differences(base: Config, head: Config, policyOptions: PolicyOptions): Promise<Finding[]> {
  const isOnePlugin = head.setup?.plugin !== undefined;
  const [agents, skills] = [
    pairUp(base.agents, head.agents, isOnePlugin),
    pairUp(base.skills, head.skills, isOnePlugin),
  ];
  const change: Change = { base, head, agents, skills, policyOptions };
  const findings = [
    await callFindings(change),
    await findingsBeyondCalls(change),
    base.launches.length + head.launches.length > 0 ? await (await import("./launches")).launchFindings(change) : [],
    await introducedTraps(change),
  ];
  const found = explainIgnoredPlugin(
    explainNewlyLoaded(withSamplesCapped(findings.flat(), base, head), base, head),
    head,
  );
  const needsFix = (finding: Finding): boolean => finding.rule !== undefined && !!policyOptions.fixes?.blocks(finding);
  return found.some(needsFix) ? (await import("../fixes")).withFixes(found, change, needsFix) : found;
}
