import { once } from "../base/collections";

/** Finds the line, from 1, of an offset in `text`. */
export function lineFinder(text: string): (offset: number) => number {
  const ends = once(() => [...text.matchAll(/\n/g)].map(({ index }) => index));
  return (offset) => {
    let [low, high] = [0, ends().length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((ends()[middle] ?? 0) < offset) low = middle + 1;
      else high = middle;
    }
    return low + 1;
  };
}
