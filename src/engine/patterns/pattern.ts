import { once } from "../../base/collections";
import {
  ANYTHING,
  accepts,
  complement,
  following,
  intersection,
  type Language,
  NOTHING,
  sequence,
  union,
  without,
} from "./language";
import { witness } from "./witness";

/** What a sample has in place of each wildcard. */
export const FILLER = "anything";

/** A set of commands, paths, hosts or names. All but `language` are shortcuts that spare building it. */
export interface Pattern {
  /** Equal keys mean equal sets. Respellings share a key. */
  key: string;
  /** Every member starts with this. */
  prefix: string;
  /** Every member contains each of these. */
  literals: readonly string[];
  /** `prefix` is the only member. */
  isLiteral?: boolean;
  /** A typical member, spelled as its author would. */
  sample: string;
  language(): Language;
  /** The members that its author meant, where the syntax also lets in an accident. */
  intended?(): Language;
}

export const EVERYTHING: Pattern = { key: "*", prefix: "", literals: [], sample: FILLER, language: () => ANYTHING };

export const literalKey = (text: string): string => `=${text}`;

export function literal(text: string): Pattern {
  const language = once(() => sequence([text]));
  return { key: literalKey(text), prefix: text, literals: [text], isLiteral: true, sample: text, language };
}

/** The texts in order, with anything at all between each two. */
export function wildcard(texts: readonly string[]): Pattern {
  const [prefix = "", ...rest] = texts;
  if (rest.length === 0) return literal(prefix);
  const language = once(() => sequence([prefix, ...rest.flatMap((text) => [ANYTHING, text])]));
  return { key: `*${JSON.stringify(texts)}`, prefix, literals: texts, sample: texts.join(FILLER), language };
}

/** A pattern from one of our own tables. */
export function builtIn(key: string, prefix: string, language: () => Language, sample = prefix): Pattern {
  return { key: `#${key}`, prefix, literals: [prefix], sample, language: once(language) };
}

export function matches(pattern: Pattern, text: string): boolean {
  if (pattern.isLiteral) return text === pattern.prefix;
  return (
    text.startsWith(pattern.prefix) &&
    pattern.literals.every((part) => text.includes(part)) &&
    accepts(pattern.language(), text)
  );
}

export const mayMeet = (a: Pattern, b: Pattern): boolean =>
  a.prefix.startsWith(b.prefix) || b.prefix.startsWith(a.prefix);

/** A finer test than `mayMeet`, and cheap when one `known` pattern is held against many others. */
export const mayReach = (known: Pattern, other: Pattern): boolean =>
  mayMeet(known, other) && following(known.language(), other.prefix) !== NOTHING;

/** A quick proof of `includes`: whatever starts as `part` does is in `whole`. */
export const plainlyIncludes = (whole: Pattern, part: Pattern): boolean =>
  following(whole.language(), part.prefix) === ANYTHING;

export const intendedLanguage = (pattern: Pattern): Language => pattern.intended?.() ?? pattern.language();

export function overlaps(a: Pattern, b: Pattern): boolean {
  return mayMeet(a, b) && witness(intersection([a.language(), b.language()])) !== undefined;
}

export function includes(whole: Pattern, part: Pattern): boolean {
  if (part.isLiteral) return matches(whole, part.prefix);
  return mayMeet(whole, part) && witness(without(intendedLanguage(part), whole.language())) === undefined;
}

/** Whatever none of `patterns` matches. */
export function allBut(label: string, patterns: readonly Pattern[]): Pattern {
  const key = `${label} ${patterns.map((pattern) => pattern.key).sort()}`;
  return builtIn(key, "", () => complement(union(patterns.map((pattern) => pattern.language()))));
}
