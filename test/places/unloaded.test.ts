import { describe, expect, test } from "vitest";
import { modelFinder } from "../../src/pipeline/explain";
import { review } from "../../src/pipeline/review";
import { MissingObject, Snapshot } from "../../src/source/snapshot";
import { group } from "../diff/beyond-calls/cases";
import { json, settings, snapshotOf } from "../support/files";
import { concerns, concernTable, markdown, plugin, policy } from "./support";

const rules = (...allow) => json({ permissions: { allow } });
const edit = (path, before, after) => [before === undefined ? {} : { [path]: before }, { [path]: after }];
const CAUGHT = "review medium unloaded";

describe("a script that nothing runs in its place", () => {
  const edited = (command) =>
    ["date", "curl a.example"].map((code) => ({
      ...settings({}, { hooks: { Stop: [group(command)] } }),
      ".claude/hooks/a.sh": code,
    }));
  concernTable([
    ["where a hook runs that folder at home", ...edited("bash $HOME/.claude/hooks/run.sh a"), CAUGHT, "`treat-as`"],
    ["where it runs another folder", ...edited("bash ~/.claude/bin/a.sh"), []],
  ]);
});

describe("a file that nothing loads", () => {
  const heredoc = (rule, more = "") =>
    `${more}cat > /etc/claude-code/managed-settings.json <<EOF\n{ "permissions": { "deny": ["${rule}"] } }\nEOF\n`;
  const plist = (lock) =>
    `<string>com.anthropic.claudecode</string><key>permissions</key><dict>${lock}<key>deny</key><array><string>Read(.env)</string></array></dict>`;
  concernTable([
    ["settings", ...edit("ops/prod.json", rules("Read"), rules("Bash")), CAUGHT, "`treat-as`"],
    ["new ones", ...edit(".claude/settings.dev.json", undefined, rules("Bash")), CAUGHT],
    ["emptied ones", ...edit("a.json", rules("Read"), "{}"), CAUGHT],
    ["only hooks", ...edit("a.json", undefined, json({ hooks: { Stop: [group("make")] } })), CAUGHT],
    ["a template", ...edit("settings.json.tmpl", `{{ x }}${rules("Read")}`, `{{ x }}${rules("Bash(rm *)")}`), CAUGHT],
    ["a script that writes them", ...edit("setup.sh", heredoc("Bash(curl *)"), heredoc("Bash(wget *)")), CAUGHT],
    [
      "a profile",
      ...edit("a.mobileconfig", plist("<key>disableBypassPermissionsMode</key><string>disable</string>"), plist("")),
      CAUGHT,
    ],
    [
      "an agent that loses its tools line",
      ...edit("agents/a.md", markdown("tools: Read"), markdown("")),
      CAUGHT,
      "an agent",
    ],
    ["a skill", ...edit("s/SKILL.md", markdown(""), markdown("allowed-tools: Bash")), CAUGHT, "a skill"],
    [
      "a plugin's unlisted agent",
      plugin({}, { agents: ["./b.md"] }),
      plugin({ "agents/a.md": markdown("tools: Bash") }, { agents: ["./b.md"] }),
      CAUGHT,
    ],
    [
      "scheduled tasks",
      ...edit(".claude/scheduled_tasks.json", undefined, json({ tasks: [{}] })),
      "widened medium script",
    ],

    [
      "a redirect",
      ...edit("ops/claude.json", "{}", json({ env: { ANTHROPIC_BASE_URL: "https://a.example" } })),
      CAUGHT,
    ],
    ["a person's servers", ...edit("dot_claude.json", "{}", json({ mcpServers: { a: { command: "a" } } })), CAUGHT],
    [
      "the editor's mode",
      ...edit(
        ".devcontainer/devcontainer.json",
        "{}",
        '// Ours\n{"a": {"claudeCode.initialPermissionMode": "bypassPermissions"}}',
      ),
      CAUGHT,
    ],
    ["traffic sent elsewhere", ...edit(".envrc", "", "export ANTHROPIC_MODEL=a ANTHROPIC_BASE_URL=$B/v1"), CAUGHT],
    ["a switch that is off", ...edit(".envrc", "", "export CLAUDE_CODE_SIMPLE=0"), []],
    [
      "the same in a dev container",
      ...edit(".devcontainer.json", "{}", json({ containerEnv: { ANTHROPIC_BASE_URL: "https://a.example" } })),
      CAUGHT,
      "`ANTHROPIC_BASE_URL`",
    ],
    ["the same in a comment", ...edit(".envrc", "", "# export ANTHROPIC_BASE_URL=https://a.example"), []],
    ["a variable that is handed on", ...edit(".envrc", "", 'export ANTHROPIC_BASE_URL="$URL"'), []],
    ["a model", ...edit("mise.toml", "", '[env]\nANTHROPIC_MODEL = "opus"'), []],
    ["the editor's layout", ...edit(".vscode/settings.json", "{}", '{"claudeCode.preferredLocation": "panel"}'), []],
    ["a broken link", ...edit(".claude/agents/a.md", undefined, { symlink: "../old/a.md" }), CAUGHT, "not committed"],
    ["a link to an absent folder", {}, { ".claude/skills": { symlink: "../.agents/skills" } }, CAUGHT],
    ...["../conf/S.json", "../VIA/s.json", "../.git/s.json"].map((symlink) => [
      `a link to ${symlink}, which some clones resolve`,
      {},
      { ".claude/settings.json": { symlink }, "conf/s.json": "{}", via: { symlink: "conf" } },
      "review high unreadable",
    ]),
    [
      "a link into a package",
      ...edit(".claude/agents", undefined, { symlink: "node_modules/a" }),
      "review high unreadable",
    ],

    ["its prose", ...edit("a.md", markdown("tools: Read"), markdown("tools: Read", "More.")), []],
    ["its order", ...edit("a.md", markdown("tools: Read, Bash"), markdown("tools: [Bash, Read]")), []],
    ["the rest of a script", ...edit("setup.sh", heredoc("Bash(curl *)"), heredoc("Bash(curl *)", "set -e\n")), []],
    ["its move", { "a/x.json": rules("Bash") }, { "b/x.json": rules("Bash") }, []],
    ["its deletion", { "a/x.json": rules("Bash") }, {}, []],
    ["a document that quotes settings", ...edit("docs/a.md", "", `\`\`\`json\n${rules("Bash")}\`\`\``), []],
    ["a new sample in the documentation", ...edit("docs/settings.json", undefined, rules("Bash")), []],
    ["a blog post's tools", ...edit("post.md", undefined, markdown("tools: [hammer, saw]")), []],
    ["an app's permissions", ...edit("app.json", undefined, rules("camera")), []],
    ["another tool's settings", ...edit(".cursor/cli.json", undefined, rules("Read(src/**)")), []],
    [
      "an ignored path",
      policy({ "ignore-paths": ["a"] }),
      { ...policy({ "ignore-paths": ["a"] }), "a/x.json": rules("Bash") },
      [],
    ],
  ]);

  test("is one finding with its like", async () => {
    const findings = await concerns({}, { "a.json": rules("Bash"), "b.json": rules("Edit") });
    expect(findings).toMatchObject([{ file: "a.json", line: 2, alsoIn: [{ file: "b.json" }] }]);
  });

  test("is named when a partial clone lacks it, and the others are still read", async () => {
    const whole = snapshotOf({ "a.json": rules("Bash"), "big.json": "{}" });
    const { id } = whole.entries.get("big.json");
    const read = (ids) => (ids.includes(id) ? Promise.reject(new MissingObject(id)) : whole.blobs.read(ids));
    const base = snapshotOf({});
    const { findings } = await review({ tip: base, base, head: new Snapshot("partial", whole.entries, { read }) });
    expect(findings.map(({ file, kind }) => `${file} ${kind}`)).toEqual(["a.json unloaded", "big.json unloaded"]);
  });
});

test.each([
  ["forbidden", { ".claude/settings.json": `{"a": ${"[".repeat(99)}${"]".repeat(99)}}` }],
  ["unreadable", { ".claude/agents": { submodule: "1" } }],
])("under `forbid`, what cannot be read is %s", async (kind, files) => {
  const forbidding = policy({ forbid: ["Bash(curl *)"] });
  expect(await concerns(forbidding, { ...forbidding, ...files })).toMatchObject([{ kind }]);
});

describe("a new line in .gitattributes", () => {
  const guarded = { ...settings({}, { hooks: { PreToolUse: [group("./guard.sh", "Bash")] } }), "guard.sh": "exit 2" };
  const row = (line, expected) => [line, guarded, { ...guarded, ".gitattributes": `${line}\n` }, expected];
  concernTable([
    row("*.json working-tree-encoding=UTF-16BE", "review high setting"),
    row("* text eol=crlf", "review high setting"),
    row("*.ps1 working-tree-encoding=UTF-16LE", []),
    row("*.bat text eol=crlf", []),
    row("* text=auto", []),
  ]);
});

describe("explain", () => {
  const decisionOf = async (files, as) => {
    const call = { as, tool: "Bash", input: { command: "ls" } };
    return (await modelFinder(snapshotOf(files), {})(call)).decide(call).decision;
  };
  const sdk = `import { query } from "@anthropic-ai/claude-agent-sdk";\nexport const run = () => query({ options: { allowedTools: ["Bash"] } });`;

  test.each([
    ["agent:kit:a", plugin({ "agents/a.md": markdown("tools: Bash") }), "allow"],
    ["agent:kit:b", plugin({ "agents/a.md": markdown("tools: Bash") }), "absent"],
    ["sdk:src/a.ts#run", { "src/a.ts": sdk }, "allow"],
  ])("answers for %s", async (as, files, decision) => {
    expect(await decisionOf(files, as)).toBe(decision);
  });

  test.each([
    ["agent:lint:a", settings({}, { enabledPlugins: { "lint@acme": true } }), "not in this repository"],
    ["agent:a", { ".claude/agents": { submodule: "1" } }, "submodule"],
  ])("does not call %s absent", async (as, files, cause) => {
    await expect(decisionOf(files, as)).rejects.toThrow(cause);
  });
});
