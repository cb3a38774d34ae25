// What the programs behind one shell rule can do, by the table in reach/programs.
import { once, remember } from "../base/collections";
import { anyArguments } from "../engine/patterns/command";
import { type Language, sequence, union } from "../engine/patterns/language";
import { builtIn, FILLER, matches, type Pattern } from "../engine/patterns/pattern";
import { languageOf } from "../engine/patterns/regexp";
import { MADE_UP, type Probes, probesFor } from "../reach/programs";
import { type Channel, comparable } from "./channels";

/** A rule's text up to its first wildcard, as its author spelled it. A rule with no wildcard has none. */
export function fixedStart({ isLiteral, prefix, sample }: Pattern): string | undefined {
  const wildcard = isLiteral ? -1 : sample.indexOf(FILLER, prefix.length);
  return wildcard < 0 ? undefined : sample.slice(0, wildcard);
}

const NONE: Probes = { runs: [], writes: [], sends: [], escapes: [] };
const known = new WeakMap<Pattern, Probes>();

export const probesOf = (rule: Pattern): Probes =>
  remember(known, rule, () => {
    const start = fixedStart(rule);
    return start === undefined ? NONE : probesFor(start);
  });

const anyWord = once(() => languageOf(/[a-z]+/));

/**
 * The commands like `probe`, which starts with a rule's own text and goes on with some made-up words.
 * Other words may stand in their place, so a guard that holds only the probe itself hides nothing.
 */
export function commandsLike(probe: string, channel: Channel, rule: Pattern, { mayGoOn = false } = {}): Pattern {
  const text = comparable(channel, probe);
  const own = fixedStart(rule)?.length ?? 0;
  // Where the rule asks for more text than the probe has, that may be quotes, or further arguments.
  const isOpen = mayGoOn && !matches(rule, text);
  const language = (): Language => {
    const word = isOpen ? union(["", "'", '"'].map((quote) => sequence([quote, anyWord(), quote]))) : anyWord();
    const pieces = text.slice(own).split(MADE_UP);
    const ending = pieces.flatMap((piece, index) => (index === 0 ? [piece] : [word, piece]));
    return sequence([text.slice(0, own), ...ending, isOpen ? anyArguments() : ""]);
  };
  return builtIn(`like ${own} ${isOpen} ${text}`, text.slice(0, own), language, probe);
}

/** The calls that would show an effect of `rule`. */
export function probePatterns(effect: "runs" | "sends" | "escapes", channel: Channel, rule: Pattern): Pattern[] {
  if (channel.family !== "command" || channel.parameter) return [];
  return probesOf(rule)[effect].map((probe) => commandsLike(probe, channel, rule, { mayGoOn: true }));
}
