// Each place in a source file that starts the Agent SDK, or builds options for it.
import { SECRET_VARIABLE } from "../../../facts/launches/command-line";
import { TEST_FILE } from "../../../facts/launches/files";
import { camelCase, isHarmless, OPTIONS } from "../../../facts/launches/options";
import {
  DISTINCTIVE_OPTIONS,
  LOGGERS,
  OPTIONS_CLASSES,
  SDK_MODULE,
  SETTERS,
  STARTING_EXPORTS,
} from "../../../facts/launches/sdk";
import {
  chainOf,
  descendants,
  entriesAmong,
  isAssignment,
  keyOf,
  lastName,
  objectOf,
  type Syntax,
} from "../../../reach/syntax/syntax";
import { addFlag } from "../options/flags";
import { type Entries, entriesIn, itemsIn, REST, type Value } from "../value";
import { refuseTooMany, slashCommandIn, type WrittenLaunch } from "../written-launch";
import { Evaluator } from "./evaluate";
import type { Imports, Module } from "./modules";

const isKnown = (option: string): boolean => Object.hasOwn(OPTIONS, option) || isHarmless(option);

/** `isNamed`: the policy's `sdk-files` names the file, so options count even in a test. */
export function readSdkCalls(module: Module, imports: Imports, isNamed: boolean): WrittenLaunch[] {
  const { file, scopes, isPython } = module;
  const optionOf = (key = ""): string => (isPython && isKnown(camelCase(key)) ? camelCase(key) : key);
  const isDistinctive = (node: Syntax | undefined): boolean => DISTINCTIVE_OPTIONS.has(optionOf(node && keyOf(node)));
  const optionsAt = new Map<Syntax, Value>();

  // The options of a call are compared one by one, and a prompt grants only through its slash command.
  const isIgnored = (node: Syntax): boolean => {
    const option = node.kind === "entry" ? optionOf(keyOf(node)) : "";
    return option === "prompt" || (isKnown(option) && optionsAt.has(scopes.parents.get(node) ?? node));
  };
  const evaluator = new Evaluator(module, imports, { isIgnored, isStrict: isNamed });

  /** The name under which the SDK exports what `node` calls, or "". */
  function exportCalledBy({ kind, children: [callee] }: Syntax): string {
    const root = kind === "call" && callee ? chainOf(callee).root : undefined;
    if (root?.kind !== "name") return "";
    const name = scopes.calledName(callee);
    if (!STARTING_EXPORTS.has(name)) return OPTIONS_CLASSES.has(name) ? name : "";
    const sources = scopes.variableOf(root).bindings.flatMap(({ children }) => children.slice(1));
    const isSdk = sources.flatMap((source) => descendants(source)).some(({ value }) => SDK_MODULE.test(String(value)));
    return isSdk ? name : "";
  }

  function startedWith({ children: [, ...args], line }: Syntax): Value {
    const given = evaluator.record(args, line);
    const entries = entriesIn(given);
    // Only Python's client takes its options by position.
    if (isPython && args.some(({ kind }) => kind !== "entry" && kind !== "spread")) return given;
    const { data } = entries.get("options") ?? entries.get(REST) ?? { data: null };
    return { line, data: data instanceof Map ? data : new Map(data === null ? [] : [[REST, { data, line }]]) };
  }

  function promptOf({ children: [, ...args] }: Syntax): string {
    const prompt = entriesAmong(args).find((it) => keyOf(it) === "prompt");
    let written = prompt?.children.at(-1);
    while (written?.kind === "sum" || written?.kind === "template") [written] = written.children;
    // An evaluator of its own keeps the prompt's code out of what the options depend on.
    const { data } = written ? new Evaluator(module, imports, { isIgnored, isStrict: false }).evaluate(written) : {};
    return typeof data === "string" ? data : "";
  }

  /** Options that are started somewhere else, or changed while they run. */
  function builtBy(node: Syntax): Value | undefined {
    const { kind, children, line } = node;
    const [first, second] = children;
    const setting =
      kind === "call" ? SETTERS.get(lastName(first)) : kind === "assign" && isDistinctive(first) && lastName(first);
    if (setting) return second && { line, data: new Map([[setting, evaluator.evaluate(second)]]) };
    const isClass = OPTIONS_CLASSES.has(exportCalledBy(node));
    const hasOptions =
      (kind === "record" || kind === "call") && children.some((it) => it.kind === "entry" && isDistinctive(it));
    const holder = scopes.parents.get(node);
    const isLogged = [node, holder].some(
      (it) => it?.kind === "call" && LOGGERS.test(lastName(objectOf(it.children[0]))),
    );
    if (!isClass && (!hasOptions || isLogged)) return undefined;
    const parts = children.slice(kind === "call" ? 1 : 0).filter((it) => it.kind === "entry" || it.kind === "spread");
    const known = parts.filter((it) => isClass || it.kind === "spread" || Object.hasOwn(OPTIONS, optionOf(keyOf(it))));
    const value = evaluator.record(known, line);
    const name = isAssignment(holder) ? holder?.children[0] : undefined;
    return name?.kind === "name" ? evaluator.afterMutations(value, name) : value;
  }

  const startingCalls = new Set(scopes.nodes.filter((node) => STARTING_EXPORTS.has(exportCalledBy(node))));
  // The options in a test are mostly those that it expects.
  for (const node of !isNamed && TEST_FILE.test(file) ? startingCalls : scopes.nodes) {
    const value = startingCalls.has(node) ? startedWith(node) : builtBy(node);
    if (value) optionsAt.set(node, value);
  }
  for (const node of optionsAt.keys()) if (evaluator.used.has(node) && !startingCalls.has(node)) optionsAt.delete(node);
  refuseTooMany(optionsAt.size);

  return [...optionsAt].map(([node, value]) => {
    const name = [file, scopes.ownerOf(node)].filter(Boolean).join("#");
    const isStarted = isNamed || startingCalls.size > 0 || OPTIONS_CLASSES.has(exportCalledBy(node));
    return {
      kind: "sdk",
      form: isStarted ? "sdk" : "options",
      name,
      file,
      line: node.line,
      promptCommands: [startingCalls.has(node) ? slashCommandIn(promptOf(node)) : ""],
      options: optionsIn(entriesIn(value), optionOf),
    };
  });
}

function optionsIn(entries: Entries, optionOf: (key: string) => string): Entries {
  const options: Entries = new Map();
  for (const [key, value] of entries) {
    if (value.data !== null && !isHarmless(optionOf(key))) options.set(optionOf(key), value);
  }
  const extra = options.get("extraArgs");
  if (extra?.data instanceof Map) {
    options.delete("extraArgs");
    for (const [flag, value] of extra.data) addFlag(options, flag, { ...value, data: value.data ?? true });
  }
  const env = options.get("env");
  if (env?.data instanceof Map) {
    // `PATH: process.env.PATH` sets nothing. A secret that is handed on is still worth a finding.
    const set = [...env.data].filter(([name, { variable }]) => variable !== name || SECRET_VARIABLE.test(name));
    options.set("env", { ...env, data: new Map(set) });
  }
  const hooks = options.get("hooks");
  if (hooks) options.set("hooks.PreToolUse", { line: hooks.line, data: guardsIn(hooks) });
  return options;
}

/** One item for each PreToolUse handler and each tool that its matcher names. */
function guardsIn(hooks: Value): Value[] {
  const partsOf = (value: Value, key: string): Value[] =>
    typeof value.data === "function" ? [value] : [key, REST].flatMap((part) => itemsIn(entriesIn(value).get(part)));
  return partsOf(hooks, "PreToolUse").flatMap((group): Value | Value[] => {
    if (!(group.data instanceof Map)) return group;
    const { data, line } = group.data.get("matcher") ?? { data: null, line: group.line };
    const tools = typeof data === "function" ? [data] : String(data || "*").split("|");
    return partsOf(group, "hooks").flatMap(() => tools.map((tool) => ({ data: tool, line })));
  });
}
