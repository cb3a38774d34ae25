// Secrets that show by their own shape, in any language: tokens, private keys and parts of URLs.
import { groupsIn, partsIn, type Substring } from "./substring";
import { looksLikeBase64, looksLikePassword, looksRandom, namedSecrets, type Secret, secretParts } from "./values";

// Each pattern starts only where a run of its own characters starts, or has bounded repeats. So the time is linear.
const PRIVATE_KEY =
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----((?:[A-Za-z\d+/=]|\\n|\s(?=\s*[A-Za-z\d+/=]{16}|\S+\s+-----END))+)/dg;

/** Not a variable's name, a pin after `@` or `sha256:`, nor the start of a host or a file's name. */
const LONG_WORD =
  /(?<![\w+$\\-]|\$\{|sha\d{3}:)([\w+-]{16,})(?![\w+-]|(?:\.[a-z\d-]{1,63}){0,8}\.[a-z]{2,12}\b(?![\w+]))/dg;

const BASE64 = /(?<![\w+/.:$\\-])([A-Za-z\d+/]{32,}={0,2})(?![\w+/.-])/dg;

const ISSUED =
  /^(?:gh[pousr]_|github_pat_|gl(?:pat-|c_|sa_)|sk-|[sr]k_(?:live|test)_|xox[a-z]-|xapp-|npm_|pypi-|hf_|gsk_|AIza|A[KS]IA|whsec_|sbp_|lin_api_|ntn_|figd_|do[por]_v1_|shp(?:at|ca|pa|ss)_|sntry[su]_|tvly-|ctx7sk-|dckr_pat_|dapi(?=[\da-f]{32})|eyJ)/;

/** Commits and checksums are hexadecimal too, so such a word is masked only as an argument or in a URL. */
export const isHexKey = (text: string): boolean =>
  /^(?:(?:0x)?[\da-f]{24,}|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})$/i.test(text) &&
  /\d/.test(text) &&
  text.length !== 40;

function tokenIn(word: Substring): Secret[] {
  const prefix = ISSUED.exec(word.text)?.[0];
  const body = word.text.slice(prefix?.length);
  if (prefix && /\d|[a-z][A-Z]|^[A-Z]{16}$/.test(body) && /[A-Za-z\d]{12}/.test(body)) {
    return [{ value: word, name: `${prefix}…`, isDeclared: true }];
  }
  const runs = word.text.length < 20 ? [] : word.text.split(/[_+-]/);
  const isRandom = runs.some((run) =>
    /^[\da-f]+$/.test(run) ? runs.length > 1 && isHexKey(run) : run.length >= 16 && looksRandom(run),
  );
  return isRandom ? [{ value: word, name: "token", isDeclared: false }] : [];
}

const URLS = /(?<![\w+.-])([a-z][\w+.-]{0,30}:\/\/[^\s"'`]+)/dgi;

/** A password may hold `#` or `/`. After a port, those end the host: `https://a.example:80#@b.example` goes to `a`. */
const LOGIN =
  /^[^:]+:\/\/(?<user>[^/?#:]*?)(?::(?!(?:\d*|\*|\$\{?\w+\}?)(?:[/?\\]|#(?<=^(?:http|ws|ftp).{1,999})))(?<password>[^@]*(?:@[^/?#@]*)*))?@(?=[^/?#@]*(?:[/?#]|$))/dg;
const PARAMETER = /[?&;#](?<name>[\w.-]+)=(?<value>[^&;#]+)/dg;
const SEGMENT = /(?<=[^/]\/)([\w-]+)(?![\w.-])/dg;
const WEBHOOK =
  /(?:hooks\.slack\.com\/[a-z]{1,12}\/\w+\/\w+\/|discord(?:app)?\.com\/api\/webhooks\/\w+\/|api\.telegram\.org\/bot|hooks\.zapier\.com\/hooks\/catch\/\w+\/|ifttt\.com\/\S{1,99}\/key\/)([\w:-]+)/dg;

function* secretsOfUrl(url: Substring): Generator<Secret> {
  for (const { user, password } of groupsIn(url, LOGIN)) {
    if (password) yield* secretParts(password, "password in a URL");
    // A user with a dot may be there to pass for the host.
    const isToken =
      user && !user.text.includes(".") && looksLikePassword(user.text) && (!password || user.text.length >= 16);
    if (isToken) yield* secretParts(user, "token in a URL", user.text.length >= 16);
  }
  for (const { name, value } of groupsIn(url, PARAMETER)) {
    if (name && value) yield* namedSecrets(name.text, value, "medium");
  }
  const isWebhook = /^https?:\/\/(?![^/]*git)[^/]*\/(?:api\/)?(?:web)?hooks?\//.test(url.text);
  for (const segment of partsIn(url, SEGMENT)) {
    if (isHexKey(segment.text) || (isWebhook && looksLikePassword(segment.text)))
      yield { value: segment, name: "key in a URL", isDeclared: false };
  }
  for (const key of partsIn(url, WEBHOOK)) yield* secretParts(key, "webhook");
}

export function* secretsByShape(source: Substring): Generator<Secret> {
  for (const value of partsIn(source, PRIVATE_KEY)) yield { value, name: "private key", isDeclared: true };
  for (const word of partsIn(source, LONG_WORD)) yield* tokenIn(word);
  for (const value of partsIn(source, BASE64))
    if (looksLikeBase64(value.text)) yield { value, name: "key", isDeclared: false };
  if (source.text.includes("://")) for (const url of partsIn(source, URLS)) yield* secretsOfUrl(url);
}
