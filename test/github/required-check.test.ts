import { describe, expect } from "vitest";
import { execute } from "../support/github/runner";
import { finish, mergeBox, queueRun, startAgain } from "../support/github/runs";
import { SAFE, scenario, WIDE } from "../support/github/scene";
import { Repository } from "../support/repository";

const QUIET = { inputs: { comment: "false" } };
const APPROVED = { passed: true, outputs: { verdict: "widened", blocking: "0" } };

scenario("turns green after approval and red after dismissal, with no push", async ({ stage }) => {
  const { pull, check, reviewed, again, comments } = await stage();
  const gate = await check();
  const review = pull.review("colleague");
  expect(await reviewed()).toMatchObject(APPROVED);
  expect(gate.run.status).toBe("queued");
  expect(await again(gate)).toMatchObject(APPROVED);
  expect(comments()).toEqual([expect.stringContaining("colleague")]);

  review.state = "DISMISSED";
  expect((await reviewed("dismissed")).passed).toBe(false);
  expect(gate.run.status).toBe("queued");
  expect((await again(gate)).passed).toBe(false);
  expect(comments()).toEqual([expect.not.stringContaining("colleague")]);
});

scenario("is run again only where it disagrees", async ({ stage }) => {
  const { hosted, pull, reviewed } = await stage();
  const finished = (passed, run, event = "pull_request") => {
    const queued = queueRun(hosted, event, { pull_request: pull.payload() }, run);
    finish(queued, passed);
    return queued;
  };
  const runs = {
    green: finished(true),
    agreeing: finished(false),
    unrelated: finished(true, { workflow_id: 7, name: "CI" }),
    requiredByRuleset: finished(true, { workflow_id: 8 }),
    redForAnotherJob: finished(true, { otherJobs: [{ conclusion: "failure" }] }, "pull_request_target"),
  };
  await reviewed("dismissed", QUIET);
  expect(Object.keys(runs).filter((name) => runs[name].status === "queued")).toEqual([
    "green",
    "requiredByRuleset",
    "redForAnotherJob",
  ]);
});

scenario("is waited for, when it read the reviews just before a dismissal", async ({ stage }) => {
  const { hub, hosted, pull, reviewed } = await stage();
  const gate = queueRun(hosted, "pull_request", { pull_request: pull.payload() }, { status: "in_progress" });
  hub.faults.push({ when: new RegExp(`/runs/${gate.id}$`), before: () => finish(gate, true) });
  await reviewed("dismissed", QUIET);
  expect(gate.status).toBe("queued");
  expect((await execute(hub, hosted, gate)).passed).toBe(false);
});

scenario("is not looked for when no review could matter", async ({ stage }) => {
  const { requests } = await (await stage({ head: SAFE })).reviewed();
  expect(requests.filter((line) => line.includes("/actions/"))).toEqual([]);
});

scenario.for([
  ["a comment review", ({ reviewed }) => reviewed("commented", QUIET)],
  ["an edit", ({ edited }) => edited(QUIET)],
])("an approval after %s leaves no red run behind", async ([, happen], { stage }) => {
  const scene = await stage();
  await scene.check(QUIET);
  await happen(scene);
  scene.pull.review("maintainer");
  await scene.reviewed("approved", QUIET);
  await scene.settle();
  expect(mergeBox(scene.pull)).toBe("green");
});

scenario("a change to a base that grants the same leaves no red run behind", async ({ stage }) => {
  const { hosted, pull, check, edited, settle } = await stage();
  await check(QUIET);
  hosted.push("lower", WIDE, { onto: "main" });
  pull.retarget("lower");
  await edited(QUIET);
  await settle();
  expect(mergeBox(pull)).toBe("green");
});

scenario("runs that can never agree do not start each other for ever", async ({ stage }) => {
  const { hosted, pull, check, reviewed, settle } = await stage();
  await check({ inputs: { policy: "fail-on: hihg" } });
  await reviewed("commented", QUIET);
  pull.review("maintainer");
  await reviewed("approved", QUIET);
  await settle();
  expect(hosted.runs.map(({ run_attempt }) => run_attempt)).toEqual([2, 2, 1]);
});

scenario.for([
  ["older than 30 days", { created_at: "2026-11-01T00:00:00Z" }, /30 days.*Push a new commit/],
  ["at its last attempt", { run_attempt: 50 }, /50 attempts.*Push a new commit/],
  ["missing", { head_sha: "gone" }, /No run of the required check.*Push a new commit/],
])("a run that is %s is named, with the cure", async ([, fields, cure], { stage }) => {
  const { hosted, pull, reviewed } = await stage();
  finish(queueRun(hosted, "pull_request", { pull_request: pull.payload() }, fields), false);
  pull.review("maintainer");
  expect((await reviewed("approved", QUIET)).summary).toMatch(cure);
});

scenario("a run that another has just started again is no fault", async ({ stage }) => {
  const { hub, hosted, pull, reviewed } = await stage();
  const red = queueRun(hosted, "pull_request", { pull_request: pull.payload() });
  finish(red, false);
  hub.faults.push({ when: /rerun$/, before: () => startAgain(red) });
  pull.review("maintainer");
  expect((await reviewed("approved", QUIET)).summary).not.toContain("Re-run all jobs");
});

describe("a fork's review run, which cannot read a private policy", () => {
  const inputs = { "policy-from": "acme/central/claude.yml" };
  const TRUSTED = { inputs: { ...inputs, "policy-token": "organisation-token" } };
  const FORK = { inputs, token: "fork-token" };

  async function checked(scene) {
    const central = Object.assign(scene.hub.host("acme/central", new Repository()), { private: true });
    central.repository.commit("main", { "claude.yml": "fail-on: high\n" });
    scene.pull.fork = "author/shop";
    await scene.check(TRUSTED, "pull_request_target");
    return scene;
  }

  scenario("passes a harmless change", async ({ stage }) => {
    const { pull, reviewed } = await checked(await stage({ head: { ...SAFE, "README.md": "Fixed" } }));
    pull.review("maintainer");
    await reviewed("approved", FORK);
    expect(mergeBox(pull)).toBe("green");
  });

  scenario("turns green through the companion, and red on a dismissal without it", async ({ stage }) => {
    const { pull, reviewed, companion, settle } = await checked(await stage());
    const review = pull.review("maintainer");
    const first = await reviewed("approved", FORK);
    expect(mergeBox(pull)).toBe("red");
    await companion(first, TRUSTED);
    await settle();
    expect(mergeBox(pull)).toBe("green");
    pull.dismiss(review);
    expect([(await reviewed("dismissed", FORK)).passed, (await reviewed("commented", FORK)).passed]).toEqual([
      false,
      false,
    ]);
  });
});
