// Made-up findings and outcomes, for tests of what comes after the checks.

import { finding } from "../../src/analyses/finding";
import { say } from "../../src/base/prose";
import { combine } from "../../src/policy/combine";
import { decide } from "../../src/policy/outcome";

export const NO_POLICY_OPTIONS = { approvalTargets: [], forbid: [], mustBeReadOnly: () => false };

export const widening = (name, rest = {}) =>
  finding({
    kind: "command",
    direction: "widened",
    severity: "high",
    file: ".claude/settings.json",
    line: 4,
    message: say`${`Bash(${name} *)`} is allowed.`,
    example: { as: "main", tool: "Bash", input: { command: `${name} x` }, before: "ask", after: "allow" },
    identity: [name],
    ...rest,
  });

export const outcomeOf = (findings, terms = {}, approvals = []) =>
  decide({
    findings,
    policy: combine(undefined, terms),
    approvals,
    base: "a".repeat(40),
    head: "b".repeat(40),
    now: new Date("2027-03-01T23:59:00Z"),
  });
