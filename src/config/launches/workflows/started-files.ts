// The scripts that a workflow's `run:` steps lead to.
import { groupBy, remember } from "../../../base/collections";
import { stringOf } from "../../../base/json";
import { joined } from "../../../base/paths";
import { SIGN_IN_MENTION } from "../../../facts/launches/mentions";
import { type Repository, type Start, walk } from "../../../reach";
import type { UnreadableFiles } from "../unreadable-files";
import { toJson } from "../value";
import { type Job, localName, type Step, stepsBefore, stepsOf, type Workflow } from "../workflow-file";
import { type CallChain, Callers, stepsAlong } from "./callers";
import { expressionsOn } from "./expressions";
import { jobSettingsOf } from "./job-settings";
import { runSetting } from "./run-step";

export interface StartingStep {
  chain: CallChain;
  /** The one task of the file that it runs. */
  task?: string;
}

/** Only jobs that install Claude Code or sign it in count, since no other can start it. */
export async function runStepsIn(workflows: Workflow[], unreadable: UnreadableFiles): Promise<CallChain[]> {
  const callers = new Callers(workflows);
  const known = new Map<Job, boolean>();
  const hasClaudeCode = ({ job }: Step): boolean =>
    remember(known, job, () => SIGN_IN_MENTION.test(JSON.stringify([job.data, job.workflow.data.env])));
  const stepsIn = async (workflow: Workflow): Promise<CallChain[]> =>
    stepsOf(workflow)
      .flatMap((step) => (step.data.run ? callers.chainsTo(step) : []))
      .filter((chain) => stepsAlong(chain).some(hasClaudeCode));
  const readable = workflows.filter(({ file }) => !unreadable.has(file));
  return (await Promise.all(readable.map((it) => unreadable.around(it.file, () => stepsIn(it))))).flat();
}

const startOf = (step: Step): Start => ({
  command: stringOf(step.data.run)
    .replace(
      /\$\{\{\s*github\.(workspace|action_path)\s*\}\}/g,
      (_, name: string) => `\${GITHUB_${name.toUpperCase()}}`,
    )
    .replace(/\$\{\{.*?\}\}/g, "$EXPRESSION"),
  folder: joined(".", runSetting(step, "working-directory")),
  folders: { GITHUB_WORKSPACE: "", GITHUB_ACTION_PATH: joined(localName(step.job.workflow.file)) },
});

/** All that a step gives to a launch in a script that it starts. */
export function contentOf(chain: CallChain): string {
  const earlier = stepsAlong(chain)
    .flatMap(stepsBefore)
    .map(({ data }) => stringOf(data.run))
    .filter((run) => /GITHUB_ENV|claude|\.json/.test(run));
  const settings = [jobSettingsOf([chain]), expressionsOn(chain).env].map((data) => toJson({ data }));
  return JSON.stringify([startOf(chain.step), settings, earlier]);
}

/** By file. */
export async function startedFiles(steps: CallChain[], repository: Repository): Promise<Map<string, StartingStep[]>> {
  const byStep = [...groupBy(steps, ({ step }) => step)];
  const reaches = await walk(
    repository,
    byStep.map(([step]) => startOf(step)),
  );
  const starts = new Map<string, StartingStep[]>();
  for (const [index, [, own]] of byStep.entries()) {
    for (const { path, role, task } of reaches[index]?.files ?? []) {
      if (role !== "data") remember(starts, path, () => []).push(...own.map((chain) => ({ chain, task: task?.name })));
    }
  }
  return starts;
}
