import { LIMITS } from "../../base/limits";

class Exhausted extends Error {}

let stepsLeft = Infinity;

/** Counts work against the question in hand. Outside `Budget.attempt` there is no limit. */
export function spend(steps: number): void {
  stepsLeft -= steps;
  if (stepsLeft < 0) throw new Exhausted();
}

const EASY_QUESTION = 2_000;

export const TOO_COMPLEX = Symbol("too complex");

/** Patterns come from the pull request, so work on them is bounded: for each question, and for all together. */
export class Budget {
  private total: number = LIMITS.totalSearchSteps;

  attempt<T>(question: () => T): T | typeof TOO_COMPLEX {
    const outer = stepsLeft;
    // Hard questions may use up the total. As much again is kept for easy ones, so that those still get their answer.
    const granted = this.total > 0 ? LIMITS.searchSteps : this.total > -LIMITS.totalSearchSteps ? EASY_QUESTION : 0;
    stepsLeft = granted;
    try {
      return question();
    } catch (error) {
      if (error instanceof Exhausted) return TOO_COMPLEX;
      throw error;
    } finally {
      this.total -= granted - Math.max(stepsLeft, 0);
      stepsLeft = outer;
    }
  }
}
