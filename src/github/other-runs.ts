// Every run of the workflow on a commit leaves a check with the required name.
// GitHub may want them all to pass, or only the newest. So they must all give the same answer.
import { ours, type Prose, say } from "../base/prose";
import { reasonOf, refused } from "./client";
import { repositoryUrl } from "./markdown";
import type { Pull } from "./pull";
import type { Run } from "./run";
import { isReviewRun, lastStarted, runById, runsOn, startOf, type WorkflowRun, whenFinished } from "./workflow-runs";

/** For how long, and how often, GitHub lets a run be started again. */
const MOST_DAYS = 30;
const MOST_ATTEMPTS = 50;
const DAY = 86_400_000;

const PUSH_AGAIN = say`Push a new commit, which may be empty. Approvals survive that.`;

async function disagrees(run: Run, { id, conclusion }: WorkflowRun, blocks: boolean): Promise<boolean> {
  if (conclusion === "action_required" || conclusion === "skipped") return false;
  if (conclusion === "success") return blocks;
  if (!blocks || conclusion === null) return true;
  // The run may be red for another job's sake, with ours green.
  const jobs = await run.github.paginate(run.github.actions.listJobsForWorkflowRun, { ...run.repository, run_id: id });
  return jobs.some((job) => job.conclusion === "success");
}

/** Returns why it cannot be started again, if it cannot. */
async function startAgain(run: Run, other: WorkflowRun, now: string): Promise<Prose | undefined> {
  const attempts = other.run_attempt ?? 1;
  if (Date.parse(now) - Date.parse(other.created_at) > MOST_DAYS * DAY) return say`is more than ${MOST_DAYS} days old`;
  if (attempts >= MOST_ATTEMPTS) return say`has had its ${MOST_ATTEMPTS} attempts`;
  await run.github.actions.reRunWorkflow({ ...run.repository, run_id: other.id }).catch(async (error) => {
    // Another run may just have started it.
    if (((await runById(run, other.id)).run_attempt ?? 1) === attempts) throw error;
  });
  return undefined;
}

export const pressRerun = ({ number }: Pull): Prose =>
  say`Open each of its runs from ${ours(repositoryUrl())}/pull/${number}/checks and press "Re-run all jobs".`;

/**
 * Starts again each earlier run on the head that disagrees with `blocks`, and returns what to tell the user.
 * The companion passes the run that it acts for.
 */
export async function alignRuns(run: Run, pull: Pull, blocks: boolean, actsFor?: number): Promise<Prose[]> {
  const mayBeWrong = say`The required check may still be ${ours(blocks ? "green" : "red")}.`;
  try {
    const { runId } = run.context;
    const [own, runs] = await Promise.all([runById(run, runId), runsOn(run, pull.head, actsFor ?? runId)]);
    // A run that started after our event has seen it. This also keeps two runs from waiting for or starting each other.
    const earlier = await Promise.all(
      runs
        .filter((other) => other.id !== runId && startOf(other) < own.created_at)
        .map((other) => whenFinished(run, other)),
    );
    const isWrong = await Promise.all(earlier.map((other) => disagrees(run, other, blocks)));
    const wrong = earlier.filter((_, index) => isWrong[index]);
    const wrongReviews = wrong.filter(isReviewRun);
    // A fork's review run may repeat the answer of the last other run, so that one starts again first.
    const last = actsFor && wrongReviews.length > 0 && lastStarted(earlier.filter((other) => !isReviewRun(other)));
    const stale = new Set([...wrong.filter((other) => !isReviewRun(other)), ...(last ? [last] : []), ...wrongReviews]);

    const notices: Prose[] = [];
    for (const other of stale) {
      const why = await startAgain(run, other, startOf(own));
      if (why)
        notices.push(say`${mayBeWrong} Its run ${other.id} ${why}, so it cannot be started again. ${PUSH_AGAIN}`);
    }
    if (notices.length < stale.size) notices.push(say`The required check is running again, to give this answer too.`);
    if (isReviewRun(own) && runs.every(isReviewRun)) {
      notices.push(
        say`No run of the required check was found for this commit, other than those for reviews. ${PUSH_AGAIN}`,
      );
    }
    return notices;
  } catch (error) {
    const cause = refused(error, 403)
      ? say`To do that by itself, this job needs \`actions: write\`. For a fork, add the \`workflow_run\` companion.`
      : reasonOf(error);
    return [say`${mayBeWrong} ${pressRerun(pull)} ${cause}`];
  }
}

/** For a review run that cannot judge: whether another run has passed, with no approval taken back since it started. */
export async function hasPassedElsewhere(run: Run, pull: Pull): Promise<boolean> {
  const { runId } = run.context;
  const [own, runs] = await Promise.all([runById(run, runId), runsOn(run, pull.head, runId)]);
  // A run that was created later may be waiting for this one.
  const other = lastStarted(runs.filter((each) => !isReviewRun(each) && each.created_at <= startOf(own)));
  const finished = other && (await whenFinished(run, other));
  return finished?.conclusion === "success" && startOf(finished) > (pull.withdrawnAt ?? "");
}
