// Reads the changed files that could be meant for Claude Code, although they lie in no place that it loads from.
import { Failure } from "../base/failure";
import { LIMITS } from "../base/limits";
import { say } from "../base/prose";
import {
  ATTRIBUTES_FILE,
  JSON_FILE,
  MARKDOWN_FILE,
  NEVER_CONFIGURATION,
  OTHER_TOOLS,
  PROVISIONING_FILE,
} from "../facts/lookalikes";
import { changedPaths } from "../source/changed-paths";
import { MissingObject, type Snapshot } from "../source/snapshot";
import type { Config, LoadOptions } from "./types";

/** A side has no content where the file is absent, or far too large for Claude Code to load. */
export interface ChangedFile {
  path: string;
  base?: Buffer;
  head?: Buffer;
  /** A partial clone lacks it. */
  isMissing?: true;
}

/** Few enough that one read stays far below the limit on its bytes. */
const BATCH = 2_000;

export async function readChangedFiles(
  base: Snapshot,
  head: Snapshot,
  { isIgnored }: LoadOptions,
): Promise<ChangedFile[]> {
  const isWanted = (path: string): boolean =>
    [JSON_FILE, MARKDOWN_FILE, PROVISIONING_FILE, ATTRIBUTES_FILE].some((kind) => kind.test(path)) &&
    !NEVER_CONFIGURATION.test(path) &&
    !OTHER_TOOLS.test(path) &&
    !isIgnored?.(path);
  const paths = changedPaths(base, head).filter(isWanted);
  if (paths.length > LIMITS.changedDocuments) {
    throw new Failure(
      say`This change edits more than ${LIMITS.changedDocuments} files that could hold configuration. Split it, or list their folders in ${"ignore-paths"}.`,
    );
  }

  async function read(batch: string[]): Promise<ChangedFile[]> {
    try {
      const [before, after] = await Promise.all([base.bytes(batch), head.bytes(batch)]);
      return batch.map((path) => ({ path, base: before.get(path), head: after.get(path) }));
    } catch (error) {
      if (!(error instanceof MissingObject)) throw error;
      if (batch.length === 1) return batch.map((path) => ({ path, isMissing: true }));
      const half = batch.length >> 1;
      return [...(await read(batch.slice(0, half))), ...(await read(batch.slice(half)))];
    }
  }
  const files: ChangedFile[] = [];
  for (let start = 0; start < paths.length; start += BATCH)
    files.push(...(await read(paths.slice(start, start + BATCH))));
  return files;
}

const filesOf = ({ files, launches }: Config): string[] => [
  ...files,
  ...launches.flatMap(({ settings, servers }) =>
    [...settings, ...servers.map(({ definition }) => definition)].map(({ document }) => document.file),
  ),
];

export function loadedByNone(changed: ChangedFile[], configs: Config[]): ChangedFile[] {
  const loaded = new Set(configs.flatMap(filesOf));
  return changed.filter(({ path }) => !loaded.has(path));
}
