// Reads the launches in the files that the search picked.
import { idOf } from "../../base/collections";
import { inFolder, parentOf } from "../../base/paths";
import type { Launch } from "../types";
import { launchesInScripts } from "./in-scripts";
import { type Cache, Lookups } from "./lookups";
import { type NamedFiles, pathsIn } from "./options/json";
import { toLaunch } from "./options/launch";
import { type Sources, workflowsAmong } from "./sources";
import { UnreadableFiles } from "./unreadable-files";
import { Callers } from "./workflows/callers";
import { readWorkflow } from "./workflows/read";
import { runStepsIn, startedFiles } from "./workflows/started-files";
import { isWorthFollowingSteps } from "./worth-following";
import type { WrittenLaunch } from "./written-launch";

/** For each side of a change, or for one whole tree if `changed` is absent. */
export async function launchesIn(sides: Sources[], changed?: readonly string[]): Promise<Launch[][]> {
  const followsSteps = !changed || (await isWorthFollowingSteps(sides, changed));
  return Promise.all(sides.map((sources) => launchesAmong(sources, followsSteps)));
}

const inWorkflows: Cache<{ launches: Launch[]; faults: UnreadableFiles }> = new Map();

async function launchesAmong(sources: Sources, followsSteps: boolean): Promise<Launch[]> {
  const { snapshot, unreadable } = sources;
  const lookups = new Lookups(sources);
  const workflows = await workflowsAmong(sources, followsSteps);
  const { launches, faults } = await lookups.cached(inWorkflows, workflows.map(idOf).join(), async (own) => {
    const [callers, faults] = [new Callers(workflows), new UnreadableFiles(snapshot)];
    const written = workflows.map((it) => faults.around(it.file, () => readWorkflow(it, callers, own)));
    return { launches: await completed((await Promise.all(written)).flat(), own, faults), faults };
  });
  for (const { path, reason, line } of faults.all()) unreadable.add(path, reason, line);

  const starts = await startedFiles(followsSteps ? await runStepsIn(workflows, unreadable) : [], sources);
  return [...launches, ...(await completed(await launchesInScripts(sources, starts), lookups, unreadable))];
}

/** Names the launches, and reads the files that their options name. */
async function completed(written: WrittenLaunch[], lookups: Lookups, unreadable: UnreadableFiles): Promise<Launch[]> {
  const files = await readNamedFiles([...written, ...written.flatMap((it) => it.onOtherRelease ?? [])], lookups);
  const launches = numbered(written).map((it) => unreadable.around(it.file, async () => [toLaunch(it, files)]));
  return (await Promise.all(launches)).flat();
}

/** Tells equal names apart: `x`, `x~2`, `x~3`. A launch with optional flags follows the one without, as `x+optional-flags`. */
function numbered(written: WrittenLaunch[]): WrittenLaunch[] {
  const counts = new Map<string, number>();
  return written.map((launch) => {
    const stem = launch.isOptional ? `${launch.name}+optional-flags` : launch.name;
    const count = (counts.get(`${launch.kind}:${stem}`) ?? 0) + 1;
    counts.set(`${launch.kind}:${stem}`, count);
    return { ...launch, name: count === 1 ? stem : `${stem}~${count}` };
  });
}

/** A path is taken from the root, or else from the folder of the script that names it. */
async function readNamedFiles(written: WrittenLaunch[], lookups: Lookups): Promise<NamedFiles> {
  const files = written.flatMap(({ options, file, form }) =>
    pathsIn(options).flatMap((path) => {
      const beside = (): string => (form === "command" ? lookups.fileAt(inFolder(parentOf(file), path)) : "");
      const found = !path.startsWith("/") && (lookups.fileAt(path) || beside());
      return found ? { path, file: found } : [];
    }),
  );
  const texts = await lookups.read(files.map(({ file }) => file));
  return new Map(
    files.flatMap(({ path, file }) => (texts.has(file) ? [[path, { file, text: texts.get(file) ?? "" }]] : [])),
  );
}
