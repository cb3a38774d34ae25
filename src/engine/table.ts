// A decision table: rows of clauses, of which the first that holds a subject decides it.
import { remember } from "../base/collections";
import type { Language } from "./patterns/language";
import type { Pattern } from "./patterns/pattern";
import type { PatternSet } from "./patterns/pattern-set";

export interface Clause {
  pattern: Pattern;
}

export interface Row<C extends Clause = Clause> {
  /** The whole part is the decision. A fraction orders rows that decide alike. */
  level: number;
  sets: readonly PatternSet<C>[];
  /** A witness from here tells little, so the row is searched only while there is no other. */
  isLastResort?: boolean;
}

export type ClauseOf<R extends Row> = R["sets"][number]["items"][number];

interface Match<R extends Row> {
  index: number;
  row: R;
  clause: ClauseOf<R>;
}

/** The strings that a table decides on. */
export interface Subjects {
  /** The form that patterns hold, such as lower case. */
  comparable(subject: string): string;
  /** The well-formed subjects, as languages to search in turn for a member of `pattern`. */
  universesOf(pattern: Pattern): Language[];
  /** A clause of `sets` that holds the comparable subject. */
  find<C extends Clause>(sets: readonly PatternSet<C>[], text: string): C | undefined;
}

/** The last row holds every subject. Two tables can be compared if they have the same rows in the same order. */
export class Table<R extends Row> {
  /** A search asks about each witness several times. */
  private readonly matches = new Map<string, Match<R>>();

  constructor(
    readonly rows: readonly R[],
    readonly subjects: Subjects,
  ) {}

  match(subject: string): Match<R> {
    return remember(this.matches, subject, () => this.firstMatch(subject));
  }

  private firstMatch(subject: string): Match<R> {
    const text = this.subjects.comparable(subject);
    for (const [index, row] of this.rows.entries()) {
      const clause = row.sets.length > 0 && this.subjects.find(row.sets, text);
      if (clause) return { index, row, clause };
    }
    throw new Error("The table's last row must hold every subject");
  }
}

/** Lower than any decision. */
export const NO_LEVEL = -1;

/** The table that decides everything lower than `table` does. Against it, each of the table's clauses is new. */
export function floorOf<R extends Row>({ rows, subjects }: Table<R>): Table<R> {
  const lowered = rows.map((row, index) => ({
    ...row,
    level: NO_LEVEL,
    sets: index < rows.length - 1 ? [] : row.sets,
  }));
  return new Table(lowered, subjects);
}
