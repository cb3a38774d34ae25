import { Failure } from "../../base/failure";
import { LIMITS } from "../../base/limits";
import { type Prose, say } from "../../base/prose";
import type { Launch } from "../types";
import { type Entries, itemsIn, type Value } from "./value";

/** A launch as it is written. Known options go by their names in the TypeScript SDK. */
export interface WrittenLaunch
  extends Pick<Launch, "kind" | "name" | "form" | "isOptional" | "promptCommands" | "starts" | "isBeforeV1"> {
  file: string;
  line: number;
  options: Entries;
  onOtherRelease?: WrittenLaunch;
  /** The workflow jobs that lead to it, as `FILE/JOB`. */
  jobs?: string[];
  /** `name` tells them apart. */
  dropped?: { name: string; at: Value; what: Prose; why: Prose; advice: Prose }[];
}

export const slashCommandIn = (prompt: string): string => /^\/([\w:.-]+)(\s|$)/.exec(prompt)?.[1] ?? "";

/** A copy with more items in one option. */
export function withItems(launch: WrittenLaunch, key: string, items: Value[]): WrittenLaunch {
  const data = [...itemsIn(launch.options.get(key)), ...items];
  return data[0] ? { ...launch, options: new Map(launch.options).set(key, { ...data[0], data }) } : launch;
}

export function refuseTooMany(count: number): void {
  if (count > LIMITS.launches) throw new Failure(say`it starts Claude Code in more than ${LIMITS.launches} places`);
}
