// What a hook, server, setting or script was and is, as the rows of a small diff.
import type { Finding } from "../analyses/finding";
import { groupBy } from "../base/collections";
import { commandLine } from "../base/excerpt";
import { isRecord, textOf } from "../base/json";
import type { Prose } from "../base/prose";
import { redact } from "../base/redact";
import { shortened, visible } from "./escape";

/** A code block does not wrap, and a reviewer should not have to scroll to the end of a command. */
const ROW_WIDTH = 100;
const LONGEST_LINE = 4000;
const MOST_ROWS = 300;
const MOST_UNCHANGED = 6;

/** A longer quotation is easier to read in the diff than in a sentence. */
const LONGEST_QUOTE = 120;

interface Line {
  /** In JSON, the path to the value. */
  key: string;
  value: string;
  /** Unmasked, so that a new secret shows as a changed line. */
  written: string;
}

interface Change extends Line {
  mark: "-" | "+" | " ";
}

function fieldsOf(value: unknown, key = ""): [key: string, value: string][] {
  const members = isRecord(value) ? Object.entries(value) : [];
  if (members.length > 0) return members.flatMap(([name, member]) => fieldsOf(member, key ? `${key}.${name}` : name));
  if (!Array.isArray(value) || value.length === 0) return [[key, textOf(value)]];
  if (/(?:^|\.)args$/.test(key)) return [[key, commandLine(["", ...value]).trimStart()]];
  return value.flatMap((item) => fieldsOf(item, key));
}

function jsonFields(text: string): [string, string][] | undefined {
  try {
    return /^\s*[[{]/.test(text) ? fieldsOf(JSON.parse(text)) : undefined;
  } catch {
    return undefined;
  }
}

const plainLines = (text: string): [string, string][] =>
  text
    .replace(/\r?\n$/, "")
    .split(/\r?\n/)
    .map((line) => ["", line]);

/** The text is masked whole, because the names around a value tell whether it is a secret. */
function linesOf(text: string | undefined): Line[] {
  if (!text) return [];
  const [written, masked] = [text, redact(text)].map((each) => jsonFields(each) ?? plainLines(each));
  return (masked ?? []).map(([key, value], index) => ({ key, value, written: String(written?.[index]) }));
}

const marked = (lines: Line[], mark: Change["mark"]): Change[] => lines.map((line) => ({ ...line, mark }));

/** How many items two lists have in common at their start, and then at their end. */
function commonEnds<Item>(a: ArrayLike<Item>, b: ArrayLike<Item>): [start: number, end: number] {
  const shorter = Math.min(a.length, b.length);
  let [start, end] = [0, 0];
  while (start < shorter && a[start] === b[start]) start++;
  while (start + end < shorter && a[a.length - 1 - end] === b[b.length - 1 - end]) end++;
  return [start, end];
}

/** The lines of one key. Those of a script all have the key "", and their order matters. */
function changesOf(before: Line[], after: Line[], key: string): Change[] {
  const [was, now] = [before.map(({ written }) => written), after.map(({ written }) => written)];
  if (key) {
    const [kept, old] = [new Set(now), new Set(was)];
    const removed = before.filter(({ written }) => !kept.has(written));
    return [
      ...marked(removed, "-"),
      ...after.map((line): Change => ({ ...line, mark: old.has(line.written) ? " " : "+" })),
    ];
  }
  const [start, end] = commonEnds(was, now);
  return [
    ...marked(after.slice(Math.max(0, start - 2), start), " "),
    ...marked(before.slice(start, before.length - end), "-"),
    ...marked(after.slice(start, after.length - end), "+"),
    ...marked(after.slice(after.length - end).slice(0, 2), " "),
  ];
}

function compared(before: Line[], after: Line[]): Change[] {
  const [was, now] = [groupBy(before, ({ key }) => key), groupBy(after, ({ key }) => key)];
  const keys = [...new Set([...now.keys(), ...was.keys()])];
  const changes = keys.flatMap((key) => changesOf(was.get(key) ?? [], now.get(key) ?? [], key));
  let unchanged = 0;
  return changes.filter(({ mark }) => mark !== " " || ++unchanged <= MOST_UNCHANGED);
}

/** A line that is too long loses first what it has in common with the other side. */
function fitted(line: string, other = ""): string {
  if (line.length <= LONGEST_LINE) return line;
  const [start, end] = commonEnds(line, other);
  const [head, middle, tail] = [
    line.slice(0, start),
    line.slice(start, line.length - end),
    line.slice(line.length - end),
  ];
  return shortened(head, ROW_WIDTH * 2) + shortened(middle, LONGEST_LINE) + shortened(tail, ROW_WIDTH * 2);
}

const WRAP = new RegExp(`.{1,${ROW_WIDTH}}$|.{${ROW_WIDTH / 2},${ROW_WIDTH}} |.{${ROW_WIDTH}}`, "gu");
const shown = (line: string): string => visible(line.replaceAll("\t", "  "));

function rowsOf({ mark, key, value }: Change, other: Change | undefined): string[] {
  const lines = `${key && `${key}: `}${fitted(value, other?.value)}`.split("\n");
  return lines.flatMap((line, number) =>
    (shown(line).match(WRAP) ?? [""]).map((row, part) =>
      `${mark} ${part > 0 ? "  ↪ " : number > 0 ? "  " : ""}${row}`.trimEnd(),
    ),
  );
}

const spaced = (text: string): string => ` ${text.trim().replace(/\s+/g, " ")} `;

/** The finding's diff, masked, and its message to go with it. Where the message quotes all that changed, no rows. */
export function beforeAndAfter({ message, before, after }: Finding): { message: Prose; rows: string[] } {
  const changes = compared(linesOf(before), linesOf(after));
  const differing = changes.filter(
    ({ mark, key, value }) => mark !== " " && !(key === "type" && /^(?:command|stdio|http)$/.test(value)),
  );
  const quotes = message.flatMap((part) =>
    typeof part === "string" || part.quoted.length > LONGEST_QUOTE ? [] : spaced(part.quoted),
  );
  const isQuoted = ({ value }: Change): boolean => quotes.some((quote) => quote.includes(spaced(value)));
  if (differing.every(isQuoted) && !(before && after && differing.length > 0)) return { message, rows: [] };

  const sides = groupBy(changes, ({ mark, key }) => mark + key);
  const rows = changes.flatMap((change) =>
    rowsOf(change, sides.get((change.mark === "-" ? "+" : "-") + change.key)?.[0]),
  );
  if (rows.length > MOST_ROWS)
    rows.splice(MOST_ROWS / 2, rows.length - MOST_ROWS, `@@ ${rows.length - MOST_ROWS} more lines @@`);
  const added = spaced(changes.flatMap(({ mark, value }) => (mark === "-" ? [] : value)).join(" "));
  const brief = (quoted: string): string =>
    quoted.length > LONGEST_QUOTE && added.includes(spaced(quoted))
      ? `${redact(quoted)
          .slice(0, LONGEST_QUOTE / 2)
          .trimEnd()}…`
      : quoted;
  return { message: message.map((part) => (typeof part === "string" ? part : { quoted: brief(part.quoted) })), rows };
}
