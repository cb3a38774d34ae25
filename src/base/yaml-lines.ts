import { once } from "./collections";

type LineFinder = (path: readonly (string | number)[], entry?: string) => number;

/** A colon ends a key only before a space, so `lint:fix` is one key. */
const keyOn = (line: string): string => (line.split(/:(?:\s|$)/, 1)[0] ?? "").trim().replace(/^["']|["']$/g, "");

/**
 * Finds lines in YAML by indentation, which needs no parser and also works on text that had to be repaired.
 * A flow collection counts as one value.
 */
export function yamlLineFinder(lines: readonly string[], firstLine: number): LineFinder {
  const children = once(() => childrenOf(lines, firstLine));
  return ([key, ...rest], entry) => {
    const child = key === undefined ? undefined : children().get(key);
    if (child) return child(rest, entry);
    return firstLine + Math.max(0, entry ? lines.findIndex((line) => line.includes(entry)) : 0);
  };
}

/** The keys of a map, or the items of a list. A list may stand as far left as its key. */
function childrenOf(lines: readonly string[], firstLine: number): Map<string | number, LineFinder> {
  const indents = lines.map((line) => (/^\s*(#|$)/.test(line) ? undefined : line.search(/\S/)));
  const top = indents.findIndex((indent) => indent !== undefined);
  const isItem = (at: number): boolean => /^\s*-(\s|$)/.test(lines[at] ?? "");
  const starts = [...lines.keys()].filter(
    (at) => top >= 0 && indents[at] === indents[top] && isItem(at) === isItem(top),
  );
  return new Map(
    starts.map((start, index) => {
      const [first = "", ...rest] = lines.slice(start, starts[index + 1]);
      // The child keeps its first line, with the dash blanked out or the key commented out.
      const lineOf = yamlLineFinder(
        [isItem(start) ? first.replace("-", " ") : `#${first}`, ...rest],
        firstLine + start,
      );
      return [isItem(start) ? index : keyOn(first), lineOf];
    }),
  );
}
