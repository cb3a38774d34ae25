import { setTimeout as sleep } from "node:timers/promises";
import { type Prose, say } from "../base/prose";
import { reasonOf, refused } from "./client";
import { type JudgedPull, keepComments } from "./comments";
import { type Answer, judgePull, needsApproval } from "./judge";
import { alignRuns, hasPassedElsewhere, pressRerun } from "./other-runs";
import { isFromFork, type Pull, pullsAt, readPull } from "./pull";
import { blocks, type Result, resultOf, skipped } from "./result";
import type { Run } from "./run";

const whyNoComment = (error: unknown): Prose =>
  refused(error, 403)
    ? say`No comment was written, because the token is read-only. The job needs \`pull-requests: write\`. For a fork, add the \`workflow_run\` companion.`
    : say`The comments on the pull request may be incomplete or out of date. ${reasonOf(error)}`;

const withNotices = (answer: Answer, ...notices: Prose[]): Answer => ({
  ...answer,
  notices: [...answer.notices, ...notices],
});

/** Writes the comments, and returns the latest answer for the same commit. Failing to write changes no result. */
async function withComments(run: Run, first: JudgedPull): Promise<Answer> {
  let { answer } = first;
  try {
    await keepComments(run, first, (latest) => {
      if (latest.pull.head === first.pull.head) answer = latest.answer;
    });
    return answer;
  } catch (error) {
    return withNotices(answer, whyNoComment(error));
  }
}

/** A check belongs to a commit, so a pass towards a lenient branch would also count for a pull request that is blocked. */
async function blockedElsewhere(run: Run, { number, branch }: Pull, commit: string): Promise<Answer | undefined> {
  if (branch === run.context.payload.repository?.default_branch) return undefined;
  for (const other of await pullsAt(run, commit)) {
    if (other === number || !blocks(await judgePull(run, await readPull(run, other)))) continue;
    const failure = say`This commit is also the head of pull request ${other}, which is blocked and shares this check. Settle or close that one, then run this again.`;
    return { failure, notices: [] };
  }
  return undefined;
}

/** Whether an earlier run on this commit can have answered otherwise. Looking costs requests, and most pushes need none. */
function othersMayDisagree({ context }: Run, pull: Pull, answer: Answer): boolean {
  const { action, workflow_run: trigger } = context.payload;
  // A run that is started again sets off the companion again, and that must end.
  if (trigger) return (trigger.run_attempt ?? 1) === 1;
  if (context.eventName === "pull_request_review")
    return "failure" in answer || answer.outcome.findings.some(needsApproval);
  // Only a force push brings back a commit that has runs already.
  return action === "edited" || action === "reopened" || pull.forcePushes.length > 0;
}

/** A fork's review run gets no secrets. It repeats the answer of a run that had them. */
async function withoutSecrets(run: Run, pull: Pull, answer: Answer): Promise<Result> {
  if (await hasPassedElsewhere(run, pull).catch(() => false)) {
    const why = say`This run lacks the secrets to judge the change. The pull request's own run has passed it.`;
    return { ...skipped(why), outputs: { blocked: false } };
  }
  const advice = say`Without that secret, this run only repeats the pull request's own run. The \`workflow_run\` companion starts both again after a review.`;
  return resultOf(withNotices(answer, say`${advice} To do so by hand, start with the other run. ${pressRerun(pull)}`));
}

/** The result is always about `commit`, because that is where the check lands. */
export async function checkPull(run: Run, number: number, commit: string): Promise<Result> {
  let pull = await readPull(run, number);
  // The API can trail the event by a moment.
  if (pull.head !== commit) pull = await sleep(1000).then(() => readPull(run, number));
  const isCurrent = pull.open && pull.head === commit;

  let answer = await judgePull(run, { ...pull, head: commit });
  if (answer.lacksSecret && run.context.eventName === "pull_request_review" && isFromFork(run, pull)) {
    return withoutSecrets(run, { ...pull, head: commit }, answer);
  }
  if (!isCurrent) {
    const why = pull.open ? say`has moved on to ${pull.head.slice(0, 7)}` : say`is closed`;
    answer = withNotices(answer, say`The pull request ${why}, so its comment was left alone.`);
  } else if (run.mayComment) answer = await withComments(run, { pull, answer });
  if (!blocks(answer)) answer = (await blockedElsewhere(run, pull, commit)) ?? answer;

  if (!isCurrent || !othersMayDisagree(run, pull, answer)) return resultOf(answer);
  const notices = await alignRuns(run, pull, blocks(answer), run.context.payload.workflow_run?.id);
  return resultOf(withNotices(answer, ...notices));
}
