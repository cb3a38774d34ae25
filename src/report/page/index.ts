// Tables of prose, which `audit`, `history` and `verify` print as text or as Markdown.
import { type Prose, say } from "../../base/prose";

export interface Row {
  cells: Prose[];
  /** Sentences that explain the cells. */
  details: Prose[];
  isAlarming?: boolean;
}

export interface Table {
  title: string;
  /** One for each cell, and a last one for the details. */
  columns: string[];
  rows: Row[];
  /** The first column heads the rows below it. */
  isGrouped?: boolean;
  notes?: Prose[];
}

export interface Page {
  /** The command that made it. */
  title: string;
  /** The word that opens the last line. */
  result: [tone: "red" | "yellow" | "green", word: string];
  headline: Prose;
  tables: Table[];
  notices: Prose[];
}

/** Keeps the first `most` rows, and says where the rest is. */
export function cutShort(most: number, table: Table): Table {
  const { rows, notes = [] } = table;
  if (rows.length <= most) return table;
  const more = say`${"--format json"} lists ${rows.length - most} more rows.`;
  return { ...table, rows: rows.slice(0, most), notes: [more, ...notes] };
}

export const sentences = (...parts: (Prose | false | undefined)[]): Prose[] => parts.filter((part) => !!part);
