import { remember } from "./collections";
import { secretsIn } from "./secrets";
import { whole } from "./secrets/substring";
import { looksLikePassword, MASK, type Secret } from "./secrets/values";

interface Range {
  start: number;
  end: number;
}

/** Where a secret is written. Quotes and line breaks inside it stay, so that the masked text has the same structure. */
function rangesOf({ value: { text, startOf, endOf } }: Secret): Range[] {
  const ranges: Range[] = [];
  for (let index = 0; index < text.length; index++) {
    const last = ranges.at(-1);
    if (text[index] === "\n") continue;
    if (last?.end === startOf(index)) last.end = endOf(index);
    else ranges.push({ start: startOf(index), end: endOf(index) });
  }
  return ranges;
}

/** In order, with those that touch joined. */
function merged<Item extends Range>(ranges: Item[]): Item[] {
  const result: Item[] = [];
  for (const range of ranges.toSorted((a, b) => a.start - b.start)) {
    const last = result.at(-1);
    if (last && range.start <= last.end) last.end = Math.max(last.end, range.end);
    else result.push(range);
  }
  return result;
}

function mask(text: string): string {
  let [result, done] = ["", 0];
  for (const { start, end } of merged(secretsIn(whole(text)).flatMap(rangesOf))) {
    result += text.slice(done, start) + MASK;
    done = end;
  }
  return result + text.slice(done);
}

const masked = new Map<string, string>();

/** Masks what is or may be a credential. Hosts, wildcards, substitutions, variables and line breaks all stay. */
export const redact = (text: string): string => remember(masked, text, () => mask(text));

/**
 * Tells `redact` to leave this sentence alone, because its quotations are masked already.
 * Masked again as one command, "`TOKEN=a` is new" could lose our own words.
 */
export function alreadyMasked(text: string): string {
  masked.set(text, text);
  return text;
}

const PLACEHOLDER =
  /your|example|placeholder|change.?(?:me|it|this)|replace|dummy|sample|insert|xxxx|\.\.\.|…|todo|[_-]here$/i;

/** The credentials that are plainly written into a text, each with a name that is safe to print. */
export function credentialsIn(text: string): (Range & { name: string })[] {
  return merged(
    secretsIn(whole(text)).flatMap(({ value, name, isDeclared }) => {
      const isReal = looksLikePassword(value.text.replace(/\s/g, "")) && !PLACEHOLDER.test(value.text);
      return isDeclared && isReal ? { start: value.startOf(0), end: value.endOf(value.text.length - 1), name } : [];
    }),
  );
}
