// The scripts that a workflow's `run:` steps lead to.
import { remember } from "../../../base/collections";
import { stringOf } from "../../../base/json";
import { joined } from "../../../base/paths";
import { SIGN_IN_MENTION } from "../../../facts/launches/mentions";
import { type Repository, walk } from "../../../reach";
import type { UnreadableFiles } from "../unreadable-files";
import { type Job, localName, type Step, stepsOf, type Workflow } from "../workflow-file";
import { type CallChain, type Callers, stepsAlong } from "./callers";
import { runSetting } from "./run-step";

export interface StartingStep {
  chain: CallChain;
  /** The one task of the file that it runs. */
  task?: string;
}

/** By file. Only jobs that install Claude Code or sign it in are followed, since no other can start it. */
export async function startedFiles(
  workflows: Workflow[],
  callers: Callers,
  repository: Repository,
  unreadable: UnreadableFiles,
): Promise<Map<string, StartingStep[]>> {
  const known = new Map<Job, boolean>();
  const hasClaudeCode = (chain: CallChain): boolean =>
    stepsAlong(chain).some(({ job }) =>
      remember(known, job, () => SIGN_IN_MENTION.test(JSON.stringify([job.data, job.workflow.data.env]))),
    );
  const stepsIn = async (workflow: Workflow): Promise<{ step: Step; chains: CallChain[] }[]> =>
    stepsOf(workflow)
      .map((step) => ({ step, chains: step.data.run ? callers.chainsTo(step).filter(hasClaudeCode) : [] }))
      .filter(({ chains }) => chains.length > 0);
  const running = (await Promise.all(workflows.map((it) => unreadable.around(it.file, () => stepsIn(it))))).flat();
  const reaches = await walk(
    repository,
    running.map(({ step }) => ({
      command: stringOf(step.data.run)
        .replace(
          /\$\{\{\s*github\.(workspace|action_path)\s*\}\}/g,
          (_, name: string) => `\${GITHUB_${name.toUpperCase()}}`,
        )
        .replace(/\$\{\{.*?\}\}/g, "$EXPRESSION"),
      folder: joined(".", runSetting(step, "working-directory")),
      folders: { GITHUB_WORKSPACE: "", GITHUB_ACTION_PATH: joined(localName(step.job.workflow.file)) },
    })),
  );
  const starts = new Map<string, StartingStep[]>();
  for (const [index, { chains }] of running.entries()) {
    for (const { path, role, task } of reaches[index]?.files ?? []) {
      if (role !== "data")
        remember(starts, path, () => []).push(...chains.map((chain) => ({ chain, task: task?.name })));
    }
  }
  return starts;
}
