import { type Finding, finding } from "../analyses/finding";
import { listed, say } from "../base/prose";
import { WORKFLOW_FILE } from "../facts/launches/mentions";
import { changedPaths } from "../source/changed-paths";
import type { Snapshot } from "../source/snapshot";
import type { OwnJob, RunningJob } from "./own-jobs";

const differences = (before: OwnJob, after: OwnJob): string[] =>
  [...new Set([...after.settings.keys(), ...before.settings.keys()])].filter(
    (label) => before.settings.get(label)?.json !== after.settings.get(label)?.json,
  );

function findingOf(before: OwnJob, after: OwnJob | undefined): Finding {
  const labels = after ? differences(before, after) : [];
  const [label = ""] = labels;
  const source = after?.settings.has(label) ? after : before;
  const change = after ? say`changes in ${listed(labels)}` : say`is removed, or its file is no longer valid`;
  return finding({
    kind: "own-workflow",
    direction: "review",
    severity: "critical",
    side: source === after ? "head" : "base",
    file: source.file,
    line: source.lineOf(source.settings.get(label)?.path ?? source.path),
    message: say`The job ${before.job}, which runs this check, ${change}. That can weaken the check or switch it off.`,
    identity: [before.job, labels.toSorted().map((each) => [each, after?.settings.get(each)?.json])],
  });
}

/** Edits to the steps and jobs that run this check. Only workflows whose blob changed are read. */
export async function ownWorkflowEdits(base: Snapshot, head: Snapshot, running: RunningJob = {}): Promise<Finding[]> {
  const paths = changedPaths(base, head).filter((path) => WORKFLOW_FILE.test(path));
  if (paths.length === 0) return [];
  const [before, after] = await Promise.all([base.read(paths), head.read(paths)]);
  const { ownJobsIn } = await import("./own-jobs");
  const earlier = await ownJobsIn(before, running);
  const later = earlier.length > 0 ? await ownJobsIn(after, running) : [];
  return earlier
    .filter((before) => later.every((after) => differences(before, after).length > 0))
    .map((before) => {
      const sameJob = later.filter(({ job }) => job === before.job);
      const inSameFile = ({ file }: OwnJob): boolean => file === before.file;
      return findingOf(before, sameJob.find(inSameFile) ?? sameJob[0] ?? later.find(inSameFile));
    });
}
