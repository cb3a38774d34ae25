import { setTimeout as sleep } from "node:timers/promises";
import type { GitHub } from "./client";
import type { Run } from "./run";

export type WorkflowRun = Awaited<ReturnType<GitHub["actions"]["getWorkflowRun"]>>["data"];

/** Seconds between looks at a run that is still going. */
const PAUSES = [1, 2, 4, 8, 15, 30, 60, 60, 60, 60];

export const isReviewRun = ({ event }: WorkflowRun): boolean => event === "pull_request_review";

/** When its latest attempt began. */
export const startOf = ({ run_started_at, created_at }: WorkflowRun): string => run_started_at ?? created_at;

export const lastStarted = (runs: WorkflowRun[]): WorkflowRun | undefined =>
  runs.toSorted((a, b) => startOf(a).localeCompare(startOf(b))).at(-1);

export const runById = async (run: Run, run_id: number): Promise<WorkflowRun> =>
  (await run.github.actions.getWorkflowRun({ ...run.repository, run_id })).data;

/** The runs for pull requests at this commit, of the workflow that ran `runId`. Oldest first. */
export async function runsOn(run: Run, head_sha: string, runId: number): Promise<WorkflowRun[]> {
  const query = { ...run.repository, head_sha, per_page: 100 };
  const runs = await run.github.paginate(run.github.actions.listWorkflowRunsForRepo, query);
  const known = runs.find(({ id }) => id === runId) ?? (await runById(run, runId));
  // A workflow that a ruleset requires hears of no reviews, so one of the same name may listen for it.
  return runs
    .filter(({ workflow_id, name }) => workflow_id === known.workflow_id || name === known.name)
    .filter(({ event }) => ["pull_request", "pull_request_target", "pull_request_review"].includes(event))
    .sort((a, b) => a.id - b.id);
}

/** A run in progress may have read the pull request before the latest event. */
export async function whenFinished(run: Run, other: WorkflowRun): Promise<WorkflowRun> {
  let latest = other;
  for (const seconds of PAUSES) {
    if (latest.status === "completed") break;
    await sleep(seconds * 1000);
    latest = await runById(run, other.id);
  }
  return latest;
}
