import { remember } from "../base/collections";

/** `remember`, for a map that lives as long as the process. `history` goes through many commits, so it has a bound. */
export function rememberUpTo<K, V>(most: number, map: Map<K, V>, key: K, make: () => V): V {
  if (map.size > most) map.clear();
  return remember(map, key, make);
}
