// Whether a value is a secret, going by its name and by how it looks.
import { type Substring, slice } from "./substring";

export const MASK = "[redacted]";

export interface Secret {
  value: Substring;
  /** The variable, header or option that holds it, or what kind of token it is. */
  name: string;
  /** Whether it is said to be a secret. Otherwise it only might be one. */
  isDeclared: boolean;
}

const SECRET_WORD =
  /(?:token|secret|passw(?:or)?d|passphrase|credentials?|authorization|cookie|(?:api|access|private|secret|master|license|auth|app)key|(?<!by|com|sur)pass)(?: |$)|\b(?:pwd?|pat|creds|jwt|bearer|sig|signature|salt)\b|\w (?:key|auth)\b/;
/** By themselves these name much else too, such as the key of a map. */
const AMBIGUOUS_WORD = /\b(?:key|auth|secrets|code|pin|dsn|login)\b|session$/;
const PUBLIC_LAST_WORD =
  /(?:\b(?:dir|url|uri|endpoint|host|port|user|stdin|helper|refresh|export|env|vars?|mode|type|method|level|model|region|profile|version|scopes?|toolsets|tools|format|command|cmd|options|opts|args|flags|pager|editor|shell|browser|proxy|lang|tz|accept|agent|ref|branch|transport)|file|path|name)$|^lc |\b(?:config|cache|sort|primary|foreign|partition|public) key$/;

/** `X-Api-Key`, `apiKey` and `API_KEY` all hold the words "api key". */
const wordsIn = (name: string): string =>
  name
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .replace(/[^A-Za-z]+/g, " ")
    .trim()
    .toLowerCase();

function kindOfName(name: string): "secret" | "ambiguous" | "public" | "unknown" {
  const words = wordsIn(name.slice(-100));
  if (PUBLIC_LAST_WORD.test(words)) return "public";
  if (SECRET_WORD.test(words)) return "secret";
  return AMBIGUOUS_WORD.test(words) ? "ambiguous" : "unknown";
}

/** The share of a text that is in words, such as those of `readSettingsFile`. */
const shareOfWords = (text: string): number => 1 - text.replace(/[A-Z][a-z]{2,}|[a-z]{3,}/g, "").length / text.length;

const hasBothCases = (text: string): boolean => /[a-z]/.test(text) && /[A-Z]/.test(text);

/** For letters and digits with nothing between them. */
export function looksRandom(text: string): boolean {
  const numbers = text.match(/\d+/g)?.length ?? 0;
  return numbers >= 3 || (shareOfWords(text) < 0.5 && /[a-z]/i.test(text) && (numbers > 0 || hasBothCases(text)));
}

export const looksLikeBase64 = (text: string): boolean =>
  /^[A-Za-z\d+/]{32,}={0,2}$/.test(text) && /\d/.test(text) && hasBothCases(text) && shareOfWords(text) < 0.4;

const SETTING = /^(?:.{0,2}|\.{3}|true|false|yes|off|null|none|read|write|inherit|low|medium|high|bearer|basic)$/is;
const VARIABLE_NAME = /^[A-Z]+(?:_[A-Z]+)+$|^%\w+%$|^<[\w -]+>$|^\{\{ ?[\w.]+ ?\}\}$|^\{(?:[A-Z_]+|[a-z_.]+)\}$/;
const PATH =
  /^(?!\/[^/]*[A-Z\d][^/]*$)@?(?:~|\.{1,2}|\$\{?\w+\}?)?\/[\w./*@ -]*$|^@?[\w./-]+\.(?:json|pem|key|txt|env|ya?ml|toml|sh|[cm]?js|py)$/;
const HOST = /^(?:localhost|(?:[a-z\d-]+\.)+[a-z]{2,}|[\d.]{7,15})(?::\d+)?$/;
const NUMBER_OR_OPTION = /^v?\d{1,6}(?:[.:]\d+)*[a-z]{0,2}$|^--?[a-z]|^(?:python|pip|node|php|ruby|perl)[\d.]*$/;
const URL_START = /^[a-z][\w+.:-]{0,30}:\/\//i;

/** Under any name, these say where a secret is or what is switched on. */
const isReference = (text: string): boolean =>
  SETTING.test(text) || VARIABLE_NAME.test(text) || (PATH.test(text) && !looksLikeBase64(text));

const isRecognisable = (text: string): boolean =>
  isReference(text) || [HOST, NUMBER_OR_OPTION, URL_START].some((shape) => shape.test(text));

/** One word that mixes letters with digits, signs or letters of the other case. `[Note` only starts a phrase. */
export const looksLikePassword = (text: string): boolean =>
  /^[^\s{]\S{4,}[^\s:]$/.test(text) &&
  /[a-z]/i.test(text) &&
  /[\d!#%^]|.[A-Z].*[a-z]|[a-z][A-Z]/.test(text.slice(0, 200).replace(/^[[(](?=[A-Z][a-z]+\W*$)/, "")) &&
  !isRecognisable(text);

/** What a mask leaves in sight, because it changes what a command does or what a rule matches. */
const ALWAYS_SHOWN = new RegExp(
  [
    /\[redacted\]/,
    /[$<]\((?:.*\)|.*)|`[^`]*`/, // A command substitution.
    /\$\{\{[^}]*\}*|\$\{\w+:?[-=]|\}(?<=\$\{\w{1,99}:?[-=][^}]{0,999}\})|\$\{[^}]*\}?/, // A variable, but not its default.
    /\$[A-Z_][A-Z\d_]+\b|(?<![A-Za-z\d])\$(?:env:\w+|[A-Za-z_]+\b|\d$)/,
    /:?\*+/,
    /\b(?:https?|wss?|op):\/\/(?:[^\s/@]*@)?[\w.:-]+\/?/, // The user and password of a URL are found apart.
  ]
    .map(({ source }) => source)
    .join("|"),
  "gs",
);

/** The parts of a value that a mask covers. */
export function secretParts(value: Substring, name: string, isDeclared = true): Secret[] {
  const scheme = /^(?:bearer|basic|token|bot|api-?key|key|digest) +/i.exec(value.text)?.[0] ?? "";
  // In a program, a comma follows the closing quote.
  const rest = slice(value, scheme.length, value.text.endsWith(",") ? -1 : undefined);
  if (isReference(rest.text)) return [];
  const parts: Substring[] = [];
  let done = 0;
  for (const { 0: shown, index } of rest.text.matchAll(ALWAYS_SHOWN)) {
    // Only a name in capitals is taken for a variable that some later shell expands.
    if (rest.isLiteral && /^\$\w*[a-z]/.test(shown)) continue;
    parts.push(slice(rest, done, index));
    done = index + shown.length;
  }
  parts.push(slice(rest, done));
  return parts
    .filter(({ text }) => /[\p{L}\d]/u.test(text) || done === 0)
    .map((part) => ({ value: part, name, isDeclared }));
}

/** How much to mask under a name that says nothing: nothing, what looks like a password, or all that is not recognised. */
export type Caution = "low" | "medium" | "high";

export function namedSecrets(name: string, value: Substring, caution: Caution = "low"): Secret[] {
  const kind = kindOfName(name);
  if (kind === "public" || (kind === "unknown" && caution === "low")) return [];
  if (kind === "secret") return secretParts(value, name);
  const parts = isRecognisable(value.text) ? [] : secretParts(value, name, false);
  // A value of several words is a command or a sentence, and is searched as one.
  if (caution === "high") return parts.filter(({ value: { text } }) => !isRecognisable(text) && !text.includes(" "));
  return parts.filter(({ value: { text } }) => looksLikePassword(text));
}
