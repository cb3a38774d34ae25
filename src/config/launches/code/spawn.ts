// JavaScript and Python that starts `claude` as a process.
import {
  ARGUMENTS_NAME,
  LOOSER_MODE,
  NOT_SPAWNER,
  PROGRAM,
  PROGRAM_KEY,
  PROGRAM_VARIABLE,
  RUNNING_FUNCTION,
  SPAWNER,
} from "../../../facts/launches/command-line";
import { TEST_FILE } from "../../../facts/launches/files";
import { descendants, entriesAmong, keyOf, lastName, literalIn, type Syntax } from "../../../reach/syntax/syntax";
import type { Invocation } from "../options/command";
import { isDistinctive, type Word } from "../options/command-line";
import { type Built, WordBuilder } from "./built-words";
import type { Evaluator } from "./evaluate";
import { nodesMentioningClaude } from "./mentions";

const isProgram = (word: Word | undefined): boolean => PROGRAM.test(word?.text ?? "");

/** What a call passes as its command: its plain arguments, and `cmd` or `args` among its options. */
function commandArguments([, ...args]: Syntax[]): Syntax[] {
  const named = entriesAmong(args).filter((entry) => /^(cmd|command|args)$/.test(keyOf(entry) ?? ""));
  const plain = args.filter(({ kind }) => !/^(record|entry|function)$/.test(kind));
  return [...plain, ...named.flatMap(({ children }) => children.slice(1))];
}

/** The words that a call runs, for each way through the code before it. Most calls run none. */
function commandOf(call: Syntax, evaluator: Evaluator, builder: WordBuilder, claude: Word): Built[] {
  const [callee] = call.children;
  const called = evaluator.module.scopes.calledName(callee);
  const name = called === "*" ? lastName(callee) : called;
  const args = commandArguments(call.children);
  const isSpawner = SPAWNER.test(name) || /^(\$|execa)$/.test(lastName(callee?.children[0]));
  const mayRun = isSpawner || RUNNING_FUNCTION.test(name) || args[0]?.kind === "list";
  if (!args[0] || !mayRun || NOT_SPAWNER.test(name)) return [];

  const variants = builder.variantsOf(args);
  const withWords = (make: (words: Word[]) => Word[]): Built[] =>
    variants.map((it) => ({ ...it, words: make(it.words) }));
  const hasWord = (test: (word: Word) => boolean): boolean => variants.some(({ words }) => words.some(test));
  const first = variants[0]?.words[0];
  if (!isSpawner && !hasWord(({ text }) => text.startsWith("-"))) return [];
  if (isProgram(first)) return variants;
  if (PROGRAM_VARIABLE.test(lastName(args[0])) && !/\s/.test(first?.text ?? ""))
    return withWords((words) => [claude, ...words.slice(1)]);
  if (/claude/i.test(name) && hasWord(isDistinctive)) return withWords((words) => [claude, ...words]);
  return isSpawner || hasWord(isProgram) ? variants : [];
}

/** A list of arguments that a variable holds or a function returns. */
function argumentsAt(node: Syntax, evaluator: Evaluator, builder: WordBuilder, claude: Word): Built[] {
  const [first] = node.children;
  const isVariable = node.kind === "declare" && first?.kind === "name";
  if (!first || !(isVariable || (node.kind === "return" && first.kind === "list"))) return [];
  if (!ARGUMENTS_NAME.test(isVariable ? lastName(first) : evaluator.module.scopes.ownerOf(node))) return [];
  const variants = builder.variantsOf([first]);
  if (!variants[0]?.startsWithList || !variants.some(({ words }) => words.some(isDistinctive))) return [];
  const hasProgram = variants[0].words[0]?.text.startsWith("-") === false;
  return hasProgram ? variants : variants.map((it) => ({ ...it, words: [claude, ...it.words] }));
}

/** A record that describes a process, as in `{ command: "claude", args: […] }`. */
function processAt(record: Syntax, _evaluator: Evaluator, builder: WordBuilder): Built[] {
  const valueUnder = (key: RegExp): Syntax | undefined =>
    record.children.find((entry) => key.test(keyOf(entry) ?? ""))?.children[1];
  const [program, args] = [valueUnder(PROGRAM_KEY), valueUnder(/^(arg[sv]|arguments)$/)];
  if (!program || !args || !PROGRAM.test(literalIn(program) ?? "")) return [];
  const split = (word: Word): Word[] => word.text.split(" ").map((text) => ({ ...word, text, exactly: undefined }));
  const variants = builder
    .variantsOf([program, args])
    .map((it) => (args.kind === "literal" ? { ...it, words: it.words.flatMap(split) } : it));
  return variants.some(({ words }) => words.some(isDistinctive)) ? variants : [];
}

export function invocationsInModule(evaluator: Evaluator): Invocation[] {
  const { scopes, file } = evaluator.module;
  const builder = new WordBuilder(evaluator);
  const taken = new Set<Syntax>();

  function invocationAt(node: Syntax, read: typeof commandOf): Invocation[] {
    const { line } = node;
    const variants = read(node, evaluator, builder, { text: "claude", locate: () => ({ file, line }) });
    if (variants.length === 0) return [];
    const parts = new Set(variants.flatMap(({ nodes }) => nodes));
    for (const part of parts) taken.add(part);
    const looser = [...parts].filter(({ value }) => LOOSER_MODE.test(String(value)));
    const conditions = (): string => evaluator.placeholderOf(looser.flatMap((part) => scopes.conditionsOf(part)));
    return [{ variants: variants.map(({ words }) => words), line, owner: scopes.ownerOf(node), conditions }];
  }

  const mentioning = nodesMentioningClaude(scopes);
  const nodes = scopes.nodes.filter((node) => mentioning.has(node));
  const run = nodes.flatMap((node) => (node.kind === "call" ? invocationAt(node, commandOf) : []));
  // Words that are built here and run in another file. A test only compares them.
  const isTaken = (node: Syntax): boolean =>
    (node.kind === "record" ? descendants(node) : [node, ...node.children.slice(0, 1)]).some((it) => taken.has(it));
  const built = TEST_FILE.test(file)
    ? []
    : nodes.flatMap((node) =>
        isTaken(node) ? [] : invocationAt(node, node.kind === "record" ? processAt : argumentsAt),
      );
  return [...run, ...built];
}
