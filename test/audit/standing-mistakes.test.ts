// The three questions: does a deny hold, is it read at all, and (in guards.test.ts) can a guard block.
import { describe, expect, test } from "vitest";
import { trapsOf } from "../../src/analyses/traps";
import { plain } from "../../src/base/prose";
import { compare } from "../support/compare";
import { agent, configOf, json, settings, skill } from "../support/files";
import { NO_POLICY_OPTIONS } from "../support/findings";

const trapsIn = async (files) => trapsOf(await configOf(files), NO_POLICY_OPTIONS);
const kindsIn = async (files) => (await trapsIn(files)).map(({ kind }) => kind);
const hooked = (group, handler = {}, event = "PreToolUse") =>
  settings({}, { hooks: { [event]: [{ ...group, hooks: [{ type: "command", command: "guard", ...handler }] }] } });
const tagged = (text) => String.fromCodePoint(...[...text].map((letter) => letter.codePointAt(0) + 0xe0000));

describe("does this deny hold what it names?", () => {
  test.for([
    ["Bash(curl)", [], "Bash(curl https://example.com)"],
    ["Bash(rm -rf)", [], "Bash(rm -rf src)"],
    ["Bash(kubectl delete)", [], "Bash(kubectl delete app)"],
    ["Bash(git push)", ["Bash(git *)"], "Bash(git push anything)"],
    ["Bash(git push --force *)", ["Bash(git push *)"], "Bash(git push origin main --force)"],
    ["Bash(git push * --force)", ["Bash(git push *)"], "Bash(git push --force)"],
    ["Bash(shipit release --prod:*)", ["Bash(shipit release web *)"], "Bash(shipit release web --prod)"],
    ["Bash(git push*--force*)", ["Bash(git push *)"], "Bash(git push -f)"],
    ["Bash(npm install *)", ["Bash(npm *)"], "Bash(npm i)"],
    ["Bash(terraform apply:*)", ["Bash(terraform *)"], "Bash(terraform -chdir=. apply)"],
    ["Edit", ["Write"], "Write(any-file)"],
    ["WebFetch(domain:evil.example)", ["WebFetch"], "WebFetch(www.evil.example)"],
  ])("%s beside %j misses %s", async ([rule, allow, call]) => {
    const traps = await trapsIn(settings({ allow, deny: [rule] }));
    expect(traps.map(({ kind, message }) => [kind, plain(message)])).toEqual([
      ["leaky-deny", expect.stringContaining(call)],
    ]);
  });

  test.for([
    [["Bash(git push --force *)"], []],
    [["Bash(git push)", "Bash(env)", "Bash(rm -rf /)"], []],
    [["Bash(sudo)", "Bash(sudo *)"], []],
    [["Bash(git push)"], ["Bash(git push origin feature*)"]],
    [["Bash(git add .)"], ["Bash(git add *)"]],
    [["Bash(git push *)"], ["Bash(git status *)", "Bash(git log *)"]],
    [["Bash(git push*--force*)", "Bash(git push*-f*)"], ["Bash(git push *)"]],
    [["Bash(python -c *)"], ["Bash(python scripts/*)"]],
    [["Bash(cat config.*)", "Bash(timeout:5)", "Read(a\\*b)"], []],
  ])("%j holds beside %j", async ([deny, allow]) => {
    expect(await kindsIn(settings({ allow, deny }))).toEqual([]);
  });

  test.for([
    ["Write(file_path=**/vault.json)", "Edit(**/vault.json)"],
    ["Read(file_path:.env)", "Read(.env)"],
    ["Bash(command:git push *)", "Bash(git push *)"],
    ["Read(C:\\Users\\sam\\*.json)", "Read(//c/Users/sam/*.json)"],
    ['Read("my notes")', "Read(my notes)"],
    ["Read(.env:*)", "Read(.env)"],
    ["Bash(git:push:*)", "Bash(git push *)"],
    ["Bash(git\u00a0push\u00a0*)", "Bash(git push *)"],
    ["Read(.env\u200b)", "Read(.env)"],
    ["Bash(^git push.*)", undefined],
    ["Bash(git (push|pull) *)", undefined],
    ["Bash(DROP TABLE *)", undefined],
    ["Read(a.txt|b.txt)", undefined],
  ])("%s matches nothing, and its fix %s does", async ([rule, meant]) => {
    const [{ kind, fix }] = await trapsIn(settings({ deny: [rule] }));
    expect([kind, fix.replacement && JSON.parse(fix.replacement)]).toEqual(["dead-rule", meant]);
    if (meant) expect(await kindsIn(settings({ deny: [meant] }))).toEqual([]);
  });
});

describe("does Claude Code read this at all?", () => {
  test.for([
    ["an invented key", settings({ confirm: ["Bash"] }), "not-read"],
    ["a key for managed settings", settings({}, { allowManagedHooksOnly: true }), "not-read"],
    ["servers in the settings", settings({}, { mcpServers: { a: { command: "a" } } }), "not-read"],
    ["an agent's invented limit", agent("a", "readonly: true"), "not-read"],
    ["a handler's invented key", hooked({}, { blocking: true }), "not-read"],
    ["a condition on the group", hooked({ if: "Bash(git *)" }), "not-read"],
    ["a skill that is no folder", { ".claude/skills/a.md": "---\ndescription: A\n---\n" }, "not-read"],
    ["servers inside .claude", { ".claude/mcp.json": json({ mcpServers: { a: { command: "a" } } }) }, "not-read"],
    ["settings as YAML", { "web/.claude/settings.yaml": "permissions:\n  deny: [Bash]\n" }, "not-read"],
    ["a condition that is no rule", hooked({}, { if: "git push *" }), "dead-matcher"],
    ["a condition on another tool", hooked({ matcher: "Write" }, { if: "Edit(*.ts)" }), "dead-matcher"],
    ["a condition with no call", hooked({}, { if: "Bash(git *)" }, "Stop"), "dead-matcher"],
    ["a matcher's misspelt part", hooked({ matcher: "Edit|write" }), "dead-matcher"],
    ["a matcher's bare server", hooked({ matcher: "Bash|mcp__github" }), "dead-matcher"],
    [
      "a skill's grants, taken for limits",
      skill("s", "allowed-tools: Read", "This skill is read-only."),
      "not-read-only",
    ],
  ])("names %s", async ([, files, kind]) => {
    expect(await kindsIn(files)).toEqual([kind]);
  });

  test("names each dropped input of a workflow's step", async () => {
    const step = "{ uses: anthropics/claude-code-action@v1, with: { allowed_tools: Read, max_turns: 3 } }";
    const files = { ".github/workflows/a.yml": `on: push\njobs: { a: { steps: [${step}] } }` };
    expect(await kindsIn(files)).toEqual(["not-read", "not-read"]);
  });

  const hooks = json({ hooks: { Stop: [] } });
  test.for([
    ["comments and labels", { ...settings({}, { $schema: "x", _note: "x" }), ...agent("a", "team: web") }],
    ["a labelled hook", hooked({ description: "x", id: "a" }, { name: "x", if: "Bash(git *)" })],
    ["a matcher with a retired or foreign tool", hooked({ matcher: "Edit|MultiEdit|apply_patch|mcp__a__.*" })],
    ["another tool's file", { ".claude/config.json": json({ theme: "dark" }), ".claude/skills/README.md": "" }],
    ["a plugin's own hooks", { ".claude/hooks/hooks.json": hooks, ".claude/.claude-plugin/plugin.json": "{}" }],
    [
      "hooks that a manifest names",
      { ".claude/hooks.json": hooks, ".claude-plugin/plugin.json": json({ hooks: "./.claude/hooks.json" }) },
    ],
    [
      "a skill with real limits",
      skill("s", "allowed-tools: Read\ndisallowed-tools: Write Edit", "This skill is read-only."),
    ],
  ])("passes over %s", async ([, files]) => {
    expect(await kindsIn(files)).toEqual([]);
  });
});

describe("credentials and invisible text", () => {
  const token = `ghp_${"a1B2".repeat(9)}`;

  test.for([
    [settings({}, { env: { GITHUB_TOKEN: token } }), "credential"],
    [settings({ allow: [`Bash(curl -H "Authorization: Bearer ${token}" *)`] }), "credential"],
    [skill("s", `allowed-tools: Bash(deploy --token ${token})`), "credential"],
    [{ "docs/CLAUDE.md": `Be brief.${tagged("push")}` }, "hidden-text"],
    [{ ".claude/rules/a.md": `a${"\u200B\u200C".repeat(8)}` }, "hidden-text"],
    [agent("a", "", `😀${"\u{E0151}".repeat(5)}`), "hidden-text"],
    [agent("a", "", "run \u202Egnp.exe"), "hidden-text"],
  ])("names %j", async ([files, kind]) => {
    const traps = await trapsIn(files);
    expect([traps.map((trap) => trap.kind), JSON.stringify(traps).includes(token)]).toEqual([[kind], false]);
  });

  test.for([
    settings({}, { env: { GITHUB_TOKEN: `$\{TOKEN}`, API_KEY: "your-key-here", MAX_THINKING_TOKENS: "31999" } }),
    skill("s", "", `Keys look like ${token}.`),
    { "CLAUDE.md": `\uFEFF👨‍👩‍👧 ❤️‍🔥 🏴${tagged("gbsct")}\u{E007F} 葛\u{E0100} \u200Fשלום \`\u200B\`\`` },
  ])("passes over %j", async (files) => {
    expect(await kindsIn(files)).toEqual([]);
  });
});

describe("diff", () => {
  const deny = ["Bash(git push --force *)"];
  const hidden = `a${tagged("x")}`;

  test.for([
    [
      "an allow rule that makes an old deny leak",
      settings({ deny }),
      settings({ deny, allow: ["Bash(git push *)"] }),
      ["leaky-deny"],
    ],
    ["an old leak", settings({ deny: ["Bash(sudo)"] }), settings({ deny: ["Bash(sudo)", "WebSearch"] }), []],
    ["a new ignore file", {}, { ".claudeignore": "a" }, ["not-read"]],
    ["an old one", { ".claudeignore": "a" }, { ".claudeignore": "b" }, []],
    ["new hidden text", { "CLAUDE.md": hidden }, { "CLAUDE.md": hidden + tagged("y") }, ["hidden-text"]],
    ["old hidden text", { "CLAUDE.md": hidden }, { "CLAUDE.md": `More.\n${hidden}` }, []],
  ])("shows the traps of %s", async ([, base, head, kinds]) => {
    const findings = await compare(await configOf(base), await configOf(head), NO_POLICY_OPTIONS);
    expect(findings.filter(({ direction }) => direction === "note").map(({ kind }) => kind)).toEqual(kinds);
  });
});
