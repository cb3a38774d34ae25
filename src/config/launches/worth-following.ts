// Following steps into scripts can mean parsing a whole application, so a change that cannot show there is spared it.
import { LOCAL_CALL, SIGN_IN_MENTION, START_MENTION } from "../../facts/launches/mentions";
import { readWhatIsThere } from "../../source/partial";
import { importsIn, isSource } from "./formats";
import { launchesInScripts } from "./in-scripts";
import { BATCH, isProgramFile } from "./search";
import { type Sources, workflowsAmong } from "./sources";
import { UnreadableFiles } from "./unreadable-files";
import { toJson } from "./value";
import type { CallChain } from "./workflows/callers";
import { contentOf, runStepsIn, startedFiles } from "./workflows/started-files";

/** Whether a launch in a script, a step, or the way from one to the other changed. */
export async function isWorthFollowingSteps(sides: Sources[], changed: readonly string[]): Promise<boolean> {
  return (await scriptsChange(sides)) || (await stepsChange(sides, changed)) || mayRunMore(sides, changed);
}

/** Whether the change edits a launch in a script. */
async function scriptsChange(sides: Sources[]): Promise<boolean> {
  const contentOn = async (side: Sources): Promise<string> => {
    // A task's command may take its flags from the step's variables, so any edit to its file counts.
    const blobOf = (file: string): unknown => isSource(file) || side.snapshot.idOf(file);
    const launches = await launchesInScripts(side, new Map());
    return JSON.stringify(launches.map(({ file, name, options }) => [name, blobOf(file), toJson({ data: options })]));
  };
  const [before, after] = await Promise.all(sides.map(contentOn));
  return before !== after;
}

/** Whether the change edits a step that leads to a launch in a script. Only the edited steps are followed to find out. */
async function stepsChange(sides: Sources[], changed: readonly string[]): Promise<boolean> {
  const maySignIn = (text = ""): boolean => SIGN_IN_MENTION.test(text) || LOCAL_CALL.test(text);
  if (!sides.some(({ workflows }) => changed.some((path) => maySignIn(workflows.get(path))))) return false;
  const steps = await Promise.all(sides.map(stepsWithContent));
  const contents = steps.map((own) => new Set(own.map(({ content }) => content)));
  const leadsToLaunch = async (side: Sources, at: number): Promise<boolean> => {
    const edited = steps[at]?.filter(({ content }) => !contents.every((it) => it.has(content))) ?? [];
    const unreadable = new UnreadableFiles(side.snapshot);
    const launches = await launchesInScripts(
      { ...side, unreadable, scripts: new Map() },
      await startedFiles(
        edited.map(({ chain }) => chain),
        side,
      ),
    );
    return launches.length + unreadable.all().length > 0;
  };
  return (await Promise.all(sides.map(leadsToLaunch))).includes(true);
}

async function stepsWithContent(side: Sources): Promise<{ chain: CallChain; content: string }[]> {
  const { unreadable } = side;
  const steps = (await runStepsIn(await workflowsAmong(side, true), unreadable)).map((chain) =>
    unreadable.around(chain.step.job.workflow.file, async () => [{ chain, content: contentOf(chain) }]),
  );
  return (await Promise.all(steps)).flat();
}

/** A release or a dependency update edits only these, and they name no file. */
const withoutVersionNumbers = (manifest: string): string => manifest.replace(/(?<=["~^=<>])\d+(\.\d+)+(?=[",])/g, "");

/** Whether a job that has Claude Code could be led to a file that it did not run before. */
async function mayRunMore(sides: Sources[], changed: readonly string[]): Promise<boolean> {
  const snapshots = sides.map(({ snapshot }) => snapshot);
  if (!sides.some(({ signsIn }) => signsIn)) return false;
  const paths = changed.filter((path) => sides.at(-1)?.isWanted(path) && isProgramFile(path, snapshots));
  if (paths.length > BATCH) return true;
  const [before, after] = await Promise.all(snapshots.map((it) => readWhatIsThere(it, paths)));
  return paths.some((path) => {
    const [was = "", now] = [before, after].map((side) => side?.contents.get(path)?.toString("latin1"));
    if (now === undefined) return true;
    if (/(^|\/)(package\.json|(pyproject|Cargo)\.toml)$/.test(path))
      return withoutVersionNumbers(was) !== withoutVersionNumbers(now);
    if (!isSource(path) || START_MENTION.test(now)) return true;
    const imports = new Set(importsIn(was, path.endsWith(".py")));
    return importsIn(now, path.endsWith(".py")).some((name) => !imports.has(name));
  });
}
