// Tables for a spreadsheet, as RFC 4180 has them.
import { inert } from "../escape";

export type CsvRow = Readonly<Record<string, string | number | undefined>>;

/** A spreadsheet takes a cell that starts like this for a formula, a number or a date. An apostrophe keeps it text. */
const NOT_TEXT = /^\s*([=+\-@＝＋－＠]|[\d.,:/eE%\s-]+$)/;

function cell(value: string | number | undefined): string {
  if (typeof value !== "string") return String(value ?? "");
  const text = inert(value, Infinity);
  return `"${NOT_TEXT.test(text) ? "'" : ""}${text.replaceAll('"', '""')}"`;
}

export const csvText = (columns: readonly string[], rows: readonly CsvRow[]): string =>
  [columns, ...rows.map((row) => columns.map((column) => cell(row[column])))]
    .map((cells) => `${cells.join(",")}\r\n`)
    .join("");

export const INVENTORY_COLUMNS = ["kind", "name", "detail", "owner", "file", "line"];
