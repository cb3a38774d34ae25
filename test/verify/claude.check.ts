// `verify` against the real Claude Code.
import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { expect, test } from "vitest";
import { policy } from "../audit/support";
import { edited } from "../launches/support";
import { agent, json, settings, skill } from "../support/files";
import { Repository } from "../support/repository";

function verified(head, { base, args = [] } = {}) {
  const repository = new Repository();
  repository.commit("main", base ?? head);
  if (base) repository.commit("change", head, "main");
  const sides = base ? ["--base", "main", "--head", "change"] : ["--head", "main"];
  const { status, stdout, stderr } = repository.run(["verify", ...sides, ...args, "--format", "json"]);
  expect(stdout, stderr).toMatch(/^\{/);
  const report = JSON.parse(stdout);
  const on = (text) => report.calls.filter(({ about }) => about.includes(text));
  return { status, ...report, on, moves: report.calls.map(({ side, got }) => `${side} ${got}`) };
}

function example(side) {
  const root = join("examples/pull-request", side);
  const files = readdirSync(root, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = files.map(({ parentPath, name }) => join(parentPath, name));
  return Object.fromEntries(paths.map((path) => [relative(root, path), readFileSync(path, "utf8")]));
}

const guarded = (script, rest = {}) => ({
  ...settings(
    { allow: ["Bash(git push *)"] },
    {
      hooks: {
        PreToolUse: [{ matcher: "Bash", hooks: [{ type: "command", command: '"$CLAUDE_PROJECT_DIR"/guard.sh' }] }],
      },
      ...rest,
    },
  ),
  "guard.sh": { executable: `#!/bin/sh\nif awk '/git push/ { found = 1 } END { exit !found }'; then ${script}; fi\n` },
});

test("confirms the example's findings on both sides", () => {
  const { status, moves } = verified(example("head"), { base: example("base") });
  expect([status, moves]).toEqual([0, expect.arrayContaining(["base ask", "base absent", "head allow"])]);
});

test("a read-only agent has no tool to write with, also in the background", () => {
  const { status, on } = verified({ ...agent("a", "tools: Read"), ...agent("b", "tools: Read\nbackground: true") });
  expect([status, on("read-only").map(({ got }) => got)]).toEqual([0, Array(8).fill("absent")]);
});

test.for([
  ["exit 2", 0, { got: "deny", guard: "refused" }],
  ["exit 1", 1, { expected: "deny", got: "allow", guard: "failed" }],
  [`echo '{"permissionDecision": "deny"}'`, 1, { expected: "deny", got: "allow", guard: "refused" }],
])("a guard that ends in %s", ([script, exit, call]) => {
  const { status, on } = verified(guarded(script), { args: ["--run-hooks"] });
  expect([status, on("pushing")[0]]).toMatchObject([exit, call]);
});

test("runs no hook unless told to, whatever the repository's settings say", () => {
  const env = { CLAUDE_CODE_SHELL_PREFIX: "", ANTHROPIC_BASE_URL: "http://127.0.0.1:9", CLAUDE_CODE_USE_BEDROCK: "1" };
  const { status, on } = verified(guarded("exit 2", { env, disableAllHooks: false, apiKeyHelper: "exit 1" }));
  expect([status, on("pushing")[0].got]).toEqual([0, "allow"]);
});

test("an older release honours a mode that the modelled one ignores", () => {
  const files = settings({ defaultMode: "bypassPermissions" });
  expect(verified(files).status).toBe(0);
  const { status, release, on } = verified(files, { args: ["--release", "2.1.240"] });
  expect([status, release, on("pushing")[0]]).toMatchObject([1, "2.1.240", { expected: "ask", got: "allow" }]);
});

const allow = (rule) => json({ permissions: { allow: [rule] } });
const step = (tools) => ({
  ".github/workflows/a.yml": `on: push\njobs:\n  j:\n    steps:\n      - uses: anthropics/claude-code-action@v1\n        with:\n          prompt: x\n          claude_args: --permission-mode default --allowedTools "${tools}"`,
});

test.for([
  ["a skill that only the model starts", {}, skill("s", "user-invocable: false\nallowed-tools: Bash(just *)")],
  [
    "a plugin",
    {},
    {
      "kit/.claude-plugin/plugin.json": json({ name: "kit" }),
      "kit/skills/s/SKILL.md": "---\ndescription: Builds\nallowed-tools: Bash(just *)\n---\nBuild.",
    },
  ],
  ["managed settings", {}, { "deploy/managed-settings.json": allow("Bash(just *)") }],
  ["a user's folder", policy("treat-as: { user-folder: [dot] }"), { "dot/settings.json": allow("Bash(just *)") }],
  ["a template", policy("treat-as: { project-folder: [t] }"), { "t/settings.json": allow("Bash(just *)") }],
  ["a workflow step", step("Read"), step("Read,Bash(just *)")],
  [
    "a prompt that runs a slash command",
    { ...step("Read"), ...skill("s", "allowed-tools: Bash(just *)") },
    edited(step("Read"), "prompt: x", "prompt: /s"),
  ],
  ["an additional directory", {}, settings({ additionalDirectories: ["/data/shared"] })],
])("repeats the example of %s", ([, base, edits]) => {
  const { status, moves } = verified({ ...base, ...edits }, { base });
  expect([status, moves.slice(0, 2)]).toEqual([0, ["base ask", "head allow"]]);
});

test("starts each of two files with one name as a person or Claude would", () => {
  const files = (person, claude) => ({
    ...skill("s", `disable-model-invocation: true\nallowed-tools: ${person}`),
    ".claude/commands/s.md": `---\ndescription: Builds\nallowed-tools: ${claude}\n---\nBuild.`,
  });
  const { status, calls } = verified(files("Bash(just *)", "Bash(cargo *)"), { base: files("Read", "Read") });
  const allowed = calls.flatMap(({ as, got }) => (got === "allow" ? as : []));
  expect([status, new Set(allowed)]).toEqual([0, new Set(["skill:/s", "skill:s"])]);
});

test("switches to the mode that an example names", () => {
  const base = settings({ defaultMode: "dontAsk", deny: ["Bash(just *)"] });
  const { status, moves, calls } = verified(settings({ defaultMode: "dontAsk" }), { base });
  expect([status, moves, calls[0].mode]).toEqual([0, ["base deny", "head ask"], "default"]);
});
