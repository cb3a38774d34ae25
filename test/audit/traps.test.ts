import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { KINDS } from "../../src/analyses/kinds";
import { trapsOf } from "../../src/analyses/traps";
import { plain } from "../../src/base/prose";
import { compare } from "../support/compare";
import { agent, configOf, settings, skill } from "../support/files";
import { NO_POLICY_OPTIONS } from "../support/findings";
import { audited, policy } from "./support";

const trapsIn = async (files) => trapsOf(await configOf(files), NO_POLICY_OPTIONS);
const kindsIn = async (files) => (await trapsIn(files)).map(({ kind }) => kind);
const hooked = (matcher) =>
  settings({}, { hooks: { PreToolUse: [{ matcher, hooks: [{ type: "command", command: "guard" }] }] } });

function withSuggestion(files, { file, line, fix }) {
  const lines = files[file].split("\n");
  return { ...files, [file]: lines.with(line - 1, fix.replacement).join("\n") };
}

// What Claude Code did with each trap and with its fix. test/claude holds the model against the same calls.
describe("recorded traps", () => {
  const recordings = readFileSync(new URL("../recordings/traps.jsonl", import.meta.url), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const decisionsOf = ({ calls }) => calls.map(({ decision }) => decision);

  test.for(recordings.filter(({ id }) => !id.endsWith(", fixed")))("$id", async (recording) => {
    const { id, files } = recording;
    const trap = (await trapsIn(files)).find(({ kind }) => id.startsWith(`${kind}:`));
    const fixed = recordings.find((other) => other.id === `${id}, fixed`);
    expect(trap.direction).toBe("note");
    expect(trap.fix.replacement !== undefined).toBe(fixed !== undefined);
    if (!fixed) return;
    expect(withSuggestion(files, trap)).toEqual(fixed.files);
    expect(await kindsIn(fixed.files)).toEqual([]);

    const findings = await compare(await configOf(files), await configOf(fixed.files), NO_POLICY_OPTIONS);
    if (findings.some(({ direction }) => direction === "widened")) expect(plain(trap.fix.advice)).toContain("widening");
    if (trap.kind !== "cannot-ask") expect(decisionsOf(fixed)).not.toEqual(decisionsOf(recording));
  });
});

test.for([
  [
    "two ask rules that share the work",
    settings({ allow: ["Bash(make *)"], ask: ["Bash(make)", "Bash(make **)"] }),
    "shadowed-rule",
  ],
  ["a Read deny over an Edit allow", settings({ allow: ["Edit(/a/b)"], deny: ["Read(/a/**)"] }), "shadowed-rule"],
  ["a skill's dead grant", skill("s", "allowed-tools: Read Write(docs/**)"), "dead-rule"],
  ["a misspelt event", settings({}, { hooks: { PostTooluse: [] } }), "misspelt-key"],
  ["a misspelt matcher", hooked("Wirte"), "dead-matcher"],
  ["a claim in the prompt", agent("a", "", "You are a **read-only** reviewer."), "not-read-only"],
  ["a claim in Japanese", agent("a", "tools: Read, Agent", "あなたは読み取り専用のレビュアーです。"), "not-read-only"],
  ["an order to ask", agent("a", "", "Be brief.\nIf you are unsure about scope, ask the user."), "cannot-ask"],
  ["an order to ask in Japanese", agent("a", "", "不明な点があればユーザーに確認してください。"), "cannot-ask"],
  ["a broken server file", { ".mcp.json": "{,}" }, "not-loaded"],
  [
    "a step's dead rule",
    {
      ".github/workflows/a.yml": `on: push\njobs:\n  a:\n    steps:\n      - uses: anthropics/claude-code-action@v1\n        with:\n          claude_args: --disallowedTools "Write(.env)"\n`,
    },
    "dead-rule",
  ],
])("finds %s", async ([, files, kind]) => {
  expect(await kindsIn(files)).toEqual([kind]);
});

test.for([
  ["an allow rule that an ask rule only overlaps", settings({ allow: ["Bash(git *)"], ask: ["Bash(git push *)"] })],
  [
    "an allow rule inside an exception",
    settings({ allow: ["Read(.env.example)"], deny: ["Read(.env*)", "Read(!.env.example)"] }),
  ],
  ["comments and retired tools", settings({ allow: ["// builds", "MultiEdit", "LS"], deny: ["Bash(rm -rf /*:*)"] })],
  ["a project's own tmp folder", { ...settings({ allow: ["Edit(/tmp/**)"] }), "tmp/.gitkeep": "" }],
  ["both spellings of a path", settings({ allow: ["Edit(/tmp/**)", "Edit(//tmp/**)"] })],
  ["matchers that work", { ...hooked("Edit|MultiEdit"), ...skill("s", "argument-hint: x\nmodel: haiku") }],
  ["a matcher for a tool that may be newer than the model", hooked("TeamCreate")],
  ["a read-only agent", agent("a", "description: Read-only reviewer\ntools: Read, Grep, LS, mcp__db")],
  [
    "read-only things",
    agent("a", "description: Runs read-only queries", "Open files read-only. You are read-only by default."),
  ],
  [
    "a ban on asking",
    agent("a", "", "Do not ask for clarification. If unsure, ask yourself why. 迷ったら質問せず報告する。"),
  ],
  [
    "an agent that is the main thread",
    { ...settings({}, { agent: "a" }), ...agent("a", "tools: AskUserQuestion, Agent(b)") },
  ],
  [
    "a shell that a hook watches",
    agent(
      "a",
      "description: Read-only analyst\ntools: Bash\nhooks:\n  PreToolUse:\n    - matcher: Bash\n      hooks:\n        - type: command\n          command: check",
    ),
  ],
  ["a README among the agents", { ".claude/agents/README.md": "# Agents\n" }],
  ["one name in two folders", { ...agent("a"), "web/.claude/agents/a.md": agent("a")[".claude/agents/a.md"] }],
])("passes over %s", async ([, files]) => {
  expect(await kindsIn(files)).toEqual([]);
});

test.for([
  ["2.1.270", ["newer-key"]],
  ["2.1.271", []],
])("holds omitClaudeMd against the oldest release, %s", async ([version, kinds]) => {
  const { findings } = await audited({
    ...agent("a", "omitClaudeMd: true"),
    ...policy(`min-claude-version: ${version}`),
  });
  expect(findings.map(({ kind }) => kind)).toEqual(kinds);
});

describe("suggestions", () => {
  const suggestionFor = async (text) => (await trapsIn({ ".claude/settings.json": text }))[0].fix.replacement;

  test("keep the rest of the line, less its carriage return", async () => {
    const text = '{"permissions": {\r\n\t"deny": ["Bash(a $&)", "Write(日本語 $&)"]\r\n}}';
    expect(await suggestionFor(text)).toBe('\t"deny": ["Bash(a $&)", "Edit(日本語 $&)"]');
  });

  test.for([
    '{"env": {"A": "hunter2"}, "permissions": {"deny": ["Write(.env)"]}}',
    '{"permissions": {\n"deny": ["Write(.env)"]}, "env": {"A": "hunter2"}}',
    '{"permissions": {\n"deny": ["Write(.env)", "Bash(curl -u me:hunter2 *)"]\n}}',
  ])("never quote a line that may hold a credential: %j", async (text) => {
    expect(await suggestionFor(text)).toBeUndefined();
  });

  test("never repeat a rule that the list has", async () => {
    const [{ fix }] = await trapsIn(settings({ deny: ["Write(./.env)", "Edit(.env)"] }));
    expect([plain(fix.advice), fix.replacement]).toEqual([expect.stringContaining("Remove it"), undefined]);
  });

  test("take every writing tool from an agent with no list", async () => {
    const files = agent("a", "disallowedTools: Write, Edit");
    const [trap] = await trapsIn(files);
    const { subagents } = await audited(withSuggestion(files, trap));
    expect(subagents[0]).toMatchObject({ as: "agent:a", routeToWriting: undefined });
  });
});

describe("diff", () => {
  const TRAPS = Object.keys(KINDS).slice(Object.keys(KINDS).indexOf("dead-rule"));
  const introduced = async (base, head) =>
    (await compare(await configOf(base), await configOf(head), NO_POLICY_OPTIONS)).filter(({ kind }) =>
      TRAPS.includes(kind),
    );
  const old = { allow: ["Bash(make a:*)", "Write(./docs/**)", "Bash(a * b *)"], ask: ["Bash(make *)"] };

  test.for([
    [
      "a respelled, reordered list",
      settings(old),
      settings({ ask: ["Bash(make:*)"], allow: ["Write(docs/**)", "Bash(make a *)"] }),
      [],
    ],
    ["a respelling that kills a rule", settings(old), settings({ ...old, allow: ["Bash(a * b:*)"] }), ["dead-rule"]],
    ["an unrelated guard", settings(old), settings({ ...old, deny: ["Bash(curl *)"] }), []],
    ["a guard over an old rule", settings(old), settings({ ...old, deny: ["Bash(a *)"] }), ["shadowed-rule"]],
    [
      "a guard over an unchanged skill",
      skill("s", "allowed-tools: WebSearch"),
      { ...skill("s", "allowed-tools: WebSearch"), ...settings({ deny: ["WebSearch"] }) },
      ["shadowed-rule"],
    ],
    ["an edit beside an old trap", agent("a", "tools: Read, bash"), agent("a", "model: haiku\ntools: Read, bash"), []],
    ["a new file that is void", {}, { ".claude/settings.json": "{,}" }, ["not-loaded"]],
    ["a file that becomes void, which has a graver finding", settings(old), { ".claude/settings.json": "{,}" }, []],
    ["an agent that stops loading", agent("a"), { ".claude/agents/a.md": "Hello\n" }, ["not-loaded"]],
    [
      "one trap in two agents, as one note",
      {},
      { ...agent("a", "tools: Read, bash"), ...agent("b", "tools: Read, bash") },
      ["unknown-tool"],
    ],
  ])("notes what comes with %s", async ([, base, head, kinds]) => {
    expect((await introduced(base, head)).map(({ kind }) => kind)).toEqual(kinds);
  });

  test("gives a trap the id that an audit gives it, wherever its line moves", async () => {
    const [{ id }] = await introduced({}, settings({ deny: ["Write(./.env)"] }));
    const { findings } = await audited(settings({ allow: ["WebSearch"], deny: ["Bash(a)", "Write(.env)"] }));
    expect(findings.map((finding) => finding.id)).toEqual([id]);
  });
});
