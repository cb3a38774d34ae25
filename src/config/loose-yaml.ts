// Claude Code parses frontmatter with Bun's YAML parser and, if that fails, again after a repair.
import matter from "gray-matter";
import { Failure } from "../base/failure";
import { say } from "../base/prose";
import { lineAt } from "../base/text";

/** The data, or the line of the first error. */
type Parsed = { data: unknown } | { errorLine: number };

/** Throws a `Failure` where it cannot tell what Claude Code would read. */
export function parseLooseYaml(block: string): Parsed {
  const parsed = parse(block);
  if ("data" in parsed) return parsed;
  const repaired = parse(block.split("\n").map(repairLine).join("\n"));
  if ("data" in repaired || !block.includes("\r")) return repaired;
  // The first repair quotes no line that ends in CRLF. A second does, unless a value may be meant as YAML.
  const lines = block.split(/\r?\n/);
  const isRisky = lines.some((line) => MEANT_AS_YAML.test(oddValueOn(line)?.trimEnd() ?? ""));
  return isRisky ? repaired : parse(lines.map(repairLine).join("\n"));
}

const MEANT_AS_YAML = /^["'|>&!#]|\s#|^\[.*[^\]]$|^\{[^{}]*\}?$|^\*[\w-]+$/;

/** A top-level value that holds YAML's punctuation, and is neither quoted nor a list. */
function oddValueOn(line: string): string | undefined {
  const value = /^[a-zA-Z_-]+:\s+(\S.*)$/.exec(line)?.[1] ?? "";
  if (!/[{}[\]*&#!|>%@`]|: /.test(value) || /^(".*"|'.*')$/.test(value)) return undefined;
  return /^["'[]/.test(value) && "data" in parse(`key: ${value}`) ? undefined : value;
}

/** Quotes an odd value, and indents with spaces. */
function repairLine(line: string): string {
  const value = oddValueOn(line);
  if (value) return `${line.split(":", 1)[0]}: "${value.replace(/["\\]/g, "\\$&")}"`;
  return line.replace(/^\t+/, (tabs) => "  ".repeat(tabs.length));
}

const WORDS = /[A-Za-z/$(\u3001-\ud7ff].*|[1-9]\d{0,8}/.source;
const QUOTED = /"(?:[^"\\]|\\["\\n])*"|'[^']*'/.source;
const ITEM = /(?:[A-Za-z][\w ()*./|-]*(?::\*\))?|"[^"\\]*")/.source;
const LIST = `\\[(?:${ITEM}(?:, ?${ITEM})*)?\\](?: \\[[\\w |-]*\\])*`;
const MEMBER = `[A-Za-z][\\w-]*:(?: (?:${WORDS}|${QUOTED}|${LIST}|[|>]-?))?`;
const PLAIN_LINE = new RegExp(`^ *(?:- )?(?:${MEMBER}|${QUOTED}|(?!.*:(?: |$))(?:${WORDS}))$|^$`);
const ODD_CHARACTER = /[^\n -~\u00a1-\u2027\u2030-\ufdff\uff00-\ufffd]|\s{64}/;

/** On such everyday YAML, gray-matter's quick parser and Bun's agree. The slow, exact one reads the rest. */
const isPlain = (block: string): boolean =>
  !ODD_CHARACTER.test(block) && block.split("\n").every((line) => PLAIN_LINE.test(line));

function parse(saved: string): Parsed {
  const block = saved.replace(/\r\n?/g, "\n");
  return isPlain(block) ? parsePlain(block) : parseExactly(block);
}

const tooDeep = (): Failure => new Failure(say`its frontmatter nests too deeply`);

/** Claude Code has its own rule for where frontmatter ends, and runs no `---js` block. So only this engine is used. */
const { yaml } = (matter as unknown as { engines: { yaml: { parse(text: string, options: object): unknown } } })
  .engines;

function parsePlain(block: string): Parsed {
  try {
    // `json` lets the last duplicate key win.
    return { data: yaml.parse(block, { json: true }) };
  } catch (error) {
    if (error instanceof RangeError) throw tooDeep();
    return { errorLine: ((error as { mark?: { line: number } }).mark?.line ?? 0) + 1 };
  }
}

// To guess where Bun departs from the specification would let a pull request hide a grant there.
/** Bun may refuse a lone `?` or `:`, text after the document's end, a line of tabs, and a NUL. */
const MAY_BE_REFUSED = /^[ \t]*[?:](?!\S)|^\.\.\.\s+\S|^\t[ \t]*$|\0/m;
/** It may accept a leading comma, an odd tag, a loose block header, and a comment in a flow collection. */
const MAY_BE_ACCEPTED = /^[ \t]*,|[:-][ \t]+,|[:,[{-] ?!\w*[^\w\s]|[|>][ \t]+[-+]$|^#.*\n[ \t]*[\]}]/m;

function parseExactly(block: string): Parsed {
  const { isMap, isScalar, parseDocument } = require("yaml") as typeof import("yaml");
  const document = parseDocument(block, { uniqueKeys: false, merge: true, prettyErrors: false, logLevel: "silent" });
  const [error] = document.errors;
  if (document.errors.some(({ code }) => code === "RESOURCE_EXHAUSTION")) throw tooDeep();
  const doubt = MAY_BE_REFUSED.exec(block) ?? (error && MAY_BE_ACCEPTED.exec(block));
  if (doubt) throw new Failure(say`YAML parsers disagree about line ${lineAt(block, doubt.index)} of its frontmatter`);
  if (error) return { errorLine: lineAt(block, error.pos[0]) };
  // This parser takes `a: [b]: c` for two members, the second with no key.
  const keys = isMap(document.contents) ? document.contents.items.map(({ key }) => key).filter(isScalar) : [];
  const stray = keys.find(({ range, tag, anchor }) => range[0] === range[1] && !tag && !anchor);
  if (stray) return { errorLine: lineAt(block, stray.range[0]) };
  try {
    return { data: document.toJS() };
  } catch (cause) {
    if (String(cause).includes("Unresolved alias")) return { errorLine: 1 };
    throw new Failure(say`its frontmatter has aliases or merges that cannot be followed`);
  }
}
