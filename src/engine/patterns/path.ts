// Gitignore patterns as Claude Code applies them: without case, and a matched folder covers all below it.
import { once } from "../../base/collections";
import { sha256 } from "../../base/json";
import {
  ANYTHING,
  anyCharBut,
  charIn,
  type Language,
  NOTHING,
  optional,
  repeat,
  sequence,
  union,
  without,
} from "./language";
import { FILLER, type Pattern } from "./pattern";
import { rangesOf } from "./regexp";

const ANY_FILE = "any-file";
const ANY_FOLDERS = "**/";
const IN_NAME = anyCharBut("/");
const TOKEN = /(?<=^|\/)(?:\*\*\/)+|\*+|\?|\[(?:\\.|[^\]\\])*\]?|(?:\\.|[^*?[\\])+|\\/gs;

/** A parsed pattern, relative to its root. */
export interface Glob {
  /** Runs of literal text (still escaped), wildcards and classes. */
  tokens: readonly string[];
  /** `folders`: it ended in `/`. `contents`: it ended in `/**`, which Claude Code drops. */
  reach: "any" | "folders" | "contents";
}

/** `name/**` matches at any depth in a deny or ask rule, and only at the top in an allow rule. */
export function parseGlob(text: string, isGuard: boolean): Glob {
  const trimmed = text.replace(/\/{2,}/g, "/").replace(/(?<![\\ ]) +$/, "");
  const reach = trimmed.endsWith("/**") ? "contents" : trimmed.endsWith("/") ? "folders" : "any";
  const body = trimmed.slice(0, { any: undefined, folders: -1, contents: -3 }[reach]);
  if (reach === "contents" && body === "") return { tokens: ["*"], reach: "any" };
  const isAnchored = body.includes("/") || (reach === "contents" && !isGuard);
  const name = (reach === "folders" ? body.replace(/(?<=.)\/\*\*$/, "") : body).replace(/^\//, "");
  const tokens = name === "" ? [] : (((isAnchored ? "" : ANY_FOLDERS) + name).match(TOKEN) ?? []);
  return { tokens: tokens.map((token) => (token[0] !== "*" ? token : token.endsWith("/") ? ANY_FOLDERS : "*")), reach };
}

const isText = (token: string): boolean => !"*?[".includes(token.charAt(0));
const unescaped = (token: string): string => token.replace(/\\(.)/gs, "$1");
const keyOf = ({ tokens, reach }: Glob): string => tokens.join("").toLowerCase() + (reach === "folders" ? "/" : "");

function tokenLanguage(token: string): Language | string {
  if (isText(token)) return unescaped(token.toLowerCase());
  if (token === ANY_FOLDERS) return optional(sequence([ANYTHING, "/"]));
  if (token === "*") return repeat(IN_NAME);
  if (token === "?") return IN_NAME;
  // Neither `!` nor `^` negates a class here, and an unclosed one matches nothing.
  return token.endsWith("]") ? without(charIn(rangesOf(token.slice(1, -1).toLowerCase())), sequence(["/"])) : NOTHING;
}

const namesOf = ({ tokens }: Glob): Language => (tokens.length > 0 ? sequence(tokens.map(tokenLanguage)) : NOTHING);

/** The `!` patterns that follow a rule in its list. */
export interface Exceptions {
  key: string;
  glob: Glob;
  later: Exceptions | undefined;
}

export function except(glob: Glob, later: Exceptions | undefined): Exceptions {
  const digest = sha256(`${keyOf(glob)}\0${later?.key}`);
  return { key: digest.digest("base64"), glob, later };
}

function sampleOf({ tokens, reach }: Glob): string {
  const fill = (token: string): string =>
    isText(token) ? unescaped(token) : ({ [ANY_FOLDERS]: "", "*": FILLER, "?": "x" }[token] ?? token.charAt(1));
  return tokens.map(fill).join("") + (reach === "any" ? "" : `/${ANY_FILE}`);
}

/** The absolute paths that `glob` matches below the folder `root`, which is "" for the file system's. */
export function pathPattern(root: string, glob: Glob, exceptions?: Exceptions): Pattern {
  const start = `${root.toLowerCase()}/`;
  const texts = glob.tokens.map((token) => (isText(token) ? unescaped(token.toLowerCase()) : ""));
  const build = (withFiles: boolean): Language => {
    if (!exceptions) {
      const below = sequence(["/", ANYTHING]);
      return glob.tokens.length > 0
        ? sequence([start, ...glob.tokens.map(tokenLanguage), withFiles ? optional(below) : below])
        : NOTHING;
    }
    const excepted: Glob[] = [];
    for (let next: Exceptions | undefined = exceptions; next; next = next.later) excepted.push(next.glob);
    const names = (globs: Glob[]): Language => without(namesOf(glob), union(globs.map(namesOf)));
    const files = withFiles ? names(excepted.filter(({ reach }) => reach !== "folders")) : NOTHING;
    return sequence([start, union([files, sequence([names(excepted), "/", ANYTHING])])]);
  };
  return {
    key: `${start}\0${keyOf(glob)}\0${exceptions?.key ?? ""}`,
    prefix: start + (texts[0] ?? ""),
    literals: texts,
    sample: `${root}/${sampleOf(glob)}`,
    language: once(() => build(glob.reach !== "folders")),
    // `src/**` also matches a file called `src`, which nobody means.
    intended: glob.reach === "contents" ? once(() => build(false)) : undefined,
  };
}

/** A folder and everything in it. */
export function folderPattern(folder: string): Pattern {
  const start = folder.replace(/\/$/, "");
  const prefix = start.toLowerCase();
  const contents = (): Language => sequence([`${prefix}/`, ANYTHING]);
  const language = once(() => union([sequence([prefix]), contents()]));
  return {
    key: `/${prefix}`,
    prefix,
    literals: [prefix],
    sample: `${start}/${ANY_FILE}`,
    language,
    intended: contents,
  };
}
