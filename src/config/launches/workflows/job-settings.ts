// When a step runs, with which token, and on whose code.
import { distinctBy } from "../../../base/collections";
import { listOf, recordOf, stringOf } from "../../../base/json";
import { DEFAULT_PERMISSIONS, HEAD_REFERENCE, OUTSIDE_EVENTS, STATUS_FUNCTION } from "../../../facts/launches/action";
import type { KeyPath } from "../../document";
import type { Entries, Value } from "../value";
import { eventsOf, isWholeJob, type Job, jobsNeededBy, type Step, stepsBefore, valueIn } from "../workflow-file";
import { type CallChain, stepsAlong } from "./callers";
import { conditionsIn } from "./expression-syntax";

function triggersOf({ job: { workflow } }: Step): { on: Value[]; types: Value[] } {
  const events = Object.entries(eventsOf(workflow));
  const at = (data: string, event: string): Value => valueIn(workflow, data, "on", event);
  return {
    on: events.map(([event]) => at(event, event)),
    types: events.flatMap(([event, filters]) =>
      listOf(recordOf(filters).types).map((type) => at(`${event}: ${stringOf(type)}`, event)),
    ),
  };
}

const conditionsOf = ({ workflow }: Job, { data, path }: Job | Step): Value[] =>
  conditionsIn(stringOf(data.if))
    .filter(Boolean)
    .map((condition) => valueIn(workflow, condition, ...path, "if"));

function deploymentEnvironmentOf({ workflow, data: { environment }, path }: Job): Value[] {
  const name = stringOf(recordOf(environment).name ?? environment);
  return name ? [valueIn(workflow, name, ...path, "environment")] : [];
}

/** What the job's token may write. A called workflow has its caller's token, unless it asks for less. */
export function writesOf(chain: CallChain): Value[] {
  for (const { job } of stepsAlong(chain).reverse()) {
    const granted = job.data.permissions ?? job.workflow.data.permissions;
    const where: KeyPath = [...(job.data.permissions ? job.path : []), "permissions"];
    if (granted === "write-all") return [valueIn(job.workflow, granted, ...where)];
    const scopes = Object.keys(recordOf(granted)).filter((scope) => recordOf(granted)[scope] === "write");
    if (granted) return scopes.map((scope) => valueIn(job.workflow, `${scope}: write`, ...where, scope));
  }
  const [{ job } = chain.step] = stepsAlong(chain);
  return [valueIn(job.workflow, DEFAULT_PERMISSIONS, ...job.path)];
}

export const eventsBehind = (chain: CallChain): string[] =>
  Object.keys(eventsOf((stepsAlong(chain)[0] ?? chain.step).job.workflow));

export const isStartedFromOutside = (chain: CallChain): boolean =>
  eventsBehind(chain).some((event) => OUTSIDE_EVENTS.has(event));

function checkoutOf(chain: CallChain): Value[] {
  const fetchesHead = ({ data }: Step): boolean =>
    HEAD_REFERENCE.test(stringOf(recordOf(data.with).ref)) || stringOf(data.run).includes("gh pr checkout");
  const checkout = isStartedFromOutside(chain) ? stepsAlong(chain).flatMap(stepsBefore).find(fetchesHead) : undefined;
  return checkout ? [valueIn(checkout.job.workflow, true, ...checkout.path, "with", "ref")] : [];
}

/** What lets a step run or do more. It counts if any chain to the step has it. */
function triggersAndTokenOf(chain: CallChain): Record<string, Value[]> {
  return {
    ...triggersOf(stepsAlong(chain)[0] ?? chain.step),
    permissions: writesOf(chain),
    checkout: checkoutOf(chain),
  };
}

/**
 * The jobs that must have run for this one to run. With `always()` or its like, those are only the ones that its
 * condition asks about. `!failure()` still waits for a job that ran, and so for the reviewers of its environment.
 */
function jobsRequiredBy(job: Job, countsSkipped: boolean): Job[] {
  const conditions = conditionsIn(stringOf(job.data.if));
  const needed = jobsNeededBy(job);
  if (!STATUS_FUNCTION.test(conditions.join()) || (!countsSkipped && conditions.includes("!failure()"))) return needed;
  const asked = conditions.map(
    (it) => /^needs\.([\w-]+)\.(result=='success'|outputs\.[\w-]+(=='\w+')?)$/.exec(it)?.[1],
  );
  return [...new Set(needed.filter(({ id }) => asked.includes(id)).flatMap((it) => [it, ...jobsNeededBy(it)]))];
}

/** What holds a step back. It counts only if every chain to the step has it. */
function restrictionsOn(chain: CallChain): Record<string, Value[]> {
  const steps = stepsAlong(chain);
  const jobs = steps.map(({ job }) => job);
  return {
    if: steps.flatMap((step) => [
      ...conditionsOf(step.job, step.job),
      ...(isWholeJob(step) ? [] : conditionsOf(step.job, step)),
    ]),
    needs: jobs.flatMap((job) => jobsRequiredBy(job, true)).flatMap((job) => conditionsOf(job, job)),
    environment: [...jobs, ...jobs.flatMap((job) => jobsRequiredBy(job, false))].flatMap(deploymentEnvironmentOf),
  };
}

/** For chains with `[a, b]` and `[a, c]`, it gives `[a, b||c]`. With `[a, b]` and `[a]`, it gives `[a]`. */
function sharedRestrictions(lists: Value[][]): Value[] {
  const isShared = ({ data }: Value): boolean => lists.every((list) => list.some((it) => it.data === data));
  const rests = lists.map((list) => list.filter((it) => !isShared(it)));
  const sides = new Set(rests.map((rest) => rest.map(({ data }) => data).join("&&")));
  const either = sides.has("") ? [] : rests.flat().slice(0, 1);
  return [...(lists[0] ?? []).filter(isShared), ...either.map((it) => ({ ...it, data: [...sides].sort().join("||") }))];
}

export function jobSettingsOf(chains: CallChain[]): Entries {
  const options: Entries = new Map();
  const merge = (perChain: Record<string, Value[]>[], join: (lists: Value[][]) => Value[]): void => {
    for (const key of Object.keys(perChain[0] ?? {})) {
      const items = join(perChain.map((it) => it[key] ?? []));
      if (items[0]) options.set(key, { ...items[0], data: items });
    }
  };
  merge(chains.map(triggersAndTokenOf), (lists) => distinctBy(lists.flat(), ({ data }) => data));
  merge(chains.map(restrictionsOn), sharedRestrictions);
  return options;
}
