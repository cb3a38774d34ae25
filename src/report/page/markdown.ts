import type { Prose } from "../../base/prose";
import { markdownText } from "../escape";
import { SUMMARY_BYTES } from "../markdown";
import { paragraphs } from "../markdown/syntax";
import type { Page, Row, Table } from ".";

/** Room for the headings and the notes. */
const FRAME_BYTES = 16_000;

const SIGNS = { red: "⛔ ", yellow: "⚠️ ", green: "" };

/** A pipe ends a cell even inside a code span, and renderers disagree about a backslash before an escaped one. */
const cell = (prose: Prose): string =>
  markdownText(prose)
    .replace(/\\(?=\|)/g, "\\u{5C}")
    .replaceAll("|", "\\|");

const line = (cells: string[]): string => `| ${cells.join(" | ")} |`;

function rowLine({ cells, details, isAlarming }: Row): string {
  const [first = "", ...rest] = cells.map(cell);
  return line([isAlarming ? `⚠️ ${first}` : first, ...rest, details.map(cell).join("<br>")]);
}

function tableMarkdown({ title, columns, rows, notes = [] }: Table, room: number): string {
  const lines: string[] = [];
  let spare = room;
  for (const row of rows) {
    const text = rowLine(row);
    spare -= Buffer.byteLength(text) + 1;
    if (spare < 0) break;
    lines.push(text);
  }
  const missing = rows.length - lines.length;
  return paragraphs(
    `#### ${title}`,
    [line(columns), line(columns.map(() => "---")), ...lines].join("\n"),
    missing > 0 && `**${missing} more rows did not fit.** The JSON report has them all.`,
    notes.map(markdownText).join(" "),
  );
}

/** Fits a job summary: each table gets an equal share of the room that those before it left. */
export function pageMarkdown({ title, result: [tone, word], headline, tables, notices }: Page): string {
  const shown = tables.filter(({ rows }) => rows.length > 0);
  let room = SUMMARY_BYTES - FRAME_BYTES;
  const sections = shown.map((table, index) => {
    const section = tableMarkdown(table, room / (shown.length - index));
    room -= Buffer.byteLength(section);
    return section;
  });
  const foot = notices.slice(-8).map((notice) => `<sub>${markdownText(notice)}</sub>`);
  const top = [`### Claude Code permissions: ${title}`, `${SIGNS[tone]}${word}: ${markdownText(headline)}.`];
  return `${paragraphs(...top, ...sections, ...foot)}\n`;
}
