import { digestOf } from "../base/json";
import { type Prose, say } from "../base/prose";
import type { Decision, ToolCall } from "../claude/decision";
import { type Declared, type Place, placeOf } from "../config/document";
import type { Setup } from "../config/types";
import type { Mode } from "../facts/modes";
import type { Kind } from "./kinds";

/** Weakest first. */
export const SEVERITIES = ["low", "medium", "high", "critical"] as const;
export type Severity = (typeof SEVERITIES)[number];

/** Weakest first. A note leaves the verdict alone. */
export const DIRECTIONS = ["note", "narrowed", "review", "widened"] as const;
export type Direction = (typeof DIRECTIONS)[number];

/** A call, with all that is needed to repeat it. */
export interface Example extends ToolCall, Setup {
  as: string;
  /** The principal that it is held against, if another. */
  was?: string;
  cwd?: string;
  /** The mode to switch to, on both sides. */
  mode?: Mode;
  /** An additional directory, which counts only on a machine where it exists. */
  directory?: string;
  /** The skill loads only once Claude has touched a file that matches this. */
  touches?: string;
  before: Decision;
  after: Decision;
}

/** The new text of a whole line, which may be several lines. An empty text deletes the line. */
export interface LineEdit extends Place {
  text: string;
}

/** What to do about a finding. */
interface Fix {
  advice: Prose;
  /** The new text of the finding's own line, where that is the whole fix in its file. */
  replacement?: string;
  /** Every line to change, where the fix is mechanical. */
  edits?: LineEdit[];
}

export interface OtherPlace extends Place {
  /** The finding's message or example is not true of it in every detail. */
  isOnlySimilar?: true;
}

export interface Finding extends Place {
  id: string;
  /** Other ids that an earlier release gave the same edit. A waiver for one of them holds. */
  formerIds?: string[];
  kind: Kind;
  direction: Direction;
  severity: Severity;
  /** "base" when the cause is a line that the change removes. */
  side: "base" | "head";
  /** Who is affected, when it is not every principal. */
  principal?: string;
  /** The nested folder in which a session must start for this to hold. */
  folder?: string;
  /** What is newly possible and why, in a sentence or two. */
  message: Prose;
  example?: Example;
  /** A hook, server, setting or script's changed lines on each side, whole and as written. Reports mask them. */
  before?: string;
  after?: string;
  fix?: Fix;
  /** The allow rule that the change adds, where that is the cause. */
  rule?: string;
  /** The option of a launch that the change edits, where that is the cause. */
  option?: string;
  /** The id of the finding for the edit behind this one, when this one comes in addition. */
  cause?: string;
  /** The approval targets or forbidden rules that it reaches. */
  targets?: string[];
  /** Other files with the same edit. */
  alsoIn?: OtherPlace[];
}

export interface Draft extends Omit<Finding, "id" | "side"> {
  side?: Finding["side"];
  /** What is granted, in a form that moves and respellings leave alone and that changes when the grant grows. */
  identity: readonly unknown[];
  /** The identity that an earlier release gave it, where that may differ. */
  formerIdentity?: readonly unknown[];
}

export function finding({ identity, formerIdentity, side = "head", ...rest }: Draft): Finding {
  const idOf = (parts: readonly unknown[]): string => digestOf([rest.kind, rest.direction, parts]);
  return { id: idOf(identity), side, ...rest, ...(formerIdentity && { formerIds: [idOf(formerIdentity)] }) };
}

export const withSentence = (finding: Finding, sentence: Prose): Finding => ({
  ...finding,
  message: say`${finding.message} ${sentence}`,
});

export const editsOf = ({ file, line, fix }: Pick<Finding, "file" | "line" | "fix">): LineEdit[] =>
  fix?.edits ?? (fix?.replacement === undefined ? [] : [{ file, line, text: fix.replacement }]);

export const hasTrapFix = (finding: Finding): boolean => finding.direction === "note" && editsOf(finding).length > 0;

/** The edit that one click can make: the only one in the finding's file. It need not be to the finding's line. */
export function suggestionOf(finding: Pick<Finding, "file" | "line" | "fix">): LineEdit | undefined {
  const [edit, another] = editsOf(finding).filter(({ file }) => file === finding.file);
  return another ? undefined : edit;
}

export const reaches = (severity: Severity, threshold: Severity): boolean =>
  SEVERITIES.indexOf(severity) >= SEVERITIES.indexOf(threshold);

/** Whether it can block. */
export const isConcern = ({ direction }: Pick<Finding, "direction">): boolean =>
  direction === "widened" || direction === "review";

export const isUnanalysed = ({ kind }: Pick<Finding, "kind">): boolean => kind === "undecided" || kind === "unreadable";

/** Whether a policy or a sample folder may lower a finding of this kind. */
export const canBeLowered = (finding: Pick<Finding, "kind">): boolean =>
  finding.kind !== "forbidden" && !isUnanalysed(finding);

export type Site = Place & Pick<Finding, "side">;

/** The head's line if there is one, else the line that the change removes. */
export const siteOf = (head: Declared<unknown> | undefined, base?: Declared<unknown>): Site =>
  head ? { ...placeOf(head), side: "head" } : { ...(base ? placeOf(base) : { file: "", line: 1 }), side: "base" };

/** How much a change matters, and why. */
export type Rating = Pick<Finding, "direction" | "severity" | "message">;

// What cannot block has no severity to speak of.
export const asNarrowing = (message: Prose): Rating => ({ direction: "narrowed", severity: "low", message });
/** Worth a look, and does not block by default. */
export const asReview = (message: Prose): Rating => ({ direction: "review", severity: "medium", message });
export const asNote = (message: Prose): Rating => ({ direction: "note", severity: "low", message });
