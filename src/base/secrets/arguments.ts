// The secrets among the words of one command.
import { nameOf } from "../paths";
import { READS_SECRET, STORES_SECRETS, usages } from "./programs";
import { isHexKey } from "./shapes";
import type { Command, Word } from "./shell";
import { groupsIn, slice } from "./substring";
import { type Caution, looksLikePassword, namedSecrets, type Secret, secretParts } from "./values";

const ASSIGNMENT = /^@?(?:--?[\w-]+=(?=[\w.-]+=[^=]))?([\w$/.:-]+)=/;
const FURTHER_FIELDS = /,(?<name>[\w.-]+)=(?<value>[^,]+)/dg;
const HEADER = /^(?:--header=|-H|\/)?([\w-]+): */;
const LOGIN =
  /^(?!npm:|jsr:|mailto:)[\w.-]+:(?!\/\/)(?<password>\S+)@(?:tcp\(|localhost|[\w-]+\.[a-z]|\d+\.\d+\.\d+\.|[\w-]+:\d+\b)/d;

const IS_OPTION = /^-(?:-|[a-zA-Z]{1,2}$)/;
const HEADER_OPTION = /^(?:-H|--headers?)$/;
const TAKES_FIELD = /^(?:-F|--form|--data-urlencode|--raw-field|--set|--build-arg)$/;
const SETS_ENVIRONMENT = /^(?:export|env|-e|--env|--build-arg)$/;
const SETS_VALUE = /^(?:set|setx|setenv|add|put|config|[\w-]+:set|--global|--local)$/;
const BEFORE_A_SECRET = /^(?:bearer|basic|login|auth|password|(?:add-)?(?:auth)?token)$/i;

/** `NAME=VALUE`, `--name=VALUE` or `--env=NAME=VALUE`. */
function assigned(word: Word, previous: string, caution: Caution): Secret[] {
  const [start, name = ""] = ASSIGNMENT.exec(word.text) ?? [];
  if (!start) return [];
  // In `ssh host 'TOKEN=a curl b'`, the quotes hold a command and not one value.
  const mayHaveSpaces = word.written.startsWith(start) || TAKES_FIELD.test(previous);
  if (!mayHaveSpaces && /\s/.test(word.text)) return [];
  const fields = [...groupsIn(word, FURTHER_FIELDS)].flatMap(({ name, value }) =>
    name && value ? namedSecrets(name.text, value) : [],
  );
  if (!word.written.startsWith(start) && /[;&][\w-]+=/.test(word.text)) return fields;
  const isOption = name.startsWith("-") && start === `${name}=`;
  return [...namedSecrets(name, slice(word, start.length), isOption ? "low" : caution), ...fields];
}

/** `-H 'Name: VALUE'`, `NAME:VALUE` after any option, or Windows' `/name:VALUE`. */
function inHeader(word: Word, previous: string): Secret[] {
  const [start, name = ""] = HEADER.exec(word.text) ?? [];
  const isHeader = HEADER_OPTION.test(previous) || word.text.startsWith("-");
  const isField = previous.startsWith("--") && /^[A-Z_]{2,}:\S+$/.test(word.text);
  if (!start || !(isHeader || isField || start.startsWith("/"))) return [];
  return namedSecrets(name, slice(word, start.length), start.startsWith("/") ? "low" : "medium");
}

/** A word that the one or two before it give a name. */
function afterName(word: Word, previous: string, earlier: string, isLast: boolean): Secret[] {
  const { text } = word;
  if (IS_OPTION.test(text) || HEADER_OPTION.test(previous)) return [];
  // `--name VALUE`
  if (/^(?!--(?:no|with|show|ask|use)-)--?[\w.-]{3,}$/.test(previous)) return namedSecrets(previous, word);
  // `name: VALUE` and `name: Bearer VALUE`, unless a sentence goes on
  const label = /^(?:bearer|basic|token|bot|api-?key)$/i.test(previous) ? earlier : previous;
  if (/^[\w.-]+:$/.test(label) && (isLast || !/^[A-Za-z][a-z]*$/.test(text)))
    return namedSecrets(label.slice(0, -1), word, HEADER_OPTION.test(earlier) ? "medium" : "low");
  // `name = VALUE`, unless that is a variable or a call in a program
  if (/^[:?+]?=$/.test(previous)) return /^[^.([]+$/.test(text) && /\d/.test(text) ? namedSecrets(earlier, word) : [];
  // `login VALUE`
  if (BEFORE_A_SECRET.test(previous)) return looksLikePassword(text) ? secretParts(word, previous) : [];
  // `config set some.name VALUE`
  const isName = /^[^=]*$/.test(previous) && /[^a-z]/.test(previous) && SETS_VALUE.test(earlier);
  const isKeyAndValue =
    /^[A-Za-z]+(?:_[A-Za-z]+)+$/.test(previous) && /^[^/:=]+$/.test(text) && looksLikePassword(text);
  return isName || isKeyAndValue ? namedSecrets(previous, word) : [];
}

const USER_OPTION = /^(?:-[uU]|--user(?:name)?)$/;
const PASSWORD_OPTION = /^-[pPwW]$/;
/** A program or subcommand whose name says that it takes a password: `mkpasswd`, `./login.sh`, `reset-password`. */
const TAKES_PASSWORD = /^(?!-)[\w-]*(?:passw(?:or)?d|passphrase|requirepass|pwd|login|signin|auth|unlock)(?:\.\w+)?$/i;

/** With no name of its own, a word must look very much like a password. `fooBar` and `src/a1` are more often not. */
const isLikelyPassword = (text: string): boolean =>
  /^[^/=:$]*$/.test(text) && /[\d!#%^]/.test(text.slice(1)) && looksLikePassword(text);

/** The password in `-u me -p VALUE` and in `login me VALUE`, whatever the program. */
function* inLogin(words: Word[]): Generator<Secret> {
  const hasUser = words.some(({ text }) => USER_OPTION.test(text));
  const start = words.findIndex(({ text }, index) => TAKES_PASSWORD.test(index === 0 ? nameOf(text) : text));
  for (const [index, word] of hasUser || start >= 0 ? words.entries() : []) {
    const previous = words[index - 1]?.text ?? "";
    const isOperand = start >= 0 && index > start && !/^--?[a-z]/i.test(previous);
    const isPassword = PASSWORD_OPTION.test(previous)
      ? hasUser && looksLikePassword(word.text)
      : isOperand && isLikelyPassword(word.text);
    if (isPassword) yield* secretParts(word, "password", !isOperand);
  }
}

function byShape(word: Word, isArgument: boolean): Secret[] {
  const password = LOGIN.exec(word.text)?.indices?.groups?.password;
  if (password) return secretParts(slice(word, ...password), "password");
  return isArgument && isHexKey(word.text) ? [{ value: word, name: "key", isDeclared: false }] : [];
}

/** The first word that fits a usage counts, wherever it stands: `sudo` or `docker exec` may come before it. */
function* byProgram(words: Word[]): Generator<Secret> {
  // A recipe's line may start with `@`, `+` or `-`.
  const names = words.map(({ text }) => nameOf(text).replace(/^[@+-]@?-?(?<!--)|\.exe$/g, ""));
  for (const { word, secret } of words.length > 1 ? usages() : []) {
    const index = names.findIndex((name) => word.test(name));
    if (index < 0) continue;
    const rest = words.slice(index + 1);
    const lines = rest.map(({ text }) => `${text.replace(/\s/g, " ")}\n`);
    let [start = -1, end = 0] = secret.exec(lines.join(""))?.indices?.[1] ?? [];
    for (const argument of rest) {
      if (start >= 0 && start < argument.text.length)
        yield* secretParts(slice(argument, start, end), `${names[index]}'s password`);
      start -= argument.text.length + 1;
      end -= argument.text.length + 1;
    }
  }
}

export function* secretsOfCommand({ words, input }: Command): Generator<Secret> {
  const texts = words.map(({ text }) => text);
  const program = words.findIndex(({ text }) => !ASSIGNMENT.test(text));
  const stores =
    texts.some((text) => STORES_SECRETS.test(text)) && texts.some((text) => /(?:set|put|create)$/.test(text));
  const setsEnvironment = texts.some((text) => SETS_ENVIRONMENT.test(text));
  for (const [index, word] of words.entries()) {
    const [previous = "", earlier = ""] = [texts[index - 1], texts[index - 2]];
    // What a shell is given to run is read as commands, and never masked whole.
    if (/^(?:-[a-z]{0,3}c|eval)$/.test(previous) && /sh$/.test(earlier || "sh")) continue;
    yield* assigned(word, previous, stores ? "high" : setsEnvironment || index < program ? "medium" : "low");
    yield* inHeader(word, previous);
    yield* afterName(word, previous, earlier, index === words.length - 1);
    yield* byShape(word, index > 0);
  }
  yield* byProgram(words);
  yield* inLogin(words);
  if (!texts.some((text) => READS_SECRET.test(text)) || texts.some((text) => /^(?:\w*sh|xargs)$/.test(text))) return;
  for (const word of input) if (!/^-|^%s/.test(word.text)) yield* secretParts(word, "input", false);
}
