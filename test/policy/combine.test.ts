import { expect, test } from "vitest";
import { plain } from "../../src/base/prose";
import { combine } from "../../src/policy/combine";
import { failOnOf, loadPolicy } from "../../src/policy/load";
import { policyOptionsOf } from "../../src/policy/options";
import { snapshotOf } from "../support/files";

const _ = undefined;

test.each([
  // organisation, repository, input, in force
  [_, _, _, "high"],
  [_, "never", _, "never"],
  [_, _, "never", "never"],
  [_, "high", "never", "high"],
  [_, "never", "medium", "medium"],
  [{}, "never", "critical", "high"],
  [{ "fail-on": "never" }, _, _, "never"],
  [{ "fail-on": "never" }, "critical", _, "critical"],
  [{ "fail-on": "medium" }, "high", "low", "low"],
])("fail-on: %j, %s and %s make %s", (organisation, repository, input, expected) => {
  expect(combine(organisation, { "fail-on": repository }, input).failOn).toBe(expected);
});

test("under an organisation's policy, a repository's only tightens, and is told what has no effect", () => {
  const policy = combine(
    { forbid: ["WebFetch"], "ignore-paths": ["examples"], "min-claude-version": "2.1.99" },
    {
      forbid: ["Bash(curl *)"],
      approvers: ["@OctoCat"],
      "ignore-paths": ["**"],
      "self-approval": true,
      "treat-as": { policy: ["a.yml"] },
      "managed-settings": { data: { permissions: { deny: ["Bash"] } } },
      "min-claude-version": "2.1.300",
      waivers: [{ id: "a", reason: "b", expires: "2030-01-01" }],
    },
  );
  expect(policy.approvers).toEqual(["write-access", ["octocat"]]);
  expect(policy.terms).toMatchObject({
    forbid: ["WebFetch", "Bash(curl *)"],
    "ignore-paths": ["examples"],
    "min-claude-version": "2.1.99",
    "treat-as": { policy: ["a.yml"] },
    "managed-settings": undefined,
    waivers: [],
  });
  expect(policy.notices.map(plain).join()).toMatch(
    /min-claude-version.*ignore-paths.*self-approval.*managed-settings.*waivers/,
  );
});

test.each([
  [_, {}, "owner"],
  [_, { approvers: ["a"] }, "nobody"],
  [_, { approvers: ["a"], "self-approval": true }, "write-access"],
  [_, { "self-approval": false }, "nobody"],
  [{}, { "self-approval": true }, "owner"],
  [{}, { approvers: ["a"] }, "nobody"],
  [{ "self-approval": true }, {}, "write-access"],
  [{ "self-approval": true }, { "self-approval": false }, "nobody"],
  [{ "self-approval": false }, { "self-approval": true }, "nobody"],
])("self-approval: %j and %j make %s", (organisation, repository, expected) => {
  expect(combine(organisation, repository).selfApprovers).toBe(expected);
});

test.each([
  [_, "2.1.5", "2.1.5"],
  [{}, "2.1.5", _],
  [{ "min-claude-version": "2.1.10" }, _, "2.1.10"],
  [{ "min-claude-version": "2.1.10" }, "2.1.5", "2.1.5"],
])("min-claude-version: %j and %s make %s", (organisation, release, expected) => {
  expect(combine(organisation, { "min-claude-version": release }).terms["min-claude-version"]).toBe(expected);
});

test.each([
  ["examples/**", "examples/a/.claude/settings.json", true],
  ["examples", "examples/.claude/settings.json", true],
  ["examples/", "examples/.mcp.json", true],
  ["**/{fixtures,例}", "a/例/.mcp.json", true],
  ["examples", "examples2/.mcp.json", false],
  ["examples", "a/examples/.mcp.json", false],
])("the glob %s on %s is %s", (glob, path, expected) => {
  expect(policyOptionsOf(combine(_, { "ignore-paths": [glob] })).isIgnored(path)).toBe(expected);
});

test("a bad input, a bad organisation policy and a linked policy each fail with the cause", async () => {
  expect([failOnOf(""), failOnOf("low")]).toEqual([_, "low"]);
  expect(() => failOnOf("none")).toThrow("`critical` and `never`, not `none`");
  const organisation = { name: "acme/.github", text: "\nforbids: []" };
  await expect(loadPolicy(snapshotOf({}), { organisation })).rejects.toThrow("`acme/.github` is not valid. Line 2");
  await expect(loadPolicy(snapshotOf({ ".github/claude-permdiff.yml": { symlink: "x" } }))).rejects.toThrow(
    "not a link",
  );
});

test("the .yaml spelling is read too, but not both", async () => {
  const yaml = { ".github/claude-permdiff.yaml": "fail-on: low" };
  expect((await loadPolicy(snapshotOf(yaml))).failOn).toBe("low");
  await expect(loadPolicy(snapshotOf({ ...yaml, ".github/claude-permdiff.yml": "" }))).rejects.toThrow("only one");
});
