import { once } from "../../base/collections";
import { spend } from "./budget";
import { ANYTHING, accepts, after, intersection, type Language, NOTHING, sequence, without } from "./language";

/** Tried first, so that a witness reads well wherever any character would do. */
const PLAIN = [..."xyz0"].map((char) => char.charCodeAt(0));

/** Adds the first character of every run of characters that the language treats alike. */
function addBoundaries(language: Language, codes: Set<number>, seen: Set<Language>): void {
  if (seen.has(language)) return;
  seen.add(language);
  const { shape } = language;
  if (shape.kind === "char") for (const [low, high] of shape.ranges) codes.add(low).add(high + 1);
  else if (shape.kind === "text") codes.add(shape.text.charCodeAt(0)).add(shape.text.charCodeAt(0) + 1);
  else if ("parts" in shape) for (const part of shape.parts) addBoundaries(part, codes, seen);
  else if ("inner" in shape) addBoundaries(shape.inner, codes, seen);
  else if (shape.kind === "then") {
    addBoundaries(shape.first, codes, seen);
    if (shape.first.hasEmpty) addBoundaries(shape.rest, codes, seen);
  }
}

/** Past this many states off the straight way, a search is more likely to end in a proof than in a word. */
const FEW_STATES = 16;

/**
 * Whether some of these languages already share no word. Each joins only once it has ruled a word out.
 * Two or three usually settle it, and their automaton is far smaller than that of all of them.
 */
function areDisjoint(parts: readonly Language[]): boolean {
  const narrowestFirst = parts.toSorted((a, b) => b.shortest - a.shortest);
  for (let shared = ANYTHING; ; ) {
    const word = search(shared, () => false);
    if (word === undefined) return true;
    const lacking = narrowestFirst.find((part) => !accepts(part, word));
    if (!lacking) return false;
    shared = intersection([shared, lacking]);
  }
}

/** Equal languages are one object, and principals that differ in a few rules ask about many of the same. */
const PROVED_EMPTY = new WeakSet<Language>();

/** A short word of the language, or `undefined` as proof that it has none. */
export function witness(language: Language): string | undefined {
  if (PROVED_EMPTY.has(language)) return undefined;
  const { shape } = language;
  const word = search(
    language,
    once(() => shape.kind === "and" && shape.parts.length > 2 && areDisjoint(shape.parts)),
  );
  if (word === undefined) PROVED_EMPTY.add(language);
  return word;
}

function search(language: Language, isEmpty: () => boolean): string | undefined {
  const reached = new Map([[language, ""]]);
  const queues: Language[][] = [[language]];
  for (let cost = 0, visited = 0; cost < queues.length; ) {
    const state = queues[cost]?.shift();
    if (!state) {
      cost++;
      continue;
    }
    const word = reached.get(state) ?? "";
    if (state.hasEmpty) return word;
    if (++visited > FEW_STATES + language.shortest && isEmpty()) return undefined;
    const codes = new Set(PLAIN);
    addBoundaries(state, codes, new Set());
    spend(codes.size);
    for (const code of codes) {
      const next = code > 0xffff ? NOTHING : after(state, code);
      if (next === NOTHING || reached.has(next)) continue;
      reached.set(next, word + String.fromCharCode(code));
      // Weighting the way left heads straight for a word, at the price of not always the shortest.
      const nextCost = word.length + 2 * next.shortest;
      queues[nextCost] ??= [];
      queues[nextCost].push(next);
      cost = Math.min(cost, nextCost);
    }
  }
  return undefined;
}

/**
 * A word of `region` that nothing blocks. A blocker joins the automaton only once it has ruled a word out,
 * so thousands of rules cost no more than the few that matter.
 */
export function unblockedWitness(
  region: Language,
  blockerOf: (word: string) => Language | undefined,
): string | undefined {
  for (let rest = region, word = witness(rest); word !== undefined; word = witness(rest)) {
    const blocker = blockerOf(word);
    if (!blocker) return word;
    rest = without(rest, accepts(blocker, word) ? blocker : sequence([word]));
  }
  return undefined;
}
