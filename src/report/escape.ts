// Every piece of a repository's text passes through here on its way to any output.

import type { Prose } from "../base/prose";
import { alreadyMasked, redact } from "../base/redact";

/** Characters kept of one quoted string, in the formats that people read. */
const QUOTE_LENGTH = 1000;

/** Characters of Markdown after which a message is cut. */
const PROSE_LENGTH = 4000;

/** The note that says what was cut is about this long, so a shorter cut saves nothing. */
const CUT_LENGTH = 24;

// The ideographic space is ordinary in Japanese text, and wide enough to see.
const HIDDEN = /(?!\u3000)[\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{Default_Ignorable_Code_Point}]/gu;
const NAMED: Readonly<Record<string, string>> = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };

const escapeOf = (character: string): string =>
  NAMED[character] ?? `\\u{${character.codePointAt(0)?.toString(16).toUpperCase()}}`;

const wellFormed = (text: string): string => Buffer.from(text).toString();

/** The end is kept too, so that padding cannot hide what a command finishes with. */
export function shortened(text: string, most: number): string {
  if (text.length <= most + CUT_LENGTH) return text;
  const tail = Math.floor(most / 2);
  return wellFormed(`${text.slice(0, most - tail)}…(${text.length - most} more characters)…${text.slice(-tail)}`);
}

/** One line with nothing invisible, for text that is masked already. A runner obeys `##[` anywhere in its log. */
export const visible = (text: string): string =>
  text.replace(/[^ -~]+/g, (run) => run.replace(HIDDEN, escapeOf)).replaceAll("##[", "##\\[");

/** One line with no credential and nothing invisible. */
export const inert = (text: string, most = QUOTE_LENGTH): string => shortened(visible(redact(text)), most);

const render = (prose: Prose, quote: (text: string) => string): string =>
  prose.map((part) => (typeof part === "string" ? part : quote(part.quoted))).join("");

/** For terminals, logs and annotations. Quoted text never starts a line, so a `::` in it is no command. */
export const logText = (prose: Prose): string => render(prose, (text) => `\`${inert(text)}\``);

/** For formats that programs read: nothing is cut. */
export const plainText = (prose: Prose): string =>
  alreadyMasked(render(prose, (text) => `\`${inert(text, Infinity)}\``));

/** A code span, in which Markdown, HTML, mentions and links are all text. */
export function code(text: string, most?: number): string {
  const content = inert(text, most) || " ";
  const fence = fenceFor(content, 1);
  const padding = /^[ `]|[ `]$/.test(content) && content.trim() !== "" ? " " : "";
  return fence + padding + content + padding + fence;
}

function fenceFor(content: string, least: number): string {
  const longest = (content.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  return "`".repeat(Math.max(least, longest + 1));
}

/** Our own words hold globs and angle brackets too. Their backticks are meant. */
const ownMarkdown = (words: string): string =>
  words.replace(/`[^`]+`|[\\`*_<[\]~$]/g, (match) => (match.length > 1 ? match : `\\${match}`));

export function markdownText(prose: Prose): string {
  let text = "";
  for (const part of prose) {
    if (text.length > PROSE_LENGTH) return `${text}…`;
    const next = typeof part === "string" ? ownMarkdown(part) : code(part.quoted);
    // Two spans that touch would merge their fences.
    text += text.endsWith("`") && next.startsWith("`") ? ` ${next}` : next;
  }
  return text;
}

/** A fenced block of lines that have been through `visible`. A runner obeys a line that starts with `::`. */
export function codeBlock(language: string, lines: string[]): string {
  const content = lines.map((line) => `${line.replace(/^(\s*):(?=:)/, "$1:\\")}\n`).join("");
  const fence = fenceFor(content, 3);
  return `${fence}${language}\n${content}${fence}`;
}

/** A block that GitHub offers to commit. An empty one deletes the line. Text that cannot be shown exactly gets none. */
export function suggestion(line: string): string | undefined {
  const spaced = line.replace(/[\t\n]/g, " ");
  const isExact = line.length <= PROSE_LENGTH && redact(line) === line && visible(spaced) === spaced;
  return isExact && !/^\s*::/m.test(line) ? codeBlock("suggestion", line ? [line] : []) : undefined;
}

/** A path inside a URL. */
export const urlPath = (path: string): string =>
  encodeURIComponent(wellFormed(redact(path)))
    .replaceAll("%2F", "/")
    .replace(/[()*!'~]/g, (character) => `%${character.charCodeAt(0).toString(16).toUpperCase()}`);

const unicodeEscape = (text: string): string =>
  text.replace(/./gs, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);

/** JSON that parses to the same strings, less their credentials, and is safe to print in a log. */
export function jsonText(value: unknown): string {
  const json = JSON.stringify(value, (_key, item) => (typeof item === "string" ? redact(item) : item), 2);
  const shown = json.replace(/[^\n -~]+/g, (run) => run.replace(HIDDEN, unicodeEscape));
  return `${shown.replaceAll("##[", "##\\u005b")}\n`;
}

/** The same text in pieces, one for each entry of a list. Whole, a large report would be copied several times over. */
export function* jsonPieces(report: object): Generator<string> {
  const indented = (value: unknown, indent: string): string =>
    jsonText(value).trimEnd().replaceAll("\n", `\n${indent}`);
  for (const [index, [key, value]] of Object.entries(report).entries()) {
    yield `${index === 0 ? "{" : ","}\n  "${key}": `;
    if (!Array.isArray(value) || value.length === 0) yield indented(value, "  ");
    else {
      for (const [at, item] of value.entries()) yield `${at === 0 ? "[" : ","}\n    ${indented(item, "    ")}`;
      yield "\n  ]";
    }
  }
  yield "\n}\n";
}
