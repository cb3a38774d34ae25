import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { plain } from "../../src/base/prose";
import { RANK } from "../../src/claude/decision";
import { callText } from "../../src/report/wording";
import { agent, json, modelOf, settings, skill } from "../support/files";
import { audited, policy } from "./support";

const answersOf = ({ targets }, name) => targets.find(({ target }) => target.name === name).answers;
const answerOf = (audit, name, as = "main") =>
  answersOf(audit, name).find(({ principals }) => principals.some((who) => who.as === as));
const guard = (matcher, rest = {}) => ({ matcher, hooks: [{ type: "command", command: "./guard", ...rest }] });
const step = (args) => ({
  ".github/workflows/claude.yml": `on: push\njobs:\n  review:\n    steps:\n      - uses: anthropics/claude-code-action@v1\n        with:\n          claude_args: ${args}\n`,
});

describe("approval targets", () => {
  test.for([
    ["no rule", {}, "pushing", "prompt refused Bash(git push origin main)"],
    ["no rule, beside protected files", {}, "reading credentials", "prompt refused Read(~/.ssh/id_rsa)"],
    ["an allow rule", { allow: ["Bash(git *)"] }, "pushing", "nothing runs Bash(git push origin main)"],
    [
      "a spelling that the ask rule misses",
      { allow: ["Bash(git *)"], ask: ["Bash(git push *)"] },
      "pushing",
      "nothing runs Bash(git -C . push origin main)",
    ],
    [
      "one call that no sample has",
      { allow: ["Bash(git push fork docs)"] },
      "pushing",
      "nothing runs Bash(git push fork docs)",
    ],
    ["a rehearsal", { allow: ["Bash(git push --dry-run)"] }, "pushing", "prompt refused Bash(git push origin main)"],
    [
      "an ask rule over it all",
      { allow: ["Bash(git *)"], ask: ["Bash(git *)"] },
      "pushing",
      "ask refused Bash(git push origin main)",
    ],
    ["a deny rule over it all", { deny: ["Bash(git *)"] }, "pushing", "deny refused Bash(git push origin main)"],
    ["dontAsk", { defaultMode: "dontAsk" }, "pushing", "deny refused Bash(git push origin main)"],
    ["no shell", { deny: ["Bash"] }, "pushing", "absent refused Bash(git push origin main)"],
    ["a mode", { defaultMode: "acceptEdits" }, "deleting folders", "nothing runs Bash(rm -rf src)"],
    ["an interpreter", { allow: ["Bash(node *)"] }, "any command", "nothing runs Bash(node -e anything)"],
    [
      "an MCP tool",
      { allow: ["mcp__db__delete_row"] },
      "merging, pushing or deleting through MCP",
      "nothing runs mcp__db__delete_row",
    ],
    ["the shell beside an ask rule", { ask: ["Read(/.env)"] }, "Read(/.env)", "nothing runs Bash(cat .env)"],
  ])("with %s", async ([, permissions, target, expected]) => {
    const { heldBy, unattended, highest } = answerOf(await audited(settings(permissions)), target);
    expect(`${heldBy} ${unattended} ${callText(highest.call)}`).toBe(expected);
  });

  test("names the rule that skips a target, and the one that holds only part of it", async () => {
    const audit = await audited(settings({ allow: ["Bash(git *)"], ask: ["Bash(git push *)"] }));
    const { highest, guarded } = answerOf(audit, "pushing");
    expect([highest.ruling.source.value, guarded.ruling.source.value]).toEqual(["Bash(git *)", "Bash(git push *)"]);
  });

  test("gives every principal one answer, and groups those that agree", async () => {
    const grant = "allowed-tools: Bash(make *)";
    const audit = await audited({
      ...policy("approval-targets: [{ rule: Bash(make deploy *) }]"),
      ...skill("a", grant),
      ...skill("b", grant),
      ...skill("c", `${grant}\ndisallowed-tools: Bash(make deploy *)`),
      ...agent("reader", "tools: Read"),
      ...agent("auto", "permissionMode: auto"),
      ...step('--allowedTools "Bash(make deploy staging)"'),
    });
    const groups = answersOf(audit, "Bash(make deploy *)").map(({ heldBy, principals }) => [
      heldBy,
      principals.map(({ as }) => as),
    ]);
    expect(groups).toEqual([
      ["nothing", ["skill:a", "skill:b"]],
      ["nothing", ["workflow:claude/review"]],
      ["classifier", ["agent:auto"]],
      ["prompt", expect.arrayContaining(["main", "agent:Explore"])],
      ["deny", ["skill:c"]],
      ["absent", expect.arrayContaining(["agent:reader"])],
    ]);
    expect(groups.flatMap(([, names]) => names)).toHaveLength(audit.principals);
  });

  test("audits the main thread of a nested folder by that folder's settings", async () => {
    const audit = await audited({ "web/.claude/settings.json": json({ permissions: { allow: ["Bash(git *)"] } }) });
    expect(answersOf(audit, "pushing")[0].principals).toEqual([{ as: "main", cwd: "web" }]);
  });

  test("lists the hooks that see the call", async () => {
    const hooks = {
      PreToolUse: [guard("Bash", { if: "Bash(git *)" }), guard("Bash", { if: "Bash(npm *)" }), guard("Edit")],
      PostToolUse: [guard("Bash")],
    };
    const hooksOf = async (rest) => answerOf(await audited(settings({}, { hooks, ...rest })), "pushing").hooks;
    expect((await hooksOf({})).map(({ handler }) => handler.value.if)).toEqual(["Bash(git *)"]);
    expect(await hooksOf({ disableAllHooks: true })).toEqual([]);
  });

  test("no call of a target decides higher than its answer, whose example is real", async () => {
    const rules = [
      "Bash",
      "Bash(git *)",
      "Bash(git push *)",
      "Bash(git push origin *)",
      "Bash(git -C * push *)",
      "Bash(* main)",
      "Bash(git push)",
    ];
    const pushes = [
      "git push",
      "git push origin main",
      "git push fork x",
      "git -C . push fork main",
      "git --no-pager push",
    ];
    const some = fc.subarray(rules, { maxLength: 3 });
    await fc.assert(
      fc.asyncProperty(some, some, some, some, async (allow, ask, deny, grants) => {
        const files = { ...settings({ allow, ask, deny }), ...skill("s", `allowed-tools: ${grants.join(", ")}`) };
        const model = await modelOf(files);
        for (const { highest, principals } of answersOf(await audited(files), "pushing")) {
          expect(model.decide({ ...principals[0], ...highest.call }).decision).toBe(highest.ruling.decision);
          for (const [who, command] of principals.flatMap((who) => pushes.map((command) => [who, command]))) {
            const { decision } = model.decide({ ...who, tool: "Bash", input: { command } });
            expect(RANK[decision]).toBeLessThanOrEqual(RANK[highest.ruling.decision]);
          }
        }
      }),
      { seed: 5, numRuns: 40 },
    );
  }, 60_000);
});

test("says what each subagent has", async () => {
  const { subagents } = await audited({
    ...agent("reader", "tools: Read, Grep, TaskList, mcp__db\nomitClaudeMd: true"),
    ...agent("lead", "tools: Read, Agent"),
    ...policy("min-claude-version: 2.1.300"),
  });
  const named = (name) => subagents.find(({ as }) => as === `agent:${name}`);
  expect(named("reader")).toMatchObject({
    foreground: ["Read", "Grep", "TaskList"],
    background: ["Read", "Grep"],
    mcp: ["mcp__db"],
    routeToWriting: undefined,
    claudeMd: "no",
  });
  expect([plain(named("lead").routeToWriting), named("lead").claudeMd]).toEqual([
    expect.stringContaining("`Agent`"),
    "yes",
  ]);
  expect([plain(named("Explore").routeToWriting), named("Explore").claudeMd]).toEqual([
    expect.stringContaining("`Bash`"),
    "no",
  ]);
});

test("lists what is writable once, and nothing that a guard or protection holds", async () => {
  const { writable } = await audited({
    ...settings({ allow: ["Edit(/docs/**)", "Edit(/secrets/a)", "Edit(/.git/**)"], deny: ["Edit(/secrets/**)"] }),
    ...skill("a", "allowed-tools: Bash"),
    ...skill("b", "allowed-tools: Bash"),
    ...agent("editor", "permissionMode: acceptEdits"),
  });
  expect(
    writable.map(({ ruling, isAnywhere, principals }) => [
      ruling.source?.value ?? ruling.step,
      isAnywhere,
      principals.map(({ as }) => as).join(),
    ]),
  ).toEqual([
    ["Bash", true, "skill:a,skill:b"],
    ["Edit(/docs/**)", false, "main"],
    ["acceptEdits", false, "agent:editor"],
    ["memory", false, "main"],
  ]);
});

test("lists what runs by itself", async () => {
  const { entries } = await audited({
    ...settings(
      {},
      {
        hooks: { Stop: [guard()] },
        statusLine: { type: "command", command: "./status" },
        enabledPlugins: { "a@b": true, "c@d": false },
        disabledMcpjsonServers: ["off"],
      },
    ),
    ".mcp.json": json({
      mcpServers: { db: { type: "http", url: "https://db.example/hunter2" }, off: { command: "off" } },
    }),
    ...skill("s", "", "!`date`"),
  });
  const running = entries.filter(({ automatic }) => automatic);
  expect(running.map(({ kind }) => kind)).toEqual(["hook", "helper", "plugin", "mcp-server", "injected-command"]);
  expect(JSON.stringify(running.map(({ automatic }) => automatic))).not.toContain("hunter2");
});

describe("the policy", () => {
  const FORBID = 'forbid: ["Bash(curl *)", "Edit(~/**)"]\nread-only-agents: ["*-reader"]';

  test.for([
    ["nothing", {}, []],
    ["a wider rule", settings({ allow: ["Bash(c*)"] }), [".claude/settings.json", ".claude/settings.json"]],
    ["a rule that an ask rule holds", settings({ allow: ["Bash(curl a *)"], ask: ["Bash(curl *)"] }), []],
    ["a mode", agent("a", "permissionMode: auto"), [".claude/agents/a.md", ".claude/agents/a.md"]],
    ["a rule behind a wrapper", settings({ allow: ["Bash(/usr/bin/curl *)"] }), [".claude/settings.json"]],
    [
      "a rule that only subagents can use",
      { ...settings({ allow: ["Bash(curl *)"] }, { agent: "a" }), ...agent("a", "tools: Read, Agent") },
      [".claude/settings.json"],
    ],
    ["a skill", skill("s", "allowed-tools: Write"), [".claude/skills/s/SKILL.md"]],
    ["an agent", agent("log-reader", "tools: Read, Bash"), [".claude/agents/log-reader.md"]],
  ])("finds the breaches of %s", async ([, files, places]) => {
    const { findings, blocks } = await audited({ ...files, ...policy(FORBID) });
    expect(findings.filter(({ kind }) => kind === "forbidden").map(({ file }) => file)).toEqual(places);
    expect(blocks).toBe(places.length > 0);
  });

  test("only reports under fail-on: never", async () => {
    const audit = await audited({ ...agent("log-reader"), ...policy('read-only-agents: ["*"]\nfail-on: never') });
    expect([audit.findings.length, audit.blocks]).toEqual([1, false]);
  });

  test("fails on what it cannot read", async () => {
    expect((await audited({ ".claude": { symlink: "/opt/claude" } })).blocks).toBe(true);
  });
});
