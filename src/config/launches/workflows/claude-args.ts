// How claude-code-action splits `claude_args` and its lists of tools.
import { Failure } from "../../../base/failure";
import { say } from "../../../base/prose";
import { camelCase, isHarmless, KEYS, REPEATABLE_FLAGS, SWITCHES } from "../../../facts/launches/options";
import { splitToolList } from "../../definitions";
import { addFlag } from "../options/flags";
import { isUnread } from "../placeholders";
import { append, type Entries, type Locate, REST, type Value } from "../value";

/** The rules in one word of a list of tools, each with its line. */
export function rulesIn(word: string, locate: Locate): Value[] {
  // The action trims around every comma, even one inside a rule.
  const pieces = word.split(",").map((piece) => piece.trim());
  return splitToolList(pieces.filter(Boolean).join(",")).map((rule) => ({ data: rule, ...locate(rule) }));
}

/** Shell operators are plain text here, so they pass through the parser as private-use characters. */
const SHIFT = 0xe000;
const hide = (text: string): string =>
  text.replace(/[()|&;<>]/g, (it) => String.fromCharCode(it.charCodeAt(0) + SHIFT));
const reveal = (text: string): string =>
  text.replace(/[\uE026-\uE07C]/g, (it) => String.fromCharCode(it.charCodeAt(0) - SHIFT));

/** Adds the flags in `claude_args`, split as claude-code-action splits them. Gives the rules that this cuts apart. */
export async function addClaudeArgs(options: Entries, args: string, locate: Locate): Promise<Value[]> {
  const cut: Value[] = [];
  const { parse } = await import("shell-quote");
  const uncommented = args.split("\n").filter((line) => !line.trim().startsWith("#"));
  const groups: { flag: string; words: string[]; isAfterComment: boolean }[] = [];
  let isAfterComment = false;
  for (const token of tokensOf(parse, hide(uncommented.join("\n")))) {
    isAfterComment ||= typeof token === "object" && "comment" in token;
    const word = reveal(typeof token === "string" ? token : "pattern" in token ? token.pattern : "");
    const [, flag, value] = /^--([^=]*)(?:=(.*))?/s.exec(word) ?? [];
    if (flag !== undefined) groups.push({ flag, words: value === undefined ? [] : [value], isAfterComment });
    else if (groups.length > 0) groups.at(-1)?.words.push(word);
    else groups.push({ flag: "verbose", words: [word], isAfterComment });
  }
  for (const { flag, words, isAfterComment } of groups) {
    const option = camelCase(flag);
    const place = locate(`--${flag}`);
    const values = words.splice(0, SWITCHES.has(option) ? 0 : REPEATABLE_FLAGS.has(option) ? words.length : 1);
    const isRules = /^(dis)?allowedTools$/.test(option);
    const data = isRules
      ? rulesIn(values.join(","), locate)
      : values.filter(Boolean).map((word) => ({ data: word, ...locate(word.split("\n", 1)[0] ?? "") }));
    addFlag(options, flag, REPEATABLE_FLAGS.has(option) ? { data, ...place } : (data[0] ?? { data: true, ...place }));
    // The action drops any other word, but an expression may yet turn into flags.
    for (const word of words.filter(isUnread)) append(options, REST, { data: word, ...place });
    if (isAfterComment && !isHarmless(option)) append(options, KEYS.afterComment, { data: `--${flag}`, ...place });
    const unclosed = isRules ? values.slice(0, -1).filter((word) => /\([^)]*$/.test(word)) : [];
    cut.push(
      ...unclosed.map((word) => ({ data: word.slice(word.lastIndexOf(",", word.lastIndexOf("(")) + 1), ...place })),
    );
  }
  return cut;
}

function tokensOf(parse: typeof import("shell-quote").parse, text: string): ReturnType<typeof parse> {
  try {
    return parse(text);
  } catch {
    throw new Failure(say`\`claude_args\` holds a \`\${\` that is empty or never closed`);
  }
}
