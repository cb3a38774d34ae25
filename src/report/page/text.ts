import type { Prose } from "../../base/prose";
import { type Paint, painter } from "../colour";
import { logText } from "../escape";
import type { Page, Row, Table } from ".";

/** A longer cell does not widen its column. */
const WIDEST_CELL = 48;

/** A cell that is one quotation needs no quote marks. A `::` at the start of a line would be a runner's command. */
const cellText = (cell: Prose): string => logText(cell).replace(/^`([^`\s:][^`]*)`$/, "$1");

function tableText({ title, columns, rows, isGrouped, notes = [] }: Table, paint: Paint): string {
  const [first, indent] = isGrouped ? [1, "    "] : [0, "  "];
  const heads = columns.slice(first, -1);
  const texts = rows.map(({ cells }) => cells.slice(first).map(cellText));
  const widths = heads.map((head, column) =>
    texts
      .map((cells) => cells[column]?.length ?? 0)
      .reduce((width, length) => (length > WIDEST_CELL ? width : Math.max(width, length)), head.length),
  );
  const aligned = (cells: string[] = []): string =>
    indent +
    cells
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join("  ")
      .trimEnd();
  const rowText = ({ cells: [heading = []], details, isAlarming }: Row, index: number): string[] => [
    ...(isGrouped && heading.length > 0 ? [`  ${paint("bold", cellText(heading))}`] : []),
    isAlarming ? paint("red", aligned(texts[index])) : aligned(texts[index]),
    ...details.map((detail) => `${indent}  ${paint("dim", logText(detail))}`),
  ];
  return [
    paint("bold", title.toUpperCase()),
    ...(heads.length > 1 ? [paint("cyan", aligned(heads))] : []),
    ...rows.flatMap(rowText),
    ...notes.map((note) => `  ${paint("dim", `= ${logText(note)}`)}`),
  ].join("\n");
}

export function pageText({ result, headline, tables, notices }: Page, colour = false): string {
  const paint = painter(colour);
  const ending = [
    `${paint(...result)}: ${logText(headline)}.`,
    ...notices.map((notice) => paint("dim", logText(notice))),
  ];
  const shown = tables.filter(({ rows }) => rows.length > 0).map((table) => tableText(table, paint));
  return `${[...shown, ending.join("\n")].join("\n\n")}\n`;
}
