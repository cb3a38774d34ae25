import { Failure } from "../../base/failure";
import { LIMITS } from "../../base/limits";
import { type Prose, say } from "../../base/prose";
import type { Launch } from "../types";
import type { Entries, Value } from "./value";

/** A launch as it is written. Known options go by their names in the TypeScript SDK. */
export interface WrittenLaunch extends Pick<Launch, "kind" | "name" | "form" | "isOptional"> {
  file: string;
  line: number;
  options: Entries;
  /** The workflow jobs that lead to it, as `FILE/JOB`. */
  jobs?: string[];
  dropped?: { at: Value; what: Prose; why: Prose; advice: Prose }[];
}

export function refuseTooMany(count: number): void {
  if (count > LIMITS.launches) throw new Failure(say`it starts Claude Code in more than ${LIMITS.launches} places`);
}
