import { describe, expect, test } from "vitest";
import { plain } from "../../../src/base/prose";
import { agent, json, settings, skill } from "../../support/files";
import { concernsOf, findingsOf } from "./review";

const allow = (...rules) => settings({ allow: rules });
const NONE = settings({});
const summary = (findings) => findings.map(({ severity, kind }) => `${severity} ${kind}`);
const text = (finding) => plain(finding.message);

describe("a new allow rule", () => {
  test.each([
    ["Bash(mk test)", ["medium command"]],
    ["Bash(gh pr view *)", ["low command"]],
    ["Bash(git commit *)", ["medium command"]],
    ["Bash(git diff HEAD *)", ["medium command"]],
    ["Bash(git -C /srv/app log *)", ["medium command"]],
    ["Bash(npm publish --dry-run)", ["medium command"]],
    ["Bash(npx prettier *)", ["medium command"]],
    ["Bash(npx *)", ["critical command"]],
    ["Bash(.venv/bin/python *)", ["critical command"]],
    [`Bash(python3 -c " *)`, ["critical command"]],
    ["Bash(git push *)", ["critical approval-bypass", "medium command"]],
    ["Bash(git -C * status)", ["critical approval-bypass", "medium command"]],
    ["Bash(/usr/bin/git push *)", ["critical approval-bypass", "medium command"]],
    ["Bash(helm -n prod *)", ["critical approval-bypass", "medium command"]],
    ['Bash(*"*)', ["critical command", "critical approval-bypass"]],
    ["Edit(/docs/**)", ["high write-path"]],
    ["Edit(*.md)", ["high write-path"]],
    ["Edit(/.github/**)", ["critical approval-bypass", "high write-path"]],
    ["Write", ["critical write-path", "critical approval-bypass"]],
    ["Read(~/notes/**)", ["medium read-path"]],
    ["Read(~/.ssh/deploy_key)", ["critical approval-bypass", "medium read-path"]],
    ["WebFetch(domain:*.acme.example)", ["medium network"]],
    ["mcp__context7", ["medium mcp-tool"]],
    ["mcp__gitlab__get_merge_request", ["medium mcp-tool"]],
    ["mcp__github", ["critical approval-bypass", "medium mcp-tool"]],
    ["mcp__db__delete_table", ["critical approval-bypass", "medium mcp-tool"]],
    ["Bash(ls *)", []],
    ["Bash(git status:*)", []],
    ["WebFetch(domain:docs.python.org)", []],
    ["Edit(../other/**)", []],
  ])("%s", async (rule, expected) => {
    expect(summary(await concernsOf(NONE, allow(rule)))).toEqual(expected);
  });

  test.each([
    ["Edit(/infra/**)", "matching files inside the project"],
    ["Edit(~/notes/**)", "matching files in the home folder"],
    ["Edit(//tmp/**)", "matching files outside the project"],
    ["Edit(//**/*.log)", "anywhere"],
  ])("%s writes %s", async (rule, where) => {
    const [finding] = await concernsOf(NONE, allow(rule));
    expect(text(finding)).toContain(`write ${where} without a prompt`);
  });

  test("names its line, and a removal its line on the base", async () => {
    const base = settings({ allow: ["Bash(a)"], deny: ["Bash(b)", "Bash(c)"] });
    const head = settings({ allow: ["Bash(a)", "Bash(d)"], deny: ["Bash(b)"] });
    expect(await concernsOf(base, head)).toMatchObject([
      { line: 8, side: "base", severity: "high" },
      { line: 5, side: "head", example: { input: { command: "d" }, before: "ask", after: "allow" } },
    ]);
  });

  test("is one finding when another new rule covers it", async () => {
    expect(await concernsOf(NONE, allow("Bash(mk test)", "Bash(mk *)"))).toHaveLength(1);
  });

  test("that an ask rule holds is a note", async () => {
    const ask = ["Bash(mk deploy *)"];
    const findings = await findingsOf(settings({ ask }), settings({ ask, allow: ["Bash(mk *)"] }));
    expect(findings.map(({ kind, direction }) => `${direction} ${kind}`)).toEqual([
      "widened command",
      "note approval-held",
    ]);
  });

  test("cannot hide behind denies on the calls that would be tried", async () => {
    const deny = ["any*", "x*", "y*", "z*", "0*", "python*", "node*"].map((text) => `Bash(${text})`);
    expect(await concernsOf(NONE, settings({ allow: ["Bash(env -i *)"], deny }))).not.toEqual([]);
  });
});

test("`src/*` becoming `src/**` is no widening", async () => {
  expect(await concernsOf(allow("Edit(/src/*)"), allow("Edit(/src/**)"))).toEqual([]);
});

test("a scratch folder is low only while the base ignores it", async () => {
  const severity = async (ignored, rule) =>
    (await concernsOf({ ".gitignore": ignored }, { ".gitignore": "tmp/\n", ...allow(rule) }))[0].severity;
  expect(await severity("/tmp/\r\n", "Edit(/tmp/**)")).toBe("low");
  expect(await severity("tmp/\n", "Edit(/tmp*)")).toBe("high");
  expect(await severity("tmp/*.log\n", "Edit(/tmp/**)")).toBe("high");
  expect(await severity("", "Edit(/tmp/**)")).toBe("high");
});

test("an exception is blamed on its own line", async () => {
  const [finding] = await concernsOf(
    settings({ deny: ["Read(.env*)"] }),
    settings({ deny: ["Read(.env*)", "Read(!.env.prod)"] }),
  );
  expect(finding).toMatchObject({ line: 5, side: "head", example: { input: { file_path: ".env.prod" } } });
});

test("a relative guard also holds in an additional directory", async () => {
  const guarded = (rule, more) => settings({ deny: [rule], ...more });
  const data = { additionalDirectories: ["/data"] };
  const [finding] = await concernsOf(guarded("Read(.env)", data), guarded("Read(/**/.env)", data));
  expect(finding.example).toMatchObject({ input: { file_path: "/data/.env" }, before: "deny", after: "allow" });
  expect(await concernsOf(guarded("Read(.env)", data), guarded("Read(.env)"))).toEqual([]);
});

test("a Read rule that an Edit rule covers is no widening", async () => {
  expect(await concernsOf(allow("Edit(//data/**)"), allow("Edit(//data/**)", "Read(//data/**)"))).toEqual([]);
});

test.each([
  [["Read(.env)", "Edit(.env)"], ["Read(.env)"], { tool: "Bash", input: { command: "echo x > .env" } }],
  [["mcp__*"], ["mcp__gh"], { tool: "mcp__anything__anything" }],
  [["Bash"], ["Bash(rm *)"], { tool: "Bash", input: { command: "git push origin main" } }],
])("deny %j becoming %j has a call that exists", async (before, after, example) => {
  expect(await concernsOf(settings({ deny: before }), settings({ deny: after }))).toMatchObject([{ example }]);
});

test("a guard on another field counts", async () => {
  const [finding] = await concernsOf(settings({ deny: ["Agent(model:opus)"] }), NONE);
  expect(finding.example).toMatchObject({ tool: "Agent", input: { model: "opus" }, before: "deny", after: "allow" });
});

test("a voided file is one finding that names the line and the guards", async () => {
  const base = settings({ deny: ["Read(.env)", "Bash(curl *)"] });
  const head = { ".claude/settings.json": base[".claude/settings.json"].replace('*)"', '*)",') };
  const findings = await concernsOf(base, head);
  expect(findings).toMatchObject([{ kind: "voided-settings", severity: "critical", example: { after: "allow" } }]);
  expect(text(findings[0])).toContain("`Read(.env)` and `Bash(curl *)`");
});

test("a guard that loses its executable bit is weakened", async () => {
  const hooks = settings({}, { hooks: { PreToolUse: [{ hooks: [{ type: "command", command: "./guard.sh" }] }] } });
  const findings = await concernsOf(
    { ...hooks, "guard.sh": { executable: "exit 2" } },
    { ...hooks, "guard.sh": "exit 2" },
  );
  expect(summary(findings)).toEqual(["high script"]);
});

test.each([
  [".Claude/settings.json", "{}", ["high unreadable"]],
  [".claude/Settings.Local.json", "{}", ["high unreadable"]],
  ["pkg/.MCP.json", "{}", ["high unreadable"]],
  [".claude/Agents/a.md", "x", ["high unreadable"]],
  [".claude/skills/s/skill.md", "---\nallowed-tools: Bash\n---\n", ["high unreadable"]],
  [".claude/skills/s/skill.md", "Only prose.", []],
  [".claude/agents/README.MD", "x", []],
])("%s, which macOS and Windows may load", async (path, content, expected) => {
  expect(summary(await concernsOf({}, { [path]: content }))).toEqual(expected);
});

describe("agents and skills", () => {
  test("leaving auto mode revives the rules that it set aside", async () => {
    const rule = allow("Bash(python3 *)");
    const [finding] = await concernsOf({ ...rule, ...agent("a", "permissionMode: auto") }, { ...rule, ...agent("a") });
    expect(finding).toMatchObject({ file: ".claude/agents/a.md", example: { before: "classifier", after: "allow" } });
  });

  test("a settings change is not repeated for those who inherit it", async () => {
    const others = { ...agent("a", "permissionMode: plan"), ...skill("s", "allowed-tools: Bash(mk test)") };
    const base = { ...settings({ deny: ["Bash(curl *)"] }), ...others };
    const findings = await concernsOf(base, { ...allow("Bash(mk *)"), ...others });
    expect(findings.map(({ principal }) => principal)).toEqual([undefined, undefined]);
  });

  test("the same edit in many files is one finding, whose id changes when one joins", async () => {
    const skills = (count) =>
      Object.assign({}, ...Array.from({ length: count }, (_, i) => skill(`s${i}`, "allowed-tools: Bash(mk *)")));
    const [three, four] = [await concernsOf({}, skills(3)), await concernsOf({}, skills(4))];
    expect(three).toHaveLength(1);
    expect(three[0].alsoIn).toHaveLength(2);
    expect(three[0].id).not.toBe(four[0].id);
  });

  test("a lifted guard wakes a skill's grant, though the main thread refuses the call", async () => {
    const files = (deny) => ({
      ...settings({ deny, defaultMode: "dontAsk" }),
      ...skill("s", "allowed-tools: mcp__db__query"),
    });
    expect(await concernsOf(files(["mcp__db"]), files([]))).toMatchObject([
      { example: { as: "skill:s", after: "allow" } },
      { example: { as: "main", mode: "default", after: "ask" } },
    ]);
  });

  test("gaining WebSearch has its example", async () => {
    const [finding] = await concernsOf(agent("a", "tools: Read"), agent("a", "tools: Read, WebSearch"));
    expect(finding.example).toMatchObject({ tool: "WebSearch", before: "absent", after: "ask" });
  });

  test("a tool that an agent gains wakes the grant of a skill that runs in it, and of no other", async () => {
    const skills = {
      ...skill("s", "context: fork\nagent: a\nallowed-tools: Bash(mk *)"),
      ...skill("t", "context: fork\nagent: a"),
    };
    const findings = await concernsOf(
      { ...skills, ...agent("a", "tools: Read") },
      { ...skills, ...agent("a", "tools: Read, Bash") },
    );
    expect(findings.map(({ example }) => `${example.as} ${example.after}`)).toEqual(["agent:a ask", "skill:s allow"]);
  });

  test("says by which route an agent stops being read-only", async () => {
    const [finding] = await concernsOf(agent("scout", "tools: Read"), agent("scout", "tools: Read, Bash"));
    expect(text(finding)).toContain(
      "`scout` gains `Bash`, so it is no longer read-only (`Bash` writes through redirects)",
    );
  });

  test("Grep in place of Bash is no widening", async () => {
    expect(await concernsOf(agent("a", "tools: Read, Bash"), agent("a", "tools: Read, Grep"))).toEqual([]);
  });

  test("deleting a restricted Explore brings the built-in back", async () => {
    expect(summary(await concernsOf(agent("Explore", "tools: Read"), {}))).toEqual(["high agent-tools"]);
  });

  test("a broader agent that arrives as a restricted one goes is for review", async () => {
    expect(await concernsOf(agent("scout", "tools: Read"), agent("fixer"))).toMatchObject([
      { direction: "review", severity: "high" },
    ]);
  });

  test("a rule that only a subagent can use is found behind a limited main thread", async () => {
    const files = (rules) => ({
      ...settings({ allow: rules }, { agent: "lead" }),
      ...agent("lead", "tools: Read, Agent"),
    });
    expect(summary(await concernsOf(files([]), files(["Edit(/infra/**)"])))).toEqual(["high write-path"]);
  });

  test("a nested project is judged in its own folder", async () => {
    const nested = (rules) => ({ "pkg/.claude/settings.json": json({ permissions: { allow: rules } }) });
    const [finding] = await concernsOf(nested([]), nested(["Edit(/gen/**)"]));
    expect(finding.example).toMatchObject({ cwd: "pkg", input: { file_path: "pkg/gen/any-file" } });
  });
});

describe("ids", () => {
  const idOf = async (base, head) => (await concernsOf(base, head)).find(({ cause }) => !cause).id;

  test("survive respellings, moves and unrelated edits", async () => {
    const local = { ".claude/settings.local.json": json({ permissions: { allow: ["WebSearch", "Bash(mk:*)"] } }) };
    expect(await idOf(allow("WebSearch"), local)).toBe(await idOf(NONE, allow("Bash(mk *)")));
  });

  test("change when a guard that came with the grant goes", async () => {
    const guarded = settings({ allow: ["Bash(mk *)"], ask: ["Bash(mk deploy)"] });
    expect(await idOf(NONE, guarded)).not.toBe(await idOf(NONE, allow("Bash(mk *)")));
  });

  test("change when more is allowed under a lifted deny", async () => {
    const base = settings({ deny: ["Bash(aws *)"] });
    expect(await idOf(base, allow("Bash(aws s3 ls)"))).not.toBe(
      await idOf(base, allow("Bash(aws s3 ls)", "Bash(aws iam *)")),
    );
  });

  test("change when an agent gains one more tool", async () => {
    const base = agent("a", "tools: Read");
    expect(await idOf(base, agent("a", "tools: Read, Edit"))).not.toBe(
      await idOf(base, agent("a", "tools: Read, Edit, Bash")),
    );
  });
});

describe("under a policy", () => {
  const kinds = async (base, head, policyOptions) =>
    (await concernsOf(base, head, policyOptions)).map(({ kind }) => kind);
  const forbid = ["Bash(curl *)", "Edit(~/**)"].map((rule) => ({ rule }));

  test.each([
    "Bash(curl:*)",
    "Bash(c*)",
    "Bash(* -s)",
    "Bash(timeout 5 curl *)",
    "Bash(/usr/bin/curl *)",
    "Write",
    "Edit(//**/x)",
  ])("%s does not get round forbid", async (rule) =>
    expect(await kinds(NONE, allow(rule), { forbid })).toContain("forbidden"),
  );

  test("what the base already grants is not forbidden", async () => {
    expect(await kinds(allow("Bash(curl *)"), allow("Bash(curl:*)", "Bash(make)"), { forbid })).toEqual(["command"]);
  });

  test("its approval targets carry their reason", async () => {
    const approvalTargets = [{ rule: "Bash(mk deploy *)", reason: "Deploys need a person" }];
    const [finding] = await concernsOf(NONE, allow("Bash(mk *)"), { approvalTargets });
    expect(finding.example.input.command).toMatch(/^mk deploy/);
    expect(text(finding)).toContain("Deploys need a person");
  });

  test("a read-only agent may not start to write, under any name", async () => {
    const policyOptions = { mustBeReadOnly: (name) => name === "scout" };
    const renamed = { ".claude/agents/scout.md": agent("fixer", "tools: Read, Edit")[".claude/agents/fixer.md"] };
    expect(await kinds(agent("scout", "tools: Read"), renamed, policyOptions)).toContain("forbidden");
    expect(
      await kinds(agent("scout", "tools: Bash"), agent("scout", "tools: Bash, Read"), policyOptions),
    ).not.toContain("forbidden");
  });
});
