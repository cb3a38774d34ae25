// The inputs and outputs that 1.0.0 documented, all in one run.
import { readFileSync } from "node:fs";
import { expect } from "vitest";
import { allowing, scenario } from "../support/github/scene";
import { Repository } from "../support/repository";
import { released } from "./examples";

const POLICY = released("organisation-policy");

scenario.for([
  [{ policy: POLICY }],
  [{ "policy-from": "acme/policies/claude.yml", "policy-token": "organisation-token" }],
  [{ "policy-from": "acme/policies/claude.yml@main", "policy-token": "organisation-token" }],
])("the organisation's policy comes from %j", async ([source], { stage }) => {
  const { hub, pull, check, comments } = await stage({
    base: allowing("Bash(make a)"),
    head: allowing("Bash(make b)"),
  });
  const policies = Object.assign(hub.host("acme/policies", new Repository()), { private: true });
  policies.repository.commit("main", { "claude.yml": POLICY });
  hub.teams["acme/security"] = { auditor: "active" };
  const inputs = {
    ...source,
    "fail-on": "medium",
    "team-token": "organisation-token",
    "github-token": "workflow-token",
    comment: "false",
  };
  const counts = { verdict: "widened", widened: "1", review: "0", narrowed: "1" };

  // Write access is not enough under this policy.
  pull.review("maintainer");
  const { outputs, report } = await check({ inputs });
  expect(outputs).toMatchObject({ ...counts, blocked: "true", blocking: "1", approved: "0" });
  expect(report).toMatchObject({ version: 1, verdict: "widened", blocks: true });
  expect(JSON.parse(readFileSync(outputs["sarif-report"], "utf8")).runs[0].results).toHaveLength(2);
  expect(comments()).toEqual([]);

  pull.review("auditor");
  const approved = await check({ inputs: { ...inputs, comment: "true" } });
  expect(approved).toMatchObject({
    passed: true,
    outputs: { ...counts, blocked: "false", blocking: "0", approved: "1" },
  });
  expect(comments()).toEqual([expect.stringContaining("auditor")]);
});

scenario("an audit sets only blocked, blocking and the two reports", async ({ stage }) => {
  const { outputs } = await (await stage()).fire("schedule", {});
  expect(Object.keys(outputs)).toEqual(["blocked", "blocking", "json-report", "sarif-report"]);
});
