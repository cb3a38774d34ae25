// Finds the steps and jobs that run this check, with everything that decides whether they run and what they answer.
import { Failure } from "../base/failure";
import { isRecord, stringOf, withSortedKeys } from "../base/json";
import type { KeyPath } from "../config/document";
import {
  eventsOf,
  isWholeJob,
  type Job,
  jobsNeededBy,
  type Mapping,
  namesPassedBy,
  parseWorkflow,
  type Step,
  stepsBefore,
  usesOf,
} from "../config/launches/workflow-file";

/** Our name, which a copy may keep in `uses:`, in its job's name or in a command. */
const OUR_NAME = /permdiff/i;
const OUR_COMMAND = /permdiff\S*\s+diff\b/i;
/** Inputs and secrets that a copy has under any name. */
const OUR_INPUT = /policy-from|policy-token|team-token/;

/** What the runner says of the job that is running this check. It names a copy that nothing else gives away. */
export interface RunningJob {
  /** `OWNER/REPO` of the Action. */
  action?: string;
  /** The file of the workflow, if this repository holds it. For a reusable workflow, this is the caller. */
  workflow?: string;
  /** The job's id. For a reusable workflow, this is the called job. */
  job?: string;
}

/** Variables that reach the Action's process, and change what it runs or whom it asks. */
const STEERING_VARIABLE = /^(NODE_|INPUT_|GITHUB_|ACTIONS_|RUNNER_|LD_|SSL_|PATH$)|_PROXY$/i;

/** Keys that cannot turn a red check green. A job's `name` is not one: it names the required check. */
const HARMLESS = {
  workflow: ["name", "run-name", "jobs", "defaults", "concurrency"],
  job: ["steps", "outputs", "timeout-minutes", "defaults", "concurrency"],
  step: ["name", "id", "timeout-minutes"],
};

/** Of one file. A job past these counts as removed. */
const MOST_JOBS = 50;

interface Setting {
  /** Such as `on`, `job.if` or `step.with`. */
  label: string;
  path: KeyPath;
  value: unknown;
}

export interface OwnJob {
  file: string;
  job: string;
  path: KeyPath;
  lineOf: (path: KeyPath) => number;
  /** By label, with each value as JSON. */
  settings: Map<string, { path: KeyPath; json: string }>;
}

const sortedJson = (value: unknown): string => JSON.stringify(value ?? "", (_key, item) => withSortedKeys(item ?? ""));

function settingsOf(node: Mapping, path: KeyPath, prefix: string, harmless: string[]): Setting[] {
  return Object.entries(node).flatMap(([key, value]): Setting[] => {
    if (key === "env" && isRecord(value)) return settingsOf(value, [...path, key], `${prefix}env.`, []);
    return harmless.includes(key) ? [] : [{ label: prefix + key, path: [...path, key], value }];
  });
}

/** A job is skipped, and so passes, when one that it needs is skipped. */
const conditionsOfNeeded = (job: Job): Setting[] =>
  jobsNeededBy(job).flatMap(({ id, path, data }) =>
    data.if === undefined ? [] : { label: `jobs.${id}.if`, path: [...path, "if"], value: data.if },
  );

/** An earlier step can rewrite the Action on the runner's disk. A new release of GitHub's own actions is trusted. */
function earlierStep({ data: { name: _name, uses, ...rest } }: Step): Mapping {
  return { ...rest, uses: stringOf(uses).replace(/^(actions\/[^@]+)@.*/, "$1") };
}

function ownJobOf(step: Step): OwnJob {
  const { job, path } = step;
  const { workflow } = job;
  const overridden = job.data.permissions === undefined ? [] : ["permissions"];
  const all = [
    ...settingsOf({ ...workflow.data, on: eventsOf(workflow) }, [], "", [...HARMLESS.workflow, ...overridden]),
    ...settingsOf({ name: job.id, ...job.data }, job.path, "job.", HARMLESS.job),
    ...settingsOf(isWholeJob(step) ? {} : step.data, path, "step.", HARMLESS.step),
    ...conditionsOfNeeded(job),
    { label: "earlier steps", path: [...job.path, "steps"], value: stepsBefore(step).map(earlierStep) },
  ].map(({ label, path, value }) => ({ label, path, json: sortedJson(value) }));

  const readsEnv = all.some(({ json }) => /\benv[.[]/i.test(json));
  const matters = (label: string): boolean => {
    const variable = /^(?:job\.)?env\.(.*)/.exec(label)?.[1];
    return variable === undefined || readsEnv || STEERING_VARIABLE.test(variable);
  };
  const settings = new Map(all.filter(({ label }) => matters(label)).map((it) => [it.label, it]));
  return { file: workflow.file, job: job.id, path, lineOf: workflow.lineOf, settings };
}

/** The step of a job that runs this check, by the best evidence that there is. */
function ownStepOf(job: Job, { action, workflow, job: runningId }: RunningJob): Step | undefined {
  const nameOf = (step: Step): string => `${usesOf(step)?.name.toLowerCase()}/`;
  const isOurs = (step: Step): boolean =>
    OUR_NAME.test(stringOf(step.data.uses)) ||
    (!!action && nameOf(step).startsWith(`${action.toLowerCase()}/`)) ||
    namesPassedBy(step).some((key) => OUR_INPUT.test(key));
  // The runner does not say which job called a reusable workflow, so each job that calls one counts.
  const isCalled = !job.workflow.jobs.some(({ id }) => id === runningId);
  const isRunning = job.workflow.file === workflow && (isCalled ? !!job.data.uses : job.id === runningId);
  const isNamed = OUR_NAME.test(`${job.id} ${stringOf(job.data.name)}`);
  const mayBeCopy = (step: Step): boolean => !!step.data.uses && !nameOf(step).startsWith("actions/");
  return (
    job.steps.findLast(isOurs) ??
    job.steps.findLast(({ data }) => OUR_COMMAND.test(stringOf(data.run))) ??
    (isRunning || isNamed ? job.steps.findLast(mayBeCopy) : undefined)
  );
}

export async function ownJobsIn(workflows: ReadonlyMap<string, string>, running: RunningJob): Promise<OwnJob[]> {
  const ownJobs: OwnJob[] = [];
  for (const [file, text] of workflows) {
    const namesCopy =
      file === running.workflow || (!!running.action && text.toLowerCase().includes(running.action.toLowerCase()));
    if (!namesCopy && !OUR_NAME.test(text) && !OUR_INPUT.test(text)) continue;
    // GitHub runs no workflow that it cannot parse, and one past our limits counts as such.
    const workflow = await parseWorkflow(file, text).catch((error) => {
      if (!(error instanceof Failure)) throw error;
    });
    const steps = workflow?.faults.length === 0 ? workflow.jobs.flatMap((job) => ownStepOf(job, running) ?? []) : [];
    ownJobs.push(...steps.slice(0, MOST_JOBS).map(ownJobOf));
  }
  return ownJobs;
}
