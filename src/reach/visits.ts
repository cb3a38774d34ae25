// Keeps a walk from going to the same place twice, or beyond its limits.
import { LIMITS } from "../base/limits";
import { say } from "../base/prose";
import type { Place, Recorder } from "./recorder";

export class Visits {
  private readonly seen = new Set<string>();
  private count = 0;

  constructor(
    private readonly budget: { stepsLeft: number },
    private readonly recorder: Recorder,
  ) {}

  /** Past a limit nothing is new, and a gap is recorded. */
  isNew(place: Place, ...key: unknown[]): boolean {
    const text = JSON.stringify([key, !place.isCaptured]);
    if (this.seen.has(text)) return false;
    if (this.budget.stepsLeft > 0 && this.count < LIMITS.walkVisits && place.depth <= LIMITS.walkDepth) {
      this.count++;
      return !!this.seen.add(text);
    }
    const far = say`it leads to more than ${LIMITS.walkVisits} scripts and tasks, or more than ${LIMITS.walkDepth} levels deep`;
    const reason =
      this.budget.stepsLeft > 0 ? far : say`the commands take more than ${LIMITS.walkSteps} steps to follow`;
    this.recorder.gap({ kind: "limit", file: place.step.file, reason, step: place.step });
    return false;
  }

  /** The last visit led nowhere, and so does not count towards the limit. */
  discountLast(): void {
    this.count--;
  }
}
