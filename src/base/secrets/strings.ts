// The quoted strings of JSON, YAML, SQL or a program. A few changed lines seldom parse, so this reads tokens only.
import type { Command, Word } from "./shell";
import { type Substring, slice, unescaped } from "./substring";
import { namedSecrets, type Secret } from "./values";

// Between backticks, only one word with a digit is taken for a string. In a shell it would be a command.
const TOKENS =
  /(?<=[=:] )`(?=[\w-]*\d)[\w-]+`|"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?|[\w$.-]+|[=!]==?|=>|:=|\|\||\?\?|\S/g;
const ESCAPES = { "\\n": "\n", "\\t": "\t", "\\r": "\r" };

/** Any value in these maps may be a credential, whatever its name. */
const PRIVATE_MAPS = /^(?:env|environment|headers)$/i;

interface Strings {
  all: Substring[];
  secrets: Secret[];
  /** Each list of strings may be a command, such as a server's `args`. */
  lists: Command[];
}

interface Bracket {
  name?: string;
  words: Word[];
  /** In a map, the values of `command` and `args`, which may come in either order. */
  command: Word[];
}

/** The name that the tokens before a string give it: `name: `, `"name" = `, `env["NAME"] = ` or SQL's `PASSWORD `. */
function nameBefore([fourth = "", third = "", second = "", last = ""]: string[]): string | undefined {
  if (last === "=" && third === ":" && /^str(?:ing)?$/.test(second)) return fourth;
  // `auth=("me", ` and `login("me", `
  if (last === "," && third === "(" && /(?:auth|login)$/i.test(fourth)) return "password";
  if (/^(?:[:=]|=>|:=|\|\||\?\?)$/.test(last)) return second === "]" ? third : second;
  if (last === "," && third === "(" && /^[A-Z\d_]+$|^[A-Z][\w-]+$/.test(second)) return second;
  return /^password$/i.test(last) || /^identified by$/i.test(`${second} ${last}`) ? "password" : undefined;
}

export function readStrings(source: Substring): Strings {
  const strings: Strings = { all: [], secrets: [], lists: [] };
  const open: Bracket[] = [];
  let recent = ["", "", "", ""];
  for (const { 0: token, index } of source.text.matchAll(TOKENS)) {
    // The prefix of a Python string.
    if (/^[bfr]["']/.test(source.text.slice(index, index + 2))) continue;
    const [name, bracket] = [nameBefore(recent), open.at(-1)];
    let text = token;
    if (token.length > 1 && /^["'`]/.test(token) && token.endsWith(token.charAt(0))) {
      const value = unescaped(slice(source, index + 1, index + token.length - 1), /\\["'\\/ntr]/g, ESCAPES);
      const word = { ...value, written: value.text };
      strings.all.push(value);
      if (name)
        strings.secrets.push(...namedSecrets(name, value, PRIVATE_MAPS.test(bracket?.name ?? "") ? "high" : "low"));
      if (name === "command") bracket?.command.unshift(word);
      else if (!name) bracket?.words.push(word);
      text = value.text;
    } else if (token === "{" || token === "[") {
      open.push({ name, words: [], command: [] });
    } else if ((token === "}" || token === "]") && bracket) {
      open.pop();
      const outer = open.at(-1);
      if (outer && bracket.name === "args") outer.command = [...outer.command.slice(0, 1), ...bracket.words];
      strings.lists.push({ words: token === "]" ? bracket.words : bracket.command, input: [] });
    }
    // In `auth=(`, the name stands for the bracket.
    recent = token === "(" && recent[3] === "=" ? ["", ...recent.slice(1, 3), token] : [...recent.slice(1), text];
  }
  return strings;
}
