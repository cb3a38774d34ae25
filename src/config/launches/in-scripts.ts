// The launches in scripts and source files, whether the search picked them or a step leads to them.
import { readerFor, textsOf } from "./formats";
import { Lookups } from "./lookups";
import { launchesInCode } from "./scripts/read";
import type { Sources } from "./sources";
import { withJobSettings } from "./workflows/read";
import { environmentOf } from "./workflows/run-step";
import type { StartingStep } from "./workflows/started-files";
import type { WrittenLaunch } from "./written-launch";

export async function launchesInScripts(
  sources: Sources,
  starts: Map<string, StartingStep[]>,
): Promise<WrittenLaunch[]> {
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
