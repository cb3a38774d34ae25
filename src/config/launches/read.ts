// Reads the launches in the files that the search picked.
import { idOf, once } from "../../base/collections";
import { inFolder, nameOf, parentOf } from "../../base/paths";
import { LOCAL_CALL, SIGN_IN_MENTION } from "../../facts/launches/mentions";
import type { Snapshot } from "../../source/snapshot";
import type { Config, Launch } from "../types";
import { type Cache, Lookups } from "./cache";
import { formatOf, isSource, textsOf } from "./formats";
import { type NamedFiles, pathsIn } from "./options/json";
import { toLaunch } from "./options/launch";
import { launchesInCode } from "./scripts/read";
import { UnreadableFiles } from "./unreadable-files";
import { toJson } from "./value";
import { localName, parseWorkflow, type Workflow } from "./workflow-file";
import { Callers } from "./workflows/callers";
import { readWorkflow, withJobSettings } from "./workflows/read";
import { environmentOf } from "./workflows/run-step";
import { type StartingStep, startedFiles } from "./workflows/started-files";
import type { WrittenLaunch } from "./written-launch";

/** One snapshot's files that may hold launches. */
export interface Sources {
  snapshot: Snapshot;
  links: Config["links"];
  /** The text of every workflow and composite action. */
  workflows: ReadonlyMap<string, string>;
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
  const followsSteps = !changed || (await stepsMatter(sides, changed));
  return Promise.all(sides.map((sources) => launchesAmong(sources, followsSteps)));
}

/** Following steps into scripts can mean parsing a whole application. It shows nothing unless one of these changed. */
async function stepsMatter(sides: Sources[], changed: readonly string[]): Promise<boolean> {
  const startsOthers = (path: string, { workflows, scripts }: Sources): boolean =>
    [SIGN_IN_MENTION, LOCAL_CALL].some((it) => it.test(workflows.get(path) ?? "")) ||
    (scripts.has(path) && /^(shell|recipes)$/.test(formatOf(path, scripts.get(path)) ?? "shell"));
  if (sides.some((side) => changed.some((path) => startsOthers(path, side)))) return true;
  const [before, after] = await Promise.all(
    sides.map(async (side) => {
      // A task's command may take its flags from the step's variables, so any edit to its file counts.
      const blobOf = (file: string): unknown => isSource(file) || side.snapshot.entries.get(file)?.id;
      const launches = await launchesInScripts(side, new Map());
      return JSON.stringify(
        launches.map(({ file, name, options, line }) => [name, blobOf(file), toJson({ data: options, line })]),
      );
    }),
  );
  return before !== after;
}

const inWorkflows: Cache<{ launches: Launch[]; faults: UnreadableFiles }> = new Map();

async function launchesAmong(sources: Sources, followsSteps: boolean): Promise<Launch[]> {
  const { snapshot, unreadable } = sources;
  const lookups = new Lookups(sources);
  const workflows = await workflowsAmong(sources, followsSteps);
  const callers = once(() => new Callers(workflows));
  const { launches, faults } = await lookups.cached(inWorkflows, workflows.map(idOf).join(), async (own) => {
    const faults = new UnreadableFiles(snapshot);
    const written = workflows.map((it) => faults.around(it.file, () => readWorkflow(it, callers(), own)));
    return { launches: await completed((await Promise.all(written)).flat(), own, faults), faults };
  });
  for (const { path, reason, line } of faults.all()) unreadable.add(path, reason, line);

  const followed = workflows.filter(({ file }) => !unreadable.has(file));
  const starts = followsSteps ? await startedFiles(followed, callers(), sources, unreadable) : new Map();
  return [...launches, ...(await completed(await launchesInScripts(sources, starts), lookups, unreadable))];
}

/** Names the launches, and reads the files that their options name. */
async function completed(written: WrittenLaunch[], lookups: Lookups, unreadable: UnreadableFiles): Promise<Launch[]> {
  const files = await readNamedFiles(written, lookups);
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
  const code = { file, text, format: formatOf(file, text) ?? "shell", isSdkFile: sources.isSdkFile(file) };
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
      const workflow = await parseWorkflow(path, workflows.get(path) ?? "");
      const [fault] = workflow.faults;
      return !fault ? [workflow] : mayStart(path) ? unreadable.add(path, fault.reason, fault.line) : [];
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
