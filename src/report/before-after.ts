// What a hook, server, setting or script was and is, as the rows of a small diff.
import type { Finding } from "../analyses/finding";
import { groupBy } from "../base/collections";
import type { Prose } from "../base/prose";
import { redact } from "../base/redact";
import { type ChangedLine, changedLines, commonEnds } from "./changed-lines";
import { shortened, visible } from "./escape";

/** A code block does not wrap, and a reviewer should not have to scroll to the end of a command. */
const ROW_WIDTH = 90;
const LONGEST_LINE = 4000;
const MOST_ROWS = 300;

/** A longer quotation is easier to read in the diff than in a sentence. */
const LONGEST_QUOTE = 120;
const ABRIDGED_QUOTE = 50;

/** A line that is too long loses first what it has in common with the other side. */
function fitted(line: string, other = ""): string {
  if (line.length <= LONGEST_LINE) return line;
  const [start, end] = commonEnds(line, other);
  const [head, tail] = [line.slice(0, start), line.slice(line.length - end)].map((it) => shortened(it, ROW_WIDTH * 2));
  return head + shortened(line.slice(start, line.length - end), LONGEST_LINE) + tail;
}

const WRAP = new RegExp(`.{1,${ROW_WIDTH}}$|.{8,${ROW_WIDTH}} |.{${ROW_WIDTH}}`, "gu");
const shown = (line: string): string => visible(line.replaceAll("\t", "  "));

function rowsOf({ mark, key, value }: ChangedLine, other: ChangedLine | undefined): string[] {
  const lines = `${key && `${key}: `}${fitted(value, other?.value)}`.split("\n");
  return lines.flatMap((line, number) =>
    (shown(line).match(WRAP) ?? [""]).map((row, part) =>
      `${mark} ${part > 0 ? "  ↪ " : number > 0 ? "  " : ""}${row}`.trimEnd(),
    ),
  );
}

/** In two long lines that are nearly the same, the few words that differ are hard to find. */
function differingWords(removed: ChangedLine, added: ChangedLine): string[] {
  const [was, now] = [removed.value.split(" "), added.value.split(" ")];
  const [start, end] = commonEnds(was, now);
  const [from, to] = [was, now].map((words) => words.slice(start, words.length - end).join(" ") || "(nothing)");
  const row = shown(`@@ ${from} → ${to} @@`);
  return added.value.length > ROW_WIDTH && from !== to && row.length <= ROW_WIDTH ? [row] : [];
}

function allRows(lines: ChangedLine[]): string[] {
  const sides = groupBy(lines, ({ mark, key }) => mark + key);
  const rows = lines.flatMap((line) => {
    const [removed = [], added = []] = [sides.get(`-${line.key}`), sides.get(`+${line.key}`)];
    const other = (line.mark === "-" ? added : removed)[0];
    const isOneEdit = line.mark === "+" && other && removed.length + added.length === 2;
    return [...rowsOf(line, other), ...(isOneEdit ? differingWords(other, line) : [])];
  });
  const excess = rows.length - MOST_ROWS;
  return excess > 0 ? rows.toSpliced(MOST_ROWS / 2, excess, `@@ ${excess} more lines @@`) : rows;
}

const spaced = (text: string): string => ` ${text.trim().replace(/\s+/g, " ")} `;

/** Of a hook or server that comes or goes, these fields say nothing about what it does. */
const isIncidental = ({ key, value }: ChangedLine): boolean =>
  /^(?:name|title|description|statusMessage|timeout)$/.test(key) ||
  (key === "type" && /^(?:command|stdio|http|sse)$/.test(value)) ||
  (/^(?:args|env|headers)$/.test(key) && /^(?:\[\]|\{\})$/.test(value));

/** The finding's diff, and its message to go with it. Nothing long is said twice. */
export function beforeAndAfter({ message, before, after }: Finding): { message: Prose; rows: string[] } {
  const isEdit = !!before && !!after;
  const lines = changedLines(before, after).filter((line) => isEdit || !isIncidental(line));
  const quotes = message.flatMap((part) => (typeof part === "string" ? [] : part.quoted));
  const shortQuotes = quotes.filter(({ length }) => length <= LONGEST_QUOTE).map(spaced);
  const quotesText = (text: string): boolean => shortQuotes.some((quote) => quote.includes(spaced(text)));
  const isQuoted = ({ key, value }: ChangedLine): boolean =>
    quotesText(value) && (/^(?:command|args|url|)$/.test(key) || quotesText(key));
  if (lines.every((line) => line.mark === " " || (!isEdit && isQuoted(line)))) return { message, rows: [] };

  const current = spaced(lines.flatMap(({ mark, value }) => (mark === "-" && isEdit ? [] : value)).join(" "));
  function abridged(quote: string): string {
    if (quote.length <= LONGEST_QUOTE || !current.includes(spaced(quote))) return quote;
    return `${redact(quote).slice(0, ABRIDGED_QUOTE).replace(/ \S*$/, " ")}…`;
  }
  return {
    message: message.map((part) => (typeof part === "string" ? part : { quoted: abridged(part.quoted) })),
    rows: allRows(lines),
  };
}
