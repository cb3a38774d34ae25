/** Parses a text once, though base and head both hold it. It keeps the last two texts of each path. */
export function cachedByText<T, Rest extends unknown[]>(
  parse: (file: string, text: string, ...rest: Rest) => Promise<T>,
): typeof parse {
  const known = new Map<string, { text: string; parsed: Promise<T> }[]>();
  return (file, text, ...rest) => {
    const entries = known.get(file) ?? [];
    const entry = entries.find((it) => it.text === text) ?? { text, parsed: parse(file, text, ...rest) };
    known.set(file, [entry, ...entries.filter((it) => it !== entry).slice(0, 1)]);
    return entry.parsed;
  };
}
