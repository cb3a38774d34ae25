import { once } from "../../base/collections";
import { spend } from "./budget";
import {
  ANYTHING,
  accepts,
  after,
  complement,
  intersection,
  type Language,
  NOTHING,
  sequence,
  without,
} from "./language";

/** Tried first, so that a witness reads well wherever any character would do. */
const PLAIN = "x".charCodeAt(0);
const DIGIT = "0".charCodeAt(0);

/** A character from each set of characters that the language treats alike at its start. */
function charactersToTry(language: Language): number[] {
  const required = partsOf(language).find(isText)?.shape;
  if (required?.kind === "text") return [required.text.charCodeAt(0)];

  const spelledOut = new Set<number>();
  const rangeStarts = new Set([PLAIN, DIGIT]);
  // A set's loop also visits what is added meanwhile.
  const parts = new Set([language]);
  for (const { shape } of parts) {
    if (shape.kind === "char") for (const range of shape.ranges) rangeStarts.add(range[0]).add(range[1] + 1);
    else if (shape.kind === "text") spelledOut.add(shape.text.charCodeAt(0));
    else if (shape.kind === "or" || shape.kind === "and") for (const part of shape.parts) parts.add(part);
    else if (shape.kind === "not" || shape.kind === "repeat") parts.add(shape.inner);
    else if (shape.kind === "then") parts.add(shape.first).add(shape.first.hasEmpty ? shape.rest : shape.first);
  }
  const codes = new Set<number>();
  for (let code of rangeStarts) {
    while (spelledOut.has(code)) code++;
    if (code <= 0xffff) codes.add(code);
  }
  return [...codes, ...spelledOut];
}

/** The languages whose intersection this is. */
const partsOf = (language: Language): readonly Language[] =>
  language.shape.kind === "and" ? language.shape.parts : [language];

const narrowestFirst = (language: Language): Language[] =>
  partsOf(language).toSorted((a, b) => b.shortest - a.shortest);

const isText = ({ shape }: Language): boolean => shape.kind === "text";

/** A search that has visited this many more states than its shortest word has characters will likely find no word. */
const FEW_STATES = 16;

/**
 * Whether some of these languages already share no word. Each joins only once it has ruled a word out.
 * Two or three usually settle it, and their automaton is far smaller than that of all of them.
 */
function areDisjoint(parts: readonly Language[]): boolean {
  for (let shared = ANYTHING; ; ) {
    const word = search(shared, () => false);
    if (word === undefined) return true;
    const lacking = parts.find((part) => !accepts(part, word));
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
    once(() => shape.kind === "and" && shape.parts.length > 2 && areDisjoint(narrowestFirst(language))),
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
    const codes = charactersToTry(state);
    spend(codes.length);
    for (const code of codes) {
      const next = after(state, code);
      if (next === NOTHING || reached.has(next)) continue;
      reached.set(next, word + String.fromCharCode(code));
      // Counting the characters still needed twice finds a word sooner, though not always the shortest.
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
  const parts = narrowestFirst(region);
  for (let [rest = region] = parts, word = witness(rest); word !== undefined; word = witness(rest)) {
    const lacking = parts.find((part) => !accepts(part, word));
    const blocker = lacking ? complement(lacking) : blockerOf(word);
    if (!blocker) return word;
    rest = without(rest, accepts(blocker, word) ? blocker : sequence([word]));
  }
  return undefined;
}
