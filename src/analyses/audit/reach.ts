// Finds a call that one step of the order decides, or proves that there is none.
import { type Channel, callOf, comparable } from "../../claude/channels";
import { height, type Ruling, type ToolCall } from "../../claude/decision";
import type { Step } from "../../claude/order";
import { type Permissions, stepHeight } from "../../claude/permissions";
import { universesOf } from "../../claude/subjects";
import { Budget, spend, TOO_COMPLEX } from "../../engine/patterns/budget";
import { intersection, type Language, sequence } from "../../engine/patterns/language";
import { intendedLanguage, matches, type Pattern } from "../../engine/patterns/pattern";
import { unblockedWitness } from "../../engine/patterns/witness";

/** A call, and what the decision function makes of it. */
export interface Reach {
  call: ToolCall;
  ruling: Ruling;
}

interface Question {
  permissions: Permissions;
  channel: Channel;
  step: Step;
  /** The call must belong to all of these. */
  within: readonly [Pattern, ...Pattern[]];
  /** Subjects to try before any search. */
  examples: readonly string[];
}

/** How many calls the shell's own checks may hold back before a search gives up. */
const MOST_VETOES = 6;

/** A rule that refuses says more than a tool that is missing. */
const standing = ({ ruling }: Reach): number => height(ruling) + (ruling.decision === "deny" ? 0.25 : 0);

/** The first among equals. */
export const higher = (a: Reach | undefined, b: Reach | undefined): Reach | undefined =>
  b && (!a || standing(b) > standing(a)) ? b : a;

function search({ permissions, channel, step, within, examples }: Question): Reach | undefined {
  const steps = permissions.steps(channel);
  const index = steps.indexOf(step);
  if (steps.slice(0, index).some(({ sets }) => sets.some((set) => set.withKey(within[0].key)))) return undefined;
  let best: Reach | undefined;
  let vetoes = 0;
  const isDone = (): boolean =>
    vetoes >= MOST_VETOES || (!!best && height(best.ruling) >= stepHeight(permissions, step));
  function blockerOf(subject: string): Language | undefined {
    spend(1);
    const match = permissions.match(channel.name, subject);
    if (match.index < index) return match.clause.pattern.language();
    const call = callOf(channel, subject, permissions.places.cwd);
    const ruling = permissions.decide(call);
    // The shell names what approves `echo` or `cat`. What matters here is the path.
    const isByPath = channel.name !== channel.tool && ruling.decision === match.ruling.decision;
    best = higher(best, { call, ruling: isByPath ? match.ruling : ruling });
    vetoes++;
    return isDone() ? undefined : sequence([subject]);
  }
  for (const subject of new Set([...examples, ...within.map(({ sample }) => sample)])) {
    if (within.every((pattern) => matches(pattern, comparable(channel, subject))) && !blockerOf(subject)) return best;
  }
  if (within.some(({ isLiteral }) => isLiteral)) return best;
  for (const universe of universesOf(channel, within[0])) {
    if (!isDone()) unblockedWitness(intersection([universe, ...within.map(intendedLanguage)]), blockerOf);
  }
  return best;
}

/** The questions of one audit, which share a work limit. */
export class Searcher {
  isUndecided = false;
  private readonly budget = new Budget();

  /** The step's decision, unless a check outside the rules holds back every call that was tried. */
  find(question: Question): Reach | undefined {
    const reach = this.budget.attempt(() => search(question));
    if (reach !== TOO_COMPLEX) return reach;
    this.isUndecided = true;
    return undefined;
  }
}
