import { SEVERITIES } from "../analyses/finding";
import type { Prose } from "../base/prose";

/** Strictest first. */
export const FAIL_ON = [...SEVERITIES, "never"] as const;
export type FailOn = (typeof FAIL_ON)[number];

export interface Waiver {
  id: string;
  reason: string;
  /** The last day on which it holds, as YYYY-MM-DD in UTC. */
  expires: string;
}

/** One policy file. */
export interface Terms {
  "fail-on"?: FailOn;
  approvers?: string[];
  "approval-targets"?: { rule: string; reason?: string }[];
  forbid?: string[];
  "read-only-agents"?: string[];
  "min-claude-version"?: string;
  "ignore-paths"?: string[];
  "sdk-files"?: string[];
  waivers?: Waiver[];
}

/** Logins and `org/team` slugs, or anyone with write access. */
export type Approvers = readonly string[] | "write-access";

/** What is in force: the organisation's policy, the repository's and the `fail-on` input, combined. */
export interface Policy {
  failOn: FailOn;
  /** The `fail-on` input, against which an edit to the file's `fail-on` is judged. */
  failOnInput?: FailOn;
  /** An approver must belong to every one of these. There is at least one. */
  approvers: Approvers[];
  terms: Required<Omit<Terms, "fail-on" | "approvers" | "min-claude-version">> & Pick<Terms, "min-claude-version">;
  /** What was asked for and has no effect. */
  notices: Prose[];
  /** Why the base's policy is broken, when the change under review repairs it. */
  repairs?: Prose;
}

/** A policy that does not come from the snapshot. `name` is what messages call it. */
export interface PolicyText {
  name: string;
  text: string;
}
