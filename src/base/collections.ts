/** A `Map` or a `WeakMap`. */
interface Store<K, V> {
  get(key: K): V | undefined;
  set(key: K, value: V): unknown;
}

/** The value that `map` holds for `key`, made on first use. */
export function remember<K, V>(map: Store<K, V>, key: K, make: () => V): V {
  const known = map.get(key);
  if (known !== undefined) return known;
  const value = make();
  map.set(key, value);
  return value;
}

/** The same, for a value that depends on two keys. An entry keeps no key alive that is an object. */
export function rememberPair<A extends object, B, V>(map: WeakMap<A, Store<B, V>>, a: A, b: B, make: () => V): V {
  const byB = remember(map, a, () => (typeof b === "object" ? new WeakMap() : new Map()) as Store<B, V>);
  return remember(byB, b, make);
}

/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<K, V>(items: Iterable<V>, keyOf: (item: V) => K): Map<K, [V, ...V[]]> {
  const groups = new Map<K, [V, ...V[]]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** Runs `make` when the value is first needed, and only then. */
export function once<V>(make: () => V): () => V {
  let made: { value: V } | undefined;
  return () => {
    made ??= { value: make() };
    return made.value;
  };
}

/** The index of the first item that does not sort before `wanted`. */
export function lowerBound<T extends string | number>(sorted: readonly T[], wanted: T): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((sorted[middle] as T) < wanted) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The first item with each key. */
export const distinctBy = <V>(items: Iterable<V>, keyOf: (item: V) => unknown): V[] =>
  [...groupBy(items, keyOf).values()].map(([first]) => first);

const ids = new WeakMap<object, number>();
let lastId = 0;

/** A number that stands for the object itself in a string key. */
export const idOf = (item: object): number => remember(ids, item, () => ++lastId);
