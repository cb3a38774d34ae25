// Code inside a command: after `sh -c` or `ssh host`, in a here-document, or saved in an alias.
import { distinctBy } from "../../base/collections";
import { SAVED_COMMAND } from "../../facts/launches/command-line";
import { COMMAND_MENTION } from "../../facts/launches/mentions";
import type { Action, RunCommand } from "../../reach/actions";
import { describeCommand } from "../../reach/programs";
import type { Invocation } from "./invocation";
import type { SourceFile } from "./lines";
import type { Script } from "./shell";

type InnerCode = Pick<Script, "code" | "language">;

function codeGivenTo({ words, input }: Pick<RunCommand, "words" | "input">): InnerCode[] {
  const { runs, starts, name, isRemote } = describeCommand(words);
  const piped = input && "text" in input ? [input.text] : [];
  const innermost = words[starts.at(-1) ?? 0] ?? "";
  const remote = [...(isRemote && /\s/.test(innermost) ? [innermost] : []), ...(name === "ssh" ? piped : [])];
  return [
    ...remote.map((code) => ({ code })),
    ...runs.flatMap(({ kind, text, language }): InnerCode[] => {
      const codes = language === "other" || !language ? [] : kind === "code" ? [text] : kind === "input" ? piped : [];
      return codes.map((code) => (language === "javascript" || language === "python" ? { code, language } : { code }));
    }),
  ];
}

/** What a shell script's command runs as code, now or later. */
export function codeIn(action: Action): InnerCode[] {
  if (action.type === "command") return codeGivenTo(action);
  if (action.type !== "string") return [];
  if (action.text.startsWith("alias ")) return [{ code: action.value.replace(/^[\w-]+=/, "") }];
  const isOnlyPrinted = /^(echo|printf) /.test(action.text) && !/>|\btee\b/.test(action.text);
  return SAVED_COMMAND.test(action.value) && !isOnlyPrinted ? [{ code: action.value }] : [];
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
