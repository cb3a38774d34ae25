import { Failure } from "../base/failure";
import { listed, say } from "../base/prose";
import { auditOf } from "../pipeline/audit";
import { between, type Comparison, sinceMergeBase, tipOf } from "./comparison";
import { judge } from "./judge";
import { pullsAt } from "./pull";
import { checkPull } from "./pull-check";
import { judgeGroup } from "./queue";
import { type Result, resultOf, resultOfAudit, skipped } from "./result";
import type { Run } from "./run";

function onPull(run: Run): Promise<Result> {
  const pull = run.context.payload.pull_request;
  if (!pull) throw new Failure(say`The event names no pull request.`);
  return checkPull(run, pull.number, pull.head.sha);
}

/** The companion workflow acts for a fork's run. It takes nothing from that run but the commit that GitHub names. */
async function onWorkflowRun(run: Run): Promise<Result> {
  const { event, head_sha } = run.context.payload.workflow_run;
  const numbers = event.startsWith("pull_request") ? await pullsAt(run, head_sha) : [];
  const results = await Promise.all(numbers.map((number) => checkPull(run, number, head_sha)));
  const result = results.find(({ fails }) => fails) ?? results[0];
  if (!result) return skipped(say`That run belongs to no open pull request's head.`);
  return { ...result, fails: result.outputs?.verdict === "error" };
}

async function onPush(run: Run): Promise<Result> {
  const { before, after, created, deleted, repository } = run.context.payload;
  if (deleted) return skipped(say`The branch was deleted.`);
  const report = async (tip: string, change: Promise<Comparison>): Promise<Result> =>
    resultOf(await judge(run, { tip, change, reportOnly: true }));
  if (!created) return report(before, between(run, before, after));
  const tip = await tipOf(run, `refs/heads/${repository?.default_branch}`);
  // A pushed tag's `after` may be the tag and not its commit.
  return report(tip, sinceMergeBase(run, tip, run.context.sha));
}

async function onAudit(run: Run): Promise<Result> {
  const snapshot = await run.snapshots.of(run.repository, run.context.sha);
  return resultOfAudit(await auditOf(snapshot, await run.policyAt(snapshot)));
}

const HANDLERS = new Map<string, (run: Run) => Promise<Result>>([
  ["pull_request", onPull],
  ["pull_request_target", onPull],
  ["pull_request_review", onPull],
  ["merge_group", async (run) => resultOf(await judgeGroup(run, run.context.payload.merge_group))],
  ["workflow_run", onWorkflowRun],
  ["push", onPush],
  ["schedule", onAudit],
  ["workflow_dispatch", onAudit],
]);

export function handleEvent(run: Run): Promise<Result> {
  const { eventName } = run.context;
  const handler = HANDLERS.get(eventName);
  if (handler) return handler(run);
  throw new Failure(say`claude-permdiff does not run on ${eventName}. Use ${listed([...HANDLERS.keys()], Infinity)}.`);
}
