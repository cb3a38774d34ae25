import { describe, expect, test } from "vitest";
import { plain } from "../../src/base/prose";
import { settings } from "../support/files";
import { Repository } from "../support/repository";
import { blocks, changes, edited, load, python, script } from "./support";

const javascript = (options, before) =>
  edited(
    script(options, before, "src/agent.cjs"),
    'import { query } from "@anthropic-ai/claude-agent-sdk"',
    'const { query } = require("@anthropic-ai/claude-agent-sdk")',
  );

describe.each([
  {
    language: "TypeScript",
    base: script("allowedTools: [...SAFE, ...extra()], canUseTool", 'const SAFE: string[] = ["Read"] as const;'),
    reformatted: script(
      "// Approvals\n'canUseTool': canUseTool,\nallowedTools: [\n  ...(TOOLS),\n  ...extra( ),\n],",
      "const TOOLS = <string[]>[`Read`]",
    ),
  },
  {
    language: "JavaScript",
    base: javascript("allowedTools: [...SAFE, ...extra()], canUseTool", 'const SAFE = ["Read"];'),
    reformatted: javascript(
      "canUseTool,\nallowedTools: SAFE.concat(extra(/* none */)),",
      "\nconst SAFE = Object.freeze(['Read'])",
    ),
  },
  {
    language: "Python",
    base: python("allowed_tools=[*SAFE, *extra()], can_use_tool=approve", 'SAFE = ["Read"]'),
    reformatted: python(
      "can_use_tool = approve,  # asks\nallowed_tools=list(SAFE) + (extra( )),",
      "SAFE: tuple[str] = (\n  'Re' 'ad',\n)",
    ),
  },
])("$language", ({ base, reformatted }) => {
  const [file] = Object.keys(base);

  test("a widening is caught with its line, and names the callback and the cure", async () => {
    const findings = await changes(base, edited(base, '"Read"', '"Read", "Bash(git push:*)"'));
    const example = { as: `sdk:${file}#run`, tool: "Bash", before: "ask", after: "allow" };
    expect(findings[0]).toMatchObject({ direction: "widened", severity: "critical", file, line: 2, example });
    const words = findings.map(({ text, fix }) => `${text} ${plain(fix?.advice ?? [])}`).join(" ");
    expect(words).toMatch(/used to reach `canUseTool` and no longer does/);
    expect(words).toMatch(/ask rule.*PreToolUse/);
  });

  test("so is one that the project's settings cause", async () => {
    const findings = await changes(base, { ...base, ...settings({ allow: ["Bash(git push:*)"] }) });
    expect(findings).toContainEqual(
      expect.objectContaining({
        file: ".claude/settings.json",
        text: expect.stringMatching(/used to reach `canUseTool` and no longer does/),
      }),
    );
  });

  test("a reformatting passes in silence", async () => {
    expect(await changes(base, reformatted)).toEqual([]);
  });

  test("a changed value that cannot be read goes to review", async () => {
    const findings = await changes(base, edited(base, "extra()", "extra(1)"));
    expect(findings).toMatchObject([{ kind: "launch", direction: "review", severity: "high", file, line: 4 }]);
  });

  test("so does a syntax error", async () => {
    const findings = await changes(base, edited(base, "extra()", "extra(("));
    expect(findings[0]).toMatchObject({ kind: "unreadable", text: expect.stringContaining("syntax error") });
  });
});

describe("literals and constants", () => {
  const source = (file, text) => ({ [file]: text });
  test.each([
    ["a template", script("allowedTools: [`Bash(${GIT} *)`]", 'const GIT = "g" + "it";')],
    ["a spread record", script("...BASE, model: pick()", 'const BASE = { allowedTools: ["Bash(git *)"] };')],
    ["the later key", script('...BASE, allowedTools: ["Bash(git *)"]', 'const BASE = { allowedTools: ["Write"] };')],
    ["a member", script("allowedTools: PRESETS.git", 'const PRESETS = { git: ["Bash(git *)"], all: ["Bash"] };')],
    ["an enum", script("allowedTools: [Tool.Git]", 'enum Tool { Git = "Bash(git *)" }')],
    ["a function's one result", script("...make()", 'function make() { return { allowedTools: ["Bash(git *)"] }; }')],
    [
      "the nearest scope",
      script("allowedTools: T", 'const T = ["Bash(git *)"]; function f() { const T = []; T.push("Write"); }'),
    ],
    ["options for another file", source("src/a.tsx", 'export const o = { id: <A />, allowedTools: ["Bash(git *)"] };')],
    [
      "a field",
      source("src/a.ts", 'class A { private t = ["Bash(git *)"]; go() { start({ allowedTools: this.t }); } }'),
    ],
    ["a field of a class", python("allowed_tools=A.T", 'class A:\n  GIT = ["Bash(git *)"]\n  T = GIT')],
    [
      "a record that holds the option",
      script("allowedTools: C.allowedTools", 'const C = { allowedTools: ["Bash(git *)"] };'),
    ],
    ["an f-string", python('allowed_tools=[f"Bash({GIT}\\x20*)"]', 'GIT = "git"')],
    ["keyword arguments", python("**BASE", 'BASE = dict(model="x") | {"allowed_tools": ["Bash(git *)"]}')],
    [
      "a client",
      source(
        "src/a.py",
        'import claude_agent_sdk as sdk\nclass A:\n  T = ["Bash(git *)"]\n  def go(self):\n    with (x() as a, y() as (b, c)):\n      yield\n    sdk.ClaudeSDKClient(sdk.ClaudeAgentOptions(allowed_tools=self.T))',
      ),
    ],
  ])("%s", async (_, files) => {
    const { launches } = await load(files);
    expect(launches.map(({ document }) => document.data)).toEqual([{ allowedTools: ["Bash(git *)"] }]);
  });

  test("options stay a launch of their own when only a neighbour is used", async () => {
    const files = script(
      "...P.a",
      'export const P = { a: { allowedTools: ["Read"] }, b: { allowedTools: ["Bash"] } };',
    );
    expect((await load(files)).launches.map(({ document }) => document.data.allowedTools)).toEqual([
      ["Bash"],
      ["Read"],
    ]);
  });

  test("a query that is not the SDK's starts nothing", async () => {
    const files = source(
      "src/db.ts",
      'import { tool } from "@anthropic-ai/claude-agent-sdk"; import { query } from "pg"; query("x");',
    );
    expect((await load(files)).launches).toEqual([]);
  });
});

describe("what an unreadable value depends on", () => {
  const tools = (before) => script("allowedTools: T", before);
  const pythonTools = (before) => python("allowed_tools=T", before);
  test.each([
    ["a push", tools('const T = []; T.push("Read");'), '"Read"', '"Bash"'],
    ["a new push", tools('const T = ["Read"];'), "];", ']; T.push("Bash");'],
    ["the list before a push", tools('const T = ["Read"]; T.push("Grep");'), '"Read"', '"Bash"'],
    ["the condition of a push", tools('const T = []; if (isAdmin) T.push("Bash");'), "if (isAdmin)", ""],
    ["a push to an alias", tools('const T = []; const U = T; U.push("Read");'), '"Read"', '"Bash"'],
    ["a push in a callee", tools('const T = []; const add = (to) => to.push("Read"); add(T);'), '"Read"', '"Bash"'],
    ["a reassignment", tools('let T = []; T = ["Read"];'), '"Read"', '"Bash"'],
    ["a choice", tools('const T = isAdmin ? ["Bash"] : [];'), "isAdmin", "!isAdmin"],
    ["an import", tools('import { T } from "./safe";'), "./safe", "./all"],
    ["an argument", script("allowedTools: prompt", 'run(["Read"]);'), '"Read"', '"Bash"'],
    [
      "an option assigned later",
      script("...O", 'const O = {}; O.permissionMode = "plan";'),
      "plan",
      "bypassPermissions",
    ],
    ["Object.assign", script("...O", "const O = {}; Object.assign(O, safe);"), "safe", "wide"],
    ["an append", pythonTools('T = []\nfor t in ["Read"]: T.append(t)'), '"Read"', '"Bash"'],
    ["a file that is opened", pythonTools('with open("safe.json") as f: T = json.load(f)'), "safe", "all"],
    ["+=", pythonTools('T = []\nT += ["Read"]'), '"Read"', '"Bash"'],
    ["a global", pythonTools('T = []\ndef f():\n  global T\n  T = ["Read"]'), '"Read"', '"Bash"'],
    ["a comprehension", pythonTools('T = [t for t in ALL if t != "Bash"]'), "!=", "=="],
    [
      "a deny that is popped",
      python("disallowed_tools=T", 'T = ["Bash", "Write"]\nT.pop()'),
      '"Bash", "Write"',
      '"Write", "Bash"',
    ],
  ])("%s", async (_, base, from, to) => {
    expect(await changes(base, edited(base, from, to))).toContainEqual(
      expect.objectContaining({ kind: "launch", direction: "review", severity: "high" }),
    );
  });

  test.each([
    ["other code", tools("const T = load(); const n = 1;"), "n = 1", "n = 2"],
    ["braces", tools('const T = []; if (x) T.push("Bash");'), 'T.push("Bash");', "{\n  T.push('Bash')\n}"],
    [
      "a new name",
      tools("const a = load(); const T = a.tools;"),
      "a = load(); const T = a.",
      "b = load(); const T = b.",
    ],
    [
      "a harmless option assigned later",
      script("...O", 'const O = { allowedTools: ["Read"] }; O.model = "a";'),
      '"a"',
      '"b"',
    ],
    [
      "a harmless option spread in",
      script("allowedTools: [], ...(id && { resume: id })"),
      "id && { resume: id }",
      "m ? { model: m } : {}",
    ],
    ["another argument", script("allowedTools: prompt", 'run(["Read"], "a");'), '"a"', '"b"'],
    ["the function's name", script('allowedTools: ["Bash"]'), "const run", "const start"],
    ["brackets", pythonTools("T = [t for t in ALL]"), "for t", "for (t)"],
    ["a docstring", pythonTools('def f():\n  """Old."""\n  if x: return a\n  return b\nT = f()'), "Old", "New"],
    ["a harmless Python option", python('max_turns=1, system_prompt=text("a")'), '1, system_prompt=text("a")', "2"],
  ])("not on %s", async (_, base, from, to) => {
    expect(await changes(base, edited(base, from, to))).toEqual([]);
  });

  test.each([
    ["doubling", Array.from({ length: 40 }, (_, n) => `const T${n + 1} = [...T${n}, ...T${n}];`).join("\n"), "steps"],
    ["nesting", `const T40 = ${"[".repeat(50_000)}${"]".repeat(50_000)};`, "nested"],
  ])("%s is refused", async (_, before, words) => {
    const { unreadable } = await load(script("allowedTools: T40", before));
    expect(plain(unreadable[0].reason)).toContain(words);
  });
});

describe("guards", () => {
  const hook = (matcher) => script(`hooks: { PreToolUse: [{ matcher: "${matcher}", hooks: [guard] }] }`);
  const pythonHook = python('hooks={"PreToolUse": [HookMatcher(matcher="Bash", hooks=[guard])]}');
  test.each([
    ["the callback goes", script("canUseTool"), script(""), "review high", "`canUseTool` no longer answers"],
    [
      "the callback changes",
      script("canUseTool: () => ask()"),
      script("canUseTool: () => yes()"),
      "review medium",
      "changed",
    ],
    ["a hook goes", pythonHook, python(""), "widened high", "loses `Bash`"],
    ["a matcher narrows", hook("Bash|Write"), hook("Write"), "widened high", "loses `Bash`"],
    ["a hook comes", script(""), hook("Bash"), "review medium", "`hooks` is new"],
    ["the mode goes", python('permission_mode="default"'), python(""), "review high", "auto mode"],
    ["a server", script(""), script('mcpServers: { db: { command: "db-mcp" } }'), "widened high", "`db`"],
  ])("%s", async (_, base, head, verdict, words) => {
    const [worst] = await changes(base, head);
    expect(`${worst.direction} ${worst.severity}`).toBe(verdict);
    expect(worst.text).toContain(words);
  });

  test("a mode that is set while the session runs", async () => {
    const findings = await changes(
      script(""),
      script("", 'const go = (q) => q.setPermissionMode("bypassPermissions");'),
    );
    expect(findings[0]).toMatchObject({ severity: "critical", line: 2 });
  });

  test("a variable that is only handed on is not set", async () => {
    expect(await changes(script(""), script("env: { PATH: process.env.PATH }"))).toEqual([]);
    expect(await changes(python(""), python('env={"PATH": os.getenv("PATH")}'))).toEqual([]);
    expect((await changes(script(""), script("env: { PATH: process.env.BIN }"))).filter(blocks)).toHaveLength(1);
  });

  test.each([
    [{ allow: ["Bash(ls)"] }, "medium"],
    [{ deny: ["Bash(git push *)"] }, "high"],
  ])("sources of settings that cannot be read, over %j", async (permissions, severity) => {
    const [base, head] = ['["project"]', "pick()"].map((it) => ({
      ...settings(permissions),
      ...script(`settingSources: ${it}`),
    }));
    expect(await changes(base, head)).toMatchObject([{ direction: "review", severity }]);
  });

  test("an ask rule keeps the call for the callback", async () => {
    const project = settings({ ask: ["Bash(npm publish *)"] });
    const head = { ...project, ...script('canUseTool, allowedTools: ["Bash(npm publish *)"]') };
    expect((await changes({ ...project, ...script("canUseTool") }, head)).filter(blocks)).toEqual([]);
  });
});

test("the bundle carries every parser", () => {
  const repository = new Repository();
  const policy = { ".github/claude-permdiff.yml": 'sdk-files: ["src/**"]' };
  repository.commit("main", { ...policy, ...script(""), ...python("") });
  repository.commit(
    "change",
    { ...policy, ...script('allowedTools: ["Write"]'), ...python('allowed_tools=["Bash"]') },
    "main",
  );
  const { stdout, status } = repository.run(["diff", "--base", "main", "--head", "change", "--format", "json"]);
  expect(new Set(JSON.parse(stdout).findings.map(({ file }) => file))).toEqual(
    new Set(["src/agent.py", "src/agent.ts"]),
  );
  expect(status).toBe(1);
});
