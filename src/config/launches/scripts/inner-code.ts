// Code inside a command: after `sh -c` or `ssh host`, in a here-document, or saved in an alias.
import { distinctBy } from "../../../base/collections";
import { COMMAND_OPTION, SAVED_COMMAND } from "../../../facts/launches/command-line";
import { COMMAND_MENTION } from "../../../facts/launches/mentions";
import type { Action, RunCommand } from "../../../reach/actions";
import { describeCommand } from "../../../reach/programs";
import { valuesAfter } from "../../../reach/tasks/task-call";
import type { SourceFile } from "../lines";
import type { Invocation } from "../options/command";
import type { Script } from "./shell";
import { evidentCommandsIn } from "./text";

type InnerCode = Pick<Script, "code" | "language">;

const SHELL_WITH_CODE = /^(\S*\/)?(ba|z)?sh -\w*c$/;

function codeGivenTo({ words, input }: Pick<RunCommand, "words" | "input">): InnerCode[] {
  const { runs, starts, name, isKnown, usesNetwork } = describeCommand(words);
  // An unknown program, such as a sandbox, is taken to run a `sh -c` among its arguments.
  const shell = isKnown
    ? -1
    : words.findLastIndex((_, at) => at > 0 && SHELL_WITH_CODE.test(`${words[at]} ${words[at + 1]}`));
  if (shell > 0) return codeGivenTo({ words: words.slice(shell), input });
  const piped = input && "text" in input ? [input.text] : [];
  const start = starts.at(-1) ?? 0;
  const innermost = words[start] ?? "";
  // Wrappers such as `ssh` and `watch` take a whole line in place of a program.
  const lines = [...(start > 0 && /\s/.test(innermost) ? [innermost] : []), ...(name === "ssh" ? piped : [])];
  // An agent's prompt is in no language either, but it is not run.
  const unparsed = usesNetwork ? undefined : runs.find(({ language }) => language === "other");
  const script = unparsed?.kind === "input" ? piped : unparsed?.kind === "code" ? words.slice(start + 1) : [];
  const texts = isKnown ? script : valuesAfter(words, COMMAND_OPTION);
  const evident = texts.flatMap(evidentCommandsIn);
  return [
    ...[...lines, ...evident].map((code) => ({ code })),
    ...runs.flatMap(({ kind, text, language }): InnerCode[] => {
      const codes = language === "other" || !language ? [] : kind === "code" ? [text] : kind === "input" ? piped : [];
      return codes.map((code) => (language === "javascript" || language === "python" ? { code, language } : { code }));
    }),
  ];
}

/** What a shell script's command runs as code, now or later. */
export function codeIn(action: Action): InnerCode[] {
  if (action.type !== "command") return [];
  const { words, input, text } = action;
  const [program = "", ...args] = words;
  // The parser takes an alias for an assignment, which is not among the words.
  if (program === "alias") return [...text.matchAll(/=(["'])(.*?)\1/gs)].map(([, , code = ""]) => ({ code }));
  const isSaved = /^(echo|printf|cat|tee)$/.test(program) && />|\btee\b/.test(text.split("\n", 1)[0] ?? "");
  const saved = isSaved ? [...args, ...(input && "text" in input ? [input.text] : [])] : [];
  return [...codeGivenTo(action), ...saved.flatMap((code) => (SAVED_COMMAND.test(code) ? { code } : []))];
}

/** The code in a command that another language runs: the whole of it, or the word after `sh -c`. */
export function scriptsIn({ variants, line, owner }: Invocation, source: SourceFile): Script[] {
  const scripts = variants.flatMap((words) => {
    if (!words.some(({ text }) => /\s/.test(text) && COMMAND_MENTION.test(text))) return [];
    const texts = words.map(({ text }) => text);
    const [first = ""] = texts;
    return (/\s/.test(first) ? [{ code: first }] : codeGivenTo({ words: texts })).map((inner: InnerCode) => {
      const word = words.find(({ text }) => text === inner.code);
      const code = word?.exactly?.(undefined) ?? inner.code;
      return { ...inner, source, code, line: word?.locate("").line ?? line, owner };
    });
  });
  return distinctBy(scripts, ({ code }) => code);
}
