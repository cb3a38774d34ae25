// What the functions and methods of the standard libraries give, for strings, paths and lists of words.
import { shellQuoted } from "../../base/text";
import { keyOf, lastName, objectOf, returnsIn, type Syntax } from "../syntax/syntax";
import {
  ARGUMENTS,
  combinations,
  concatenated,
  folderOf,
  GAP,
  globValue,
  isAnchored,
  isKnown,
  itemsOf,
  joinedTo,
  unknown,
} from "../values";
import { GETS_VARIABLE, JOINS_PATH, KEEPS_RECEIVER, KEEPS_VALUE, KEEPS_WORD, TAKES_ITEM } from "./libraries";
import { keysOf } from "./structures";
import type { Values } from "./values";

/** A list without its first items. */
export function sliced(values: Values, list: Syntax | undefined, start: Syntax | undefined): string[] {
  const rest = (items: string[]): string[] => {
    const open = items.indexOf(ARGUMENTS);
    return items.slice(Math.min(Number(start?.value) || 0, open < 0 ? items.length : open));
  };
  return values.of(list).map((value) => (value.includes(GAP) ? rest(value.split(GAP)).join(GAP) : unknown("…")));
}

export function resultOf(values: Values, callee: Syntax, args: Syntax[]): readonly string[] | undefined {
  const origin = values.names.originOf(callee);
  const [first, second] = args;
  const given = (): string[][] => args.filter(({ kind }) => kind !== "entry").map((arg) => values.of(arg));
  if (KEEPS_VALUE.test(origin)) return values.of(first);
  if (origin === "Deno.execPath") return ["deno"];
  if (JOINS_PATH.test(origin)) return first ? joined(given()) : ["."];
  if (/^(path|os\.path)\.dirname$/.test(origin)) return values.of(first).map(folderOf);
  if (/^(process\.cwd|Deno\.cwd|os\.getcwd|pathlib\.Path\.cwd)$/.test(origin))
    return values.names.moduleOf(callee).context.folders.slice(0, 1);
  if (/^(os\.homedir|pathlib\.Path\.home)$/.test(origin)) return ["~"];
  if (/^(url\.)?URL$/.test(origin))
    return second
      ? combinations(given()).map(([path = "", base = ""]) => joinedTo(folderOf(base), path))
      : values.of(first);
  if (origin === "shlex.split") return values.of(first).map(wordsOf);
  if (origin === "shlex.quote") return values.of(first).map(quoted);
  if (origin === "shlex.join") return values.of(first).map((list) => itemsOf(list).map(quoted).join(" "));
  if (origin === "glob.glob") return values.of(first).map(globValue);
  if (GETS_VARIABLE.test(origin)) {
    const set = values.of(first).flatMap((name) => values.variable(name, callee));
    return set.every(isKnown) ? set : [...values.of(second), ...set].filter(Boolean);
  }
  const receiver = objectOf(callee);
  const builtIn = receiver && resultOfMethod(values, receiver, lastName(callee), args, given);
  return builtIn ?? values.either(values.structures.resultsOf(callee));
}

function resultOfMethod(
  values: Values,
  receiver: Syntax,
  name: string,
  args: Syntax[],
  given: () => string[][],
): readonly string[] | undefined {
  const [first, second] = args;
  const own = (): string[] => values.of(receiver);
  switch (name) {
    case "joinpath":
      return joined([own(), ...given()]);
    case "with_name":
      return joined([own().map(folderOf), ...given()]);
    case "glob":
    case "rglob":
      return joined([own(), ...given()]).map(globValue);
    case "iterdir":
      return joined([own(), [unknown("*")]]);
    case "map":
      return keepsWord(first?.kind === "function" ? returnsIn(first)[0]?.children[0] : first) ? own() : undefined;
    case "splitlines":
      return own().every(isKnown) ? own().map((text) => `${text}\n`.replaceAll("\n", GAP)) : undefined;
    case "get": {
      const members = values.structures.membersOf(receiver, keysOf(first));
      return members.length > 0 ? values.either(second ? [...members, second] : members) : undefined;
    }
    case "concat":
      return own().every((value) => value.includes(GAP)) ? concatenated([own(), ...given(), [""]], GAP) : undefined;
    case "filter":
    case "flat":
    case "copy":
      return own().some((value) => value.includes(GAP)) ? own() : undefined;
    case "slice":
      return sliced(values, receiver, first);
    case "split":
      if ((first?.value ?? " ") === " ") return own().map(wordsOf);
      return first?.kind === "literal" && own().every(isKnown)
        ? own().map((text) => [...text.split(String(first.value)), ""].join(GAP))
        : undefined;
    case "format":
      return filledIn(values, receiver, /\{[^{}]*\}/g, args);
    case "join": {
      const [list, separator] = values.isPython ? [first, receiver] : [receiver, first];
      return values.of(list).map((items) => itemsOf(items).join(values.of(separator)[0] ?? ","));
    }
    default:
      return TAKES_ITEM.test(name) ? values.eachItem(receiver) : KEEPS_RECEIVER.test(name) ? own() : undefined;
  }
}

/** Python's `"%s" % a` and `"{name}".format(name=a)`. */
export function filledIn(values: Values, format: Syntax | undefined, gap: RegExp, args: Syntax[]): string[] {
  const places = args.filter(({ kind }) => kind !== "entry");
  return values.of(format).flatMap((text) => {
    const fillings = (text.match(gap) ?? []).map((written, index) => {
      const [, key] = /^\{(\w+)/.exec(written) ?? [];
      const arg =
        args.find((it) => it.kind === "entry" && keyOf(it) === key)?.children[1] ?? places[Number(key ?? index)];
      return arg ? values.of(arg) : [unknown("…")];
    });
    return concatenated(text.split(gap).flatMap((piece, index) => [[piece], fillings[index] ?? [""]]));
  });
}

/** Python's `[str(word) for word in words]`. */
export function comprehended(values: Values, { children: [item, loop] }: Syntax): string[] | undefined {
  const [target, list] = loop?.children ?? [];
  return target?.kind === "name" && (item?.kind === "name" || keepsWord(item)) ? values.of(list) : undefined;
}

const wordsOf = (line: string): string => `${line} `.replace(/\s+/g, GAP);
const quoted = (word: string): string => (/[\s;&|]/.test(word) ? shellQuoted(word) : word);
const keepsWord = (node: Syntax | undefined): boolean =>
  KEEPS_WORD.test(lastName(node?.kind === "call" ? node.children[0] : node));

/** A later part that is absolute replaces what came before it. An unknown one is taken to be relative. */
export const joined = (parts: string[][]): string[] =>
  combinations(parts).map((values) =>
    values.flatMap(itemsOf).reduce((path, part) => (isAnchored(part) || !path ? part : `${path}/${part}`), ""),
  );
