import { groupBy } from "../../base/collections";
import { digestOf } from "../../base/json";
import type { Config } from "../../config/types";
import type { Change, PolicyOptions } from "../change";
import { DIRECTIONS, editsOf, type Finding, isConcern, SEVERITIES } from "../finding";
import { pairUp } from "../pairs";
import { introducedTraps } from "../traps";
import { findingsBeyondCalls } from "./beyond-calls";
import { callFindings } from "./calls";
import { explainNewlyLoaded } from "./newly-loaded";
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
    alsoIn: others.length > 0 ? others.map(({ file, line }) => ({ file, line })) : first.alsoIn,
  }));
}

export function weightOf(finding: Finding): number {
  const gravity = isConcern(finding) ? SEVERITIES.indexOf(finding.severity) + 1 : 0;
  return gravity * DIRECTIONS.length + DIRECTIONS.indexOf(finding.direction);
}

export const worstFirst = (findings: Finding[]): Finding[] => findings.sort((a, b) => weightOf(b) - weightOf(a));

/** What each analysis finds, before repeats are merged. */
export async function differences(base: Config, head: Config, policyOptions: PolicyOptions): Promise<Finding[]> {
  const agents = pairUp(base.agents, head.agents);
  const change: Change = { base, head, agents, skills: pairUp(base.skills, head.skills), policyOptions };
  const findings = [
    await callFindings(change),
    await findingsBeyondCalls(change),
    base.launches.length + head.launches.length > 0 ? await (await import("./launches")).launchFindings(change) : [],
    await introducedTraps(change),
  ];
  const found = explainNewlyLoaded(withSamplesCapped(findings.flat(), base, head), base, head);
  const needsFix = (finding: Finding): boolean => finding.rule !== undefined && !!policyOptions.fixes?.blocks(finding);
  return found.some(needsFix) ? (await import("../fixes")).withFixes(found, change, needsFix) : found;
}
