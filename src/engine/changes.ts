// A subject that is in no changed clause meets the same rows on both sides, so its level cannot move.
import { remember, rememberPair } from "../base/collections";
import type { Budget } from "./patterns/budget";
import { includes } from "./patterns/pattern";
import { PatternSet } from "./patterns/pattern-set";
import type { Clause, ClauseOf, Row, Subjects, Table } from "./table";

type Clauses = PatternSet<Clause>;

export interface ChangedClause<R extends Row> {
  before: Table<R>;
  after: Table<R>;
  /** The row's place in both tables. */
  index: number;
  /** The row, on the side that has the clause. */
  row: R;
  clause: ClauseOf<R>;
  /** A `raised` clause is on both sides, in a row whose level rose. */
  how: "added" | "removed" | "raised";
}

const NONE: Clauses = new PatternSet([]);

/** Compares tables. Many tables share their sets, so it remembers the difference of each pair of sets. */
export class Differ {
  private readonly differences = new WeakMap<Clauses, WeakMap<Clauses, Clauses>>();
  private readonly widests = new WeakMap<Clauses, Clauses>();

  constructor(private readonly budget: Budget) {}

  /**
   * A subject rises from `before` to `after` only if one of these clauses holds it.
   * With `within`, which are sets of the two tables, that is true of their subjects only.
   */
  changedClauses<R extends Row>(before: Table<R>, after: Table<R>, within?: readonly Clauses[]): ChangedClause<R>[] {
    const changed: ChangedClause<R>[] = [];
    // A changed clause bears on `within` only from an earlier row: a lifted deny frees what a skill allows.
    const laterWithin = (index: number): Clause[] =>
      [before, after].flatMap(({ rows }) =>
        rows.slice(index + 1).flatMap(({ sets }) => sets.flatMap((set) => (within?.includes(set) ? set.items : []))),
      );
    const add = (index: number, row: R, how: ChangedClause<R>["how"], set: Clauses, found: Clauses): void => {
      const isWhole = !within || within.includes(set) || found === NONE;
      const clauses = isWhole
        ? found.items
        : new Set(laterWithin(index).flatMap(({ pattern }) => found.meeting(pattern)));
      for (const clause of clauses) changed.push({ before, after, index, row, clause, how });
    };

    // An added clause takes subjects from the base's later rows.
    for (const [index, row] of after.rows.entries()) {
      const twin = before.rows[index];
      const isLower = (other: R, at: number): boolean =>
        at >= index && other.sets.length > 0 && other.level < row.level;
      if (!twin || row.sets.length === 0 || !before.rows.some(isLower)) continue;
      for (const set of row.sets) {
        const added = this.without(set, twin.sets);
        add(index, row, "added", set, this.widest(added, after.subjects));
        if (twin.level < row.level) add(index, row, "raised", set, this.without(set, [added]));
      }
    }
    // A removed clause leaves its subjects to the head's later rows.
    for (const [index, row] of before.rows.entries()) {
      const isHigher = (other: R, at: number): boolean => at >= index && other.level > row.level;
      if (row.sets.length === 0 || !after.rows.some(isHigher)) continue;
      for (const set of row.sets) {
        const removed = this.without(set, after.rows[index]?.sets ?? []);
        add(index, row, "removed", set, this.widest(removed, before.subjects));
      }
    }
    return changed;
  }

  private without(set: Clauses, others: readonly Clauses[]): Clauses {
    if (others.includes(set)) return NONE;
    return others.reduce((rest, other) => {
      return rememberPair(this.differences, rest, other, () => {
        const [few, many] = rest.items.length < other.items.length ? [rest, other] : [other, rest];
        if (!few.items.some(({ pattern }) => many.withKey(pattern.key))) return rest;
        const clauses = rest.items.filter(({ pattern }) => !other.withKey(pattern.key));
        return clauses.length > 0 ? new PatternSet(clauses) : NONE;
      });
    }, set);
  }

  /** Leaves out each clause that another covers whole, since the other answers for its subjects. */
  private widest(set: Clauses, { comparable }: Subjects): Clauses {
    const isCovered = ({ pattern }: Clause): boolean => {
      const covers = ({ pattern: other }: Clause): boolean =>
        other.key !== pattern.key && includes(other, pattern) && (other.key < pattern.key || !includes(pattern, other));
      return this.budget.attempt(() => set.find(comparable(pattern.sample), covers) !== undefined) === true;
    };
    if (set.items.length < 2) return set;
    return remember(this.widests, set, () => new PatternSet(set.items.filter((clause) => !isCovered(clause))));
  }
}
