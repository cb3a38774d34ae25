import { groupBy, lowerBound, once, remember } from "../../base/collections";
import { matches, mayMeet, type Pattern } from "./pattern";

const GRAM = 4;
const SCANNED_UP_TO = 64;

/** Items that each hold a pattern, indexed so that a question touches only those that could matter. */
export class PatternSet<T extends { pattern: Pattern }> {
  constructor(readonly items: readonly T[]) {}

  private readonly byKey = once(() => new Map(this.items.map((item) => [item.pattern.key, item])));
  private readonly byPrefix = once(() => groupBy(this.items, ({ pattern }) => pattern.prefix));
  private readonly prefixes = once(() => [...this.byPrefix().keys()].sort());
  private readonly prefixLengths = once(() =>
    [...new Set(this.prefixes().map(({ length }) => length))].sort((a, b) => a - b),
  );

  /** Files each item under the rarest run of characters that all of its members contain. */
  private readonly byGram = once(() => {
    const buckets = new Map<string, T[]>();
    for (const item of this.items) {
      let rarest = "";
      let fewest = Infinity;
      for (const text of item.pattern.literals) {
        for (let start = text.length - GRAM; start >= 0 && fewest > 0; start--) {
          const gram = text.slice(start, start + GRAM);
          const count = buckets.get(gram)?.length ?? 0;
          if (count < fewest) [rarest, fewest] = [gram, count];
        }
      }
      remember(buckets, rarest, () => []).push(item);
    }
    return buckets;
  });

  withKey(key: string): T | undefined {
    return this.items.length === 0 ? undefined : this.byKey().get(key);
  }

  /** An item whose pattern matches `text`, and that `accept` agrees to. */
  find(text: string, accept: (item: T) => boolean = () => true): T | undefined {
    const isMatch = (item: T): boolean => matches(item.pattern, text) && accept(item);
    if (this.items.length <= SCANNED_UP_TO) return this.items.find(isMatch);
    const buckets = this.byGram();
    let found = buckets.get("")?.find(isMatch);
    for (let start = 0; !found && start + GRAM <= text.length; start++) {
      found = buckets.get(text.slice(start, start + GRAM))?.find(isMatch);
    }
    return found;
  }

  /** Every item that may share a member with `pattern`: those with another literal prefix cannot. */
  meeting(pattern: Pattern): readonly T[] {
    if (this.items.length <= SCANNED_UP_TO) return this.items.filter((item) => mayMeet(item.pattern, pattern));
    return this.groupsMeeting(pattern).flat();
  }

  /** The same items, in order and grouped by prefix. A group is the same array each time. */
  groupsMeeting({ prefix }: Pattern): (readonly T[])[] {
    const sorted = this.prefixes();
    const start = lowerBound(sorted, prefix);
    let end = start;
    while (sorted[end]?.startsWith(prefix)) end++;
    const shorter = this.prefixLengths()
      .filter((length) => length < prefix.length)
      .map((length) => prefix.slice(0, length));
    return [...shorter, ...sorted.slice(start, end)]
      .map((key) => this.byPrefix().get(key))
      .filter((group) => group !== undefined);
  }
}
