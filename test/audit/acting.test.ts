// What an audit fails on, what it shows first, and what it lists.
import { describe, expect, test } from "vitest";
import { plain } from "../../src/base/prose";
import { csvText } from "../../src/report/audit/csv";
import { inventoryRows } from "../../src/report/audit/json";
import { auditPage } from "../../src/report/audit/tables";
import { pageText } from "../../src/report/page/text";
import { sarifReport } from "../../src/report/sarif";
import { agent, json, settings, skill } from "../support/files";
import { audited, policy } from "./support";

const DEPLOY = 'approval-targets: [{ rule: "Bash(just deploy *)" }]';
const ALLOWS = settings({ allow: ["Bash(just *)"] });
const KIT = {
  "kit/.claude-plugin/plugin.json": json({ name: "kit" }),
  "kit/skills/s/SKILL.md": "---\ndescription: Ships\nallowed-tools: Bash(just *)\n---\nShip.",
  "kit/hooks/hooks.json": json({ hooks: { Stop: [{ hooks: [{ type: "command", command: "notify" }] }] } }),
};

const textOf = async (files) => pageText(auditPage(await audited(files)));
const breachesOf = ({ findings }) => findings.filter(({ direction }) => direction === "widened");

describe("the policy's own approval targets", () => {
  test.for([
    ["a rule", ALLOWS, ".claude/settings.json:4"],
    [
      "a rule behind a change of folder",
      settings({ allow: ["Bash(cd a && just deploy x)"] }),
      ".claude/settings.json:4",
    ],
    ["a skill", skill("s", "allowed-tools: Bash(just *)"), ".claude/skills/s/SKILL.md:4"],
    ["an agent in auto mode", agent("a", "permissionMode: auto"), ".claude/settings.json:1"],
    ["a plugin's skill", KIT, "kit/skills/s/SKILL.md:3"],
    ["managed settings", { "managed-settings.json": ALLOWS[".claude/settings.json"] }, "managed-settings.json:4"],
  ])("fail an audit when %s lets one through", async ([, files, place]) => {
    const audit = await audited({ ...files, ...policy(DEPLOY) });
    expect(breachesOf(audit).map(({ kind, file, line }) => `${kind} ${file}:${line}`)).toEqual([
      `approval-bypass ${place}`,
    ]);
    expect(audit.blocks).toBe(true);
    expect(JSON.parse(sarifReport(audit.findings)).runs[0].results[0]).toMatchObject({ level: "error" });
  });

  test("fail it when a program that is allowed can write a guarded path", async () => {
    const files = {
      ...settings({ allow: ["Bash(tee *)"] }),
      ...policy('approval-targets: [{ rule: "Edit(/infra/**)" }]'),
    };
    expect(breachesOf(await audited(files))[0].example.input.command).toMatch(/^tee .*infra\//);
  });

  test.for([
    ["an ask rule", settings({ allow: ["Bash(just *)"], ask: ["Bash(just deploy *)"] })],
    ["the default prompt", {}],
    ["a fixture's settings", { "test/fixtures/.claude/settings.json": ALLOWS[".claude/settings.json"] }],
  ])("do not fail it under %s", async ([, files]) => {
    expect((await audited({ ...files, ...policy(DEPLOY) })).blocks).toBe(false);
  });

  test("can be waived, and the audit still does not say that it passed", async () => {
    const [{ id }] = breachesOf(await audited({ ...ALLOWS, ...policy(DEPLOY) }));
    const waiver = `waivers: [{ id: "${id}", reason: planned, expires: 2999-01-01 }]`;
    expect(await textOf({ ...ALLOWS, ...policy(`${DEPLOY}\n${waiver}`) })).toMatch(/^Needs attention: 1 breach/m);
  });
});

describe("the text", () => {
  test("has a few lines for a repository with no configuration", async () => {
    const lines = (await textOf({ "README.md": "" })).trim().split("\n");
    expect([lines.length, lines[0]]).toEqual([4, expect.stringMatching(/^Passed: 0 breaches/)]);
  });

  test("puts what needs attention first", async () => {
    const permissions = { allow: ["Bash(just *)", "Edit(/src/**)"], deny: ["Write(.env)"] };
    const text = await textOf({ ...settings(permissions), ...policy(DEPLOY) });
    expect(text.match(/^[A-Z ]+$/gm)).toEqual([
      "BREACHES OF THE POLICY",
      "TARGETS THAT CAN SKIP A PERSON",
      "TRAPS",
      "WRITABLE WITHOUT A PROMPT",
      "TARGETS THAT ARE HELD",
    ]);
  });

  test("folds repeats", async () => {
    const rules = (tool) => Array.from({ length: 40 }, (_, index) => `${tool}(/d${index}/**)`);
    const text = await textOf(settings({ allow: rules("Edit"), deny: rules("Glob") }));
    expect([text.match(/37 more/g).length, text.split("\n").length < 40]).toEqual([2, true]);
  });
});

describe("the inventory", () => {
  test("has each grant, hook, server, plugin and launch, with its line", async () => {
    const { entries } = await audited({
      ...settings({ allow: ["WebSearch"] }, { enabledPlugins: { "lint@acme": true } }),
      ...KIT,
      ".mcp.json": json({
        mcpServers: { db: { command: "db", args: ["--password", "hunter2"], env: { A: "hunter2" } } },
      }),
      ".github/workflows/a.yml": `on: push\njobs:\n  j:\n    steps:\n      - uses: anthropics/claude-code-base-action@v1\n        with:\n          claude_args: --allowedTools Write`,
    });
    const rows = inventoryRows(entries);
    expect(rows.map(({ kind, name, file, line }) => `${kind} ${name} ${file}:${line}`)).toEqual([
      "grant WebSearch .claude/settings.json:4",
      "plugin lint@acme .claude/settings.json:8",
      "launch a/j .github/workflows/a.yml:5",
      "grant Write .github/workflows/a.yml:7",
      "mcp-server db .mcp.json:3",
      "plugin kit kit/.claude-plugin/plugin.json:1",
      "hook Stop kit/hooks/hooks.json:6",
      "grant Bash(just *) kit/skills/s/SKILL.md:3",
    ]);
    expect(JSON.stringify(rows) + entries.map(({ automatic = [] }) => plain(automatic))).not.toContain("hunter2");
  });

  test.for([
    ["=1+1", `"'=1+1"`],
    [" @SUM(A1)", `"' @SUM(A1)"`],
    ["-x", `"'-x"`],
    ["\t=1", `"\\t=1"`],
    ["007", `"'007"`],
    ['a,"b"\n=c', `"a,""b""\\n=c"`],
  ])("keeps %j as text in a spreadsheet", ([name, cell]) => {
    expect(csvText(["name"], [{ name }])).toBe(`name\r\n${cell}\r\n`);
  });
});
