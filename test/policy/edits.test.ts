import { describe, expect, test } from "vitest";
import { plain } from "../../src/base/prose";
import { review } from "../../src/pipeline/review";
import { settings, snapshotOf } from "../support/files";

const policy = (text) => (text === undefined ? {} : { ".github/claude-permdiff.yml": text });
const reviewOf = (base, head, rest = {}) =>
  review({ tip: snapshotOf(base), base: snapshotOf(base), head: snapshotOf(head), ...rest });
const blocking = ({ findings }) =>
  findings.filter(({ status }) => status === "blocking").map((it) => plain(it.message));
const waiver = (expires) => `waivers: [{ id: ${"a".repeat(32)}, reason: Release, expires: ${expires} }]`;
const except = (...rules) => `forbid: [{ rule: Bash(curl *), except: [${rules}] }, { rule: Read, except: [Read(a)] }]`;
const severity = (level, paths = "") =>
  `severities: [{ kind: hook, severity: ${level}, ${paths && `paths: [${paths}]`} }]`;
const managed = (list, ...rules) => `managed-settings: { permissions: { ${list}: [${rules}] } }`;
const target = (rule) => `approval-targets:\n  - rule: ${rule}`;

test.each([
  [undefined, "fail-on: critical", "from `high` to `critical`"],
  ["fail-on: critical", "fail-on: never", "to `never`"],
  ["fail-on: low", undefined, "deleted: `fail-on` goes from `low` to `high`"],
  ["approvers: [a]", "approvers: [a, b]", "`b` can now approve"],
  ["approvers: [a]", "", "anyone with write access"],
  ["", "approvers: [stranger]", "`stranger` can now approve"],
  ["forbid: [Bash(curl *)]", "forbid: [Bash(curl -X *)]", "`forbid` no longer covers `Bash(curl *)`"],
  ["forbid: [Bash(curl *)]", target("Bash(curl *)"), "`forbid` no longer covers"],
  [target("Bash(make *)"), "", "`approval-targets` no longer covers"],
  ["read-only-agents: ['*-r']", "read-only-agents: [a-r]", "`*-r`"],
  ["min-claude-version: 2.1.99", "min-claude-version: 2.1.100", "before `2.1.100`"],
  ["ignore-paths: [a/**]", "ignore-paths: [a/**, ab/**]", "`ab/**` is no longer analysed"],
  ["ignore-paths: [a/*.md]", "ignore-paths: [a/**]", "`a/**` is no longer analysed"],
  ["sdk-files: [src/**]", "sdk-files: [src/a.ts]", "`src/**` is no longer analysed"],
  ["", waiver("2030-01-01"), "it waives"],
  [waiver("2030-01-01"), waiver("2030-01-02"), "until 2030-01-02"],
  [except(), except("Bash(curl a)"), "`forbid` no longer covers `Bash(curl a)`."],
  [except("Bash(curl a)"), except("Bash(curl a *)"), "no longer covers `Bash(curl a *)`."],
  [target("Bash(curl *)"), except("Bash(curl a)"), "`approval-targets` no longer covers"],
  ["", severity("medium"), "may let `hook in **` pass"],
  [severity("low", "a/**"), severity("low", "a/**, b/**"), "may let `hook in b/**` pass"],
  [severity("medium"), severity("low"), "may let"],
  [severity("high"), severity("high", "a/**"), "may let"],
  [severity("high"), "", "may let"],
  ["", "self-approval: true", "an author with write access can now accept"],
  ["self-approval: false", "", "the owner of a personal repository can now accept"],
  ["treat-as: { user-folder: [a] }", "treat-as: { project-folder: [a] }", "`treat-as` no longer covers `a`"],
  ["", managed("deny", "Bash"), "`permissions.deny: Bash`"],
  [managed("deny", "Bash"), managed("allow", "Bash"), "`permissions.allow: Bash`"],
  ["fail-on: critical", "fail-on: hgih", "is not valid"],
])("%j to %j blocks", async (before, after, message) => {
  expect(blocking(await reviewOf(policy(before), policy(after)))).toEqual([expect.stringContaining(message)]);
});

test.each([
  [undefined, "fail-on: high"],
  ["fail-on: high", "# Stricter\nfail-on: low"],
  ["approvers: [a, b]", "approvers: ['@B']"],
  ["forbid: [Bash(curl *)]", "forbid: ['Bash(curl:*)', WebFetch]"],
  ["forbid: [Bash(git push *)]", "forbid: [Bash(git *)]"],
  [target("Bash(make *)"), "forbid: [Bash(make *)]"],
  ["read-only-agents: [a-r]", "read-only-agents: ['*-r']"],
  ["min-claude-version: 2.1.100", "min-claude-version: 2.1.99"],
  ["ignore-paths: [a/**]", "ignore-paths: [a/b/**]"],
  ["sdk-files: [src/*.ts]", "sdk-files: [src/**]"],
  [waiver("2030-01-01"), waiver("2029-01-01")],
  [except("Bash(curl a *)"), except("Bash(curl a b)")],
  [except("Bash(curl a)"), "forbid: [Bash, Read]"],
  ["", except("Bash(curl a)")],
  ["", severity("high", "tools/**")],
  [severity("low"), severity("medium", "a/**")],
  [severity("low"), ""],
  ["self-approval: true", ""],
  ["approvers: [a]\nself-approval: false", "approvers: [a]"],
  ["", "treat-as: { user-folder: [a] }"],
  [managed("deny", "Bash", "WebFetch"), managed("deny", "Bash")],
])("%j to %j passes", async (before, after) => {
  expect((await reviewOf(policy(before), policy(after))).verdict).toBe("unchanged");
});

test("dropping fail-on blocks when that leaves a looser input in charge", async () => {
  expect((await reviewOf(policy("fail-on: high"), policy(""), { failOn: "never" })).blocks).toBe(true);
});

test("the tip's policy judges a branch from before it, which has not edited it", async () => {
  const outcome = await reviewOf({}, settings({ allow: ["Bash(make test)"] }), {
    tip: snapshotOf(policy("fail-on: low")),
  });
  expect(outcome.findings.map(({ kind, status }) => [kind, status])).toEqual([["command", "blocking"]]);
});

test("a change's own policy does not hide its widening", async () => {
  const head = { ...policy("ignore-paths: ['**']"), ...settings({ allow: ["Edit(src/**)"] }) };
  const kinds = (await reviewOf({}, head)).findings.map(({ kind }) => kind);
  expect(kinds).toEqual(expect.arrayContaining(["policy", "write-path"]));
});

describe("a policy for other repositories", () => {
  const strict = { "claude.yml": "forbid: [WebFetch]" };
  const workflow = (name) => ({
    ".github/workflows/a.yml": `jobs: { a: { uses: acme/ci/.github/workflows/p.yml@v1, with: { policy-from: ${name} } } }`,
  });

  describe.each([
    ["treat-as", policy("treat-as: { policy: [claude.yml] }"), {}],
    ["the input", {}, { organisation: { name: "acme/.github/claude.yml", text: "", path: "claude.yml" } }],
    ["a workflow", workflow("acme/.github/claude.yml@main"), {}],
    ["an expression", workflow(`'\${{ github.repository }}/claude.yml'`), {}],
  ])("named by %s", (_name, files, sources) => {
    test.each([
      [{ "claude.yml": "forbid: [WebFetch]\nfail-on: never" }, ["other repositories is loosened: `fail-on`"]],
      [{ "claude.yml": "forbids: [WebFetch]" }, ["is not valid, so every later pull request in them would fail"]],
      [{}, ["is deleted"]],
      [{ "claude.yml": "forbid: [WebFetch, Bash]" }, []],
    ])("becomes %j", async (head, messages) => {
      const outcome = await reviewOf({ ...files, ...strict }, { ...files, ...head }, sources);
      expect(blocking(outcome)).toEqual(messages.map((message) => expect.stringContaining(message)));
    });
  });

  test("is not a file that only shares its path", async () => {
    const files = workflow("acme/.github/claude.yml");
    const outcome = await reviewOf({ ...files, "claude.yml": "model: a" }, { ...files, "claude.yml": "model: b" });
    expect(outcome.findings).toEqual([]);
  });
});

describe("under a broken policy", () => {
  const broken = policy("fail-on: hgih\nforbid: [Bash(curl *)]");
  const repaired = policy("fail-on: high\nforbid: [Bash(curl *)]");

  test.each([
    [{ ...broken, "a.txt": "" }, "on the base branch is not valid. Line 1"],
    [policy("fail-on: higj"), "does not repair it"],
    [{ ...repaired, ...settings({ allow: ["Bash(make test)"] }) }, "Repair it first"],
  ])("change %# fails", (head, message) => expect(reviewOf(broken, head)).rejects.toThrow(message));

  test("a repair passes, and is shown", async () => {
    expect(await reviewOf(broken, repaired)).toMatchObject({ blocks: false, verdict: "review" });
  });

  test.each([
    ["fail-on: hgih", "fail-on: never"],
    ["fail-on: hgih\nforbid: [Bash(curl *)]", "fail-on: high"],
    ["forbid: Bash(curl *)", undefined],
    ["forbids: [Bash(curl *)]", "forbid: []"],
    ["Read_Only_Agents: [scout]", ""],
    ["approvers: acme/security", ""],
    ["forbid:\n  - WebFetch\nread-only-agents:\n  - *-r", "forbid: [WebFetch]"],
    ["x: 1", "ignore-paths: ['**']"],
  ])("%j to %j is more than a repair", async (before, after) => {
    expect(blocking(await reviewOf(policy(before), policy(after)))).toHaveLength(1);
  });
});
