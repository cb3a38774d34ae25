// Whatever happens to a pull request, its merge box ends green exactly when the findings are approved.
// The Action runs inside this process, because one case takes dozens of runs.
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { handleEvent } from "../../src/github/events";
import { startRun } from "../../src/github/run";
import { inputsOf, payloadOf } from "../support/github/runner";
import { described, finish, mergeBox, queueRun } from "../support/github/runs";
import { allowing, POLICY, SAFE, stage } from "../support/github/scene";
import { Repository } from "../support/repository";

vi.mock("node:timers/promises", () => ({ setTimeout: async (_ms, value) => value }));
vi.stubEnv("GITHUB_REPOSITORY", "acme/shop");

const PRIVATE = { "policy-from": "acme/central/claude.yml" };
const SECRET = { "policy-token": "organisation-token" };
const READ_ONLY = { token: "fork-token" };

/** The token and inputs that each event's run gets. Forks have the companion. */
const SET_UPS = {
  "a branch": { pull_request: {}, pull_request_review: {} },
  "a fork": { pull_request: READ_ONLY, pull_request_review: READ_ONLY, workflow_run: {} },
  "a fork under a private policy": {
    pull_request_target: { inputs: { ...PRIVATE, ...SECRET } },
    pull_request_review: { ...READ_ONLY, inputs: PRIVATE },
    workflow_run: { inputs: { ...PRIVATE, ...SECRET } },
  },
};

/** Carries out a repository's runs, one at a time and in an order that the case chooses. */
class Runner {
  /** Runs that have their answer but have not ended yet, with whether they pass. */
  lingering = new Map();

  constructor(
    public scene,
    public setUp,
  ) {
    // Time passes while one run waits for another.
    scene.hub.onLook = (run) => (run.isWaiting ? undefined : this.complete(run));
  }

  fire(event, payload) {
    const { inputs, ...options } = this.setUp[event];
    return queueRun(this.scene.hosted, event, payload, { ...options, inputs: { comment: "false", ...inputs } });
  }

  async start(run) {
    if (run.status !== "queued") return;
    Object.assign(run, { status: "in_progress", isWaiting: true });
    const { hub } = this.scene;
    const repo = { owner: "acme", repo: "shop" };
    const context = { eventName: run.event, payload: payloadOf(run), runId: run.id, repo, apiUrl: hub.url };
    const { fails } = await handleEvent(await startRun(context, (name) => inputsOf(hub, run)[name]));
    run.isWaiting = false;
    this.lingering.set(run, !fails);
  }

  async complete(run) {
    // One run may wait for another through several requests at once.
    run.starting = Promise.all([run.starting, this.start(run)]);
    await run.starting;
    if (!this.lingering.has(run)) return;
    finish(run, this.lingering.get(run));
    this.lingering.delete(run);
    if (this.setUp.workflow_run && run.event !== "workflow_run")
      this.fire("workflow_run", { workflow_run: described(run) });
  }

  async drain(order) {
    const next = () => this.scene.hosted.runs.filter(({ status }) => status !== "completed").at(order);
    while (next()) await this.complete(next());
  }
}

/** What each branch grants already. */
const BASES = { main: [], lower: ["infra"] };
/** A project of its own for each grant keeps the bases from conflicting with the head. */
const filesOf = (grants) =>
  Object.fromEntries(
    grants.map((name) => [`${name}/.claude/settings.json`, allowing(`Edit(/${name}/**)`)[".claude/settings.json"]]),
  );

/** What people do. `truth` keeps what the head grants and what each person's approval covers, apart from the Action. */
function peopleOf({ hosted, pull }, runner, truth) {
  const event = runner.setUp.pull_request ? "pull_request" : "pull_request_target";
  const changed = (action) => runner.fire(event, { action, pull_request: pull.payload() });
  const reviewed = (state) => runner.fire("pull_request_review", { pull_request: pull.payload(), review: { state } });
  const heads = [];
  const clear = (by, review) => truth.approvals.set(by, { review, grants: truth.grants });
  return {
    push(grants) {
      heads.push([pull.push({ ...SAFE, ...truth.shared, ...filesOf(grants), "notes.md": `${heads.length}` }), grants]);
      truth.grants = grants;
      return changed("synchronize");
    },
    pushBack() {
      const [commit, grants] = heads.findLast(([id]) => id !== pull.head) ?? [];
      if (!commit) return undefined;
      hosted.repository.git("update-ref", "refs/heads/topic", commit);
      pull.moveTo(commit, true);
      truth.grants = grants;
      return changed("synchronize");
    },
    edit: () => changed("edited"),
    retarget() {
      pull.retarget(pull.base === "main" ? "lower" : "main");
      truth.approvals.clear();
      return changed("edited");
    },
    comment: () => pull.review("maintainer", "COMMENTED", "Hm") && reviewed("commented"),
    approve: (by) => clear(by, pull.review(by)) && reviewed("approved"),
    accept: () => clear("author", pull.review("author", "COMMENTED", "/permdiff accept")) && reviewed("commented"),
    requestChanges(by) {
      pull.review(by, "CHANGES_REQUESTED");
      truth.approvals.delete(by);
      return reviewed("changes_requested");
    },
    dismiss(by) {
      if (!truth.approvals.has(by)) return undefined;
      pull.dismiss(truth.approvals.get(by).review);
      truth.approvals.delete(by);
      return reviewed("dismissed");
    },
  };
}

const person = fc.constantFrom("maintainer", "colleague");
const grants = fc.subarray(["infra", "deploy"]);
const step = fc.record({
  does: fc.oneof(
    fc.tuple(fc.constant("push"), grants),
    fc.tuple(fc.constant("approve"), person),
    fc.tuple(fc.constantFrom("dismiss", "requestChanges"), person),
    fc.tuple(fc.constantFrom("comment", "edit", "retarget", "pushBack", "accept")),
  ),
  // What becomes of its run before the next thing happens.
  pace: fc.constantFrom("ends", "ends", "lingers", "is queued"),
  order: fc.constantFrom(0, -1),
});

async function play(setUp, first, steps) {
  const shared = { [POLICY]: "self-approval: true\n" };
  const scene = await stage({ shared, head: SAFE, checked: false });
  const { hub, hosted, pull } = scene;
  try {
    hub.allowance = { rest: Infinity, graphql: Infinity };
    Object.assign(hub.host("acme/central", new Repository()), { private: true }).repository.commit("main", {
      "claude.yml": shared[POLICY],
    });
    hosted.push("lower", { ...shared, ...SAFE, ...filesOf(BASES.lower) }, { onto: "main" });
    if (setUp.workflow_run) pull.fork = "author/shop";
    const runner = new Runner(scene, setUp);
    const truth = { shared, grants: [], approvals: new Map() };
    const people = peopleOf(scene, runner, truth);
    for (const { does, pace, order } of [{ does: ["push", first], pace: "ends", order: 0 }, ...steps]) {
      const run = people[does[0]](does[1]);
      if (run && pace === "lingers") await runner.start(run);
      if (pace !== "ends") continue;
      await runner.drain(order);
      const approved = [...BASES[pull.base], ...[...truth.approvals.values()].flatMap((approval) => approval.grants)];
      expect(mergeBox(pull)).toEqual(truth.grants.every((grant) => approved.includes(grant)) ? "green" : "red");
    }
  } finally {
    await hub.stop();
  }
}

test.concurrent.each(Object.keys(SET_UPS))("the merge box follows the approvals, for %s", { timeout: 0 }, (name) =>
  fc.assert(
    fc.asyncProperty(grants, fc.array(step, { minLength: 3, maxLength: 7 }), step, (first, steps, last) =>
      play(SET_UPS[name], first, [...steps, { ...last, pace: "ends" }]),
    ),
    { seed: Number(process.env.SEED ?? 1), numRuns: 6 * Number(process.env.TIMES ?? 1), endOnFailure: true },
  ),
);
