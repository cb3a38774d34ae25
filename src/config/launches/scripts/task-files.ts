// The shell code in Makefiles, Dockerfiles and launchd jobs.
import { shellQuoted } from "../../../base/text";
import { lineFinder } from "../../../reach/lines";
import { readJustfile } from "../../../reach/tasks/just";
import { readMakefile } from "../../../reach/tasks/make";
import { logicalLines } from "../../../reach/tasks/tasks";
import { hereDocumentOf, type SourceFile } from "../lines";
import type { Entries } from "../value";
import type { Script } from "./shell";

/** A launchd job lists the words of its command. */
export function scriptsInPlist(source: SourceFile): Script[] {
  const text = source.lines.join("\n");
  const lineAt = lineFinder(text);
  return [...text.matchAll(/<array>(?:\s*<string>[^<]*<\/string>)+/g)].map(({ 0: array, index }) => {
    const words = [...array.matchAll(/<string>([^<]*)/g)].map(([, word = ""]) => word.replaceAll("&amp;", "&"));
    return { source, line: lineAt(index), code: words.map(shellQuoted).join(" ") };
  });
}

/** A Makefile, a justfile or a Procfile. */
export function scriptsInRecipes(source: SourceFile): Script[] {
  const text = source.lines.join("\n");
  if (/procfile$/i.test(source.file)) {
    return logicalLines(text).map(({ text: entry, line }) => {
      const [owner = "", code = ""] = entry.split(/:(.*)/);
      return { source, code, line, owner };
    });
  }
  const { tasks } = (/makefile$|\.mk$/i.test(source.file) ? readMakefile : readJustfile)(text);
  return tasks.flatMap(({ name, code }) => code.map(({ line, text }) => ({ source, code: text, line, owner: name })));
}

export function scriptsInDockerfile(source: SourceFile): Script[] {
  const env: Entries = new Map();
  const scripts: Script[] = [];
  let lastRead = 0;
  let entrypoint: Script | undefined;
  for (const { text, line } of logicalLines(source.lines.join("\n"))) {
    if (line <= lastRead) continue;
    const [, keyword = "", rest = ""] = /^\s*(?:ONBUILD\s+)?(\w+)\s+(?:--\S+\s+)*(.*)/is.exec(text) ?? [];
    const instruction = keyword.toUpperCase();
    const isList = /^\[\s*"/.test(rest);
    const body = hereDocumentOf(rest, source.lines, line);
    lastRead = line + body.length;
    const code = isList
      ? (rest.match(/"(?:[^"\\]|\\.)*"/g) ?? [])
          .map((word) => shellQuoted(word.slice(1, -1).replace(/\\(.)/g, "$1")))
          .join(" ")
      : [rest.replace(/^<</, "sh <<"), ...body].join("\n");
    if (instruction === "FROM") entrypoint = undefined;
    if (instruction === "ENV" || instruction === "ARG") {
      for (const [, name = "", value = ""] of rest.replace(/^(\w+) +(.*)/, '$1="$2"').matchAll(/(\w+)=("[^"]*"|\S*)/g))
        env.set(name, { data: value.replace(/^"(.*)"$/s, "$1"), file: source.file, line });
    }
    // The words of CMD are the entrypoint's arguments.
    if (instruction === "CMD" && entrypoint) entrypoint.code += ` ${code}`;
    else if (/^(RUN|CMD|ENTRYPOINT)$/.test(instruction)) scripts.push({ source, code, line, env });
    if (instruction === "ENTRYPOINT" && isList) entrypoint = scripts.at(-1);
  }
  return scripts;
}
