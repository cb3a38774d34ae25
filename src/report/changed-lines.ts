// Two texts compared line by line, and masked. JSON gets a line for each value, so that its layout does not matter.
import { groupBy } from "../base/collections";
import { commandLine } from "../base/excerpt";
import { isRecord, jsonIn, textOf } from "../base/json";
import { redact } from "../base/redact";

const MOST_UNCHANGED = 6;

/** More removed lines than these go last, so that they do not push the added ones out of sight. */
const FEW_LINES = 6;

interface Line {
  /** In JSON, the path to the value. */
  key: string;
  value: string;
  /** Unmasked, so that a new secret shows as a changed line. */
  written: string;
}

export interface ChangedLine extends Line {
  mark: "-" | "+" | " ";
}

function fieldsOf(value: unknown, key = ""): [key: string, value: string][] {
  const members = isRecord(value) ? Object.entries(value) : [];
  if (members.length > 0) return members.flatMap(([name, member]) => fieldsOf(member, key ? `${key}.${name}` : name));
  if (!Array.isArray(value) || value.length === 0) return [[key, textOf(value)]];
  if (/(?:^|\.)args$/.test(key)) return [[key, commandLine(["", ...value]).trimStart()]];
  return value.flatMap((item) => fieldsOf(item, key));
}

const plainLines = (text: string): [string, string][] =>
  text
    .replace(/\r?\n$/, "")
    .split(/\r?\n/)
    .map((line) => ["", line]);

/** The text is masked whole, because the names around a value tell whether it is a secret. */
function linesOf(text: string | undefined): Line[] {
  if (!text) return [];
  const [written, masked] = [text, redact(text)].map((each) => {
    const json = jsonIn(each);
    return json ? fieldsOf(json) : plainLines(each);
  });
  return (masked ?? []).map(([key, value], index) => ({ key, value, written: String(written?.[index]) }));
}

const marked = (lines: Line[], mark: ChangedLine["mark"]): ChangedLine[] => lines.map((line) => ({ ...line, mark }));

/** How many items two lists have in common at their start, and then at their end. */
export function commonEnds<Item>(a: ArrayLike<Item>, b: ArrayLike<Item>): [start: number, end: number] {
  const shorter = Math.min(a.length, b.length);
  let [start, end] = [0, 0];
  while (start < shorter && a[start] === b[start]) start++;
  while (start + end < shorter && a[a.length - 1 - end] === b[b.length - 1 - end]) end++;
  return [start, end];
}

/** The lines of one key. Those of a script all have the key "", and their order matters. */
function changesOf(before: Line[], after: Line[], key: string): ChangedLine[] {
  const [was, now] = [before.map(({ written }) => written), after.map(({ written }) => written)];
  if (key) {
    const [kept, old] = [new Set(now), new Set(was)];
    const removed = before.filter(({ written }) => !kept.has(written));
    return [
      ...marked(removed, "-"),
      ...after.map((line): ChangedLine => ({ ...line, mark: old.has(line.written) ? " " : "+" })),
    ];
  }
  const [start, end] = commonEnds(was, now);
  const removed = marked(before.slice(start, before.length - end), "-");
  const added = marked(after.slice(start, after.length - end), "+");
  return [
    ...marked(after.slice(Math.max(0, start - 2), start), " "),
    ...(removed.length > FEW_LINES ? [...added, ...removed] : [...removed, ...added]),
    ...marked(after.slice(after.length - end).slice(0, 2), " "),
  ];
}

const byKey = (text: string | undefined): Map<string, Line[]> => groupBy(linesOf(text), ({ key }) => key);

export function changedLines(before: string | undefined, after: string | undefined): ChangedLine[] {
  const [was, now] = [byKey(before), byKey(after)];
  const keys = [...new Set([...now.keys(), ...was.keys()])];
  const changes = keys.flatMap((key) => changesOf(was.get(key) ?? [], now.get(key) ?? [], key));
  let unchanged = 0;
  return changes.filter(({ mark }) => mark !== " " || ++unchanged <= MOST_UNCHANGED);
}
