// Workflow runs, and what the merge box makes of them.
import { nextId, now } from "./state";

/** Records a workflow run, as an event does. `options` are `token`, `inputs`, `env`, and fields of the run. */
export function queueRun(hosted, event, payload, options = {}) {
  const head_sha = payload.pull_request?.head.sha ?? payload.merge_group?.head_sha ?? payload.after ?? hosted.tip();
  const workflow =
    event === "workflow_run" ? { workflow_id: 2, name: "companion" } : { workflow_id: 1, name: "claude-permdiff" };
  const created_at = now();
  const run = {
    id: nextId(),
    ...workflow,
    event,
    head_sha,
    created_at,
    run_started_at: created_at,
    run_attempt: 1,
    status: "queued",
    conclusion: null,
    jobs: [],
    payload,
    ...options,
  };
  hosted.runs.push(run);
  return run;
}

export function finish(run, passed) {
  const jobs = [{ conclusion: passed ? "success" : "failure" }, ...(run.otherJobs ?? [])];
  const conclusion = jobs.some((job) => job.conclusion === "failure") ? "failure" : "success";
  Object.assign(run, { status: "completed", jobs, conclusion, finished_at: now() });
}

/** Why GitHub would not start this run again, if it would not. */
export function whyNotAgain({ status, created_at, run_attempt }) {
  if (status !== "completed") return "This workflow is already running";
  const days = (Date.parse(now()) - Date.parse(created_at)) / 86_400_000;
  if (days > 30) return "Unable to retry this workflow run because it was created over a month ago";
  return run_attempt >= 50 ? "This workflow run cannot be retried" : undefined;
}

export const startAgain = (run) =>
  Object.assign(run, { status: "queued", conclusion: null, run_started_at: now(), run_attempt: run.run_attempt + 1 });

/** As the API and the `workflow_run` event give it. */
export const described = (run) =>
  Object.fromEntries(
    "id name workflow_id event head_sha created_at run_started_at run_attempt status conclusion"
      .split(" ")
      .map((key) => [key, run[key]]),
  );

const isGreen = (run) => run?.jobs[0]?.conclusion === "success" && run.status === "completed";
const newestBy = (runs, time) => runs.toSorted((a, b) => a[time].localeCompare(b[time])).at(-1);

/**
 * Users report two rules for runs that share a required check's name: all must pass, or the newest decides.
 * Nobody says by which time it is the newest, so each is tried. The answer is "green" or "red" where they all agree.
 */
export function mergeBox({ hosted, head }) {
  const runs = hosted.runs.filter(({ head_sha, event }) => head_sha === head && event.startsWith("pull_request"));
  const byRule = {
    every: runs.length > 0 && runs.every(isGreen),
    "newest created": isGreen(newestBy(runs, "created_at")),
    "newest started": isGreen(newestBy(runs, "run_started_at")),
    "newest finished": runs.every(({ status }) => status === "completed") && isGreen(newestBy(runs, "finished_at")),
  };
  return new Set(Object.values(byRule)).size > 1 ? byRule : byRule.every ? "green" : "red";
}
