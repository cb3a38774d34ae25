// The files of rake, invoke and nox are programs. Only the commands that their tasks and helpers spell out are read.
import { shellQuoted } from "../../base/text";
import type { Call, Piece, Task } from "./tasks";

export const STRING = /"""[^"]*"""|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'/g;
const WORDS = String.raw`\*?f?(?:${STRING.source})(?:,\s*(?:f?(?:${STRING.source})|[*\w.]+(?=[,)\]]))){0,64}`;
/** As in `sh "git push"`, `c.run(f"git push {remote}")`, `session.run("twine", "upload", path)` and `c.run(command)`. */
const RUNS = new RegExp(
  String.raw`(?:(?<![\w.])(?:sh|system|exec)|(?<!subprocess)\.(?:run|run_always|sudo|local))(?:\(\s*| )(?:(${WORDS})|\*?(\w+))`,
  "g",
);
/** As in `command = "git push"` and `words = ["git", "push"]`. */
const ASSIGNMENT = new RegExp(String.raw`^[ \t]*(\w+) = [[(]?\s*(${WORDS})`, "gm");
/** As in `git(session, "push")` and `git "push"`. */
const CALL = new RegExp(
  String.raw`(?:(?<![\w.])(?=\w+\()|(?<=\n[ \t]{0,40}))(\w+)(?=[( ]?\s*(?:\w+, *)?(${WORDS})?)`,
  "g",
);
const INTERPOLATION = /#?\{[^{}]*\}/g;
const COMMENT_OR_DOCSTRING = /^[ \t]*#.*|(?<=:\s{1,40})"""[\s\S]*?(?:"""|$(?![\s\S]))/gm;

/** Everything else keeps its place. */
export const codeOf = (text: string): string =>
  text.replaceAll("\r\n", "\n").replace(COMMENT_OR_DOCSTRING, (comment) => comment.replace(/./g, " "));

export const namesIn = (list = ""): string[] => list.match(/[\w-]+(:[\w-]+)*/g) ?? [];

/** A function is listed under this name, so that the tasks that call it reach its commands. */
export const asFunction = (name: string): string => `${name}()`;

const stringsIn = (list = ""): string[] =>
  (list.match(STRING) ?? []).map((string) => string.replace(/^("""|["'])(.*)\1$/s, "$2"));

const commandOf = (words: readonly string[]): string =>
  words.length > 1 ? words.map(shellQuoted).join(" ") : words.join();

/** A task or a function, as it is written. */
export interface Definition {
  name: string;
  line: number;
  text: string;
  /** The line that an offset in `text` lies on. */
  lineAt(offset: number): number;
  needs: string[];
}

/** `names` has the listed name of each function and task that code can call. */
export function taskOf(definition: Definition, names: ReadonlyMap<string, string>): Task {
  const { name, line, text } = definition;
  const called = [...text.matchAll(CALL)].flatMap(([, callee = "", list]): Call[] => {
    const listed = names.get(callee);
    return listed && listed !== name ? [{ name: listed, args: stringsIn(list) }] : [];
  });
  const calls = [...definition.needs.map((need) => ({ name: need, args: [] })), ...called];
  return {
    name,
    line,
    code: commandsIn(definition, []),
    needs: calls.map((call) => call.name),
    bodyFor: ({ args }) => ({ code: commandsIn(definition, args), calls }),
  };
}

/** A helper is taken to put its arguments in the first gap of its command, or else at the end. */
function commandsIn({ text, lineAt }: Definition, args: readonly string[]): Piece[] {
  const assigned = new Map(Array.from(text.matchAll(ASSIGNMENT), ([, name = "", value = ""]) => [name, value]));
  return [...text.matchAll(RUNS)].flatMap(({ 1: list, 2: variable = "", index }) => {
    const words = stringsIn(list ?? assigned.get(variable));
    const [own, given] = [commandOf(words), commandOf(args)];
    const whole = !given ? own : own.includes("{") ? own.replace(/#?\{[^{}]*\}/, () => given) : `${own} ${given}`;
    return whole ? { line: lineAt(index), text: whole.replace(INTERPOLATION, "VALUE"), written: words.join(" ") } : [];
  });
}
