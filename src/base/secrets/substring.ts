/** A part of a text, less its quotes and escapes, that knows where each of its characters was written. */
export interface Substring {
  text: string;
  /** The offset in the whole text at which a character starts, with any backslash before it. */
  startOf(index: number): number;
  endOf(index: number): number;
  /** The shell expands nothing in it. */
  isLiteral?: boolean;
}

export const whole = (text: string): Substring => ({ text, startOf: (index) => index, endOf: (index) => index + 1 });

export const slice = ({ text, startOf, endOf, isLiteral }: Substring, from: number, to?: number): Substring => ({
  isLiteral,
  text: text.slice(from, to),
  startOf: (index) => startOf(from + index),
  endOf: (index) => endOf(from + index),
});

export function concat(parts: Substring[]): Substring {
  if (parts.length === 1 && parts[0]) return parts[0];
  const [starts, ends]: [number[], number[]] = [[], []];
  for (const { text, startOf, endOf } of parts) {
    for (let index = 0; index < text.length; index++) {
      starts.push(startOf(index));
      ends.push(endOf(index));
    }
  }
  const text = parts.map((part) => part.text).join("");
  return { text, startOf: (index) => starts[index] ?? 0, endOf: (index) => ends[index] ?? 0 };
}

/** Each match of `escapes`, a backslash and one character, becomes the character that it stands for. */
export function unescaped(source: Substring, escapes: RegExp, meanings: Record<string, string> = {}): Substring {
  const parts: Substring[] = [];
  let done = 0;
  for (const { 0: pair, index } of source.text.matchAll(escapes)) {
    const text = meanings[pair] ?? pair.slice(1);
    parts.push(slice(source, done, index), {
      text,
      startOf: () => source.startOf(index),
      endOf: () => source.endOf(index + 1),
    });
    done = index + 2;
  }
  return concat([...parts, slice(source, done)]);
}

/** The first group of each match of `pattern`, which has the flags `d` and `g`. */
export const partsIn = (source: Substring, pattern: RegExp): Substring[] =>
  [...source.text.matchAll(pattern)].map(({ indices }) => slice(source, ...(indices?.[1] ?? [0, 0])));

/** The named groups of each match of `pattern`, which has the flags `d` and `g`. */
export function* groupsIn(source: Substring, pattern: RegExp): Generator<Partial<Record<string, Substring>>> {
  for (const { indices } of source.text.matchAll(pattern)) {
    const groups = Object.entries(indices?.groups ?? {});
    yield Object.fromEntries(groups.flatMap(([name, range]) => (range ? [[name, slice(source, ...range)]] : [])));
  }
}
