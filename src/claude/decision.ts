import type { Declared } from "../config/document";
import type { Mode } from "../facts/modes";

export type Decision = "absent" | "deny" | "ask" | "classifier" | "allow";

export const RANK: Readonly<Record<Decision, number>> = { absent: 0, deny: 0, ask: 1, classifier: 2, allow: 3 };

export interface ToolCall {
  tool: string;
  input: Record<string, unknown>;
}

export interface Call extends ToolCall {
  /** `main` (the default), `agent:NAME`, `skill:NAME`, `workflow:NAME` or `sdk:NAME`. */
  as?: string;
  cwd?: string;
  background?: boolean;
  /** The mode that a person has switched to, in place of the one that the session starts in. */
  mode?: Mode;
  /** A nested folder in which Claude has touched a file, so that its skills have loaded too. */
  touched?: string;
}

/** The steps of the evaluation order, and what each means. */
export const STEPS = {
  superseded: "the tool exists only where Bash does not",
  tools: "the tool is not available",
  deny: "a deny rule matches",
  fence: "the path is outside the fenced working directories",
  ask: "an ask rule matches",
  memory: "agent memory folders need no rule",
  protected: "the path is protected, and no rule opens it",
  safety: "a built-in safety check needs a person",
  mode: "the permission mode approves it",
  directory: "the path is in a working directory",
  allow: "an allow rule matches",
  harmless: "it needs no rule",
  prompt: "no rule matches",
  refused: "it would ask, and the mode refuses whatever asks",
} as const;

export type StepName = keyof typeof STEPS;

/** A decision, the step that made it, and the line behind that step if there is one. */
export interface Ruling {
  decision: Decision;
  step: StepName;
  source?: Declared<string>;
}

/** The stricter of two rulings. Of equals, the first. */
export const lower = (a: Ruling, b: Ruling): Ruling => (RANK[b.decision] < RANK[a.decision] ? b : a);

/** Any other prompt is weaker than an ask rule's: in auto mode a classifier answers it. */
export const levelOf = (decision: Decision, step: StepName): number =>
  RANK[decision] + (decision === "ask" && step !== "ask" ? 0.5 : 0);

export const level = ({ decision, step }: Ruling): number => levelOf(decision, step);
