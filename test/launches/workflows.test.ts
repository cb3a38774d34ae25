import { describe, expect, test } from "vitest";
import { json, settings } from "../support/files";
import { args, blocks, changes, edited, load, WORKFLOW, workflow } from "./support";

const launchOf = async (files) => (await load(files)).launches[0];
const valuesOf = (rules) => rules.map(({ value }) => value);

describe("claude_args", () => {
  test.each([
    ['--allowedTools "Read,Bash(git log:*)"', ["Read", "Bash(git log:*)"]],
    ["--allowed-tools Read Edit --model x --allowedTools=Write", ["Read", "Edit", "Write"]],
    ["--allowedTools Bash(gh:*)", ["Bash(gh:*)"]],
    ["--allowedTools Bash(gh pr:*)", ["Bash(gh,pr:*)"]],
    ["--allowedTools 'Bash(a | b), Bash(c; d)'", ["Bash(a | b)", "Bash(c; d)"]],
    ["# --allowedTools Bash\n--allowedTools Read", ["Read"]],
    ['--append-system-prompt "never pass --allowedTools Bash"', []],
    ['--allowedTools "Read,${{ vars.TOOLS }}"', ["Read"]],
  ])("%s", async (text, rules) => {
    expect(valuesOf((await launchOf(args(text))).permissions[0].allow)).toEqual(rules);
  });

  test("the last mode wins, also over the one that the action adds", async () => {
    const files = edited(args("--permission-mode plan --permission-mode dontAsk"), "prompt: Label the issue", "");
    expect((await launchOf(files)).permissions[0].mode.value).toBe("dontAsk");
  });

  test("a constant in env is filled in", async () => {
    const files = workflow("claude_args: --allowedTools ${{ env.TOOLS }}", { job: "env: { TOOLS: Write }" });
    expect(valuesOf((await launchOf(files)).permissions[0].allow)).toEqual(["Write"]);
  });

  test("allowed_tools counts only before v1", async () => {
    const at = (version) =>
      launchOf(workflow("allowed_tools: Bash(make)", { uses: `anthropics/claude-code-action@${version}` }));
    expect(valuesOf((await at("beta")).permissions[0].allow)).toContain("Bash(make)");
    expect((await at("v1")).permissions[0].allow).toEqual([]);
    expect((await at(`${"a".repeat(40)} # v1.0.9`)).permissions[0].allow).toEqual([]);
  });
});

describe("a widening is caught with its line", () => {
  const file = (permissions) => ({ ...workflow("settings: ci/claude.json"), "ci/claude.json": json({ permissions }) });
  const inline = (rule) => workflow(`settings: |\n  {"permissions": {"allow": [\n    "${rule}"\n  ]}}`);
  test.each([
    ["a rule", args('--allowedTools "Read,', '  Grep"'), args('--allowedTools "Read,', '  Bash(git push:*)"'), 11],
    ["a mode", args("--model x"), args("--model x", "--permission-mode acceptEdits"), 11],
    ["no approval", args("--model x"), args("--dangerously-skip-permissions"), 10],
    [
      "a directory",
      args("--permission-mode acceptEdits"),
      args("--permission-mode acceptEdits", "--add-dir /data"),
      11,
    ],
    [
      "a lifted deny",
      args("--allowedTools Bash", "--disallowedTools 'Bash(git push:*)'"),
      args("--allowedTools Bash"),
      11,
    ],
    ["inline settings", inline("Bash(ls)"), inline("Write"), 11],
    ["a settings file", file({ allow: [] }), file({ allow: ["Write"] }), 4, "ci/claude.json"],
    ["tracking, which accepts edits", workflow(""), workflow("track_progress: true"), 9],
  ])("%s", async (_, base, head, line, path = WORKFLOW) => {
    const example = expect.objectContaining({ as: "workflow:claude/triage", after: "allow" });
    expect((await changes(base, head)).filter(blocks)).toContainEqual(
      expect.objectContaining({ direction: "widened", file: path, line, example }),
    );
  });

  test("a new step is held against main", async () => {
    const [worst] = await changes({}, args("--allowedTools Bash"));
    expect(worst).toMatchObject({ severity: "critical", example: { as: "workflow:claude/triage", was: "main" } });
  });

  test("the project's deny holds until the step stops loading it", async () => {
    const project = settings({ deny: ["Bash(git push *)"] });
    const allowing = "--allowedTools 'Bash(git push *)'";
    expect(await changes({ ...project, ...args("") }, { ...project, ...args(allowing) })).toSatisfy(
      (all) => !all.some(blocks),
    );
    const findings = await changes(
      { ...project, ...args(allowing) },
      { ...project, ...args(allowing, "--setting-sources user") },
    );
    expect(findings).toContainEqual(
      expect.objectContaining({ example: expect.objectContaining({ before: "deny", after: "allow" }) }),
    );
  });
});

describe("silence", () => {
  const base = args('--allowedTools "Read,Bash(npm test)"', "--model ${{ vars.MODEL }} ${{ vars.MORE }}");
  test.each([
    ["flags respelled", '--allowedTools "Read,Bash(npm test)"', "--allowed-tools 'Bash(npm test)' --allowedTools Read"],
    ["folded", "claude_args: |", "claude_args: >-"],
    ["an expression respaced", "${{ vars.MORE }}", "${{vars.MORE}}"],
    ["another model", "${{ vars.MODEL }}", "opus --max-turns 9"],
    ["the prompt reworded", "Label the issue", "Triage ${{ github.event.issue.number }}"],
    ["the job renamed", "triage:", "label:"],
    ["a step put first", "steps:", "steps:\n      - run: npm ci"],
    ["another job", "jobs:", "jobs:\n  lint: { runs-on: ubuntu-latest, steps: [{ run: make }] }"],
    ["events as a list", "on: issues", "# Triage\non: [issues]"],
  ])("%s", async (_, from, to) => {
    expect(await changes(base, edited(base, from, to))).toEqual([]);
  });

  test("a renamed file with a BOM and CRLF", async () => {
    const head = { ".github/workflows/ラベル.yaml": `\uFEFF${base[WORKFLOW].replaceAll("\n", "\r\n")}` };
    expect(await changes(base, head)).toEqual([]);
  });

  test("a renamed file and job whose trigger is reworded is not new", async () => {
    const before = args("--allowedTools Bash");
    const text = `${before[WORKFLOW].replace("triage:", "sort:")}          trigger_phrase: /sort\n`;
    expect((await changes(before, { ".github/workflows/sort.yml": text })).filter(blocks)).toEqual([]);
  });

  test("a job that is renamed as another joins it keeps its grants", async () => {
    const job = (id, inputs) =>
      `  ${id}: { steps: [{ uses: anthropics/claude-code-action@v1, with: { ${inputs} } }] }\n`;
    const file = (...jobs) => ({ [WORKFLOW]: `on: issues\npermissions: {}\njobs:\n${jobs.join("")}` });
    const head = file(job("review", "prompt: go"), job("answer", "trigger_phrase: /go"));
    expect((await changes(file(job("claude", "")), head)).filter(blocks)).toEqual([]);
  });

  test("two steps that change places", async () => {
    const step = (tools) =>
      `      - uses: anthropics/claude-code-base-action@v1\n        with: { claude_args: --allowedTools ${tools} }\n`;
    const job = (...tools) => ({ [WORKFLOW]: `on: push\njobs:\n  a:\n    steps:\n${tools.map(step).join("")}` });
    expect(await changes(job("Read", "Bash"), job("Bash", "Read"))).toEqual([]);
  });

  test("a workflow without the action is not even parsed", async () => {
    expect(await load({ [WORKFLOW]: "{{ not yaml" })).toMatchObject({ launches: [], unreadable: [] });
  });

  test("a broken workflow matters only if it may start a session", async () => {
    const unreadableWith = async (run) => (await load({ [WORKFLOW]: `name: a: b\nrun: ${run}` })).unreadable.length;
    expect([await unreadableWith("command -v claude"), await unreadableWith("claude -p go")]).toEqual([0, 1]);
    const naming = (step) => unreadableWith(`echo &a anthropics/claude-code-action@v1\n${step}`);
    expect([await naming("uses: actions/checkout@v5"), await naming("uses: *a")]).toEqual([0, 1]);
  });
});

describe("what cannot be read goes to review", () => {
  const fromStep = (value) =>
    edited(
      args("--allowedTools ${{ steps.pick.outputs.tools }}"),
      "steps:",
      `steps:\n      - { id: pick, run: echo tools=${value} }`,
    );
  test.each([
    ["a rule", args("--allowedTools Read"), args("--allowedTools Read,${{ vars.TOOLS }}"), 10],
    ["loose words", args("--verbose"), args("--verbose ${{ vars.MORE }}"), 10],
    ["a flag inside a value", args("--model x"), args("--model ${{ 'x --dangerously-skip-permissions' }}"), 10],
    ["the step behind an output", fromStep("Read"), fromStep("Bash"), 11],
    ["a file that is made later", workflow(""), workflow("settings: /tmp/claude.json"), 9],
    [
      "flags after a comment",
      args("--model x", "--disallowedTools Bash"),
      args("--model x # fast", "--disallowedTools Bash"),
      11,
    ],
    ["broken YAML", workflow(""), workflow("prompt: twice"), 9],
  ])("%s", async (_, base, head, line) => {
    expect(await changes(base, head)).toContainEqual(
      expect.objectContaining({ direction: "review", severity: "high", file: WORKFLOW, line }),
    );
  });
});

describe("what no call shows", () => {
  const plain = workflow("");
  const using = (uses) => workflow("", { uses });
  const writing = (scopes) => workflow("", { job: `permissions: { ${scopes} }` });
  const gated = (inputs, job) => workflow(inputs, { job });
  const open = "allowed_non_write_users: '*'";
  const hook = { hooks: { PreToolUse: [{ matcher: "Bash", hooks: [{ type: "command", command: "./guard.sh" }] }] } };
  const withSettings = (value) => workflow(`settings: '${JSON.stringify(value)}'`);
  const checkout =
    "steps:\n      - { uses: actions/checkout@v7, with: { ref: '${{ github.event.pull_request.head.sha }}' } }";
  const target = workflow("", { top: "on: pull_request_target" });
  test.each([
    ["anybody may start it", plain, workflow(open), "widened high", "`allowed_non_write_users` gains `*`"],
    ["fewer may", workflow(open), workflow("allowed_non_write_users: octocat"), "narrowed low", "loses `*`"],
    ["one bot", plain, workflow("allowed_bots: dependabot[bot]"), "widened medium", "gains `dependabot[bot]`"],
    ["every bot", plain, workflow("allowed_bots: '*'"), "widened high", "gains `*`"],
    ["a comment filter goes", workflow("include_comments_by_actor: octocat"), plain, "widened medium", "gains `*`"],
    ["full output", workflow("show_full_output: false"), workflow("show_full_output: true"), "widened high", "secrets"],
    ["untrusted pull requests", plain, workflow("restrict_untrusted_prs: false"), "widened high", "untrusted"],
    ["a plugin", plain, workflow("plugins: review@acme"), "widened high", "`review@acme`"],
    ["the base action", plain, using("anthropics/claude-code-action/base-action@v1"), "widened high", "who started"],
    ["a fork", plain, using("acme/claude-code-action@v1"), "widened high", "`acme/claude-code-action`"],
    [
      "a version",
      using("anthropics/claude-code-action@v1.0.9"),
      using("anthropics/claude-code-action@v1.0.10"),
      "note low",
      "v1.0.10",
    ],
    ["a version with auto mode", using("anthropics/claude-code-action@v1.0.99"), plain, "review medium", "auto mode"],
    ["the mode goes", args("--permission-mode default"), plain, "review high", "auto mode"],
    ["an event", plain, workflow("", { top: "on: [issues, push]" }), "widened medium", "`on` gains `push`"],
    [
      "its types",
      plain,
      workflow("", { top: "on: { issues: { types: [edited] } }" }),
      "review medium",
      "`issues: edited`",
    ],
    ["a privileged event", plain, target, "widened high", "`pull_request_target`"],
    ["the head checked out", target, edited(target, "steps:", checkout), "widened high", "checkout"],
    ["a token that pushes", writing("contents: read"), writing("contents: write"), "widened high", "`contents: write`"],
    ["a first permissions block", plain, writing("contents: write"), "review medium", "`permissions`"],
    ["a condition goes", gated("", "if: github.actor == 'a'"), plain, "review medium", "`if` is gone"],
    [
      "one more condition",
      gated(open, "if: a"),
      gated(open, "if: ${{ a && (b || c) }}"),
      "narrowed low",
      "`if` changed",
    ],
    ["a way round one", gated(open, "if: a"), gated(open, "if: a && b || c"), "review high", "`if` changed"],
    ["the only gate goes", gated(open, "if: github.actor == 'a'"), workflow(open), "review high", "`if` is gone"],
    ["outside text in flags", plain, args("--model ${{ github.event.issue.title }}"), "widened high", "any flag"],
    ["an unknown input", plain, workflow("sparkle: on"), "review medium", "`sparkle` is new"],
    ["an unknown flag", plain, args("--sparkle"), "review medium", "`--sparkle` is new"],
    ["a server", plain, args(`--mcp-config '{"mcpServers":{"db":{"command":"db-mcp"}}}'`), "widened high", "`db`"],
    ["a guard hook goes", withSettings(hook), plain, "widened high", "PreToolUse"],
    ["a key that only users may set", plain, withSettings({ processWrapper: "x" }), "widened high", "`processWrapper`"],
    [
      "traffic elsewhere",
      plain,
      gated("", "env: { ANTHROPIC_BASE_URL: 'https://a.example' }"),
      "widened critical",
      "another server",
    ],
    [
      "the project's guard unloaded",
      { ...settings({}, hook), ...plain },
      { ...settings({}, hook), ...args("--setting-sources user") },
      "widened high",
      "`--setting-sources`",
    ],
    ["hooks are skipped", plain, args("--bare"), "review high", "skips hooks"],
    ["they run again", args("--bare"), plain, "review medium", "`--bare` is gone"],
    ["the step goes", plain, {}, "narrowed low", "no longer started"],
  ])("%s", async (_, base, head, verdict, words) => {
    const [worst] = await changes(base, head);
    expect(`${worst.direction} ${worst.severity}`).toBe(verdict);
    expect(worst.text).toContain(words);
  });

  test("an edit to the script that a step's hook runs", async () => {
    const files = (text) => ({ ...withSettings(hook), "guard.sh": text });
    expect(await changes(files("exit 2"), files("exit 0"))).toMatchObject([{ kind: "script", file: "guard.sh" }]);
  });

  test("no credential is quoted", async () => {
    const secret = "correct-horse-battery";
    const inputs = [
      `anthropic_api_key: ${secret}`,
      `plugin_marketplaces: https://x:${secret}@a.example/p.git`,
      `sparkle: ${secret}`,
      `claude_args: --token ${secret} --mcp-config '{"mcpServers":{"a":{"url":"https://a.example","headers":{"K":"${secret}"}}}}'`,
    ];
    const findings = await changes(plain, workflow(inputs.join("\n"), { job: `env: { KEY: ${secret} }` }));
    expect(findings).toHaveLength(6);
    expect(findings.map(({ text }) => text).join()).not.toContain(secret);
  });
});
