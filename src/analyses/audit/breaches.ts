// The rules and modes that approve what the policy forbids.
import { groupBy } from "../../base/collections";
import { say } from "../../base/prose";
import { isPortable } from "../../claude/channels";
import { RANK } from "../../claude/decision";
import type { Model } from "../../claude/model";
import { ruleTarget } from "../../claude/targets";
import { placeOf } from "../../config/document";
import type { Standards } from "../change";
import { type Finding, finding } from "../finding";
import { grantsOf, lineBehind } from "./grants";
import { knownNames, meetingsOf, partsOf } from "./parts";
import type { Principal } from "./principals";
import type { Searcher } from "./reach";

/** An example's `before` is what `unconfigured` decides. */
export function forbiddenGrants(
  principals: Principal[],
  forbid: Standards["forbid"],
  unconfigured: Model,
  searcher: Searcher,
): Finding[] {
  const parts = groupBy(
    forbid.flatMap(({ rule }) => partsOf(ruleTarget(rule))),
    ({ channel }) => channel,
  );
  const findings = new Map<string, Finding>();
  for (const { who, permissions, channel, step, set } of grantsOf(principals, [...parts.keys()])) {
    for (const part of parts.get(channel) ?? []) {
      for (const { clause, within } of meetingsOf(part, set, true)) {
        const source = lineBehind(clause, step, permissions);
        const identity = [part.target.name, source?.document.file, source?.value];
        if (!source || findings.has(String(identity))) continue;
        const reach = searcher.find({ permissions, channel, step, within, examples: knownNames(permissions, channel) });
        if (!reach || RANK[reach.ruling.decision] < RANK.classifier) continue;
        const { call, ruling } = reach;
        const message = say`${source.value} approves calls that match ${part.target.name}, which the policy forbids.`;
        const caller = { as: who.as, ...(who.cwd && { cwd: who.cwd }) };
        const before = unconfigured.decide(call).decision;
        const example = isPortable(call) ? { ...caller, ...call, before, after: ruling.decision } : undefined;
        const breach = { kind: "forbidden", direction: "widened", severity: "critical" } as const;
        findings.set(String(identity), finding({ ...breach, ...placeOf(source), message, example, identity }));
      }
    }
  }
  return [...findings.values()];
}
