import { SEVERITIES, type Severity } from "../analyses/finding";
import type { Kind } from "../analyses/kinds";
import type { Prose } from "../base/prose";
import type { Document, KeyPath } from "../config/document";
import type { Fault } from "../config/types";

/** Strictest first. */
export const FAIL_ON = [...SEVERITIES, "never"] as const;
export type FailOn = (typeof FAIL_ON)[number];

export interface Waiver {
  id: string;
  reason: string;
  /** The last day on which it holds, as YYYY-MM-DD in UTC. */
  expires: string;
}

export interface Forbidden {
  rule: string;
  except?: string[];
}

export interface SeverityRule {
  kind: Kind;
  paths?: string[];
  severity: Severity;
}

export const TREAT_AS = ["managed-settings", "user-folder", "project-folder", "policy"] as const;
export type TreatAs = Record<(typeof TREAT_AS)[number], string[]>;

/** One policy file. */
export interface Terms {
  "fail-on"?: FailOn;
  approvers?: string[];
  "self-approval"?: boolean;
  severities?: SeverityRule[];
  "approval-targets"?: { rule: string; reason?: string }[];
  forbid?: (string | Forbidden)[];
  "read-only-agents"?: string[];
  "min-claude-version"?: string;
  "ignore-paths"?: string[];
  "sdk-files"?: string[];
  "treat-as"?: Partial<TreatAs>;
  "managed-settings"?: Document;
  waivers?: Waiver[];
}

export interface PolicyFile {
  file: string;
  /** Where there are faults, these are the parts that can still be made out. */
  terms: Terms;
  faults: Fault[];
  lineOf(path: KeyPath): number;
}

export const emptyPolicy = (file: string, reason?: Prose): PolicyFile => ({
  file,
  terms: {},
  faults: reason ? [{ line: 1, reason }] : [],
  lineOf: () => 1,
});

/** Logins and `org/team` slugs, or anyone with write access. */
export type Approvers = readonly string[] | "write-access";

/** Who may accept their own findings, strictest first. `owner` is the owner of a personal repository. */
export const SELF_APPROVERS = ["nobody", "owner", "write-access"] as const;
export type SelfApprovers = (typeof SELF_APPROVERS)[number];

type ListKey =
  "severities" | "approval-targets" | "forbid" | "read-only-agents" | "ignore-paths" | "sdk-files" | "waivers";

/** What is in force: the organisation's policy, the repository's and the `fail-on` input, combined. */
export interface Policy {
  failOn: FailOn;
  /** The `fail-on` input, against which an edit to the file's `fail-on` is judged. */
  failOnInput?: FailOn;
  /** An approver must belong to every one of these. There is at least one. */
  approvers: Approvers[];
  selfApprovers: SelfApprovers;
  terms: Required<Pick<Terms, ListKey>> &
    Pick<Terms, "min-claude-version" | "managed-settings"> & { "treat-as": TreatAs };
  /** A repository's `severities` under an organisation's policy. They apply only where they raise. */
  raisedSeverities: SeverityRule[];
  /** The organisation's policy, where it is a file of this very repository. */
  organisationFile?: string;
  /** What was asked for and has no effect. */
  notices: Prose[];
  /** Why the base's policy is broken, when the change under review repairs it. */
  repairs?: Prose;
}

/** A policy that does not come from the snapshot. `name` is what messages call it. */
export interface PolicyText {
  name: string;
  text: string;
  /** Its path, where it is a file of the repository under review. */
  path?: string;
}
