import { lowerBound, once } from "../base/collections";

/** Finds the line, from 1, of an offset in `text`. */
export function lineFinder(text: string): (offset: number) => number {
  const ends = once(() => [...text.matchAll(/\n/g)].map(({ index }) => index));
  return (offset) => lowerBound(ends(), offset) + 1;
}
