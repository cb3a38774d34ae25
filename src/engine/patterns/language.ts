// Regular languages with intersection and complement, by Brzozowski's derivatives. Equal languages share one
// object, so derivatives are the states of an automaton that is built only as far as a question walks it.
import { spend } from "./budget";

/** Inclusive ranges of UTF-16 code units. */
export type Ranges = readonly (readonly [low: number, high: number])[];

type Shape =
  | { kind: "nothing" | "empty" }
  | { kind: "char"; ranges: Ranges; isNegated: boolean }
  | { kind: "text"; text: string; rest: Language }
  | { kind: "then"; first: Language; rest: Language }
  | { kind: "or" | "and"; parts: readonly Language[] }
  | { kind: "not" | "repeat"; inner: Language };

export interface Language {
  readonly id: number;
  readonly shape: Shape;
  readonly hasEmpty: boolean;
  /** No word is shorter than this. */
  readonly shortest: number;
  derivatives?: Map<number, Language>;
}

const MOST_SHARED = 300_000;
const shared = new Map<string, Language>();
let lastId = 0;

function share(key: string, shape: Shape, hasEmpty: boolean, shortest: number): Language {
  let language = shared.get(key);
  if (!language) {
    // Forgetting costs some sharing and no correctness, and bounds memory over many repositories.
    if (shared.size > MOST_SHARED) shared.clear();
    language = { id: ++lastId, shape, hasEmpty, shortest, derivatives: undefined };
    shared.set(key, language);
  }
  return language;
}

export const NOTHING = share("nothing", { kind: "nothing" }, false, Infinity);
const EMPTY = share("empty", { kind: "empty" }, true, 0);
export const ANYTHING = share("anything", { kind: "not", inner: NOTHING }, true, 0);

export const charIn = (ranges: Ranges, isNegated = false): Language =>
  share(`${isNegated ? "^" : "["}${ranges}`, { kind: "char", ranges, isNegated }, false, 1);

export const anyCharBut = (char: string): Language => charIn([[char.charCodeAt(0), char.charCodeAt(0)]], true);

function then(first: Language, rest: Language): Language {
  if (first === NOTHING || rest === NOTHING) return NOTHING;
  if (first === EMPTY) return rest;
  if (rest === EMPTY) return first;
  const hasEmpty = first.hasEmpty && rest.hasEmpty;
  return share(`${first.id}.${rest.id}`, { kind: "then", first, rest }, hasEmpty, first.shortest + rest.shortest);
}

/** Long texts are cut up, so that a derivative copies little. */
const LONGEST_TEXT = 64;

function textThen(text: string, rest: Language): Language {
  if (text === "" || rest === NOTHING) return rest;
  return share(`${rest.id}"${text}`, { kind: "text", text, rest }, false, text.length + rest.shortest);
}

/** The parts one after another. A string stands for itself. */
export function sequence(parts: readonly (Language | string)[]): Language {
  return parts.reduceRight<Language>((rest, part) => {
    if (typeof part !== "string") return then(part, rest);
    let tail = rest;
    for (let end = part.length; end > 0; end -= LONGEST_TEXT) {
      tail = textThen(part.slice(Math.max(0, end - LONGEST_TEXT), end), tail);
    }
    return tail;
  }, EMPTY);
}

const byId = (a: Language, b: Language): number => a.id - b.id;

// Most of a search's time goes here, so this is written out in plain loops.
function combine(kind: "or" | "and", given: readonly Language[]): Language {
  const isUnion = kind === "or";
  const neutral = isUnion ? NOTHING : ANYTHING;
  const absorbing = isUnion ? ANYTHING : NOTHING;
  if (given.length <= 1) return given[0] ?? neutral;
  const distinct = new Set<Language>();
  for (const language of given) {
    if (language === absorbing) return absorbing;
    if (language.shape.kind === kind) for (const part of language.shape.parts) distinct.add(part);
    else if (language !== neutral) distinct.add(language);
  }
  spend(distinct.size);
  const parts = [...distinct].sort(byId);
  if (parts.length <= 1) return parts[0] ?? neutral;
  let { hasEmpty, shortest } = neutral;
  let key: string = kind;
  for (const part of parts) {
    if (part.shape.kind === "not" && distinct.has(part.shape.inner)) return absorbing;
    hasEmpty = isUnion ? hasEmpty || part.hasEmpty : hasEmpty && part.hasEmpty;
    shortest = isUnion ? Math.min(shortest, part.shortest) : Math.max(shortest, part.shortest);
    key += `,${part.id}`;
  }
  return share(key, { kind, parts }, hasEmpty, shortest);
}

export const union = (parts: readonly Language[]): Language => combine("or", parts);
export const intersection = (parts: readonly Language[]): Language => combine("and", parts);
export const optional = (inner: Language): Language => union([EMPTY, inner]);
export const repeat = (inner: Language): Language => share(`*${inner.id}`, { kind: "repeat", inner }, true, 0);

export function complement(inner: Language): Language {
  if (inner === NOTHING) return ANYTHING;
  if (inner.shape.kind === "not") return inner.shape.inner;
  return share(`!${inner.id}`, { kind: "not", inner }, !inner.hasEmpty, inner.hasEmpty ? 1 : 0);
}

export const without = (whole: Language, part: Language): Language => intersection([whole, complement(part)]);

/** What may follow the character `code` in the language's words. */
export function after(language: Language, code: number): Language {
  const { shape } = language;
  if (shape.kind === "char") {
    return shape.ranges.some((range) => range[0] <= code && code <= range[1]) === shape.isNegated ? NOTHING : EMPTY;
  }
  if (shape.kind === "text" && shape.text.charCodeAt(0) !== code) return NOTHING;
  if (language === ANYTHING) return ANYTHING;
  language.derivatives ??= new Map();
  let derivative = language.derivatives.get(code);
  if (!derivative) {
    derivative = derive(language, code);
    language.derivatives.set(code, derivative);
  }
  return derivative;
}

function derive(language: Language, code: number): Language {
  const { shape } = language;
  switch (shape.kind) {
    case "text":
      return textThen(shape.text.slice(1), shape.rest);
    case "then": {
      const within = then(after(shape.first, code), shape.rest);
      return shape.first.hasEmpty ? union([within, after(shape.rest, code)]) : within;
    }
    case "or":
    case "and": {
      const parts: Language[] = [];
      for (const part of shape.parts) {
        const derivative = after(part, code);
        if (derivative !== NOTHING) parts.push(derivative);
        else if (shape.kind === "and") return NOTHING;
      }
      return combine(shape.kind, parts);
    }
    case "not":
      return complement(after(shape.inner, code));
    case "repeat":
      return then(after(shape.inner, code), language);
    default:
      return NOTHING;
  }
}

/** What may follow `start` in the language's words. */
export function following(language: Language, start: string): Language {
  let state = language;
  for (let index = 0; index < start.length && state !== NOTHING && state !== ANYTHING; ) {
    const { shape } = state;
    const skips = shape.kind === "text" && start.startsWith(shape.text, index);
    state = skips ? shape.rest : after(state, start.charCodeAt(index));
    index += skips ? shape.text.length : 1;
  }
  return state;
}

export const accepts = (language: Language, word: string): boolean => following(language, word).hasEmpty;
