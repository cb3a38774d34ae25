import { type Prose, say } from "../../base/prose";
import type { Model } from "../../claude/model";
import type { Place } from "../../config/document";
import type { Budget } from "../../engine/patterns/budget";
import type { PolicyOptions } from "../change";
import type { Kind } from "../kinds";

/** Something that looks right and does something else. */
export interface Trap extends Place {
  kind: Kind;
  /** Tells it from the other traps of its kind in its file. It stays the same when a rule is respelled. */
  about: string;
  /** The spelling of the rule at fault. */
  rule?: string;
  /** The key that is not read. Of two traps about one key, the first says more. */
  key?: string;
  /** What else must be equal for the traps of two agents or skills to be one note. */
  variant?: unknown;
  /** What really happens. */
  message: Prose;
  advice: Prose;
  /** The fix as an edit to the trap's line, where it is mechanical. */
  edit?: (line: string) => string;
  /** The agent, skill or launch that holds it. */
  principal?: string;
}

/** One configuration, as the traps look at it. */
export interface Context {
  model: Model;
  policyOptions: PolicyOptions;
  budget: Budget;
  /** The spellings of the rules to look at, if not all. */
  only?: ReadonlySet<string | undefined>;
}

export const keyOf = ({ kind, about }: Trap): string => `${kind} ${about}`;

/** The sentence that ends the advice where following it lets Claude do more. */
export const widening = (widens: boolean): Prose => (widens ? say` That fix is itself a widening.` : []);
