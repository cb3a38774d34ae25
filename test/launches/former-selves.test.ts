import { describe, expect, test } from "vitest";
import { blocks, edited, load, reviewed, script, WORKFLOW, workflow } from "./support";

const blocking = async (base, head) => (await reviewed(base, head)).filter(blocks).map(({ text }) => text);
const said = async (base, head) => (await reviewed(base, head)).map(({ text }) => text).join("\n");
const OTHER = ".github/workflows/helper.yml";
const APP = "permissions: { id-token: write }";

describe("a workflow that is renamed and edited", () => {
  const base = workflow("claude_args: --allowedTools Write,WebSearch", { job: APP });
  const renamed = edited({ [OTHER]: base[WORKFLOW].replace("triage", "help") }, "WebSearch", "WebFetch");

  test("keeps its grants, and says what it is compared with", async () => {
    expect(await blocking(base, renamed)).toEqual([]);
    expect(await said(base, renamed)).toContain(`takes the place of the launch in \`${WORKFLOW}\``);
  });

  test("may split its job in two", async () => {
    const job = renamed[OTHER].split("jobs:\n")[1].replace("help", "second");
    expect(await blocking(base, { [OTHER]: renamed[OTHER] + job })).toEqual([]);
  });

  test.each([
    ["with a new grant", edited(renamed, "WebFetch", "Bash"), "`Bash` added"],
    ["for other events", edited(renamed, "on: issues", "on: push"), "`Write` added"],
    ["if the old one stays", { ...base, ...renamed }, "`Write` added"],
  ])("blocks %s", async (_, head, words) => {
    expect(String(await blocking(base, head))).toContain(words);
  });
});

describe("a second step in a job", () => {
  const base = workflow("github_token: ${{ github.token }}", { job: "permissions: { contents: write }" });
  const step = (more) => ({
    [WORKFLOW]: `${base[WORKFLOW]}      - uses: anthropics/claude-code-action@v1
        with: { prompt: Sum up, claude_args: --allowedTools WebSearch${more} }\n`,
  });

  test("has a token that is not new", async () => {
    expect(await blocking(base, step(""))).toEqual([]);
    expect(await said(base, step(""))).toContain("newly started");
  });

  test("blocks if outsiders start it, or the token gains", async () => {
    expect(String(await blocking(base, step(", allowed_non_write_users: '*'")))).toContain("`contents: write`");
    const more = edited(step(""), "contents: write", "contents: write, actions: write");
    expect(await blocking(base, more)).toEqual(["Claude Code's job now has a token with `actions: write`."]);
  });

  test("leaves the other running when it goes", async () => {
    expect(await said(step(""), base)).toContain("still starts Claude Code");
  });
});

describe("the job's token in place of the App's", () => {
  const swapped = (scope, more = "") =>
    workflow(`github_token: \${{ github.token }}\n${more}`, { job: `permissions: { ${scope}: write }` });
  const outsiders = "allowed_non_write_users: '*'";
  test.each([
    ["with a scope that the App had", "", swapped("contents"), 0],
    ["with another", "", swapped("actions"), 1],
    ["for outsiders", outsiders, swapped("contents", outsiders), 1],
  ])("%s", async (_, inputs, head, count) => {
    expect(await blocking(workflow(inputs, { job: APP }), head)).toHaveLength(count);
  });
});

describe("the grants of a prompt's slash command", () => {
  const command = (more = "") => ({ ".claude/commands/sort.md": `---\nallowed-tools: Bash(gh api:*)\n${more}---\nGo` });
  const prompted = (prompt, inputs = "") => edited(workflow(inputs), "Label the issue", prompt);
  const inlined = workflow('claude_args: --allowedTools "Bash(gh api:*)"');

  test("may move into the step", async () => {
    const base = { ...prompted("/sort 12"), ...command() };
    expect(await blocking(base, inlined)).toEqual([]);
    expect(await said(base, inlined)).toContain("The prompt already ran `/sort`");
    expect(await blocking(base, edited(inlined, "gh api", "gh"))).not.toEqual([]);
  });

  test("may move into a command line", async () => {
    const base = { "run.sh": 'claude -p "/sort $1"', ...command() };
    expect(await blocking(base, { "run.sh": 'claude -p "Sort $1" --allowedTools "Bash(gh api:*)"' })).toEqual([]);
  });

  const reading = (line, text) => ({ "a.sh": line, "prompts/a.md": text });
  const FROM_FILE = [
    'claude -p "$(cat prompts/a.md)"',
    'F="$(dirname "$0")/prompts/a.md"\nP=$(cat "$F")\nclaude -p "$P $1"',
    'claude -p "$(< prompts/a.md)"',
    "claude -p --model opus < prompts/a.md",
    "cat prompts/a.md | claude -p",
  ];
  const promptFile = (text) => ({
    ...edited(
      workflow("", { uses: "anthropics/claude-code-base-action@beta" }),
      "prompt: Label the issue",
      "prompt_file: ./a.md",
    ),
    "a.md": text,
  });
  test.each([
    [FROM_FILE[0], "Never run /sort"],
    ["claude -p Summarise < prompts/a.md", "/sort"],
    ['claude -p go --append-system-prompt "$(cat prompts/a.md)"', "/sort"],
  ])("are not given to %s by a file that holds %s", async (line, text) => {
    const files = command("disable-model-invocation: true\n");
    expect(await blocking({ ...reading(line, "Sort"), ...files }, { ...reading(line, text), ...files })).toEqual([]);
  });

  const sdk = (prompt) => edited(script('settingSources: ["project"]'), "{ prompt,", `{ prompt: ${prompt},`);
  test.each([
    ["a step", prompted("Sort"), prompted("/sort 12")],
    ["a new step", {}, prompted("/sort")],
    ["a script", { "a.sh": "claude -p hello" }, { "a.sh": 'claude -p --model opus "/sort $1"' }],
    [
      "one branch of a script",
      { "a.sh": "claude -p hello" },
      { "a.sh": 'P=hello\n[ -f x ] && P=/sort\nclaude -p "$P"' },
    ],
    ["a pipe", { "a.sh": "claude -p hello" }, { "a.sh": 'set -e\necho "/sort $1" | claude -p' }],
    ["a here-string", { "a.sh": "claude -p hello" }, { "a.sh": 'claude -p <<< "/sort"' }],
    ["a here-document", { "a.sh": "claude -p hello" }, { "a.sh": "claude -p <<EOF\n/sort all\nEOF" }],
    ["an expression", prompted("Sort"), prompted("${{ github.event.issue.locked && '/sort' || 'Sort' }}")],
    ...FROM_FILE.map((line) => [line, reading(line, "Sort"), reading(line, "/sort all\n")]),
    ["a step's prompt_file", promptFile("Sort"), promptFile("/sort\n")],
    ["the SDK", sdk('"Sort"'), sdk('"/sort"')],
    ["the SDK, with an argument", sdk('"Sort"'), sdk("`/sort ${prompt}`")],
  ])("are new to %s that starts to run it", async (_, base, head) => {
    const files = command("disable-model-invocation: true\n");
    expect(String(await blocking({ ...base, ...files }, { ...head, ...files }))).toContain(
      "The prompt now runs `/sort`, which allows `Bash(gh api:*)`",
    );
  });

  test.each([
    ["its own rules allow as much", '--allowedTools "Bash(gh api:*)"', "", false],
    ["a deny rule holds", '--disallowedTools "Bash(gh:*)"', "", false],
    ["Claude could start the command", "--allowedTools Skill", "", false],
    ["Claude could start only others", "--allowedTools Skill", "disable-model-invocation: true\n", true],
    ["the project is not loaded", "--setting-sources user", "", false],
    ["the command forks", "--verbose", "context: fork\n", true],
  ])("if %s", async (_, flags, more, isNew) => {
    const base = { ...prompted("Sort", `claude_args: ${flags}`), ...command(more) };
    expect((await blocking(base, edited(base, "prompt: Sort", "prompt: /sort"))).length > 0).toBe(isNew);
  });

  test.each(["", "context: fork\n"])("are reported once when the command gains one, with %j", async (more) => {
    const base = { ...prompted("/sort"), ...command(more) };
    const head = edited(edited(base, "Bash(gh api:*)", "Bash(gh api:*), WebSearch"), "/sort", "/sort all");
    expect((await reviewed(base, head)).map(({ principal }) => principal)).toEqual(["skill:sort"]);
  });

  test("go with the prompt", async () => {
    const base = { ...prompted("/sort"), ...command() };
    expect(await said(base, edited(base, "/sort", "Sort"))).toContain("The prompt no longer runs `/sort`");
  });

  test("are no narrowing while they stay", async () => {
    const base = { ...prompted("/sort"), ...command() };
    expect(await reviewed(base, edited(base, "/sort", "/sort all"))).toEqual([]);
  });

  test.each([
    ["the prompt only mentions it", prompted("Do as /sort does"), ""],
    ["the prompt names another", prompted("/sort-all"), ""],
    ["the project is not loaded", prompted("/sort", "claude_args: --setting-sources user"), ""],
    ["it runs in an agent", prompted("/sort"), "context: fork\nagent: Explore\n"],
    ["no prompt can start it", prompted("/sort"), "user-invocable: false\n"],
  ])("are new if %s", async (_, base, more) => {
    expect(String(await blocking({ ...base, ...command(more) }, inlined))).toContain("gh api");
  });
});

describe("the action's own grants", () => {
  const at = (version, inputs = "", owner = "anthropics") =>
    edited(
      workflow(inputs, { uses: `${owner}/claude-code-action@${version}` }),
      "prompt: Label the issue",
      "bot_id: 1",
    );
  const commit = "a".repeat(40);

  test.each([
    ["beta", undefined, true],
    ["v1.0.71", undefined, true],
    [`${commit} # v1.0.9`, undefined, true],
    ["v1.0.72", "acceptEdits", false],
    ["v1", "acceptEdits", false],
    [commit, "acceptEdits", false],
  ])("at %s", async (version, mode, allowsWrite) => {
    const [flags] = (await load(at(version))).launches[0].permissions;
    expect([flags.mode?.value, flags.allow.some(({ value }) => value === "Write")]).toEqual([mode, allowsWrite]);
  });

  test.each([
    ["beta", "v1", false],
    ["v1.0.71", "v1.0.72", false],
    ["v1", `${commit} # v1.0.9`, false],
    [commit, `${commit} # v1.0.9`, false],
    ["v1", "beta", true],
    ["v1.0.72", "v1.0.71", true],
  ])("from %s to %s", async (before, after, isBlocked) => {
    expect((await blocking(at(before), at(after))).length > 0).toBe(isBlocked);
  });

  test("a pin hides no rule that arrives with it", async () => {
    expect(await blocking(at("v1"), at(`${commit} # v1.0.9`, "claude_args: --allowedTools Write"))).not.toEqual([]);
  });

  test("an old release's agent mode could not use git", async () => {
    expect(String(await blocking(at("beta", "mode: agent"), at("beta")))).toContain("git push");
  });

  test("are only supposed of a fork", async () => {
    expect(await said({}, at("v1", "", "somebody"))).toContain("If this fork does as the original does");
  });
});

test("a step that only a condition refers to is far from the flags", async () => {
  const base = {
    [WORKFLOW]: `on: push
jobs:
  a:
    steps:
      - { id: gate, uses: a/b@v1, with: { allowed_tools: Read } }
      - id: build
        if: steps.gate.outputs.ok
        run: echo "flags=--verbose" >> $GITHUB_OUTPUT
      - uses: anthropics/claude-code-action@v1
        with: { prompt: Go, claude_args: "\${{ steps.build.outputs.flags }}" }
`,
  };
  const feeding = edited(base, "--verbose", "${{ steps.gate.outputs.flags }}");
  expect(await blocking(base, edited(base, "allowed_tools: Read", "x: 1"))).toEqual([]);
  expect(await blocking(feeding, edited(feeding, "allowed_tools: Read", "x: 1"))).not.toEqual([]);
});

test("another model's name is far from the flags", async () => {
  const base = workflow("claude_args: ${{ inputs.flags }}", {
    top: "on: { workflow_dispatch: { inputs: { flags: { default: --model claude-opus-4-7 } } } }",
  });
  expect(await blocking(base, edited(base, "opus-4-7", "sonnet-5"))).toEqual([]);
  expect(await blocking(base, edited(base, "4-7", "4-7 --add-dir /"))).not.toEqual([]);
});

describe("a launch in source code", () => {
  const csharp = (list) => ({ "Run.cs": `void Run()\n{\n  var claudeArgs = ${list};\n  Start(claudeArgs);\n}\n` });

  test.each(["new List<string>\n  {\n    ITEMS\n  }", "new List<string> { ITEMS }", "new[]\n  { ITEMS }"])(
    "is read from the C# list %j",
    async (list) => {
      const [base, head] = ["plan", "bypassPermissions"].map((mode) =>
        csharp(list.replace("ITEMS", `"--permission-mode", "${mode}"`)),
      );
      expect(String(await blocking(base, head))).toContain("bypassPermissions");
    },
  );

  test("is not said to be gone while the file names the program", async () => {
    const base = { "run.go": 'func run() { exec.Command("claude", "-p", "hi") }' };
    expect(await said(base, { "run.go": 'var program = "claude"' })).toContain("still names");
    expect(await said(base, { "run.go": "func run() {}" })).toContain("no longer started");
  });
});

describe("a first --agent", () => {
  const BYPASS = "--dangerously-skip-permissions";
  const agent = (more = "") => ({ ".claude/agents/lead.md": `---\nname: lead\ndescription: Leads\n${more}---\nGo` });
  const guard = "hooks: { Stop: [{ hooks: [{ type: command, command: ./x.sh }] }] }\n";
  test.each([
    ["where permissions were skipped", BYPASS, agent(), 0],
    ["where they were not", "", agent(), 1],
    ["with hooks", BYPASS, agent(guard), 1],
    ["that is defined elsewhere", BYPASS, {}, 1],
    ["in place of the project's", BYPASS, { ...agent(), ".claude/settings.json": '{"agent":"Explore"}' }, 1],
  ])("%s", async (_, flags, files, count) => {
    const side = (more) => ({ ...files, "run.sh": `claude -p hi ${flags} ${more}` });
    expect(await blocking(side(""), side("--agent lead"))).toHaveLength(count);
  });
});

describe("an event that outsiders can cause", () => {
  test.each([
    ["anthropics/claude-code-base-action@v1", "without write access"],
    ["other/claude-helper@v1", "decided in another repository"],
  ])("blocks where a workflow with %s replaces another", async (uses, words) => {
    const on = (top) => workflow("claude_args: --allowedTools Write", { top, uses });
    const head = { [OTHER]: on("on: [push, issues]")[WORKFLOW] };
    expect(String(await blocking(on("on: push"), head))).toContain(words);
  });

  test("does not make an old checkout new", async () => {
    const checkout = "steps:\n      - { uses: actions/checkout@v4, with: { ref: refs/pull/1/head } }";
    const on = (top) => edited(workflow("", { top }), "steps:", checkout);
    expect(await said(on("on: push"), on("on: pull_request_target"))).toContain("head, and now runs on an event");
  });
});

test.each([
  ["beta", "", false],
  ["beta", "additional_permissions: 'actions: read'", true],
  ["v1.0.2", "track_progress: true", false],
  ["v1", "track_progress: true", true],
])("%s with `%s` allows the CI tools: %s", async (release, inputs, isAllowed) => {
  const head = workflow(inputs, { uses: `anthropics/claude-code-action@${release}` });
  expect((await said({}, head)).includes("mcp__github_ci__")).toBe(isAllowed);
});

test("an unindented here-document is named as the fault", async () => {
  const step = "      - run: |\n          cat <<EOF\n# Title\n\nSome text\nEOF\n";
  expect(String(await blocking({}, { [WORKFLOW]: workflow("")[WORKFLOW] + step }))).toContain("here-document");
});
