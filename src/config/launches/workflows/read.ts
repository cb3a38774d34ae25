// The launches in workflows and composite actions, each with the ways in which it comes to run.
import { posix } from "node:path";
import { distinctBy, groupBy, idOf } from "../../../base/collections";
import { recordOf, stringOf } from "../../../base/json";
import { COMMAND_MENTION, SDK_IMPORT } from "../../../facts/launches/mentions";
import { KEYS } from "../../../facts/launches/options";
import type { Lookups } from "../lookups";
import { withSetup } from "../scripts/setup";
import { type Place, toJson } from "../value";
import { type Job, localName, type Step, stepsBefore, stepsOf, usesOf, type Workflow } from "../workflow-file";
import { refuseTooMany, type WrittenLaunch } from "../written-launch";
import { releasesOf } from "./action-grants";
import { passesFlags, readActionStep, usesAction, usesWrapper } from "./action-step";
import { type CallChain, type Callers, stepsAlong } from "./callers";
import { expressionsOn } from "./expressions";
import { isStartedFromOutside, jobSettingsOf } from "./job-settings";
import { codeOf, readRunStep } from "./run-step";

const nameOf = ({ workflow, id }: Job): string =>
  [posix.parse(localName(workflow.file)).name.replace(/^\.$/, "action"), id].filter(Boolean).join("/");

function withSetupBy(launch: WrittenLaunch, chain: CallChain): WrittenLaunch {
  const { job, path, data } = chain.step;
  const { file, lineOf } = job.workflow;
  const run = stringOf(data.run);
  const place = (line: number): Place => ({ file, line: lineOf([...path, "run"]) + (run.includes("\n") ? line : 0) });
  // A command changes with the inputs and the variables that it names.
  return withSetup(launch, run, place, (command) => {
    const { expand, env } = expressionsOn(chain);
    const values = [...command.matchAll(/\$\{?(\w+)/g)].flatMap(([, name = ""]) => env.get(name) ?? []);
    return [expand(command), ...values.map(toJson)].join(" ");
  });
}

const chainsBefore = (chain: CallChain): CallChain[] => [
  ...(chain.caller ? chainsBefore(chain.caller) : []),
  ...stepsBefore(chain.step).map((step) => ({ ...chain, step })),
];

/** The chains that give a launch the same options are one launch, with the triggers and the token of them all. */
export function withJobSettings(found: { launch: WrittenLaunch; chain: CallChain }[]): WrittenLaunch[] {
  const keyOf = ({ name, line, isOptional, starts, options }: WrittenLaunch): string =>
    JSON.stringify([name, line, isOptional, starts, toJson({ data: options })]);
  return [...groupBy(found, ({ launch }) => keyOf(launch)).values()].map((same) => {
    const [{ launch }] = same;
    const chains = same.map(({ chain }) => chain);
    const options = new Map([...jobSettingsOf(chains), ...launch.options]);
    // Only the action asks whether the person behind an event has write access.
    if (/command|sdk/.test(launch.form) && chains.some(isStartedFromOutside))
      options.set(KEYS.noAccessCheck, { data: true, line: launch.line });
    const jobs = [...new Set(chains.flatMap(stepsAlong).map(({ job }) => nameOf(job)))];
    const earlierSteps = distinctBy(chains.flatMap(chainsBefore), ({ step, caller }) =>
      JSON.stringify([idOf(step), caller?.step.data.with]),
    );
    const promptCommands = [...new Set(same.flatMap((it) => it.launch.promptCommands ?? ""))];
    return earlierSteps.reduce<WrittenLaunch>(withSetupBy, { ...launch, options, jobs, promptCommands });
  });
}

async function launchesOfStep(step: Step, callers: Callers, lookups: Lookups, name: string): Promise<WrittenLaunch[]> {
  const { file, lineOf } = step.job.workflow;
  async function launchesOn(release: string): Promise<WrittenLaunch[]> {
    const found: { launch: WrittenLaunch; chain: CallChain }[] = [];
    for (const chain of callers.chainsTo(step)) {
      const launches =
        usesAction(step) || usesWrapper(step)
          ? [{ ...(await readActionStep(chain, release, lookups)), file, line: lineOf([...step.path, "uses"]) }]
          : await readRunStep(chain, lookups);
      found.push(...launches.map((launch) => ({ launch: { ...launch, kind: "workflow" as const, name }, chain })));
    }
    return withJobSettings(found);
  }
  const [release, other] = releasesOf(step);
  const launches = await launchesOn(release);
  if (!other || !usesAction(step)) return launches;
  const others = await launchesOn(other);
  return launches.map((launch) => ({
    ...launch,
    onOtherRelease: others.find(({ jobs }) => String(jobs) === String(launch.jobs)),
  }));
}

const variablesOf = ({ data, job }: Step): unknown[] =>
  [data, job.data, job.workflow.data].flatMap(({ env }) => Object.values(recordOf(env)));

/** Steps that use the action come first in each job, so that they keep their names when others join them. */
export async function readWorkflow(workflow: Workflow, callers: Callers, lookups: Lookups): Promise<WrittenLaunch[]> {
  const written: WrittenLaunch[] = [];
  for (const job of workflow.jobs) {
    const actions = job.steps.filter(usesAction);
    const runsClaude = (step: Step): boolean =>
      codeOf(step).some(
        ({ text }) =>
          SDK_IMPORT.test(text) || (text !== "" && COMMAND_MENTION.test([text, ...variablesOf(step)].join(" "))),
      );
    const others = job.steps.filter((step) => (usesWrapper(step) ? !isReadItself(step, callers) : runsClaude(step)));
    for (const step of new Set([...actions, ...others])) {
      const id = (usesAction(step) ? actions : [...actions, ...others]).length > 1 && stringOf(step.data.id);
      written.push(...(await launchesOfStep(step, callers, lookups, [nameOf(job), id].filter(Boolean).join("/"))));
      refuseTooMany(written.length);
    }
  }
  return written;
}

/**
 * Whether a step uses a workflow or a composite action of this repository, whose own steps are read instead.
 * One that is passed flags and shows no launch hands them to something unknown, so it counts as a launch itself.
 */
function isReadItself(step: Step, callers: Callers): boolean {
  const target = usesOf(step)?.isLocal ? callers.workflowNamed(usesOf(step)?.name ?? "") : undefined;
  const steps = target ? stepsOf(target) : [];
  const isLaunching = (inner: Step): boolean =>
    usesAction(inner) || usesWrapper(inner) || codeOf(inner).some(({ text }) => /\bclaude +["$-]/.test(text));
  return passesFlags(step) ? steps.some(isLaunching) : steps.length > 0;
}
