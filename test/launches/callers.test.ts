import { describe, expect, test } from "vitest";
import { plain } from "../../src/base/prose";
import { json } from "../support/files";
import { args, blocks, edited, load, reviewed, WORKFLOW, workflow } from "./support";

const CALLER = ".github/workflows/ci.yml";
const worstOf = async (base, head) => {
  const [worst] = await reviewed(base, head);
  return worst && { ...worst, verdict: `${worst.direction} ${worst.severity}` };
};

describe("a reusable workflow", () => {
  const called = workflow("claude_args: --allowedTools ${{ inputs.tools }}", {
    top: "on: { workflow_call: { inputs: { tools: { default: Read } } } }",
  });
  const caller = (id, lines = "") => `  ${id}:\n    uses: ./${WORKFLOW}\n${lines}`;
  const files = (...jobs) => ({ ...called, [CALLER]: `on: push\npermissions: read-all\njobs:\n${jobs.join("")}` });
  const base = files(caller("a", "    with: { tools: Grep }\n    if: github.actor == 'a'\n"));

  test.each([
    ["an input", edited(base, "Grep", "Bash"), "widened critical", CALLER, 6],
    ["a default that only others use", edited(base, "default: Read", "default: Bash"), "widened critical", WORKFLOW],
    ["a trigger", edited(base, "push", "pull_request_target"), "widened high", CALLER, 1],
    ["the token", edited(base, "read-all", "write-all"), "widened high", CALLER, 2],
    ["a condition", edited(base, "    if: github.actor == 'a'\n", ""), "review medium", CALLER, 7],
    [
      "a second caller without it",
      edited(base, "jobs:\n  a", `jobs:\n${caller("b", "    with: { tools: Grep }\n")}  a`),
      "review medium",
      CALLER,
    ],
    ["text of an outsider's", edited(base, "Grep", "'${{ github.event.issue.title }}'"), "widened high", WORKFLOW],
  ])("%s", async (_, head, verdict, file, line) => {
    expect(await worstOf(base, head)).toMatchObject({ verdict, file, ...(line && { line }) });
  });

  test.each([
    ["inputs.tools != '' && format('--allowedTools ''{0},{1}''', inputs.tools, 'Glob') || ''", ["Grep", "Glob"]],
    ["false || !(inputs.tools == 'GREP') && '--allowedTools Bash' || ''", []],
    ["inputs.other || '--allowedTools Edit'", ["Edit"]],
    ["vars.X && '--allowedTools Bash'", []],
  ])("%s", async (expression, rules) => {
    const [launch] = (await load(edited(base, "--allowedTools ${{ inputs.tools }}", `\${{ ${expression} }}`))).launches;
    expect(launch.permissions[0].allow.map(({ value }) => value)).toEqual(rules);
    expect("..." in launch.document.data).toBe(expression.startsWith("vars"));
  });

  test("callers that pass the same are one launch", async () => {
    const { launches } = await load(files(caller("a"), caller("b")));
    expect(launches).toMatchObject([{ name: "claude/triage", jobs: ["ci/a", "claude/triage", "ci/b"] }]);
  });

  test("a second caller with the same grants is judged by what it adds, and answers to its id as a new launch", async () => {
    const calling = (on, text) =>
      `on: ${on}\npermissions: {}\njobs:\n${caller("a", `    with: { tools: Grep, note: ${text} }\n`)}`;
    const shared = edited(called, "claude_args:", "sparkle: ${{ inputs.note }}\n          claude_args:");
    const before = { ...shared, [CALLER]: calling("push", "a") };
    const after = { ...before, ".github/workflows/z.yml": calling("pull_request_target", "b") };
    const blocking = (await reviewed(before, after)).filter(blocks);
    expect(blocking).toMatchObject([{ option: "on", formerIds: [expect.any(String)] }]);
    expect((await reviewed({}, after)).map(({ id }) => id)).toContain(blocking[0].formerIds[0]);
  });

  test("an input that narrows passes", async () => {
    expect((await reviewed(edited(base, "Grep", "Bash"), base)).filter(blocks)).toEqual([]);
  });

  test("files that call each other come to an end", async () => {
    const loop = edited(files(caller("a")), "jobs:\n  triage", `jobs:\n  back: { uses: ./${CALLER} }\n  triage`);
    expect((await load(loop)).unreadable).toEqual([]);
  });
});

describe("another repository's workflow", () => {
  const base = {
    [CALLER]:
      "on: push\njobs:\n  a:\n    uses: acme/ci/.github/workflows/ai.yml@v1\n    with:\n      flags: --allowedTools Read\n",
  };
  test.each([
    ["Read", "Bash", "widened critical"],
    ["acme/", "other/", "widened high"],
    ["@v1", "@main", "review medium"],
    ["    with", "    secrets: inherit\n    with", "widened medium"],
  ])("%s to %s", async (from, to, verdict) => {
    expect(await worstOf(base, edited(base, from, to))).toMatchObject({ verdict });
  });

  test.each(["acme/ci/.github/workflows/lint.yml@v1", "acme/claude-permdiff/.github/workflows/permdiff.yml@v1"])(
    "%s starts nothing",
    async (uses) => {
      const files = { [CALLER]: `on: push\njobs:\n  a:\n    uses: ${uses}\n    secrets: inherit\n` };
      expect(await reviewed({}, files)).toEqual([]);
    },
  );
});

describe("a composite action", () => {
  const files = (folder) => ({
    [CALLER]: `on: push\njobs:\n  a:\n    steps:\n      - uses: ./${folder}\n        with: { tools: Read }\n`,
    [`${folder}action.yml`]:
      "runs:\n  using: composite\n  steps:\n    - run: claude -p go --allowedTools ${{ inputs.tools }}\n      shell: bash\n",
  });
  test("that only has Claude in its name starts nothing", async () => {
    const head = {
      [CALLER]: "on: push\njobs:\n  a:\n    steps: [{ uses: ./check-claude-key, with: { anthropic_api_key: k } }]",
      "check-claude-key/action.yml": "runs: { using: composite, steps: [{ run: test -n $KEY, shell: bash }] }",
    };
    expect(await reviewed({}, head)).toEqual([]);
    const program = { ...head, "check-claude-key/action.yml": "runs: { using: node24, main: index.js }" };
    expect(await worstOf({}, program)).toMatchObject({ verdict: "widened high" });
  });

  test.each(["tools/review/", ""])("in ./%s", async (folder) => {
    expect(await worstOf(files(folder), edited(files(folder), "Read", "Bash"))).toMatchObject({ severity: "critical" });
  });
});

test.each([
  "anthropics/claude-code-action/@v1",
  "anthropics//claude-code-action@v1",
  "anthropics\\claude-code-action@v1",
  "Anthropics/Claude-Code-Action@v1",
])("uses: %s", async (uses) => {
  expect(await reviewed(workflow(""), workflow("", { uses }))).toEqual([]);
});

describe("gates and tokens", () => {
  const gated = workflow("", { job: "environment: { name: approval }" });
  const needing = edited(
    workflow("", { job: "needs: gate" }),
    "jobs:",
    "jobs:\n  gate: { environment: approval, if: a }",
  );
  const token = workflow("github_token: ${{ github.token }}", { job: "permissions: { id-token: write }" });
  const app = workflow("", { job: "permissions: { id-token: write }" });
  const byName = `on: push\npermissions: {}\njobs: { a: { uses: a/b/${WORKFLOW}@main, secrets: inherit } }`;
  test.each([
    ["an environment goes", gated, workflow(""), "review high", "loses `approval`"],
    ["one arrives", workflow(""), gated, "narrowed low", "gains `approval`"],
    ["that of a needed job", needing, edited(needing, "environment: approval, ", ""), "review high", "`approval`"],
    ["its condition", needing, edited(needing, ", if: a", ""), "review medium", "this one needs"],
    ["github_token goes", token, edited(token, "github_token: ${{ github.token }}", ""), "widened high", "App's token"],
    ["and is named", token, edited(token, "github_token: ${{ github.token }}", ""), "widened high", "It replaces"],
    [
      "a write that the App had",
      app,
      edited(app, "id-token", "contents: write, id-token"),
      "widened high",
      "already had",
    ],
    ["a write that is new", token, edited(token, "id-token", "contents: write, id-token"), "widened high", "now has"],
    ["a call by the repository's name", app, { ...app, [CALLER]: byName }, "widened high", "judged separately"],
  ])("%s", async (_, base, head, verdict, words) => {
    expect(await worstOf(base, head)).toMatchObject({ verdict, text: expect.stringContaining(words) });
  });

  const manual = { [WORKFLOW]: "on: workflow_dispatch\njobs:\n  a:\n    steps:\n      - run: claude -p hi\n" };
  const approving = { ".claude/settings.json": json({ permissions: { allow: ["Bash(gh pr view *)"] } }) };
  const skill = { ".claude/skills/a/SKILL.md": "---\nallowed-tools: Bash\n---\n" };
  test.each([
    ["that cannot use it", {}, manual, false],
    ["that others can start", {}, edited(manual, "workflow_dispatch", "pull_request"), true],
    ["that asks for writes", {}, edited(manual, "jobs:", "permissions: write-all\njobs:"), true],
    ["that is handed it", {}, edited(manual, "jobs:", "env:\n  GH_TOKEN: ${{ github.token }}\njobs:"), true],
    ["with a grant", {}, edited(manual, "hi", "hi --allowedTools 'Bash(gh pr view *)'"), true],
    ["with the project's grant", approving, manual, true],
    ["with a skill's grant", skill, manual, true],
  ])("the token of a new command %s", async (_, base, head, isBlocked) => {
    const findings = await reviewed(base, { ...base, ...head });
    expect(findings.filter(blocks).some(({ option }) => option === "permissions")).toBe(isBlocked);
  });

  test("a changed condition is shown on both sides", async () => {
    const [before, after] = ["a == 'x' && b", "b"];
    expect(await worstOf(workflow("", { job: `if: ${before}` }), workflow("", { job: `if: ${after}` }))).toMatchObject({
      before: "a == 'x' &&\nb",
      after,
    });
  });
});

describe("a run step", () => {
  const running = (run, on = "push", more = "") => ({
    [WORKFLOW]: `on: ${on}\njobs:\n  triage:\n    steps:\n      - run: ${run}\n        env: { ANTHROPIC_API_KEY: "\${{ secrets.K }}"${more} }\n`,
  });
  const action = edited(args("--allowedTools Read"), "on: issues", "on: push");
  const script = { "ci/ask.sh": 'claude -p go --allowedTools "${TOOLS:-Read}"\n' };
  const task = { "package.json": json({ scripts: { ask: "bash ci/ask.sh" } }), ...script };

  test.each([
    ["itself", running("claude -p go --allowedTools Read")],
    ["through a script", { ...running("bash ci/ask.sh"), ...script }],
  ])("that replaces the action %s is the same launch", async (_, head) => {
    const findings = await reviewed(action, head);
    expect(findings.map(({ text }) => text).join()).toMatch(/now started by a command/);
    expect(findings.filter((it) => blocks(it) || it.direction === "narrowed")).toEqual([]);
  });

  test.each([
    ["a trigger", running("npm run ask", "issue_comment"), "write access"],
    ["a variable", running("npm run ask", "push", ", TOOLS: Bash"), "`Bash`"],
  ])("gives the script that it starts %s", async (_, head, words) => {
    const findings = await reviewed({ ...task, ...running("npm run ask") }, { ...task, ...head });
    expect(
      findings
        .filter(blocks)
        .map(({ text }) => text)
        .join(),
    ).toContain(words);
  });

  test("that replaces the action with a program that we cannot read is no narrowing", async () => {
    expect(await worstOf(action, running("npx acme-reviewer"))).toMatchObject({ verdict: "review medium" });
  });

  test("a secret for the script is reported in the workflow", async () => {
    const head = {
      ...task,
      ...running("npm run ask", "push", ', GH_TOKEN: "${{ secrets.T }}", N: "${{ github.run_id }}"'),
    };
    expect(await reviewed({ ...task, ...running("npm run ask") }, head)).toMatchObject([
      { kind: "env", file: WORKFLOW, line: 6 },
    ]);
  });

  test("newly starts an unchanged script", async () => {
    const loose = edited(task, "Read", "Bash");
    expect(await worstOf(loose, { ...loose, ...running("npm run ask") })).toMatchObject({
      severity: "critical",
      principal: "script:ci/ask.sh",
    });
  });

  test("takes in an outsider's text", async () => {
    const head = running('claude -p "${{ github.event.head_commit.message }}"');
    expect(await worstOf(running("claude -p go"), head)).toMatchObject({ verdict: "widened high" });
  });
});

describe("an earlier step sets Claude Code up", () => {
  const after = (...lines) =>
    edited(
      args("--mcp-config /tmp/mcp.json"),
      "steps:",
      `steps:\n      - run: |\n${lines.map((line) => `          ${line}\n`).join("")}`,
    );
  const base = after("npm ci", "cat > /tmp/mcp.json <<'EOF'", '{"mcpServers":{}}', "EOF");
  test.each([
    ["a file that it names", "{}", '{"db":{"command":"db"}}', 8],
    ["a server", "npm ci", "claude mcp add db -- npx db", 7],
    ["the user's settings", "npm ci", "cp ci/open.json ~/.claude/settings.json", 7],
  ])("%s", async (_, from, to, line) => {
    expect(await worstOf(base, edited(base, from, to))).toMatchObject({ verdict: "review high", line });
  });

  test.each([
    ["db@1.1.0", "review medium"],
    ["db", "review high"],
    ["other@1.0.0", "review high"],
  ])("a server's package becomes %s", async (to, verdict) => {
    const pinned = edited(base, "{}", '{"db":{"command":"npx","args":["db@1.0.0"]}}');
    expect(await worstOf(pinned, edited(pinned, "db@1.0.0", to))).toMatchObject({ verdict });
  });

  test("the rest of that step is its own", async () => {
    expect(await reviewed(base, edited(base, "npm ci", "cat /tmp/mcp.json > out.txt"))).toEqual([]);
  });
});

test.each([
  ["the step that builds them", "./flags", "./flags --all", "review high"],
  ["a tool further away", "Read,Grep", "Read,Bash", "review high"],
  ["a version further away", "pick@v1", "pick@v2", "review medium"],
])("flags from a step's output: an edit to %s", async (_, from, to, verdict) => {
  const steps = [
    "{ id: pick, uses: acme/pick@v1, with: { tools: 'Read,Grep' } }",
    "{ id: build, run: './flags ${{ steps.pick.outputs.tools }}' }",
  ];
  const base = edited(args("${{ steps.build.outputs.flags }}"), "steps:", ["steps:", ...steps].join("\n      - "));
  expect(await worstOf(base, edited(base, from, to))).toMatchObject({ verdict });
});

test("the action's defaults are not called edits", async () => {
  const findings = await reviewed(workflow(""), edited(workflow(""), "prompt: Label the issue", "model: a"));
  expect(findings.map(({ text }) => text).join()).toContain("the action itself sets the mode `acceptEdits`");
  expect(findings.map(({ text }) => text).join()).not.toMatch(/` (added|set):/);
});

test.each([
  [workflow("disallowed_tools: Bash"), "the input `disallowed_tools`"],
  [args("--allowedTools Read,Bash(gh pr view:*)"), "the rule that starts `Bash(gh`"],
])("what the action ignores is recorded", async (files, what) => {
  const [{ dropped }] = (await load(files)).launches;
  expect(dropped.map((it) => plain(it.what))).toEqual([what]);
});
