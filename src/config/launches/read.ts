// Reads the launches in the files that the search picked.
import { posix } from "node:path";
import { resolveLinks } from "../../source/links";
import type { Snapshot } from "../../source/snapshot";
import type { Config, Launch } from "../types";
import { formatOf, textsOf } from "./formats";
import { type NamedFiles, pathsIn } from "./options/json";
import { toLaunch } from "./options/launch";
import { launchesInCode } from "./scripts/read";
import type { UnreadableFiles } from "./unreadable-files";
import { localName, parseWorkflow, type Workflow } from "./workflow-file";
import { Callers } from "./workflows/callers";
import { readWorkflow, withJobSettings } from "./workflows/read";
import { environmentOf } from "./workflows/run-step";
import { type Start, startedFiles } from "./workflows/started-files";
import type { WrittenLaunch } from "./written-launch";

interface Sources {
  snapshot: Snapshot;
  links: Config["links"];
  /** The text of every workflow and composite action. */
  workflows: ReadonlyMap<string, string>;
  /** Those that may start Claude Code. */
  starting: ReadonlySet<string>;
  /** The text of each script and source file that may. */
  scripts: ReadonlyMap<string, string>;
  /** Whether to follow `run:` steps into the scripts that they start. */
  followsScripts: boolean;
  isSdkFile(path: string): boolean;
  isWanted(path: string): boolean;
}

export async function launchesAmong(sources: Sources, unreadable: UnreadableFiles): Promise<Launch[]> {
  const { snapshot, links, scripts } = sources;
  const workflows = await withCallers(sources, unreadable);
  const callers = new Callers(workflows);
  const inWorkflows = await Promise.all(
    workflows.map((workflow) => unreadable.around(workflow.file, () => readWorkflow(workflow, callers, sources))),
  );
  const readable = sources.followsScripts ? workflows.filter(({ file }) => !unreadable.has(file)) : [];
  const starts = await startedFiles(readable, callers, sources, unreadable);
  const started = await textsOf(snapshot, [...starts.keys()].filter(sources.isWanted));
  const inScripts = await Promise.all(
    [...new Map([...scripts, ...started])]
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([file, text]) => unreadable.around(file, () => readScript(file, text, starts.get(file) ?? [], sources))),
  );

  const written = numbered([...inWorkflows, ...inScripts].flat());
  const files = await readNamedFiles(snapshot, written, links);
  const launches = await Promise.all(
    written.map((it) => unreadable.around(it.file, async () => [toLaunch(it, files)])),
  );
  return launches.flat();
}

/** A launch that a workflow starts has that workflow's triggers, token and variables. */
async function readScript(file: string, text: string, starts: Start[], sources: Sources): Promise<WrittenLaunch[]> {
  const code = { file, text, format: formatOf(file, text) ?? "shell", isSdkFile: sources.isSdkFile(file) };
  const started = await Promise.all(
    starts.map(async ({ route, task }) => {
      const launches = await launchesInCode({ ...code, env: environmentOf(route, text) }, sources);
      return launches.flatMap((launch) => (task && launch.name !== `${file}#${task}` ? [] : { launch, route }));
    }),
  );
  const inJobs = withJobSettings(started.flat());
  const others = sources.scripts.has(file) ? await launchesInCode(code, sources) : [];
  return [...inJobs, ...others.filter(({ line }) => !inJobs.some((launch) => launch.line === line))].sort(
    (a, b) => a.line - b.line,
  );
}

/** Parses the workflows that may start Claude Code, and those that use one of these. */
async function withCallers({ workflows, starting }: Sources, unreadable: UnreadableFiles): Promise<Workflow[]> {
  const wanted = new Set(starting);
  for (const path of wanted) {
    const name = localName(path) === "." ? "./" : `/${posix.basename(localName(path))}`;
    for (const [user, text] of workflows) if (text.includes(name)) wanted.add(user);
  }
  const parsed = [...wanted].sort().map((path) =>
    unreadable.around(path, async () => {
      const workflow = await parseWorkflow(path, workflows.get(path) ?? "");
      const [fault] = workflow.faults;
      return !fault ? [workflow] : starting.has(path) ? unreadable.add(path, fault.reason, fault.line) : [];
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
async function readNamedFiles(
  snapshot: Snapshot,
  written: WrittenLaunch[],
  links: Config["links"],
): Promise<NamedFiles> {
  const files = new Map(
    written.flatMap(({ options, file, form }) =>
      pathsIn(options).flatMap((path) => {
        const spellings = posix.isAbsolute(path)
          ? []
          : [path, ...(form === "command" ? [`${posix.dirname(file)}/${path}`] : [])];
        const found = spellings.map((it) => resolveLinks(it, links) ?? "").find((it) => snapshot.entries.has(it));
        return found ? [[path, found] as const] : [];
      }),
    ),
  );
  const texts = await textsOf(snapshot, [...files.values()]);
  return new Map(
    [...files].flatMap(([path, file]) => (texts.has(file) ? [[path, { file, text: texts.get(file) ?? "" }]] : [])),
  );
}
