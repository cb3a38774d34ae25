import { textOf } from "./json";
import { redact } from "./redact";

/** The scheme and host of a URL, by which two are told to go to the same place. */
export function originOf(value: unknown): string | undefined {
  const url = URL.canParse(textOf(value)) ? new URL(textOf(value)) : undefined;
  return url?.host ? `${url.protocol}//${url.host}` : undefined;
}

const quoted = (word: string): string =>
  /[\s"'\\;&|<>()#]|^$/.test(word) ? `"${word.replace(/["\\]/g, "\\$&")}"` : word;

/** The first word stays as it is, since a hook's `command` is a whole command line. */
export const commandLine = ([program, ...args]: unknown[]): string =>
  [textOf(program), ...args.map(textOf).map(quoted)].join(" ");

/**
 * A value, or the words of a command, as a message quotes it: masked, and without padding.
 * Nothing is cut here, because only a report knows how much room there is.
 */
export const excerpt = (value: unknown): string =>
  redact(Array.isArray(value) ? commandLine(value) : textOf(value))
    .replace(/\s+/g, (blanks) => (blanks.includes("\n") ? "\n" : " "))
    .trim();
