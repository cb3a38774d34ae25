// A launch's value from a caller or from an import could not be read, and its waiver accepted whatever it was.
// A review of the launch's file by itself gives that finding again. The waiver covers what takes its place today.
import { groupBy } from "../../base/collections";
import { digestOf, recordOf } from "../../base/json";
import { LIMITS } from "../../base/limits";
import { hasSteps, isSource } from "../../config/launches/formats";
import { eventsOf, localName, parseWorkflow, stepsOf, usesOf } from "../../config/launches/workflow-file";
import type { Config } from "../../config/types";
import { JOB_SETTINGS } from "../../facts/launches/action";
import { Snapshot } from "../../source/snapshot";
import { withBlobs } from "../edited";
import { allOf, type Match, type Review } from "./match";

export async function launchMatches(review: Review): Promise<Match[]> {
  const { base, head, findings, unused, blocks } = review;
  // A second caller gives a second launch, named `NAME~2`.
  const blocking = groupBy(findings.filter(blocks), ({ principal = "" }) => principal.replace(/~\d+$/, ""));
  const launches = head.launches.filter(({ principal }) => blocking.has(principal));
  const files = [...groupBy(launches, ({ document }) => document.file)].slice(0, LIMITS.waivedFiles);
  const today = new Set(findings.map(({ id }) => id));
  const matches = files.map(async ([file, own]) => {
    const former = await review.compare(await byItself(file, base), await byItself(file, head));
    const formerIds = new Set(former.map(({ id }) => id));
    return own.flatMap(({ principal }) => {
      const gone = former.filter((it) => it.principal === principal && it.direction === "review" && !today.has(it.id));
      const waivers = gone.flatMap((it) => (blocks(it) || unused.has(it.id) ? it.id : []));
      // A caller's triggers and token are no part of the value.
      const ids = (blocking.get(principal) ?? []).flatMap(({ id, option = "" }) =>
        formerIds.has(id) || Object.hasOwn(JOB_SETTINGS, option) ? [] : id,
      );
      return allOf(waivers, ids, review);
    });
  });
  return (await Promise.all(matches)).flat();
}

/** The snapshot with no workflow or source file but `file`. */
async function byItself(file: string, config: Config): Promise<Snapshot> {
  const { name, entries: all, blobs } = config.snapshot;
  const entries = new Map([...all].filter(([path]) => path === file || !(hasSteps(path) || isSource(path))));
  const text = hasSteps(file) && (await withCallersAsDefaults(file, config));
  if (!text) return new Snapshot(name, entries, blobs);
  const id = digestOf(text);
  return new Snapshot(
    name,
    entries.set(file, { kind: "file", id }),
    withBlobs(blobs, new Map([[id, Buffer.from(text)]])),
  );
}

/** The id held an input's defaults, and then what each caller passes. So each caller becomes one more event with defaults. */
async function withCallersAsDefaults(file: string, { snapshot, unreadable }: Config): Promise<string | undefined> {
  const paths = [...snapshot.entries.keys()].filter(
    (path) => hasSteps(path) && !unreadable.some((it) => it.path === path),
  );
  const texts = [...(await snapshot.read(paths.sort()))];
  const related = texts.filter(([path, text]) => path === file || text.includes(`/${localName(file)}`));
  const workflows = await Promise.all(related.map(([path, text]) => parseWorkflow(path, text)));
  const own = workflows.find((it) => it.file === file);
  const callers = workflows.flatMap(stepsOf).filter((step) => usesOf(step)?.name === localName(file));
  if (!own || callers.length === 0) return undefined;
  const events = callers.map(({ data }, index) => {
    const inputs = Object.entries(recordOf(data.with)).map(([name, value]) => [name, { default: value }]);
    return [`caller ${index}`, { inputs: Object.fromEntries(inputs) }];
  });
  return JSON.stringify({ ...own.data, on: { ...eventsOf(own), ...Object.fromEntries(events) } });
}
