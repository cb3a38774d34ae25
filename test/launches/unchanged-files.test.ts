import { describe, expect, test } from "vitest";
import { json } from "../support/files";
import { blocks, reviewed } from "./support";

const isBlocked = async (base, head) => (await reviewed(base, head)).some(blocks);

describe("a file that an unchanged script passes to Claude Code", () => {
  const [none, server] = [json({ mcpServers: {} }), json({ mcpServers: { db: { command: "db" } } })];
  const shell = (flags) => ({ "run.sh": `claude -p hi ${flags}` });
  const python = (path) => ({ "run.py": `import subprocess\nsubprocess.run(["claude", "--mcp-config", "${path}"])` });
  const pushes = json({ permissions: { allow: ["Bash(git push *)"] } });

  test.each([
    ["examples/.mcp.json", shell("--mcp-config examples/.mcp.json"), none, server],
    ["examples/.mcp.json", python("examples/.mcp.json"), none, server],
    ["config/servers.json", shell("--mcp-config config/servers.json"), none, server],
    ["test/.claude/settings.json", shell("--settings test/.claude/settings.json"), "{}", pushes],
  ])("%s is judged as the launch's", async (path, script, before, after) => {
    expect(await isBlocked({ ...script, [path]: before }, { ...script, [path]: after })).toBe(true);
    expect(await isBlocked(script, { ...script, [path]: after })).toBe(true);
  });

  test("a sample that no script names stays below the threshold", async () => {
    const script = shell("--mcp-config .mcp.json");
    expect(await isBlocked(script, { ...script, "examples/.mcp.json": server })).toBe(false);
  });
});

describe("a copy of a script", () => {
  const text = "claude -p hi --dangerously-skip-permissions";

  test("is compared with the original", async () => {
    const base = { "a/run.sh": text };
    const found = await reviewed(base, { ...base, "b/run.sh": text });
    expect(found.map((it) => it.text)).toEqual([
      "This is a copy of the launch in `a/run.sh`, and is compared with it.",
    ]);
  });

  test.each([
    ["that is edited", "a/run.sh", { "b/run.sh": `${text}\necho done` }],
    ["under another name", "a/run.sh", { "b/install.sh": text }],
    ["out of the examples", "examples/run.sh", { "b/run.sh": text }],
    [
      "that a workflow starts",
      "a/run.sh",
      {
        "b/run.sh": text,
        ".github/workflows/x.yml":
          "on: issues\njobs:\n  x:\n    env: { ANTHROPIC_API_KEY: '${{ secrets.K }}' }\n    steps:\n      - run: bash b/run.sh",
      },
    ],
  ])("%s is new", async (_, original, added) => {
    expect(await isBlocked({ [original]: text }, { [original]: text, ...added })).toBe(true);
  });
});
