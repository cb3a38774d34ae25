import { describe, expect, test } from "vitest";
import { blocks, edited, reviewed, workflow } from "./support";

const said = async (base, head) => (await reviewed(base, head)).map(({ text }) => text).join("\n");
const isBlocked = async (base, head) => (await reviewed(base, head)).some(blocks);
const step = (on, input, inputs = "claude_args: --allowedTools Bash") =>
  edited(workflow(inputs, { top: `on: ${on}`, job: "permissions: { issues: write }" }), "prompt:", `${input}:`);

describe("a step that gains a prompt", () => {
  test.each(["workflow_run", "schedule", "pull_request"])("is new on %s, where it never started", async (on) => {
    const [base, head] = [step(on, "direct_prompt"), step(on, "prompt")];
    expect(await isBlocked(base, head)).toBe(true);
    expect(await said(base, head)).toContain("`Bash` takes effect, as the step now starts");
    expect(await said(base, head)).not.toContain("no longer");
    expect(await isBlocked(head, base)).toBe(false);
    expect(await said(head, base)).toContain("no longer starts Claude Code");
  });

  test("does not block if it may do little", async () => {
    expect(await isBlocked(step("schedule", "bot_id", ""), step("schedule", "prompt", ""))).toBe(false);
  });

  test.each([
    ["issue_comment", false],
    ["[issue_comment, schedule]", false],
    ["[issue_comment, workflow_run]", true],
  ])("no longer waits for a mention on %s", async (on, isSerious) => {
    const [base, head] = [step(on, "bot_id"), step(on, "prompt")];
    expect(await said(base, head)).toContain("no longer waits for a mention");
    expect(await isBlocked(base, head)).toBe(isSerious);
  });

  test("had one before, in a release that took `direct_prompt`", async () => {
    const base = edited(step("pull_request", "direct_prompt", "allowed_tools: Bash"), "@v1", "@beta");
    expect(await isBlocked(base, step("pull_request", "prompt"))).toBe(false);
    expect(await said(base, step("pull_request", "prompt"))).not.toContain("mention");
  });
});

test("a step with no prompt is new once it has an event with mentions", async () => {
  expect(await isBlocked(step("schedule", "bot_id"), step("[schedule, issues]", "bot_id"))).toBe(true);
});

describe("an outsider's text in a variable", () => {
  const plain = workflow("", { job: "env:\n  TITLE: ${{ github.event.issue.title }}" });
  const prompt = (expression) => edited(plain, "the issue", `\${{ ${expression} }}`);

  test("is the same as the text itself", async () => {
    expect(await said(prompt("env.TITLE"), prompt("github.event.issue.title"))).toBe("");
    expect(await said(prompt("github.event.issue.title"), prompt("env.TITLE"))).toBe("");
  });

  test("is reported when it arrives, unless it is only tested", async () => {
    expect(await said(plain, prompt("env.TITLE"))).toContain("through a variable, gains `github.event.issue.title`");
    expect(await said(plain, prompt("contains(env.TITLE, 'bug')"))).toBe("");
  });
});

describe("a value that cannot be read", () => {
  const built = (text) =>
    edited(
      workflow("claude_args: ${{ steps.build.outputs.flags }}"),
      "    steps:\n",
      `    steps:\n      - run: make old\n      - id: build\n        run: echo "flags=$(./flags '${text}')" >> $GITHUB_OUTPUT\n`,
    );

  test.each([
    ["what needs doing", ""],
    ["${{ toJSON(needs) }}", "depends on code that changed"],
  ])("from a step that says %j", async (text, words) => {
    const message = await said(built(text), edited(built(text), "make old", "make new"));
    expect(words ? message.includes(words) : message === "").toBe(true);
  });

  test("is not said to have changed when its source did", async () => {
    expect(await said(built("a"), built("b"))).toContain("or something that it depends on changed");
  });

  const program = {
    "Run.cs": `var log = Path.Combine(Config.Root, "old.log");
var name = "safe.json";
var tools = Defaults();
tools.Add("Read");
var args = new List<string> { "--settings", Path.Combine(Config.Root, name), "--allowedTools", string.Join(",", tools) };
Process.Start("claude", args);
`,
  };
  test.each([
    ["old.log", "new.log", false],
    ["safe.json", "open.json", true],
    ["Config.Root, name", "Config.Home, name", true],
    ['"Read"', '"Bash"', true],
  ])("from a library's function, when %s becomes %s", async (from, to, isChanged) => {
    expect(await isBlocked(program, edited(program, from, to))).toBe(isChanged);
  });
});

describe("a step whose inputs are those of v0", () => {
  const at = (version, input, inputs, on = "issues") => edited(step(on, input, inputs), "@v1", `@${version}`);
  const [commit, other] = ["a".repeat(40), "b".repeat(40)];
  const onMain = at("main", "bot_id", "allowed_tools: Bash(make:*)");

  test("gets those inputs back by going from `main` to v0", async () => {
    expect(await isBlocked(onMain, edited(onMain, "@main", "@beta"))).toBe(true);
  });

  test("is on v1 while it stays on `main`", async () => {
    expect(await isBlocked(at("main", "bot_id", ""), at("main", "bot_id", "model: opus"))).toBe(false);
    expect(await isBlocked(at("main", "bot_id", "allowed_tools: Bash"), at("main", "bot_id"))).toBe(true);
  });

  test("was on v1 if the same commit now gets the inputs of v1", async () => {
    const base = at(commit, "direct_prompt", "allowed_tools: Bash", "schedule");
    expect(await isBlocked(base, at(commit, "prompt", undefined, "schedule"))).toBe(true);
    expect(await isBlocked(base, at(other, "prompt", undefined, "schedule"))).toBe(false);
    expect(await said(base, edited(base, "direct_prompt", "prompt"))).toContain("never started");
  });
});
