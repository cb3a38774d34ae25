import { expect, test } from "vitest";
import { settings } from "../files";
import { Repository } from "../repository";
import { execute } from "./runner";
import { described, queueRun } from "./runs";
import { BOT, StandIn } from "./server";

export const POLICY = ".github/claude-permdiff.yml";
export const allowing = (...rules) => settings({ allow: ["Bash(npm test)", ...rules] });
export const SAFE = allowing();
export const WIDE = allowing("Edit(/infra/**)");
export const WIDER = allowing("Edit(/infra/**)", "Edit(/deploy/**)");

export const BLOCKED = { passed: false, outputs: { verdict: "widened" } };
export const unanswered = (why) => ({
  passed: false,
  outputs: { verdict: "error" },
  summary: expect.stringContaining(why),
});
export const many = (count, make) => Object.assign({}, ...Array.from({ length: count }, (_, index) => make(index)));

/** One repository on a stand-in of its own, with a pull request from `base` to `head`. `shared` is in every commit. */
export async function stage({ name = "acme/shop", base = SAFE, head = WIDE, shared = {}, by, ...options } = {}) {
  const hub = await StandIn.start(options);
  const hosted = hub.host(name, new Repository());
  hosted.repository.commit("main", { ...shared, ...base });
  hosted.push("topic", { ...shared, ...head }, { onto: "main", by });
  const pull = hosted.open("topic");
  const fire = (event, payload, run?) => execute(hub, hosted, queueRun(hosted, event, payload, run));
  return {
    hub,
    hosted,
    pull,
    fire,
    push: (files, how?) => pull.push({ ...shared, ...files }, how),
    check: (run?, event = "pull_request") => fire(event, { pull_request: pull.payload() }, run),
    reviewed: (state = "approved", run?) =>
      fire("pull_request_review", { pull_request: pull.payload(), review: { state } }, run),
    edited: (run?) => fire("pull_request", { action: "edited", pull_request: pull.payload() }, run),
    companion: ({ run }, options?) => fire("workflow_run", { workflow_run: described(run) }, options),
    again: ({ run }) => execute(hub, hosted, run),
    /** Carries out the runs that were started again. */
    async settle() {
      const isQueued = ({ status }) => status === "queued";
      const byStart = (a, b) => a.run_started_at.localeCompare(b.run_started_at);
      while (hosted.runs.some(isQueued)) await execute(hub, hosted, hosted.runs.filter(isQueued).sort(byStart)[0]);
    },
    comments: () => pull.comments.filter((comment) => comment.by === BOT).map(({ body }) => body),
  };
}

/** A test that is handed `stage`, whose stand-ins it need not stop. */
export const scenario = test.extend({
  stage: async ({ onTestFinished }, use) =>
    use(async (options) => {
      const scene = await stage(options);
      onTestFinished(() => scene.hub.stop());
      return scene;
    }),
}).concurrent;
