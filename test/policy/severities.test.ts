import { expect, test } from "vitest";
import { plain } from "../../src/base/prose";
import { combine } from "../../src/policy/combine";
import { decide } from "../../src/policy/outcome";
import { outcomeOf, widening } from "../support/findings";

const entry = (severity, paths?, kind = "script") => ({ kind, severity, paths });
const script = (rest = {}) => widening("a", { kind: "script", file: "tools/a.sh", severity: "medium", ...rest });
const elsewhere = { severity: "high", alsoIn: [{ file: "bin/a.sh", line: 1 }] };

test.each([
  ["raises", script(), [entry("high")], "high", true],
  ["lowers", script({ severity: "critical" }), [entry("low", ["tools"])], "low", false],
  ["leaves another kind", script(), [entry("high", undefined, "hook")], "medium", false],
  ["leaves another path", script(), [entry("high", ["bin/**"])], "medium", false],
  ["takes the highest entry", script(), [entry("high", ["tools/**"]), entry("low")], "high", true],
  ["keeps the worst of several files", script(elsewhere), [entry("low", ["tools/**"])], "high", true],
  ["leaves a narrowing", script({ direction: "narrowed" }), [entry("high")], "medium", false],
])("severities %s", (_name, finding, severities, severity, blocks) => {
  expect(outcomeOf([finding], { severities })).toMatchObject({ blocks, findings: [{ id: finding.id, severity }] });
});

test.each(["forbidden", "undecided", "unreadable"])("nothing lowers %s, and the report says so", (kind) => {
  const outcome = outcomeOf([widening("a", { kind })], { severities: [entry("low", undefined, kind)] });
  expect(outcome).toMatchObject({ blocks: true, findings: [{ severity: "high" }] });
  expect(outcome.policy.notices.map(plain)).toEqual([expect.stringContaining(`does not lower \`${kind}\``)]);
});

test.each([
  [[], "low", "medium", 1],
  [[], "high", "high", 0],
  [[entry("low")], "low", "low", 0],
  [[entry("critical")], "high", "critical", 1],
])("under an organisation's %j, a repository's %s gives %s", (severities, own, severity, notices) => {
  const policy = combine({ severities }, { severities: [entry(own)] });
  const outcome = decide({ findings: [script()], policy, base: "a", head: "b", now: new Date() });
  expect([outcome.findings[0].severity, outcome.policy.notices.length]).toEqual([severity, notices]);
});

test("the worst finding still comes first", () => {
  const outcome = outcomeOf([widening("make"), script()], { severities: [entry("critical")] });
  expect(outcome.findings.map(({ kind }) => kind)).toEqual(["script", "command"]);
});
