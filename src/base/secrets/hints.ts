// A quick test that spares most texts the parser. Whoever adds a way to find a secret must add its sign here.
import { PROGRAM_WORDS } from "./programs";

const LONG_WORD = /(?=[A-Za-z]{0,15}\d)[A-Za-z\d]{12}|[A-Za-z]{20}|[A-Z]{16}/;

const SECRET_NAME =
  /(?<!by)pass|(?<!\$[({])pw|token|secret|key|auth|cred|cookie|bearer|basic|jwt|salt|login|signin|unlock|identified|session(?![\w/-])|(?<![a-z])(?:pat|sig|signature|code|pin|dsn)(?![a-z])/i;

/** A variable or parameter, a login, a webhook, a header, `-p VALUE`, a map of variables, or input for a program. */
const PLACE_OF_A_VALUE =
  /(?<![\w.$:/-])[\w.$:/]+=\S{6}|@(?<=:[^\s@]*@)|:\/\/(?:hooks\.|api\.telegram|[\w.:-]+\/(?:api\/)?(?:web)?hooks?\/)|\s-H|-[pPwW]["',\s]+[^\s-]\S{5}|--header|--[\w-]+ [A-Z_]+:|(?:env|environment|[Hh]eaders)\W{1,4}\{| kv |\|.{0,99} (?:-S|--stdin|env|kinit)\b|<<</;

const PROGRAM = new RegExp(`\\b(?:${PROGRAM_WORDS})(?:\\.exe)?["',\\s]`);

export function mayHoldSecret(text: string): boolean {
  if (/^[\w./-]*$/.test(text)) return !/^[\da-f]*$/.test(text) && LONG_WORD.test(text);
  return SECRET_NAME.test(text) || PLACE_OF_A_VALUE.test(text) || LONG_WORD.test(text) || PROGRAM.test(text);
}
