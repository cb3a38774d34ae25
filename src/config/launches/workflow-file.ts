// The one place that parses a workflow or a composite action.
import { posix } from "node:path";
import { Failure } from "../../base/failure";
import { arrayOf, listOf, recordOf, stringOf } from "../../base/json";
import { LIMITS } from "../../base/limits";
import { say } from "../../base/prose";
import { shellQuoted, withoutBom } from "../../base/text";
import { COMMAND_MENTION, WORKFLOW_FILE } from "../../facts/launches/mentions";
import { type KeyPath, refuseOversized } from "../document";
import { parseYaml, type Yaml } from "../yaml";
import type { Value } from "./value";

export type Mapping = Record<string, unknown>;

export interface Workflow extends Yaml {
  file: string;
  data: Mapping;
  lines: string[];
  /** A composite action has one, without an id. */
  jobs: Job[];
}

export interface Job {
  workflow: Workflow;
  id: string;
  path: KeyPath;
  data: Mapping;
  /** A job that calls a reusable workflow is its own only step. */
  steps: Step[];
}

export interface Step {
  job: Job;
  path: KeyPath;
  data: Mapping;
}

const isTooWide = (data: unknown): boolean =>
  Object.keys(recordOf(data)).length > LIMITS.workflowKeys ||
  [...arrayOf(data), ...Object.values(recordOf(data))].some(isTooWide);

/** The last two texts of each path, which are those of a change's two sides. */
const parsed = new Map<string, { text: string; workflow: Promise<Workflow> }[]>();

/** Equal texts give one object. Throws a `Failure` past a limit. */
export function parseWorkflow(file: string, text: string): Promise<Workflow> {
  const known = parsed.get(file) ?? [];
  const entry = known.find((it) => it.text === text) ?? { text, workflow: parse(file, text) };
  parsed.set(file, [entry, ...known.filter((it) => it !== entry).slice(0, 1)]);
  return entry.workflow;
}

async function parse(file: string, text: string): Promise<Workflow> {
  const yaml = await parseYaml(withoutBom(text));
  refuseOversized(yaml.data);
  if (isTooWide(yaml.data)) throw new Failure(say`a map in it has more than ${LIMITS.workflowKeys} keys`);
  const data = recordOf(yaml.data);
  const workflow: Workflow = { ...yaml, file, data, lines: text.split("\n"), jobs: [] };
  const jobs = WORKFLOW_FILE.test(file) ? Object.entries(recordOf(data.jobs)) : [["", data.runs] as const];
  for (const [id, content] of jobs) {
    const job: Job = { workflow, id, path: id ? ["jobs", id] : ["runs"], data: recordOf(content), steps: [] };
    job.steps = stepsIn(job);
    workflow.jobs.push(job);
  }
  return workflow;
}

function stepsIn(job: Job): Step[] {
  const { path, data } = job;
  if (data.uses) return [{ job, path, data }];
  // A Docker action is one command.
  const run = [data.entrypoint ?? [], arrayOf(data.args)].flat().map(stringOf).map(shellQuoted).join(" ");
  if (COMMAND_MENTION.test(run)) return [{ job, path: [...path, "args"], data: { run, env: data.env } }];
  return arrayOf(data.steps).map((step, at) => ({ job, path: [...path, "steps", at], data: recordOf(step) }));
}

/** A value that is written at `path`. */
export const valueIn = ({ file, lineOf }: Workflow, data: Value["data"], ...path: KeyPath): Value => ({
  data,
  file,
  line: lineOf(path),
});

export const stepsOf = ({ jobs }: Workflow): Step[] => jobs.flatMap(({ steps }) => steps);

export const isWholeJob = ({ job, data }: Step): boolean => job.data === data;

export const stepsBefore = (step: Step): Step[] => step.job.steps.slice(0, step.job.steps.indexOf(step));

/** `on`, as a map however it is written. */
export const eventsOf = ({ data: { on } }: Workflow): Mapping =>
  Object.assign({}, ...listOf(on).map((it) => (typeof it === "string" ? { [it]: "" } : it)));

/** The jobs that must succeed before this one runs, directly or through others. */
export function jobsNeededBy(job: Job): Job[] {
  const byId = new Map(job.workflow.jobs.map((it) => [it.id, it]));
  const needed = new Set([job]);
  for (const { data } of needed) for (const id of listOf(data.needs)) needed.add(byId.get(stringOf(id)) ?? job);
  return [...needed].slice(1);
}

interface Uses {
  /** `OWNER/REPO/PATH`, or a path in this repository. */
  name: string;
  version: string;
  isLocal: boolean;
}

/** As the runner reads it: split on both kinds of slash, with empty parts dropped. */
export function usesOf({ data }: Step): Uses | undefined {
  const text = stringOf(data.uses).trim().replaceAll("\\", "/");
  if (/^[.$]\//.test(text)) return { name: posix.join(".", text.slice(2), "."), version: "", isLocal: true };
  const [name = "", version = ""] = text.split("@");
  return text ? { name: name.split("/").filter(Boolean).join("/"), version, isLocal: false } : undefined;
}

/** How `uses:` names a workflow or a composite action of the same repository. */
export const localName = (file: string): string => (WORKFLOW_FILE.test(file) ? file : posix.dirname(file));

/** The step's `with:`. GitHub reads the names of inputs without case. */
export const inputsOf = ({ data }: Step): Map<string, { key: string; text: string }> =>
  new Map(Object.entries(recordOf(data.with)).map(([key, text]) => [key.toLowerCase(), { key, text: stringOf(text) }]));

/** The names of the inputs and the secrets that a step passes. */
export const namesPassedBy = (step: Step): string[] => [
  ...inputsOf(step).keys(),
  ...Object.keys(recordOf(step.data.secrets)),
];
