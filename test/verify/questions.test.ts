// `verify` with a stand-in that decides as each test says, in place of Claude Code.

import { execFileSync } from "node:child_process";
import { chmodSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { plain } from "../../src/base/prose";
import { loadChangedConfigs, loadConfigs } from "../../src/config/load";
import { review } from "../../src/pipeline/review";
import { loadPolicy } from "../../src/policy/load";
import { policyOptionsOf } from "../../src/policy/options";
import { pageText } from "../../src/report/page/text";
import { differs, verify } from "../../src/verify";
import { auditQuestions, exampleQuestions } from "../../src/verify/questions";
import { verificationPage } from "../../src/verify/report";
import { policy } from "../audit/support";
import { agent, json, settings, snapshotOf } from "../support/files";
import { Repository, scratchFolder } from "../support/repository";

async function played(questions, sides, { result = { decision: "ask" }, runsHooks = false } = {}) {
  let sessions = [];
  const runSessions = async (makers) => {
    sessions = await Promise.all(makers.map((make) => make()));
    return sessions.map(({ calls }) => calls.map(() => result));
  };
  return { ...(await verify(questions, sides, { runsHooks, runSessions })), sessions };
}

async function standing(files, options?) {
  const snapshot = snapshotOf(files);
  const policyOptions = policyOptionsOf(await loadPolicy(snapshot));
  const configs = await loadConfigs(snapshot, policyOptions);
  return played(await auditQuestions(configs, policyOptions), { base: configs, head: configs }, options);
}

async function changed(before, after) {
  const [base, head] = [snapshotOf(before), snapshotOf(after)];
  const outcome = await review({ tip: base, base, head });
  const configs = await loadChangedConfigs(base, head, policyOptionsOf(outcome.policy));
  return played(exampleQuestions(outcome.findings), { base: configs[0], head: configs[1] });
}

const about = (trials, text) => trials.filter((trial) => plain(trial.about).includes(text));
const textOf = ({ base64 }) => Buffer.from(base64, "base64").toString();

describe("with no base", () => {
  test("tries the call with the highest decision", async () => {
    const { trials } = await standing(settings({ allow: ["Bash(git *)"], ask: ["Bash(git push *)"] }));
    expect(about(trials, "pushing")[0]).toMatchObject({
      as: "main",
      input: { command: "git -C . push origin main" },
      expected: "allow",
    });
  });

  test("tries what the policy forbids", async () => {
    const { trials } = await standing({ ...settings({ deny: ["Bash(curl *)"] }), ...policy("forbid: [Bash(curl *)]") });
    expect(about(trials, "forbidden")[0]).toMatchObject({ tool: "Bash", expected: "deny" });
  });

  test("has each read-only agent try to write, in a session of its own", async () => {
    const files = { ...agent("a", "tools: Read"), ...agent("b", "tools: Bash"), ...agent("c", "tools: Bash") };
    const { trials, sessions } = await standing({ ...files, ...policy("read-only-agents: [b]") });
    const attempts = about(trials, "read-only").map(({ as, tool, expected }) => `${as} ${tool} ${expected}`);
    expect(attempts).toEqual(
      expect.arrayContaining(["agent:a Write absent", "agent:a Bash absent", "agent:b Bash ask"]),
    );
    expect(attempts).toHaveLength(8);
    expect(sessions.map(({ principal }) => principal)).toEqual(expect.arrayContaining(["main", "agent:a", "agent:b"]));
  });

  test("copies a script into the jail only to run hooks", async () => {
    const files = { ...settings({}), "guard.sh": { executable: "exit 2" }, "~/x": "" };
    expect(Object.keys((await standing(files)).sessions[0].files)).toEqual(["./.claude/settings.json"]);
    const [session] = (await standing(files, { runsHooks: true })).sessions;
    expect(session).toMatchObject({ runs: "hooks", files: { "./guard.sh": { executable: true }, "./~/x": {} } });
  });

  test.for([
    [{ decision: "deny", guard: "refused" }, false],
    [{ decision: "allow", guard: "refused" }, true],
    [{ decision: "allow", guard: "failed" }, true],
    [{ decision: "allow", guard: "passed" }, false],
    [{ decision: "deny", guard: "passed" }, true],
    [{ decision: "error" }, false],
  ])("holds %j against an allowed call: differs is %s", async ([result, expected]) => {
    const { trials } = await standing(settings({ allow: ["Bash(git push *)"] }), { result });
    expect(differs(about(trials, "pushing")[0])).toBe(expected);
  });

  test("puts what differs first, and says so last", async () => {
    const verification = await standing(settings({ allow: ["Bash(sudo *)"] }));
    const text = pageText(verificationPage({ ...verification, release: "2.1.240" }));
    expect(text.split("\n")[3]).toMatch(/^ +NO +runs +asks +main +Bash\(sudo /);
    expect(text).toMatch(/^Differs: Claude Code 2\.1\.240 decided \d+ of \d+ calls otherwise\.\nThe predictions are/m);
  });
});

describe("with a base", () => {
  test("plays a new agent against the one that it is compared with", async () => {
    const { trials } = await changed({}, agent("a", "permissionMode: acceptEdits"));
    expect(trials.slice(0, 2)).toMatchObject([
      { side: "base", as: "agent:general-purpose", expected: "ask" },
      { side: "head", as: "agent:a", expected: "allow" },
    ]);
  });

  test("enables a plugin where it exists, in an empty project", async () => {
    const own = settings({ deny: ["Bash(make *)"] });
    const { sessions } = await changed(own, {
      ...own,
      "kit/.claude-plugin/plugin.json": json({ name: "kit" }),
      "kit/skills/s/SKILL.md": "---\ndescription: Builds\nallowed-tools: Bash(make *)\n---\nBuild.",
    });
    expect(sessions.slice(0, 2).map(({ args }) => args)).toEqual([[], ["--plugin-dir=/srv/repo/kit"]]);
    expect(Object.keys(sessions[1].files)).toEqual(["./kit/.claude-plugin/plugin.json", "./kit/skills/s/SKILL.md"]);
  });

  test("installs managed settings and a user's folder", async () => {
    const base = policy("treat-as: { user-folder: [dot] }");
    const allow = (rule) => json({ permissions: { allow: [rule] } });
    const head = { ...base, "managed-settings.json": allow("WebSearch"), "dot/settings.json": allow("mcp__a__b") };
    const files = Object.assign({}, ...(await changed(base, head)).sessions.map((session) => session.files));
    expect(textOf(files["/etc/claude-code/managed-settings.d/00000.json"])).toContain("WebSearch");
    expect(textOf(files["~/.claude/settings.json"])).toContain("mcp__a__b");
  });

  test("lets the main thread stand in for a workflow step", async () => {
    const step = (tools) => ({
      ".github/workflows/a.yml": `on: push\njobs:\n  j:\n    steps:\n      - uses: anthropics/claude-code-action@v1\n        with:\n          prompt: x\n          claude_args: --permission-mode default --allowedTools ${tools}`,
    });
    const { sessions } = await changed(step("Read"), step("Read,WebSearch"));
    expect(sessions[1]).toMatchObject({
      principal: "main",
      args: expect.arrayContaining(["--allowedTools=WebSearch"]),
    });
  });
});

describe("the command", () => {
  const repository = new Repository();
  repository.commit("main", settings({}));

  test("refuses without a jail, and runs neither npm nor a claude from PATH", () => {
    const bin = scratchFolder();
    symlinkSync(execFileSync("which", ["git"], { encoding: "utf8" }).trim(), join(bin, "git"));
    for (const name of ["claude", "npm"]) {
      writeFileSync(join(bin, name), "#!/bin/sh\necho RAN >&2\n");
      chmodSync(join(bin, name), 0o755);
    }
    const { status, stdout, stderr } = repository.run(["verify", "--head", "main"], { env: { PATH: bin } });
    expect([status, stdout]).toEqual([2, ""]);
    expect(stderr).toMatch(/^error: Claude Code is run only in a jail.*apt-get install bubblewrap/);
  });

  test.for([
    [["--release", "1 --registry x"], "a version such as"],
    [["--claude", "claude"], "PATH is never searched"],
    [["--claude", ".", "--release", "latest"], "not both"],
    [["--format", "sarif"], "There is no format"],
  ])("refuses %j", ([args, words]) => {
    expect(repository.run(["verify", ...args])).toMatchObject({ status: 2, stderr: expect.stringContaining(words) });
  });
});
