// Reads the launches in the files that the search picked.
import { idOf } from "../../base/collections";
import { inFolder, nameOf, parentOf } from "../../base/paths";
import { say } from "../../base/prose";
import {
  ACTION_MENTION,
  LOCAL_CALL,
  SESSION_MENTION,
  SIGN_IN_MENTION,
  START_MENTION,
} from "../../facts/launches/mentions";
import { readWhatIsThere } from "../../source/partial";
import type { Snapshot } from "../../source/snapshot";
import type { Config, Launch } from "../types";
import { type Cache, Lookups } from "./cache";
import { importsIn, isSource, readerFor, textsOf } from "./formats";
import { type NamedFiles, pathsIn } from "./options/json";
import { toLaunch } from "./options/launch";
import { launchesInCode } from "./scripts/read";
import { BATCH, isProgramFile } from "./search";
import { UnreadableFiles } from "./unreadable-files";
import { toJson } from "./value";
import { localName, parseWorkflow, type Workflow } from "./workflow-file";
import { Callers } from "./workflows/callers";
import { readWorkflow, withJobSettings } from "./workflows/read";
import { environmentOf } from "./workflows/run-step";
import { runStepsIn, type StartingStep, startedFiles } from "./workflows/started-files";
import type { WrittenLaunch } from "./written-launch";

/** One snapshot's files that may hold launches. */
export interface Sources {
  snapshot: Snapshot;
  links: Config["links"];
  /** The text of every workflow and composite action. */
  workflows: ReadonlyMap<string, string>;
  /** One of them installs Claude Code or signs it in. */
  signsIn: boolean;
  /** Those that may start Claude Code. */
  starting: ReadonlySet<string>;
  /** The text of each script and source file that may. */
  scripts: ReadonlyMap<string, string>;
  unreadable: UnreadableFiles;
  isSdkFile(path: string): boolean;
  isWanted(path: string): boolean;
}

/** For each side of a change, or for one whole tree if `changed` is absent. */
export async function launchesIn(sides: Sources[], changed?: readonly string[]): Promise<Launch[][]> {
  // Following steps into scripts can mean parsing a whole application. It shows nothing unless a launch, a step
  // or the way from one to the other changed.
  const followsSteps =
    !changed ||
    (await scriptsChange(sides)) ||
    (await stepsChange(sides, changed)) ||
    (await mayRunMore(sides, changed));
  return Promise.all(sides.map((sources) => launchesAmong(sources, followsSteps)));
}

/** Whether the change edits a launch in a script. */
async function scriptsChange(sides: Sources[]): Promise<boolean> {
  const contentOn = async (side: Sources): Promise<string> => {
    // A task's command may take its flags from the step's variables, so any edit to its file counts.
    const blobOf = (file: string): unknown => isSource(file) || side.snapshot.entries.get(file)?.id;
    const launches = await launchesInScripts(side, new Map());
    return JSON.stringify(
      launches.map(({ file, name, options, line }) => [name, blobOf(file), toJson({ data: options, line })]),
    );
  };
  const [before, after] = await Promise.all(sides.map(contentOn));
  return before !== after;
}

/** Whether the change edits a step that leads to a launch in a script. Only the edited steps are followed to find out. */
async function stepsChange(sides: Sources[], changed: readonly string[]): Promise<boolean> {
  const maySignIn = (text = ""): boolean => SIGN_IN_MENTION.test(text) || LOCAL_CALL.test(text);
  if (!sides.some(({ workflows }) => changed.some((path) => maySignIn(workflows.get(path))))) return false;
  const steps = await Promise.all(sides.map(async (it) => runStepsIn(await workflowsAmong(it, true), it.unreadable)));
  const contents = steps.map((own) => new Set(own.map(({ content }) => content)));
  const leadsToLaunch = async (side: Sources, at: number): Promise<boolean> => {
    const edited = steps[at]?.filter(({ content }) => !contents.every((it) => it.has(content))) ?? [];
    const unreadable = new UnreadableFiles(side.snapshot);
    const launches = await launchesInScripts(
      { ...side, unreadable, scripts: new Map() },
      await startedFiles(edited, side),
    );
    return launches.length + unreadable.all().length > 0;
  };
  return (await Promise.all(sides.map(leadsToLaunch))).includes(true);
}

/** Whether a job that has Claude Code could be led to a file that it did not run before. */
async function mayRunMore(sides: Sources[], changed: readonly string[]): Promise<boolean> {
  const snapshots = sides.map(({ snapshot }) => snapshot);
  if (!sides.some(({ signsIn }) => signsIn)) return false;
  const paths = changed.filter((path) => sides.at(-1)?.isWanted(path) && isProgramFile(path, snapshots));
  if (paths.length > BATCH) return true;
  const [before, after] = await Promise.all(snapshots.map((it) => readWhatIsThere(it, paths)));
  return paths.some((path) => {
    const [was = "", now] = [before, after].map((side) => side?.contents.get(path)?.toString("latin1"));
    if (now === undefined || !isSource(path) || START_MENTION.test(now)) return true;
    const imports = new Set(importsIn(was, path.endsWith(".py")));
    return importsIn(now, path.endsWith(".py")).some((name) => !imports.has(name));
  });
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

async function launchesInScripts(sources: Sources, starts: Map<string, StartingStep[]>): Promise<WrittenLaunch[]> {
  const { snapshot, scripts, unreadable } = sources;
  const started = await textsOf(snapshot, [...starts.keys()].filter(sources.isWanted));
  const launches = [...new Map([...scripts, ...started])]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([file, text]) => unreadable.around(file, () => readScript(file, text, starts.get(file) ?? [], sources)));
  return (await Promise.all(launches)).flat();
}

/** A launch that a workflow starts has that workflow's triggers, token and variables. */
async function readScript(
  file: string,
  text: string,
  starts: StartingStep[],
  sources: Sources,
): Promise<WrittenLaunch[]> {
  const code = { file, text, format: readerFor(file, text), isSdkFile: sources.isSdkFile(file) };
  const lookups = new Lookups(sources);
  const started = await Promise.all(
    starts.map(async ({ chain, task }) => {
      const launches = await launchesInCode({ ...code, env: environmentOf(chain, text) }, lookups);
      return launches.flatMap((launch) => (task && launch.name !== `${file}#${task}` ? [] : { launch, chain }));
    }),
  );
  const inJobs = withJobSettings(started.flat());
  const others = sources.scripts.has(file) ? await launchesInCode(code, lookups) : [];
  return [...inJobs, ...others.filter(({ line }) => !inJobs.some((launch) => launch.line === line))].sort(
    (a, b) => a.line - b.line,
  );
}

/** Parses the workflows that may start Claude Code, and those that use one of these. */
async function workflowsAmong(
  { workflows, starting, unreadable }: Sources,
  followsSteps: boolean,
): Promise<Workflow[]> {
  const mayStart = (path: string): boolean =>
    starting.has(path) || (followsSteps && SIGN_IN_MENTION.test(workflows.get(path) ?? ""));
  // A step that uses a file with Claude in its name is a launch, unless that file's own steps are read.
  const wanted = new Set([...workflows.keys()].filter((path) => mayStart(path) || /claude/i.test(path)));
  const calling = [...workflows].filter(([, text]) => LOCAL_CALL.test(text));
  for (const path of wanted) {
    const name = localName(path) === "." ? "./" : `/${nameOf(localName(path))}`;
    for (const [user, text] of calling) if (text.includes(name)) wanted.add(user);
  }
  const parsed = [...wanted].sort().map((path) =>
    unreadable.around(path, async () => {
      const text = workflows.get(path) ?? "";
      const workflow = await parseWorkflow(path, text);
      const [fault] = workflow.faults;
      if (!fault) return [workflow];
      // GitHub may be able to parse what we cannot. That matters only if the file could then start a session.
      const mentions = [ACTION_MENTION, SIGN_IN_MENTION, SESSION_MENTION];
      return mayStart(path) && mentions.some((it) => it.test(text))
        ? unreadable.add(path, say`${fault.reason}. If GitHub cannot parse it either, it does not run`, fault.line)
        : [];
    }),
  );
  return (await Promise.all(parsed)).flat();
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
