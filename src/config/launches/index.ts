import { posix } from "node:path";
import { Failure } from "../../base/failure";
import { arrayOf, recordOf } from "../../base/json";
import { LIMITS } from "../../base/limits";
import { type Prose, say } from "../../base/prose";
import { withoutBom } from "../../base/text";
import { ACTION_FILE, WORKFLOW_FILE } from "../../facts/launches/action";
import { SDK_MENTION } from "../../facts/launches/sdk";
import { resolveLinks } from "../../source/links";
import type { Snapshot } from "../../source/snapshot";
import { refuseOversized } from "../document";
import type { Launch, LoadOptions, Unreadable } from "../types";
import { parseYaml } from "../yaml";
import { type NamedFiles, pathsIn } from "./json-options";
import { toLaunch, type Written } from "./options";
import { readSdkFile } from "./sdk";
import { inputsFor, localName, readWorkflow, type Workflow } from "./workflow";

const hasSteps = (path: string): boolean => WORKFLOW_FILE.test(path) || ACTION_FILE.test(path);
const SOURCE = /\.([cm]?[jt]sx?|py)$/;
/** The action's name, or a `uses:` with an escape that could spell it. */
const ACTION_MENTION = /claude-code(-base)?-action|uses"?: *"[^"]{0,200}\\/i;

/** The files that may start Claude Code with options of their own. */
export function launchPaths(snapshot: Snapshot, { isIgnored, isSdkFile }: LoadOptions): string[] {
  const isWanted = (path: string): boolean => hasSteps(path) || (!!isSdkFile && SOURCE.test(path) && isSdkFile(path));
  return [...snapshot.entries.keys()]
    .filter((path) => isWanted(path) && snapshot.entries.get(path)?.kind === "file" && !isIgnored?.(path))
    .sort();
}

/** Parses a text once, though base and head both hold it. It keeps the last text of each path. */
function cached<T>(parse: (file: string, text: string) => Promise<T>): typeof parse {
  const known = new Map<string, { text: string; parsed: Promise<T> }>();
  return (file, text) => {
    const last = known.get(file);
    const parsed = last?.text === text ? last.parsed : parse(file, withoutBom(text));
    known.set(file, { text, parsed });
    return parsed;
  };
}

const isTooWide = (data: unknown): boolean =>
  Object.keys(recordOf(data)).length > LIMITS.workflowKeys ||
  [...arrayOf(data), ...Object.values(recordOf(data))].some(isTooWide);

const sdkLaunches = cached(readSdkFile);
const parseWorkflow = cached(async (file, text): Promise<Workflow> => {
  const yaml = await parseYaml(text);
  refuseOversized(yaml.data);
  if (isTooWide(yaml.data)) throw new Failure(say`a map in it has more than ${LIMITS.workflowKeys} keys`);
  return { ...yaml, file, lines: text.split("\n") };
});

export async function readLaunches(
  snapshot: Snapshot,
  texts: ReadonlyMap<string, string>,
  options: LoadOptions,
  links: ReadonlyMap<string, string>,
): Promise<{ launches: Launch[]; unreadable: Unreadable[] }> {
  const paths = launchPaths(snapshot, options);
  const unreadable: Unreadable[] = [];
  const refuse = (path: string, reason: Prose, line = 1): never[] => {
    unreadable.push({ path, line, id: snapshot.entries.get(path)?.id ?? "", reason });
    return [];
  };
  async function guarded<T>(path: string, read: () => Promise<T[]>): Promise<T[]> {
    try {
      return await read();
    } catch (error) {
      if (error instanceof RangeError) return refuse(path, say`it is too deeply nested or too long to follow`);
      if (error instanceof Failure) return refuse(path, error.reason);
      throw error;
    }
  }

  async function writtenIn(path: string): Promise<Written[]> {
    const text = texts.get(path);
    if (text === undefined) return refuse(path, say`it is larger than ${LIMITS.fileBytes} bytes`);
    if (!hasSteps(path)) return SDK_MENTION.test(text) ? sdkLaunches(path, text) : [];
    if (!ACTION_MENTION.test(text)) return [];
    const workflow = await parseWorkflow(path, text);
    const [fault] = workflow.faults;
    if (fault) return refuse(path, fault.reason, fault.line);
    const users = paths.filter((user) => hasSteps(user) && texts.get(user)?.includes(`/${localName(path)}`));
    const callers = await Promise.all(users.map((user) => parseWorkflow(user, texts.get(user) ?? "")));
    return readWorkflow(
      workflow,
      callers.flatMap((caller) => inputsFor(path, caller)),
    );
  }

  const written = (await Promise.all(paths.map((path) => guarded(path, () => writtenIn(path))))).flat();
  const files = await readNamedFiles(
    snapshot,
    written.flatMap(({ options }) => pathsIn(options)),
    links,
  );
  const launches = await Promise.all(
    numbered(written).map((it) => guarded(it.file, async () => [toLaunch(it, files)])),
  );
  return { launches: launches.flat(), unreadable };
}

/** Tells equal names apart: `x`, `x~2`, `x~3`. */
function numbered(written: Written[]): Written[] {
  const counts = new Map<string, number>();
  return written.map((launch) => {
    const count = (counts.get(launch.name) ?? 0) + 1;
    counts.set(launch.name, count);
    return count === 1 ? launch : { ...launch, name: `${launch.name}~${count}` };
  });
}

async function readNamedFiles(
  snapshot: Snapshot,
  paths: string[],
  links: ReadonlyMap<string, string>,
): Promise<NamedFiles> {
  const inside = paths.filter((path) => !posix.isAbsolute(path));
  const files = new Map(inside.map((path) => [path, resolveLinks(path, links) ?? ""]));
  const texts = await snapshot.read([...files.values()]);
  return new Map(
    [...files].flatMap(([path, file]) => (texts.has(file) ? [[path, { file, text: texts.get(file) ?? "" }]] : [])),
  );
}
