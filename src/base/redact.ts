import { remember } from "./collections";
import { secretsIn } from "./secrets";
import { namesProgramWithSecret } from "./secrets/programs";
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

const HINT =
  /[=@"'|<]|: |:\/\/| -h\b|pass|pw|token|secret|key|auth|cred|cookie|bearer|basic|jwt|salt|set | --(?:pat|sig|header|session|code|pin|dsn)/i;
const LONG_WORD = /(?=[A-Za-z]{0,15}\d)[A-Za-z\d]{12}|[A-Za-z]{20}|[A-Z]{16}/;

/** Most texts are plain rules, paths and ids, which are not worth a search. */
const mayHoldSecret = (text: string): boolean =>
  !/^[\da-f]+$/.test(text) && (HINT.test(text) || LONG_WORD.test(text) || namesProgramWithSecret(text));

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
export const redact = (text: string): string => remember(masked, text, () => (mayHoldSecret(text) ? mask(text) : text));

/** For a sentence whose quotations are masked already. Read again as one command, it could lose our own words. */
export function alreadyMasked(text: string): string {
  masked.set(text, text);
  return text;
}

const PLACEHOLDER =
  /your|example|placeholder|change.?(?:me|it|this)|replace|dummy|sample|insert|xxxx|\.\.\.|…|todo|[_-]here$/i;

/** The credentials that are plainly written into a text, each with a name that is safe to print. */
export function credentialsIn(text: string): (Range & { name: string })[] {
  const secrets = mayHoldSecret(text) ? secretsIn(whole(text)) : [];
  return merged(
    secrets.flatMap(({ value, name, isDeclared }) => {
      const isReal = looksLikePassword(value.text.replace(/\s/g, "")) && !PLACEHOLDER.test(value.text);
      return isDeclared && isReal ? { start: value.startOf(0), end: value.endOf(value.text.length - 1), name } : [];
    }),
  );
}
