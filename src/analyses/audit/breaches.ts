// The rules, modes and hooks that approve what the policy forbids, or wants a person to see.

import { ours, say } from "../../base/prose";
import { isPortable } from "../../claude/channels";
import { STEPS } from "../../claude/decision";
import type { Model } from "../../claude/model";
import { policyTarget } from "../../claude/targets";
import { placeOf } from "../../config/document";
import { isSampleFolder } from "../../config/places";
import { ownSettings, type PolicyOptions } from "../change";
import { actionOf } from "../diff/beyond-calls/hooks/handlers";
import { cappedAt } from "../diff/sample-folders";
import { type Finding, finding } from "../finding";
import { NEEDS_NOBODY } from "../witness";
import { channelsOf, clausesMeeting } from "./clauses";
import { needsNobody, type TargetRow } from "./cross-check";
import { grantsOf, lineBehind } from "./grants";
import { callerOf, type Principal } from "./principals";
import type { Searcher } from "./searcher";

/** An example's `before` is what `unconfigured` decides. */
export function forbiddenGrants(
  principals: Principal[],
  forbid: PolicyOptions["forbid"],
  unconfigured: Model,
  searcher: Searcher,
): Finding[] {
  const targets = forbid.map(policyTarget);
  const findings = new Map<string, Finding>();
  for (const { who, permissions, channel, step, set } of grantsOf(principals, [
    ...new Set(targets.flatMap(channelsOf)),
  ])) {
    for (const target of targets) {
      for (const [clause, region] of clausesMeeting(target, channel, set, permissions.places.cwd)) {
        const source = lineBehind(clause, step, permissions);
        const identity = [target.name, source?.document.file, source?.value];
        if (!source || findings.has(String(identity))) continue;
        const highest = searcher.decidedBy(permissions, channel, step, clause, { region, atLeast: NEEDS_NOBODY });
        if (!highest) continue;
        const { call, ruling } = highest;
        const message = say`${source.value} approves calls that match ${target.name}, which the policy forbids.`;
        const before = unconfigured.decide(call).decision;
        const example = isPortable(call) ? { ...callerOf(who), ...call, before, after: ruling.decision } : undefined;
        const breach = { kind: "forbidden", direction: "widened", severity: "critical" } as const;
        findings.set(String(identity), finding({ ...breach, ...placeOf(source), message, example, identity }));
      }
    }
  }
  return [...findings.values()];
}

/**
 * Each way in which one of the policy's own approval targets can skip a person, and each hook that may approve
 * what it forbids. The hook may also refuse that very call, so a waiver can clear it.
 */
export function skippedApprovals(targets: TargetRow[], own: Model, unconfigured: Model): Finding[] {
  const settingsFile = ownSettings(own.config)[0]?.document.file;
  return targets.flatMap(({ target, origin, answers }) =>
    answers
      .filter((answer) => (origin === "policy" ? needsNobody(answer) : origin === "forbid" && answer.approvedBy))
      .flatMap(({ highest, approvedBy, principals }) => {
        const who = principals.find(({ cwd }) => !isSampleFolder(cwd)) ?? principals[0];
        if (!highest || !who) return [];
        const { call, ruling, chain } = highest;
        const source = approvedBy?.handler ?? ruling.source;
        const cause = approvedBy
          ? say`a ${approvedBy.event} hook approves whatever it does not refuse`
          : ruling.source
            ? say`${ruling.source.value} lets it through${chain ? say`: ${chain}` : []}`
            : ours(ruling.decision === "classifier" ? "auto mode leaves it to a classifier" : STEPS[ruling.step]);
        const advice =
          approvedBy?.event === "PermissionRequest"
            ? say`Have the hook answer only for the calls that it means to approve.`
            : say`Add an ask rule that matches the example, or approve less.`;
        const before = unconfigured.decide(call).decision;
        const hasExample = isPortable(call) && !approvedBy && who === principals[0];
        const found = finding({
          ...({ kind: "approval-bypass", direction: "widened", severity: "critical" } as const),
          ...(source ? placeOf(source) : { file: settingsFile ?? ".claude/settings.json", line: 1 }),
          message: say`The policy ${ours(origin === "forbid" ? "forbids" : "wants a person to approve")} ${target.name}, but ${cause}.`,
          example: hasExample ? { ...callerOf(who), ...call, before, after: ruling.decision } : undefined,
          fix: { advice },
          identity: [target.name, source?.document.file, approvedBy ? actionOf(approvedBy) : source?.value],
        });
        return [isSampleFolder(who.cwd) ? cappedAt(who.cwd, found) : found];
      }),
  );
}
