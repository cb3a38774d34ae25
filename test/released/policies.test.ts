// Each policy of 1.0.0's docs has the effect that those docs gave it.
import { describe, expect, test } from "vitest";
import { review } from "../../src/pipeline/review";
import { decide } from "../../src/policy/outcome";
import { agent, json, settings, snapshotOf } from "../support/files";
import { released } from "./examples";

const allowing = (...allow) => settings({ allow });
const WRITES = allowing("Edit(/infra/**)");

function outcomeOf(name, base, head, sources = {}) {
  const policy = name ? { ".github/claude-permdiff.yml": released(name) } : {};
  const [before, after] = [base, head].map((files) => snapshotOf({ ...policy, ...files }));
  return review({ tip: before, base: before, head: after, ...sources });
}

const blocking = ({ findings }) => findings.filter(({ status }) => status === "blocking").map(({ kind }) => kind);

describe.each([
  ["readme-policy", ["octocat"]],
  ["full-policy", ["octocat", "acme/security"]],
])("%s", (name, approvers) => {
  test("blocks at high, until one of its approvers approves", async () => {
    const outcome = await outcomeOf(name, {}, WRITES);
    expect([blocking(outcome), outcome.policy.approvers]).toEqual([["write-path"], [approvers]]);
    expect(outcome.policy.notices).toEqual([]);
    expect(await outcomeOf(name, {}, allowing("Bash(npm test)"))).toMatchObject({ verdict: "widened", blocks: false });
  });

  test.each(["Bash(curl:*)", "Bash", "Edit(~/notes/**)"])("forbids %s", async (rule) =>
    expect(blocking(await outcomeOf(name, {}, allowing(rule)))).toContain("forbidden"),
  );

  test("keeps the researchers read-only, and no other agent", async () => {
    const gainingAgent = async (who) =>
      blocking(await outcomeOf(name, agent(who, "tools: Read"), agent(who, "tools: Read, Agent")));
    expect(await gainingAgent("web-researcher")).toContain("forbidden");
    expect(await gainingAgent("builder")).toEqual(["agent-tools"]);
  });
});

describe("full-policy", () => {
  /** The kinds of finding without the policy, and with it. */
  const kindsOf = (base, head) =>
    Promise.all(
      [undefined, "full-policy"].map(async (name) => (await outcomeOf(name, base, head)).findings.map((it) => it.kind)),
    );

  test("wants a person for its approval target", async () => {
    const { findings } = await outcomeOf("full-policy", {}, allowing("Bash(make *)"));
    expect(findings[0]).toMatchObject({
      kind: "approval-bypass",
      severity: "critical",
      targets: ["Bash(make deploy *)"],
    });
  });

  test("passes what only releases before its oldest honour", async () => {
    const head = settings({ defaultMode: "bypassPermissions" });
    expect(blocking(await outcomeOf(undefined, {}, head))).toEqual(["older-release"]);
    expect(blocking(await outcomeOf("full-policy", {}, head))).toEqual([]);
  });

  test("ignores the examples", async () => {
    const head = { "examples/a/.claude/settings.json": json({ permissions: { allow: ["Edit(/infra/**)"] } }) };
    expect(await kindsOf({}, head)).toEqual([["write-path"], []]);
  });

  test.each([
    [
      "agents/a/run.ts",
      'import { query } from "@anthropic-ai/claude-agent-sdk";\nquery({ options: { allowedTools: [TOOLS] } });',
    ],
    ["agents/run.py", "from claude_agent_sdk import ClaudeAgentOptions\nClaudeAgentOptions(allowed_tools=[TOOLS])"],
  ])("reads the SDK's options in %s", async (file, code) => {
    const [base, head] = ['"Read"', '"Read", "Write"'].map((tools) => ({ [file]: code.replace("TOOLS", tools) }));
    const { findings } = await outcomeOf("full-policy", base, head);
    expect(findings).toContainEqual(expect.objectContaining({ kind: "write-path", file, status: "blocking" }));
  });

  test.each([
    ["2027-06-30T23:59Z", "waived"],
    ["2027-07-01T00:00Z", "blocking"],
  ])("on %s its waived finding is %s", async (day, status) => {
    const outcome = await outcomeOf("full-policy", {}, WRITES);
    const findings = [{ ...outcome.findings[0], id: "3f9a1c07d2b84e6fa05c7719be20c4d8" }];
    expect(decide({ ...outcome, findings, now: new Date(day) }).findings[0].status).toBe(status);
  });
});

test("report-only-policy reports a critical finding, and passes", async () => {
  const outcome = await outcomeOf("report-only-policy", {}, allowing("Bash"));
  expect(outcome).toMatchObject({ verdict: "widened", blocks: false });
  expect(outcome.findings[0].severity).toBe("critical");
});

test("organisation-policy names the approvers, and a repository cannot loosen it", async () => {
  const organisation = { name: "acme/policies/claude.yml", text: released("organisation-policy") };
  const outcome = await outcomeOf("report-only-policy", {}, WRITES, { organisation });
  expect([blocking(outcome), outcome.policy.approvers]).toEqual([["write-path"], [["acme/security"]]]);
});
