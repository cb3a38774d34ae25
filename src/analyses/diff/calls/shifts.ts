// A call can move up only through a clause that one side has and the other lacks. This finds those clauses.
import { groupBy, remember } from "../../../base/collections";
import { Failure } from "../../../base/failure";
import { LIMITS } from "../../../base/limits";
import { say } from "../../../base/prose";
import { CHANNELS, type Channel, comparable } from "../../../claude/channels";
import type { StepName } from "../../../claude/decision";
import type { Step } from "../../../claude/order";
import { type Permissions, stepHeight } from "../../../claude/permissions";
import type { Clause, Clauses } from "../../../claude/rule-list";
import type { Budget } from "../../../engine/patterns/budget";
import { includes, type Pattern } from "../../../engine/patterns/pattern";
import { PatternSet } from "../../../engine/patterns/pattern-set";
import { type Contest, hasMainsMode, hasSameDirectories } from "./contests";

export interface Shift {
  channel: Channel;
  /** The place in the order of the step that holds the clause. */
  index: number;
  step: StepName;
  clause: Clause;
  pattern: Pattern;
  /** The clause is on the after side. Otherwise it is gone. */
  isNew: boolean;
  /** The mode is the cause: it switched the clause on or off, or changed what a clause of both sides decides. */
  byMode?: "switched" | "redecided";
}

const holds = (sets: readonly Clauses[], { pattern }: Clause): boolean => sets.some((set) => set.withKey(pattern.key));

/** Whether `side` has this allow rule too, and only its mode keeps it from counting. */
function isSetAside(clause: Clause, { tool, ruleTool }: Channel, side: Permissions): boolean {
  const all = side.session.allow();
  return side.hasClassifier && holds([all.whole(tool), all.scoped(ruleTool)], clause);
}

/** Whether the main thread is so restricted that a change to the settings can move this principal alone. */
function mayHideMoves(main: Contest, { before, after }: Contest): boolean {
  const isStricter = (shared: Permissions, own: Permissions): boolean =>
    shared.mode !== own.mode && (shared.mode === "plan" || shared.mode === "dontAsk");
  return (
    isStricter(main.before, before) ||
    isStricter(main.after, after) ||
    new Set([before, after, main.after].map(({ hasClassifier }) => hasClassifier)).size > 1 ||
    (main.after.actor.limits.never !== undefined && after.actor.limits.subagent !== undefined)
  );
}

export class Shifts {
  private count = 0;
  private readonly differences = new WeakMap<Clauses, { from: readonly Clauses[]; clauses: readonly Clause[] }>();
  private readonly known = new WeakMap<Contest, Shift[]>();
  private readonly indexes = new WeakMap<Contest, Map<string, PatternSet<Shift>>>();

  constructor(private readonly budget: Budget) {}

  of(contest: Contest): Shift[] {
    return remember(this.known, contest, () => {
      const shifts = this.find(contest);
      this.count += shifts.length;
      if (this.count > LIMITS.shifts)
        throw new Failure(say`it shifts more than ${LIMITS.shifts} rules, counted for each tool and principal`);
      return shifts;
    });
  }

  /** The contest's new shifts on a channel, or its gone ones. */
  indexed(contest: Contest, isNew: boolean, { name }: Channel): PatternSet<Shift> | undefined {
    const index = remember(this.indexes, contest, () => {
      const groups = groupBy(this.of(contest), (shift) => `${shift.isNew} ${shift.channel.name}`);
      return new Map([...groups].map(([key, group]) => [key, new PatternSet(group)]));
    });
    return index.get(`${isNew} ${name}`);
  }

  private find(contest: Contest): Shift[] {
    const { before, after, main, launch, skill } = contest;
    const everywhere = (): Shift[] => CHANNELS.flatMap((channel) => this.on(channel, contest));
    if (!main || launch || mayHideMoves(main, contest)) return everywhere();

    // Thousands of agents and skills share the settings' clauses, so each looks only at its own.
    const isInline = skill && !skill.base?.forkedAs && !skill.head?.forkedAs;
    const hasSameRules = isInline && contest.isUnedited && hasSameDirectories(contest);
    return CHANNELS.filter((channel) => !isInline || before.hasOwnRules(channel) || after.hasOwnRules(channel)).flatMap(
      (channel) => [...(hasSameRules ? [] : this.on(channel, contest, main)), ...this.woken(channel, contest, main)],
    );
  }

  private on(channel: Channel, contest: Contest, inheritsFrom?: Contest): Shift[] {
    const { before, after } = contest;
    const hasOwnMode = !hasMainsMode(contest);
    if (!after.has(channel)) return [];
    return [true, false].flatMap((isNew) => {
      const [own, other] = isNew ? [after, before] : [before, after];
      const shared = (isNew ? inheritsFrom?.after : inheritsFrom?.before)?.steps(channel);
      const others = other.steps(channel);
      return own.steps(channel).flatMap((step, index): Shift[] => {
        const height = stepHeight(own, step);
        const twin = others[index];
        // A lifted guard counts even where this principal has no grant behind it, since a skill may have one.
        const isRaise = (later: Step): boolean =>
          isNew ? later.sets.length > 0 && stepHeight(other, later) < height : stepHeight(other, later) > height;
        if (!twin || step.sets.length === 0 || !others.slice(index).some(isRaise)) return [];
        // An agent's or skill's arrival, and Bash's departure, move calls without widening anything.
        if (step.name === "superseded" || step.name === "harmless") return [];
        const shift = (clause: Clause, why?: Shift["byMode"]): Shift => ({
          channel,
          index,
          step: step.name,
          clause,
          pattern: clause.pattern,
          isNew,
          byMode: why,
        });
        const isModeStep = step.name === "mode" && before.mode !== after.mode;
        const isRedecided = isNew && stepHeight(other, twin) < height;
        return step.sets.flatMap((set) => {
          const isShared = shared?.[index]?.sets.includes(set);
          const changed = isShared && !(isModeStep && hasOwnMode) ? [] : this.difference(set, twin.sets, channel);
          const kept =
            isRedecided && (!isShared || hasOwnMode) ? set.items.filter((clause) => holds(twin.sets, clause)) : [];
          const isSwitched = (clause: Clause): boolean =>
            isModeStep || (step.name === "allow" && isSetAside(clause, channel, other));
          return [
            ...changed.map((clause) => shift(clause, isSwitched(clause) ? "switched" : undefined)),
            ...kept.map((clause) => shift(clause, "redecided")),
          ];
        });
      });
    });
  }

  /** The guards lifted from the settings that meet a grant of the principal's own. */
  private woken(channel: Channel, { after }: Contest, main: Contest): Shift[] {
    const lifted = this.indexed(main, false, channel);
    if (!lifted) return [];
    const shared = main.after.steps(channel);
    const grants = after
      .steps(channel)
      .flatMap(({ decision, sets }, index) =>
        decision === "allow" ? sets.filter((set) => !shared[index]?.sets.includes(set)) : [],
      );
    return [...new Set(grants.flatMap(({ items }) => items.flatMap(({ pattern }) => lifted.meeting(pattern))))];
  }

  /** The clauses of `set` that `from` lacks, less those that another of them wholly covers. */
  private difference(set: Clauses, from: readonly Clauses[], channel: Channel): readonly Clause[] {
    if (from.includes(set)) return [];
    const known = this.differences.get(set);
    if (known?.from.length === from.length && known.from.every((each, i) => each === from[i])) return known.clauses;
    const changed = new PatternSet(set.items.filter((clause) => !holds(from, clause)));
    const isRedundant = ({ pattern }: Clause): boolean => {
      const covers = ({ pattern: other }: Clause): boolean =>
        other.key !== pattern.key && includes(other, pattern) && (other.key < pattern.key || !includes(pattern, other));
      return (
        this.budget.attempt(() => changed.find(comparable(channel, pattern.sample), covers) !== undefined) === true
      );
    };
    const clauses = changed.items.length > 1 ? changed.items.filter((clause) => !isRedundant(clause)) : changed.items;
    this.differences.set(set, { from, clauses });
    return clauses;
  }
}
