// What the programs behind one shell rule can do, by the table in reach/programs.
import { remember } from "../base/collections";
import { anyArguments } from "../engine/patterns/command";
import { type Language, sequence, union } from "../engine/patterns/language";
import { builtIn, FILLER, literal, matches, type Pattern } from "../engine/patterns/pattern";
import { type Probes, probesFor } from "../reach/programs";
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

/** The set of this one command. */
export const justCommand = (channel: Channel, command: string): Pattern => ({
  ...literal(comparable(channel, command)),
  sample: command,
});

/** The calls that would show an effect of `rule`. Where the rule asks for more text, that may follow the probe. */
export function probePatterns(effect: "runs" | "sends" | "escapes", channel: Channel, rule: Pattern): Pattern[] {
  if (channel.family !== "command" || channel.parameter) return [];
  return probesOf(rule)[effect].map((probe) => {
    const text = comparable(channel, probe);
    if (matches(rule, text)) return justCommand(channel, probe);
    const spellings = [FILLER, `'${FILLER}'`, `"${FILLER}"`].map((word) => sequence([text.replace(FILLER, word)]));
    const language = (): Language => sequence([union(spellings), anyArguments()]);
    return builtIn(`probe ${text}`, text.slice(0, text.indexOf(" ") + 1), language, probe);
  });
}
