// The one search: for a subject whose level a changed clause raises, or for proof that there is none.
import { once } from "../base/collections";
import type { ChangedClause } from "./changes";
import { type Budget, spend, TOO_COMPLEX } from "./patterns/budget";
import { intersection, type Language, sequence } from "./patterns/language";
import { EVERYTHING, intendedLanguage, matches, mayReach, type Pattern, plainlyIncludes } from "./patterns/pattern";
import { unblockedWitness } from "./patterns/witness";
import { type Clause, NO_LEVEL, type Row, type Table } from "./table";

/** One subject's levels, as the whole decision function gives them. */
export interface Levels {
  from: number;
  to: number;
}

export interface Query<W extends Levels> {
  /** Tables leave out what is not regular, so each witness is put to this. A malformed subject has no answer. */
  decide(subject: string): W | undefined;
  /** Only these subjects count. */
  region?: Pattern;
  /** Subjects of the region that do not count after all: a language that holds this one, if it is such. */
  excluded?(subject: string): Language | undefined;
  /** Only a rise to this level or higher counts. */
  atLeast?: number;
  /** A rise to this level is known, so only a higher one is of interest. */
  known?: number;
  /** Subjects to try before the automaton. They make the witness a telling one, and spare the search. */
  hints: readonly string[];
  /** The hints are all the subjects that count. */
  hintsOnly?: boolean;
}

/** With no `rise`, nothing `refuted` and not `isTooComplex`, it is proved that the clause raises no subject. */
export interface Answer<W> {
  /** The rise that ends highest. */
  rise?: W;
  /** Subjects that rise in the tables, and that `decide` holds back. Others like them may rise or not. */
  refuted: W[];
  isTooComplex?: boolean;
  /** The earlier clauses of its own table that took subjects from it. */
  takenBy?: Set<Clause>;
}

/** How many witnesses `decide` may refute in one part of a search. */
const MOST_REFUTED = 4;

/**
 * A row that decides the changed clause's subjects on the other side. For a new allow rule, the base's prompt is one.
 * `to` is the level of those subjects on the head.
 */
interface OtherRow extends Row {
  index: number;
  to: number;
}

export function highestRise<R extends Row, W extends Levels>(
  changed: ChangedClause<R>,
  query: Query<W>,
  budget: Budget,
): Answer<W> {
  const search = new Search(changed, query);
  return budget.attempt(() => search.run()) === TOO_COMPLEX ? { ...search.answer, isTooComplex: true } : search.answer;
}

class Search<R extends Row, W extends Levels> {
  readonly answer: Answer<W> = { refuted: [] };
  /** The table that has the clause, and the one that it is held against. */
  private readonly own: Table<R>;
  private readonly other: Table<R>;
  private readonly pattern: Pattern;

  constructor(
    private readonly changed: ChangedClause<R>,
    private readonly query: Query<W>,
  ) {
    const { before, after, how, clause } = changed;
    [this.own, this.other] = how === "removed" ? [before, after] : [after, before];
    this.pattern = clause.pattern;
  }

  run(): void {
    const { pattern, query, answer } = this;
    const otherRows = this.otherRows();
    for (const subject of query.hints) {
      if (!otherRows.some((row) => this.mayImprove(row))) return;
      this.trySubject(subject);
    }
    if (query.hintsOnly || pattern.isLiteral || !otherRows.some((row) => this.mayImprove(row))) return;

    // One search shows whether the clause decides anything at all, before it is paired with thousands of others.
    const first = Math.min(...otherRows.map(({ index }) => index));
    const blocker = answer.rise ? undefined : this.blockerOf(pattern.sample, first);
    if (blocker && plainlyIncludes(blocker, pattern)) return;
    const decidesAny = once(() => {
      const blockerOf = (subject: string): Language | undefined => this.blockerOf(subject, first)?.language();
      return this.regions(EVERYTHING).some((region) => unblockedWitness(region, blockerOf) !== undefined);
    });

    for (const row of otherRows) {
      if (!this.mayImprove(row) || (row.isLastResort && this.hasNewDecision())) continue;
      const isLast = row.index === this.other.rows.length - 1;
      // The other table has a raised clause too, so no other clause of its row need be tried.
      const { how, clause } = this.changed;
      for (const { pattern: otherPattern } of how === "raised"
        ? [clause]
        : row.sets.flatMap((set) => set.meeting(pattern))) {
        if (query.region && !mayReach(query.region, otherPattern)) continue;
        if (!isLast && !answer.rise && !decidesAny()) return;
        this.trySubject(otherPattern.sample);
        if (this.mayImprove(row)) this.search(otherPattern, row);
        if (!this.mayImprove(row)) break;
      }
    }
  }

  private isWanted(from: number, to: number): boolean {
    return to > from && to >= (this.query.atLeast ?? NO_LEVEL);
  }

  private mayImprove({ to }: Pick<Levels, "to">): boolean {
    return to > (this.answer.rise?.to ?? this.query.known ?? NO_LEVEL);
  }

  private hasNewDecision(): boolean {
    const { rise } = this.answer;
    return rise ? Math.floor(rise.from) < Math.floor(rise.to) : this.query.known !== undefined;
  }

  /** Highest first. */
  private otherRows(): OtherRow[] {
    const { index: start, row: own, how } = this.changed;
    const found: OtherRow[] = [];
    for (const [index, row] of this.other.rows.entries()) {
      if (index < start || row.sets.length === 0 || (how === "raised" && index > start)) continue;
      const [from, to] = how === "removed" ? [own.level, row.level] : [row.level, own.level];
      if (this.isWanted(from, to)) found.push({ ...row, index, to });
    }
    return found.sort((a, b) => Number(a.isLastResort ?? false) - Number(b.isLastResort ?? false) || b.to - a.to);
  }

  /** A clause that decides `subject` first: before the changed one in its table, or before row `index` in the other. */
  private blockerOf(subject: string, index: number): Pattern | undefined {
    spend(1);
    const own = this.own.match(subject);
    if (own.index < this.changed.index) {
      this.answer.takenBy ??= new Set();
      this.answer.takenBy.add(own.clause);
      return own.clause.pattern;
    }
    const other = this.other.match(subject);
    return other.index < index ? other.clause.pattern : undefined;
  }

  /** Enters `subject` in the answer, if the changed clause raises it higher than any so far. */
  private trySubject(subject: string): void {
    const { changed, query, answer } = this;
    const text = this.own.subjects.comparable(subject);
    if (!matches(this.pattern, text) || (query.region && !matches(query.region, text))) return;
    if (this.blockerOf(subject, changed.index) || query.excluded?.(subject)) return;
    const witness = query.decide(subject);
    if (!witness) return;
    if (this.isWanted(witness.from, witness.to)) {
      if (this.mayImprove(witness)) answer.rise = witness;
    } else if (this.isWanted(changed.before.match(subject).row.level, changed.after.match(subject).row.level)) {
      answer.refuted.push(witness);
    }
  }

  private regions(within: Pattern): Language[] {
    const { pattern } = this;
    const { region = EVERYTHING } = this.query;
    const parts = [intendedLanguage(pattern), within.language(), intendedLanguage(region)];
    return this.own.subjects.universesOf(pattern).map((universe) => intersection([universe, ...parts]));
  }

  /** Searches the subjects that `otherPattern` decides in the other table. */
  private search(otherPattern: Pattern, row: OtherRow): void {
    let tried = 0;
    const isDone = (): boolean => tried >= MOST_REFUTED || !this.mayImprove(row);
    const blockerOf = (subject: string): Language | undefined => {
      const blocker = this.blockerOf(subject, row.index)?.language() ?? this.query.excluded?.(subject);
      if (blocker) return blocker;
      tried++;
      this.trySubject(subject);
      return isDone() ? undefined : sequence([subject]);
    };
    for (const region of this.regions(otherPattern)) {
      if (this.mayImprove(row)) unblockedWitness(region, blockerOf);
      tried = Math.min(tried, MOST_REFUTED - 1);
    }
  }
}
