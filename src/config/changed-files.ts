// Reads the changed files that could be meant for Claude Code, although they lie in no place that it loads from.

import { Failure } from "../base/failure";
import { LIMITS } from "../base/limits";
import { say } from "../base/prose";
import {
  ATTRIBUTES_FILE,
  ENVIRONMENT_FILE,
  JSON_FILE,
  MARKDOWN_FILE,
  NEVER_CONFIGURATION,
  OTHER_TOOLS,
  PROVISIONING_FILE,
} from "../facts/lookalikes";
import { changedPaths } from "../source/changed-paths";
import { readWhatIsThere } from "../source/partial";
import type { Snapshot } from "../source/snapshot";
import { filesUsedBy } from "./project";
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
    [JSON_FILE, MARKDOWN_FILE, PROVISIONING_FILE, ENVIRONMENT_FILE, ATTRIBUTES_FILE].some((kind) => kind.test(path)) &&
    !NEVER_CONFIGURATION.test(path) &&
    !OTHER_TOOLS.test(path) &&
    !isIgnored?.(path);
  const paths = changedPaths(base, head).filter(isWanted);
  if (paths.length > LIMITS.changedDocuments) {
    throw new Failure(
      say`This change edits more than ${LIMITS.changedDocuments} files that could hold configuration. Split it, or list their folders in ${"ignore-paths"}.`,
    );
  }

  const files: ChangedFile[] = [];
  for (let start = 0; start < paths.length; start += BATCH) {
    const batch = paths.slice(start, start + BATCH);
    const [before, after] = await Promise.all([readWhatIsThere(base, batch), readWhatIsThere(head, batch)]);
    const missing = new Set([...before.missing, ...after.missing]);
    for (const path of batch) {
      if (missing.has(path)) files.push({ path, isMissing: true });
      else files.push({ path, base: before.contents.get(path), head: after.contents.get(path) });
    }
  }
  return files;
}

export function loadedByNone(changed: ChangedFile[], configs: Config[]): ChangedFile[] {
  const loaded = new Set(configs.flatMap(({ files, launches }) => [...files, ...launches.flatMap(filesUsedBy)]));
  return changed.filter(({ path }) => !loaded.has(path));
}
