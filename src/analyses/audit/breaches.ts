// The rules and modes that approve what the policy forbids.
import { say } from "../../base/prose";
import { isPortable } from "../../claude/channels";
import type { Model } from "../../claude/model";
import { ruleTarget } from "../../claude/targets";
import { placeOf } from "../../config/document";
import type { Standards } from "../change";
import { type Finding, finding } from "../finding";
import { NEEDS_NOBODY } from "../witness";
import { grantsOf, lineBehind } from "./grants";
import type { Principal } from "./principals";
import { channelsOf, meetings, type Searcher } from "./reach";

/** An example's `before` is what `unconfigured` decides. */
export function forbiddenGrants(
  principals: Principal[],
  forbid: Standards["forbid"],
  unconfigured: Model,
  searcher: Searcher,
): Finding[] {
  const targets = forbid.map(({ rule, except }) => ruleTarget(rule, { except }));
  const findings = new Map<string, Finding>();
  for (const { who, permissions, channel, step, set } of grantsOf(principals, [
    ...new Set(targets.flatMap(channelsOf)),
  ])) {
    for (const target of targets) {
      for (const [clause, region] of meetings(target, channel, set, true)) {
        const source = lineBehind(clause, step, permissions);
        const identity = [target.name, source?.document.file, source?.value];
        if (!source || findings.has(String(identity))) continue;
        const reach = searcher.decidedBy(permissions, channel, step, clause, { region, atLeast: NEEDS_NOBODY });
        if (!reach) continue;
        const { call, ruling } = reach;
        const message = say`${source.value} approves calls that match ${target.name}, which the policy forbids.`;
        const caller = { as: who.as, ...(who.cwd && { cwd: who.cwd }), ...(who.mode && { mode: who.mode }) };
        const before = unconfigured.decide(call).decision;
        const example = isPortable(call) ? { ...caller, ...call, before, after: ruling.decision } : undefined;
        const breach = { kind: "forbidden", direction: "widened", severity: "critical" } as const;
        findings.set(String(identity), finding({ ...breach, ...placeOf(source), message, example, identity }));
      }
    }
  }
  return [...findings.values()];
}
