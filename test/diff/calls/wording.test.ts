import { expect, test } from "vitest";
import { plain } from "../../../src/base/prose";
import { agent, skill } from "../../support/files";
import { group, project } from "../beyond-calls/cases";
import { findingsOf } from "./review";

const rules = (permissions) => project({ permissions });
const broken = (files) => ({ ".claude/settings.json": `${files[".claude/settings.json"]},` });
const pushes = rules({ allow: ["Bash(git push *)"] });
const twoGuards = project({ hooks: { PreToolUse: [group("a", "Bash"), group("b", "Bash")] } });

test.each([
  ["Allow rule `Bash(git push *)` added. No person is asked before pushing.", {}, pushes],
  [
    "any command at all without a prompt. No person is asked before pushing, merging and",
    {},
    skill("s", "allowed-tools: Bash"),
  ],
  [
    "Ask rule `Bash(make *)` removed. No person is asked before calls that match it.",
    rules({ ask: ["Bash(make *)"], allow: ["Bash(make *)"] }),
    rules({ allow: ["Bash(make *)"] }),
  ],
  [
    "Through `Bash(uv run *)` it could already run any command at all.",
    rules({ allow: ["Bash(uv run *)"] }),
    rules({ allow: ["Bash(uv *)"] }),
  ],
  [
    "added. It opens more ways of pushing, where the usual one already needed no person.",
    pushes,
    rules({ allow: ["Bash(git push *)", "Bash(git -C . push *)"] }),
  ],
  [
    "A rule still stops the usual way of pushing, but not every way.",
    ...[[], ["Bash(git *)"]].map((allow) => rules({ allow, ask: ["Bash(git push *)"] })),
  ],
  ["That is judged by the name alone", {}, rules({ allow: ["mcp__code__delete_symbol"] })],
  [
    "Grant `Write` added",
    { ".claude/skills/s/SKILL.md": "For example:\n```yaml\nallowed-tools: Write\n```\n" },
    skill("s", "allowed-tools: Write"),
  ],
  ["`db` (for sessions in `app`) runs", {}, { "app/.mcp.json": '{"mcpServers":{"db":{"command":"db"}}}' }],
  ["can no longer write anywhere with `NotebookEdit`.", {}, rules({ deny: ["NotebookEdit"] })],
  [
    "except where a rule such as `Bash(make test *)` still allows it",
    rules({ allow: ["Bash(make *)"] }),
    rules({ allow: ["Bash(make test *)"] }),
  ],
  [
    "This is new outside it, as on a machine where it cannot start.",
    ...[[], ["Bash(node *)"]].map((allow) =>
      project({ permissions: { allow }, sandbox: { enabled: true, autoAllowBashIfSandboxed: true } }),
    ),
  ],
  ["whatever a person installs under a matching name", {}, rules({ allow: ["Skill(kit:report)"] })],
  ["If `src/a.md` is meant", {}, { "src/a.md": "", ".claude/agents/a.md": { symlink: "../../../src/a.md" } }],
  ["pushing. The file did not load before.", broken(pushes), pushes],
  ["Guards lost: the `PreToolUse` hook on `Bash`.", twoGuards, broken(twoGuards)],
  ["other tools, so it is no longer read-only.", agent("a", "tools: Read"), agent("a")],
  ["New agent `a`, with every tool.", {}, agent("a")],
  ["New agent `a`, with MCP tools and `Read`.", {}, agent("a", "tools: Read, mcp__db__drop")],
])("%s", async (words, base, head) => {
  const findings = await findingsOf(base, head);
  expect(findings.map(({ message }) => plain(message)).join("\n")).toContain(words);
});
