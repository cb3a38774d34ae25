import { once } from "../../../base/collections";
import type { Family } from "../../../claude/channels";
import { height, RANK } from "../../../claude/decision";
import type { Target } from "../../../claude/targets";
import { type Budget, TOO_COMPLEX } from "../../../engine/patterns/budget";
import { mayReach } from "../../../engine/patterns/pattern";
import type { Cause } from "./causes";
import type { Contest } from "./contests";
import { type Focus, type Move, Proof } from "./proof";
import type { Shift } from "./shifts";

/** The questions about one cause. Each is bounded, and one that runs out is remembered. */
export class Inquiry {
  isUndecided = false;
  readonly vetoed: Move[] = [];

  constructor(
    readonly contest: Contest,
    readonly cause: Cause,
    private readonly budget: Budget,
  ) {}

  private ask<T>(question: () => T): T | undefined {
    const answer = this.budget.attempt(question);
    if (answer !== TOO_COMPLEX) return answer;
    this.isUndecided = true;
    return undefined;
  }

  prove(shift: Shift, focus?: Focus, floor?: number): Move | undefined {
    const proof = new Proof(this.contest, shift, focus);
    const move = this.ask(() => proof.find(floor));
    if (!focus) for (const veto of proof.vetoed) this.vetoed.push(veto);
    return move;
  }

  moveAt(shift: Shift, subject: string): Move | undefined {
    return this.ask(() => new Proof(this.contest, shift).at(subject));
  }

  /** The move that ends highest. Among equals, the earliest channel's. */
  readonly strongest = once((): Move | undefined => {
    let best: Move | undefined;
    for (const shift of this.cause.shifts) {
      if (best && height(best.after) === RANK.allow) break;
      // The files that a newly available shell can touch say less than the commands that it can run.
      const { channel, clause, isNew } = shift;
      if (best && channel.name !== channel.tool && clause.isWholeTool && !isNew) continue;
      const move = this.prove(shift, undefined, best && height(best.after));
      if (move && (!best || height(move.after) > height(best.after))) best = move;
    }
    return best;
  });

  /** A call of the target that newly needs no person. */
  reaches(target: Target, excused?: Family): Move | undefined {
    for (const shift of this.cause.shifts) {
      if (shift.channel.family === excused) continue;
      for (const pattern of target.patternsOn(shift.channel, shift.pattern)) {
        const move = mayReach(pattern, shift.pattern) && this.prove(shift, { pattern, examples: target.examples });
        if (move) return move;
      }
    }
    return undefined;
  }
}
