// JavaScript and Python that starts `claude` as a process.
import {
  ARGUMENTS_NAME,
  LOOSER_MODE,
  NOT_SPAWNER,
  PROGRAM,
  PROGRAM_VARIABLE,
  SPAWNER,
} from "../../facts/launches/command-line";
import { TEST_FILE } from "../../facts/launches/files";
import { COMMAND_MENTION } from "../../facts/launches/mentions";
import { chainOf, keyOf, lastName, type Syntax } from "../../reach/syntax/syntax";
import { type Built, WordBuilder } from "./built-words";
import { isDistinctive, type Word } from "./command-line";
import type { Evaluator } from "./evaluate";
import type { Invocation } from "./invocation";
import type { SourceFile } from "./lines";
import type { Script } from "./shell";

const isProgram = (word: Word | undefined): boolean => PROGRAM.test(word?.text ?? "");

/** What a call passes as its command: its plain arguments, and `cmd` or `args` among its options. */
function commandArguments([, ...args]: Syntax[]): Syntax[] {
  const entries = args.flatMap((it) => (it.kind === "record" ? it.children : it.kind === "entry" ? it : []));
  const named = entries.filter((entry) => /^(cmd|command|args)$/.test(keyOf(entry) ?? ""));
  const plain = args.filter(({ kind }) => !/^(record|entry|function)$/.test(kind));
  return [...plain, ...named.flatMap(({ children }) => children.slice(1))];
}

export function readSpawns(evaluator: Evaluator, source: SourceFile): { invocations: Invocation[]; scripts: Script[] } {
  const { scopes, file } = evaluator.module;
  const builder = new WordBuilder(evaluator);
  const invocations: Invocation[] = [];
  const scripts: Script[] = [];
  const claude = ({ line }: Syntax): Word => ({ text: "claude", locate: () => ({ file, line }) });

  function add(node: Syntax, variants: Built[]): void {
    const looser = variants.flatMap(({ nodes }) => nodes).filter((it) => LOOSER_MODE.test(String(it.value)));
    const conditions = (): string => evaluator.markOf([...new Set(looser)].flatMap((it) => scopes.conditionsOf(it)));
    invocations.push({
      variants: variants.map(({ words }) => words),
      line: node.line,
      owner: scopes.ownerOf(node),
      conditions,
    });
  }

  const taken = new Set<Syntax>();
  for (const node of scopes.nodes) {
    const [callee] = node.children;
    const definition = scopes.definitionOf(callee);
    const name =
      definition?.kind === "import" && definition.value !== "*" ? String(definition.value) : lastName(callee);
    if (node.kind !== "call" || !callee || NOT_SPAWNER.test(name)) continue;
    const args = commandArguments(node.children);
    const isSpawner = SPAWNER.test(name) || /^(\$|execa)$/.test(lastName(callee.children[0]));
    // Any other function counts when it is handed a list, or is named after Claude.
    if (
      !args[0] ||
      !(isSpawner || /claude|run|exec|spawn|launch|cmd|command|process/i.test(name) || args[0].kind === "list")
    )
      continue;

    const variants = builder.variantsOf(args);
    const [first] = variants[0]?.words ?? [];
    const isLine = !variants[0]?.startsWithList && /\s/.test(first?.text ?? "");
    const hasFlags = variants.some(({ words }) => words.some(isDistinctive));
    const isNamed = !isProgram(first) && PROGRAM_VARIABLE.test(lastName(args[0]));
    if (isLine && isSpawner) {
      for (const code of new Set(variants.map(({ words }) => words[0]?.text ?? "")))
        scripts.push({ source, code, line: node.line, owner: scopes.ownerOf(node), exactly: builder.exactly });
    } else if (isSpawner || hasFlags || isProgram(first)) {
      const lead = (words: Word[]): Word[] =>
        isNamed
          ? [claude(node), ...words.slice(1)]
          : /claude/i.test(name) && hasFlags
            ? [claude(node), ...words]
            : words;
      const withFlags = variants.filter(({ words }) => isSpawner || words.some(({ text }) => text.startsWith("-")));
      add(
        node,
        withFlags.map((it) => ({ ...it, words: lead(it.words) })),
      );
      // As in `spawn("sh", ["-c", "claude …"])`.
      for (const [at, { text }] of (variants[0]?.words ?? []).entries()) {
        if (/^-l?c$/.test(variants[0]?.words[at - 1]?.text ?? "") && COMMAND_MENTION.test(text))
          scripts.push({ source, code: text, line: node.line, exactly: builder.exactly });
      }
      if (!isSpawner && !isProgram(first) && !/claude/i.test(name) && !isNamed) continue;
    } else continue;
    for (const part of variants.flatMap(({ nodes }) => nodes)) taken.add(part);
  }

  // Words that are built here and run in another file. A test only compares them.
  for (const node of TEST_FILE.test(file) ? [] : scopes.nodes) {
    const [first] = node.children;
    const isVariable = node.kind === "declare" && first?.kind === "name" && !taken.has(node);
    const holder = isVariable ? first : node.kind === "return" && first?.kind === "list" ? first : undefined;
    const name = isVariable ? lastName(chainOf(first).root) : scopes.ownerOf(node);
    if (!holder || taken.has(holder) || !ARGUMENTS_NAME.test(name)) continue;
    const variants = builder.variantsOf([holder]);
    const [lead] = variants[0]?.words ?? [];
    if (!variants[0]?.startsWithList || !variants.some(({ words }) => words.some(isDistinctive))) continue;
    const prefix = lead?.text.startsWith("-") !== false ? [claude(node)] : [];
    add(
      node,
      variants.map((it) => ({ ...it, words: [...prefix, ...it.words] })),
    );
  }
  return { invocations, scripts };
}
