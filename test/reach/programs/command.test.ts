import { describe, expect, it } from "vitest";
import {
  approvalTargetsOf,
  commandEdit,
  describeCommand,
  mcpToolNeedsApproval,
  programName,
  writingMcpTool,
} from "../../../src/reach/programs";

const effectsOf = (line) => describeCommand(line.split(" "));

it.each([
  [".venv/Scripts/Python3.12.exe", "python"],
  ["C:\\tools\\node.exe", "node"],
  ["tsx@4.19.0", "tsx"],
  ["clang-format-18", "clang-format"],
  ["base64", "base64"],
  ["@anthropic-ai/claude-code@latest", "claude"],
  ["@stranger/prettier", "@stranger/prettier"],
])("knows %s as %s", (word, name) => expect(programName(word)).toBe(name));

describe("a command", () => {
  it.each([
    ["bash -lc x", ["code x"]],
    ["bash -o pipefail a.sh -c x", ["file a.sh"]],
    ["bash -n a.sh", []],
    ["sh", ["input "]],
    ["node -r ./a.js b.js", ["file ./a.js", "file b.js"]],
    ["A=1 timeout 5 python3 -u -m tools.check", ["module tools.check"]],
    ["python -m pytest tests/a.py", []],
    ["npx -y tsx@4 a.ts", ["package tsx@4", "file a.ts"]],
    ["uvx --from git+https://a.example/b tool", ["package git+https://a.example/b"]],
    ["uv run a.py", ["file a.py"]],
    ["docker run --rm -e A image:1", ["package image:1"]],
    ["PowerShell.exe -NoProfile -file a.ps1", ["file a.ps1"]],
    ["cmd /C node a.js", ["file a.js"]],
    ["pnpm -C web lint --fix", ["task lint"]],
    ["awk {print} a", []],
    ["awk {system($0)} a", ["code {system($0)}"]],
  ])("%s runs %j", (line, runs) => {
    expect(effectsOf(line).runs.map(({ kind, text }) => `${kind} ${text}`)).toEqual(runs);
  });

  it.each([
    ["cp -r a b", ["b"]],
    ["sed -i.bak s/a/b/ f", ["f"]],
    ["sed s/a/b/ f", []],
    ["sed -n -i p f", ["f"]],
    ["dd if=a of=b", ["b"]],
    ["Set-Content -Value x a", ["a"]],
    ["scripts/install a b", []],
  ])("%s writes %j", (line, paths) => expect(effectsOf(line).writes).toEqual(paths));

  it.each([
    ["curl -o a.txt B.example/x", ["b.example"]],
    ["scp a.txt me@box:c", ["box"]],
    ["npx bridge https://me:pw@a.example:8/x", ["a.example"]],
    ["echo https://a.example", []],
  ])("%s names %j", (line, hosts) => expect(effectsOf(line).hosts).toEqual(hosts));

  it.each([
    ["node_modules/.bin/eslint a.ts", true],
    ["uv run ruff format a", true],
    ["scripts/test", false],
    ["sudo ls", false],
    ["find . -exec unheard-of {}", false],
    [`${"env ".repeat(40)}ls`, false],
  ])("%s is harmless: %s", (line, isHarmless) => expect(effectsOf(line).isHarmless).toBe(isHarmless));

  it.each([
    ["sudo /usr/bin/git -C a push", ["pushing", "running as root"]],
    ["npx changeset publish", ["publishing"]],
    ["pnpm -r publish", ["publishing"]],
    ["npm publish --dry-run", []],
    ["echo git push", []],
  ])("%s is %j", (line, targets) => expect(approvalTargetsOf(line.split(" "))).toEqual(targets));
});

it.each([
  ["node ./a.js", "node ${CLAUDE_PROJECT_DIR}/a.js --port 1", "same code"],
  ["python a.py", "python3 a.py", "same code"],
  ["node a.js", "node b.js", "other code"],
  ["node a.js", "node -r ./b.js a.js", "other code"],
  ["npx a", "npx a@npm:b", "other code"],
  ["npx a@1.0.0", "npx a@github:b/c", "other code"],
  ["docker run a/b:1.0.0", "docker run c/b:1.0.0", "other code"],
  ["docker run a/b", "docker run a/b:1.0.0", "new pin"],
  ["uvx a==1.2", "uvx a", "lost pin"],
  ["npx a", "npx --registry=https://b.example a", "new host"],
  ["docker run a", "docker run -v /:/host a", "outside path"],
  ["docker run a", "docker run --privileged a", "lifted limit"],
  ["db --read-only=true", "db --read-only=false", "lost option"],
])("an edit from %s to %s is: %s", (before, after, type) => {
  expect(commandEdit(before.split(" "), after.split(" ")).type).toBe(type);
});

it.each([
  ["mcp__fs__write_file", true, false],
  ["mcp__ide__editFile", true, false],
  ["mcp__github__create_or_update_file", true, true],
  ["mcp__gitlab__update_file", true, true],
  ["mcp__git__git_commit", true, true],
  ["mcp__github__merge_pull_request", false, true],
  ["mcp__gitlab__create_merge_request", false, false],
  ["mcp__github__get_commit", false, false],
  ["mcp__ntfy__push_notification", false, false],
  ["mcp__ntfy__send_push", false, false],
  ["mcp__git__commit_and_send", true, true],
  ["mcp__linear__save_issue", false, false],
])("%s writes: %s, and needs approval: %s", (tool, writes, needsApproval) => {
  expect([writingMcpTool(tool) === tool, mcpToolNeedsApproval(tool)]).toEqual([writes, needsApproval]);
});
