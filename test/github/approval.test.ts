import { describe, expect } from "vitest";
import { allowing, POLICY, SAFE, scenario, WIDE, WIDER } from "../support/github/scene";

const QUIET = { inputs: { comment: "false" } };
const policy = (text) => ({ shared: { [POLICY]: `${text}\n` } });
const blockedFor = (why) => ({ passed: false, outputs: { verdict: "widened" }, summary: expect.stringContaining(why) });
const APPROVED = { passed: true, outputs: { verdict: "widened", blocking: "0" } };

describe("who may approve", () => {
  scenario.for([
    ["a passer-by", "visitor", {}, "no write access"],
    ["the author", "author", {}, "their own change"],
    ["a bot, even a listed one", "helper[bot]", policy("approvers: [helper]"), "only a person"],
    ["a writer who is not listed", "colleague", policy("approvers: [maintainer]"), "not among the approvers"],
    ["a team's member, with no token for teams", "maintainer", policy("approvers: [acme/security]"), "team-token"],
    ["whoever pushed the widening", "maintainer", { by: "maintainer" }, "pushed the change themselves"],
    ["anyone, where the policy forbids it", "maintainer", policy('forbid: ["Edit(/infra/**)"]'), "Forbidden"],
  ])("not %s", async ([, by, options, why], { stage }) => {
    const { hub, pull, check } = await stage(options);
    hub.teams["acme/security"] = { maintainer: "active" };
    pull.review(by);
    expect(await check(QUIET)).toMatchObject(blockedFor(why));
  });

  scenario("a listed user, in any case", async ({ stage }) => {
    const { pull, check } = await stage(policy("approvers: [AUDITOR]"));
    pull.review("Auditor");
    expect(await check(QUIET)).toMatchObject(APPROVED);
  });

  scenario("a team's member, once they have joined", async ({ stage }) => {
    const { hub, pull, check } = await stage(policy("approvers: [acme/security]"));
    const run = { inputs: { comment: "false", "team-token": "organisation-token" } };
    hub.teams["acme/security"] = { auditor: "pending" };
    for (const by of ["auditor", "maintainer"]) pull.review(by);
    expect(await check(run)).toMatchObject(blockedFor("listed team"));
    hub.teams["acme/security"].auditor = "active";
    expect(await check(run)).toMatchObject(APPROVED);
  });

  scenario("not someone whom only the repository lists, under an organisation's list", async ({ stage }) => {
    const { pull, check } = await stage(policy("approvers: [colleague]"));
    pull.review("colleague");
    expect(await check({ inputs: { policy: "approvers: [maintainer]" } })).toMatchObject(blockedFor("not among"));
  });

  scenario("someone who pushed something else", async ({ stage }) => {
    const { pull, push, check } = await stage();
    push({ ...WIDE, "notes.md": "Typo" }, { by: "maintainer" });
    pull.review("maintainer");
    expect(await check(QUIET)).toMatchObject(APPROVED);
  });
});

describe("what an approval covers", () => {
  scenario("it survives an unrelated push and a rebase, and lapses when the grant grows", async ({ stage }) => {
    const { hosted, pull, push, check } = await stage();
    pull.review("maintainer");
    push({ ...WIDE, "notes.md": "More" });
    expect(await check(QUIET)).toMatchObject(APPROVED);
    hosted.push("main", allowing("Bash(npm run lint)"));
    push(allowing("Bash(npm run lint)", "Edit(/infra/**)"), { onto: "main" });
    expect(await check(QUIET)).toMatchObject(APPROVED);
    push(allowing("Bash(npm run lint)", "Edit(/**)"));
    expect(await check(QUIET)).toMatchObject(blockedFor("earlier commit"));
  });

  scenario.for([
    ["a later request for changes", ({ pull }) => pull.review("maintainer", "CHANGES_REQUESTED")],
    ["a dismissal", (_, review) => Object.assign(review, { state: "DISMISSED" })],
    ["the loss of its commit", (_, review) => Object.assign(review, { commit: null })],
    ["a change of base", ({ pull }) => pull.retarget("main")],
    [
      "a push that GitHub moved it along with",
      ({ push }, review) => Object.assign(review, { commit: push(WIDER, { onto: "main" }) }),
    ],
  ])("it lapses with %s", async ([, happen], { stage }) => {
    const scene = await stage();
    happen(scene, scene.pull.review("maintainer"));
    expect(await scene.check(QUIET)).toMatchObject({ passed: false, outputs: { blocking: "1" } });
  });

  scenario("it does not reach what was pushed and pushed away again", async ({ stage }) => {
    const { pull, push, check } = await stage();
    const { commit } = pull.review("maintainer");
    const wider = push(WIDER);
    pull.moveTo(commit, true);
    pull.moveTo(wider, false);
    expect(await check(QUIET)).toMatchObject({ passed: false, outputs: { blocking: "1", approved: "1" } });
  });

  scenario("it is found on a later page, and a later comment leaves it standing", async ({ stage }) => {
    const { pull, check } = await stage();
    for (let index = 0; index < 150; index++) pull.review("maintainer", "CHANGES_REQUESTED");
    pull.review("maintainer");
    pull.review("maintainer", "COMMENTED");
    expect(await check(QUIET)).toMatchObject(APPROVED);
  });
});

describe("an approver's own pushes", () => {
  scenario.for(["pr_merge", "merge_queue_merge"])("count when they came as a %s", async (as, { stage }) => {
    const { pull, push, check } = await stage({ head: { ...SAFE, "notes.md": "More" } });
    push(WIDE, { by: "maintainer", as });
    pull.review("maintainer");
    expect(await check(QUIET)).toMatchObject(blockedFor("pushed the change themselves"));
  });

  const notes = (text) => ({ ...SAFE, "notes.md": `${text}` });

  /** The maintainer pushes a dozen times, `then` happens, and the author proposes a widening from the same branch. */
  async function afterPushes(stage, then) {
    const scene = await stage({ head: notes(0) });
    for (let count = 1; count <= 12; count++) scene.push(notes(count), { by: "maintainer" });
    const onto = then(scene) ?? "topic";
    scene.hosted.push("topic", { ...notes(12), ...WIDE }, { onto });
    const pull = scene.hosted.open("topic");
    pull.review("maintainer");
    return scene.fire("pull_request", { pull_request: pull.payload() }, QUIET);
  }

  scenario.for([
    ["were squashed into the base", ({ pull }) => pull.squash(notes(12), "maintainer")],
    ["were merged without a pull request", ({ hosted }) => void hosted.push("main", notes(12), { merging: ["topic"] })],
    ["went to an earlier branch of that name", ({ hosted }) => hosted.deleteBranch("topic") || "main"],
  ])("do not count when they %s", async ([, then], { stage }) => {
    expect(await afterPushes(stage, then)).toMatchObject(APPROVED);
  });

  scenario.for([
    ["nothing was merged", () => {}],
    ["a fork's branch of that name was merged", ({ pull }) => Object.assign(pull, { fork: "other/shop" }).squash(SAFE)],
    [
      "they were merged into another base",
      ({ hosted, pull }) => {
        hosted.push("side", SAFE, { onto: "main" });
        Object.assign(pull, { base: "side" }).squash(notes(12));
      },
    ],
  ])("still count when %s", async ([, then], { stage }) => {
    expect(await afterPushes(stage, then)).toMatchObject(blockedFor("more than 10 times"));
  });
});
