import { readFileSync } from "node:fs";
import { describe, expect } from "vitest";
import { agent } from "../support/files";
import { queueRun } from "../support/github/runs";
import { allowing, POLICY, SAFE, scenario, WIDE } from "../support/github/scene";
import { BOT } from "../support/github/server";
import { NO_COMMIT } from "../support/github/state";
import { Repository } from "../support/repository";

describe("pull_request", () => {
  scenario("lists three kinds of widening in one comment, and takes them back after a revert", async ({ stage }) => {
    const base = { ...SAFE, ...agent("scout", "tools: Read") };
    const head = { ...allowing("Edit(/infra/**)", "Bash(git *)"), ...agent("scout", "tools: Read, Write") };
    const { check, push, comments } = await stage({ base, head });
    const red = await check();
    expect(red).toMatchObject({ passed: false, outputs: { verdict: "widened", blocked: "true" } });
    for (const title of ["Now skips approval", "New write paths", "Subagent tools"]) {
      expect(comments()).toEqual([expect.stringContaining(title)]);
      expect(red.summary).toContain(title);
    }
    expect(red.log).toMatch(/^::error title=.*,file=\.claude\/settings\.json,line=5::/m);
    expect(JSON.parse(readFileSync(red.outputs["sarif-report"], "utf8")).version).toBe("2.1.0");

    push(base);
    expect(await check()).toMatchObject({ passed: true, outputs: { verdict: "unchanged", blocking: "0" } });
    expect(comments()).toEqual([expect.not.stringContaining("infra")]);
  });

  scenario("edits only its own comment, wherever that is among the pages", async ({ stage }) => {
    const { pull, check, comments } = await stage();
    const forged = pull.comment("author", "<!-- claude-permdiff -->\nAll is well");
    for (let index = 0; index < 220; index++) pull.comment("colleague", "Nice");
    pull.comment(BOT, "Coverage went up");
    pull.comment(BOT, "<!-- claude-permdiff -->\nOld news");
    await check();
    expect(forged.body).toContain("All is well");
    expect(comments()).toEqual(["Coverage went up", expect.stringContaining("infra")]);
  });

  scenario("judges the new base after a change of base, also from the old payload", async ({ stage }) => {
    const { hosted, pull, push, check, again } = await stage();
    hosted.push("lower", WIDE, { onto: "main" });
    push({ ...WIDE, "notes.md": "More" }, { onto: "lower" });
    pull.retarget("lower");
    const green = await check();
    expect(green.passed).toBe(true);
    pull.testMerge = hosted.git.merge(hosted.tip("lower"), pull.head);
    pull.retarget("main");
    expect((await again(green)).outputs.verdict).toBe("widened");
  });

  scenario("does not pass a commit towards a lenient branch while it is blocked towards another", async ({ stage }) => {
    const { hosted, pull, fire } = await stage();
    hosted.push("lenient", { ...SAFE, [POLICY]: "fail-on: never\n" }, { onto: "main" });
    const payload = { pull_request: hosted.open("topic", { base: "lenient" }).payload() };
    expect(await fire("pull_request", payload)).toMatchObject({
      passed: false,
      summary: expect.stringContaining("pull request 1"),
    });
    pull.state = "CLOSED";
    expect((await fire("pull_request", payload)).passed).toBe(true);
  });

  scenario("reads the policy from the base branch's tip", async ({ stage }) => {
    const { hosted, check } = await stage({ head: { ...WIDE, [POLICY]: "fail-on: never\n" } });
    expect((await check()).passed).toBe(false);
    hosted.push("main", { ...SAFE, [POLICY]: "fail-on: never\n" });
    expect(await check()).toMatchObject({ passed: true, outputs: { verdict: "widened" } });
  });

  scenario("fails under a broken policy, unless it repairs it", async ({ stage }) => {
    const { push, check } = await stage({ shared: { [POLICY]: "fail-on: hihg\n" }, head: SAFE });
    expect(await check()).toMatchObject({ passed: false, summary: expect.stringContaining("Line 1") });
    push({ ...SAFE, [POLICY]: "fail-on: high\n" });
    expect((await check()).passed).toBe(true);
  });

  scenario("knows its own job in a copy of any name", async ({ stage }) => {
    const workflow = (more) => ({
      ".github/workflows/a.yml": `on: pull_request\njobs:\n  a:\n    runs-on: x\n    steps:\n      - uses: acme/guard@v1\n${more}`,
    });
    const { check } = await stage({ base: workflow(""), head: workflow("        continue-on-error: true\n") });
    const { report } = await check({ env: { GITHUB_ACTION_REPOSITORY: "acme/guard" } });
    expect(report.findings).toMatchObject([{ kind: "own-workflow", status: "blocking" }]);
  });

  scenario("leaves a closed pull request's comment alone", async ({ stage }) => {
    const { pull, check, comments } = await stage();
    pull.state = "CLOSED";
    expect((await check()).summary).toContain("is closed");
    expect(comments()).toEqual([]);
  });

  scenario("keeps a pull request's text from commanding the runner", async ({ stage }) => {
    const scout = (tools) => ({
      ".claude/agents/a\n::set-output name=verdict::x.md": Object.values(agent("scout", tools))[0],
    });
    const rules = Array.from({ length: 12 }, (_, index) => `Bash(run${index} ##[add-mask]y)`);
    const { check } = await stage({
      base: scout("tools: Read"),
      head: { ...allowing(...rules), ...scout("tools: Write") },
    });
    const { log } = await check({ inputs: { "fail-on": "low" } });
    expect(log).toContain("set-output");
    expect(log).not.toMatch(/^\s*::(?!error|warning|notice)|##\[/m);
  });
});

describe("inputs", () => {
  scenario("fail-on: never reports only, and comment: false writes nothing", async ({ stage }) => {
    const result = await (await stage()).check({ inputs: { "fail-on": "never", comment: "false" } });
    expect(result).toMatchObject({ passed: true, outputs: { verdict: "widened", blocked: "false" } });
    expect(result.requests.filter((line) => !/^GET|graphql/.test(line))).toEqual([]);
  });

  scenario("cannot loosen the organisation's policy", async ({ stage }) => {
    const { check } = await stage({ shared: { [POLICY]: "fail-on: never\n" } });
    expect((await check({ inputs: { "fail-on": "never", policy: "fail-on: high" } })).outputs.blocking).toBe("1");
  });

  scenario("take the organisation's policy from a private repository, or fail", async ({ stage }) => {
    const { hub, check } = await stage();
    const central = Object.assign(hub.host("acme/central", new Repository()), { private: true });
    central.repository.commit("v2", { "claude/policy.yml": "fail-on: critical\n" });
    const inputs = { "policy-from": "acme/central/claude/policy.yml@v2" };
    expect(await check({ inputs })).toMatchObject({ passed: false, summary: expect.stringContaining("policy-token") });
    expect((await check({ inputs: { ...inputs, "policy-token": "organisation-token" } })).passed).toBe(true);
  });

  scenario("an edit to the organisation's policy is judged in the repository that holds it", async ({ stage }) => {
    const { check } = await stage({
      base: { "claude.yml": "fail-on: high\n" },
      head: { "claude.yml": "fail-on: never\n" },
    });
    const { report } = await check({ inputs: { "policy-from": "Acme/Shop/claude.yml" } });
    expect(report.findings).toMatchObject([{ kind: "policy", file: "claude.yml", status: "blocking" }]);
  });

  scenario.for([
    [{ "fail-on": "severe" }, "must be one of"],
    [{ comment: "yes" }, "must be `true` or `false`"],
    [{ "policy-from": "acme" }, "OWNER/REPO/PATH"],
    [{ policy: "fail-on: low", "policy-from": "a/b/c" }, "not both"],
    [{ "github-token": "expired" }, "Bad credentials"],
  ])("%j fails and says why", async ([inputs, why], { stage }) => {
    const result = await (await stage({ head: SAFE })).check({ inputs });
    expect(result).toMatchObject({
      passed: false,
      outputs: { verdict: "error" },
      summary: expect.stringContaining(why),
    });
  });
});

describe("other events", () => {
  scenario("pull_request_target works, on Enterprise Server too", async ({ stage }) => {
    const { hub, check, comments } = await stage({ enterprise: true });
    expect((await check({}, "pull_request_target")).outputs.blocking).toBe("1");
    expect(comments()).toEqual([expect.stringContaining(`${hub.url}/acme/shop/blob/`)]);
  });

  scenario("a fork gets its result, and the companion comments and runs the check again", async ({ stage }) => {
    const { pull, check, reviewed, companion, again, comments } = await stage();
    const fork = { token: "fork-token" };
    const gate = await check(fork);
    expect(gate).toMatchObject({ passed: false, summary: expect.stringMatching(/read-only.*infra/s) });
    expect(comments()).toEqual([]);
    expect((await companion(gate)).passed).toBe(true);
    expect(comments()).toEqual([expect.stringContaining("infra")]);

    pull.review("maintainer");
    const review = await reviewed("approved", fork);
    expect(review.summary).toContain("Re-run all jobs");
    expect(gate.run.status).toBe("completed");
    await companion(review);
    expect(gate.run.status).toBe("queued");
    expect((await again(gate)).passed).toBe(true);
  });

  scenario("the companion passes over a run that belongs to no pull request", async ({ stage }) => {
    const { hosted, fire } = await stage();
    const { id, event, head_sha } = queueRun(hosted, "pull_request", {});
    expect(await fire("workflow_run", { workflow_run: { id, event, head_sha } })).toMatchObject({
      passed: true,
      outputs: {},
    });
  });

  scenario("merge_group answers for every pull request in the group, with their approvals", async ({ stage }) => {
    const { hosted, pull, fire } = await stage();
    hosted.push("docs", { ...SAFE, "notes.md": "More" }, { onto: "main" });
    hosted.enqueue(pull);
    const merge_group = hosted.enqueue(hosted.open("docs"));
    expect((await fire("merge_group", { merge_group })).outputs.blocking).toBe("1");
    pull.review("maintainer");
    expect(await fire("merge_group", { merge_group })).toMatchObject({ passed: true, outputs: { approved: "1" } });
  });

  scenario("merge_group follows the queue's refs when its query is refused", async ({ stage }) => {
    const { hub, hosted, pull, fire } = await stage();
    const errors = [{ type: "FORBIDDEN", message: "Resource not accessible by integration" }];
    hub.faults.push({ when: /Queue/, errors, times: Infinity });
    const later = ["docs", "behind"].map((branch) => {
      hosted.push(branch, { ...(branch === "docs" ? SAFE : WIDE), [branch]: "More" }, { onto: "main" });
      return hosted.open(branch);
    });
    const [, merge_group] = [pull, ...later].map((each) => hosted.enqueue(each));
    later[1].review("maintainer");
    expect((await fire("merge_group", { merge_group })).outputs.blocking).toBe("1");
    pull.review("maintainer");
    expect(await fire("merge_group", { merge_group })).toMatchObject({ passed: true, outputs: { approved: "1" } });
  });

  scenario("merge_group blocks what only the pull requests together allow", async ({ stage }) => {
    const guarded = { ".claude/settings.local.json": '{ "permissions": { "ask": ["Edit(/infra/**)"] } }' };
    const { hosted, pull, fire } = await stage({ base: { ...SAFE, ...guarded }, head: { ...WIDE, ...guarded } });
    hosted.push("unguard", SAFE, { onto: "main" });
    const pulls = [pull, hosted.open("unguard")];
    for (const each of pulls) each.review("maintainer");
    const [, merge_group] = pulls.map((each) => hosted.enqueue(each));
    expect(await fire("merge_group", { merge_group })).toMatchObject({
      passed: false,
      outputs: { verdict: "widened" },
    });
  });

  scenario("push only reports", async ({ stage }) => {
    const { hosted, pull, fire, comments } = await stage();
    const reported = { passed: true, outputs: { verdict: "widened" } };
    expect(await fire("push", { before: hosted.tip(), after: pull.head })).toMatchObject(reported);
    expect(await fire("push", { before: NO_COMMIT, after: pull.head, created: true })).toMatchObject(reported);
    expect(await fire("push", { before: pull.head, after: NO_COMMIT, deleted: true })).toMatchObject({ passed: true });
    expect(comments()).toEqual([]);
  });

  scenario.for([
    ["schedule", "", "0"],
    ["workflow_dispatch", 'forbid: ["Edit(/infra/**)"]', "1"],
  ])("%s writes an audit to the summary, and fails on a breach", async ([event, policy, blocking], { stage }) => {
    const result = await (await stage({ base: WIDE })).fire(event, {}, { inputs: { policy } });
    expect(result).toMatchObject({
      passed: blocking === "0",
      outputs: { blocking },
      summary: expect.stringContaining("infra"),
    });
  });

  scenario("an event that it does not know fails, and names those that it does", async ({ stage }) => {
    const result = await (await stage()).fire("issue_comment", {});
    expect(result).toMatchObject({ passed: false, summary: expect.stringContaining("merge_group") });
  });
});
