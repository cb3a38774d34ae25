// Reads JavaScript and Python. A function counts if anything could call it.
import { remember } from "../../base/collections";
import { type Action, type Context, captured, effect, type Operation, type Reading } from "../actions";
import { isWorthRecording } from "../answers";
import { computed, hostEffect } from "../commands";
import { effectsOfWrite, fileChanges } from "../file-changes";
import { exitWith } from "../shell/built-ins";
import type { Scopes } from "../syntax/scopes";
import { descendants, lastName, type Syntax } from "../syntax/syntax";
import { isAnchored, isKnown, shown, UNKNOWN } from "../values";
import { type Call, callOf, commandsOf } from "./calls";
import { DATA_NAME, handedOn, testedBy } from "./data-files";
import { importOf, inlineDependencies } from "./imports";
import * as library from "./libraries";
import type { Module } from "./modules";
import { PASSES_ON, passesOn, SHARED_OUTPUT } from "./output";
import { unusedNodes } from "./unused";
import { Values } from "./values";

type Language = "javascript" | "python";

/** Most nodes do nothing in any context. Copies of a file in many plugins share the list of the others. */
const sorted = new WeakMap<Scopes, { candidates: Syntax[]; unused: ReadonlySet<Syntax> }>();

const sortedNodes = (scopes: Scopes, language: Language, text: string) =>
  remember(sorted, scopes, () => {
    // In Python, another file may import any function.
    const unused = language === "javascript" ? unusedNodes(scopes, text) : new Set<Syntax>();
    return { candidates: scopes.nodes.filter((node) => mayAct(node) && !unused.has(node)), unused };
  });

function mayAct({ kind, value, children: [first] }: Syntax): boolean {
  if (kind === "literal")
    return isWorthRecording(String(value)) || SHARED_OUTPUT.test(String(value)) || DATA_NAME.test(String(value));
  if (kind === "declare") return first?.kind !== "name";
  return kind === "other" ? IS_IN.test(String(value)) : /^(import|member|assign|call)$/.test(kind);
}

const IS_IN = /^(comparison_operator (not )?)?in$/;

export const moduleOf = (scopes: Scopes, language: Language, text: string, context: Context): Module => ({
  scopes,
  language,
  context,
  unused: sortedNodes(scopes, language, text).unused,
  imports: new Map(),
  importers: new Set(),
});

export function readCode(scopes: Scopes, language: Language, text: string, given: Context): Reading {
  const { candidates } = sortedNodes(scopes, language, text);
  const values = new Values([moduleOf(scopes, language, text, given)]);
  const searched = (language === "python" ? scopes.ofKind("call") : [])
    .filter(({ children }) => /^sys\.path\.(insert|append)$/.test(values.names.originOf(children[0])))
    .flatMap(({ children }) => values.of(children.at(-1)));
  const path = [...new Set([...(given.variables.PYTHONPATH ?? []), ...searched])].filter(isAnchored);
  const context = {
    ...given,
    args: [],
    variables: { ...given.variables, ...(path.length > 0 && { PYTHONPATH: path }) },
  };
  const reader = new Reader(values, language, context);
  const place = placeIn(scopes, text);
  const found = candidates.flatMap((node) =>
    reader.operationsOf(node).map((it): Action => ({ ...it, ...place(node) })),
  );
  const at = scopes.ofKind("call").flatMap((call, index) => (reader.computedCommands.has(call) ? index : []));
  return {
    actions: [...inlineDependencies(text), ...found],
    usesArguments: values.usesArguments,
    computedCommands: at.length > 0 ? { at, context } : undefined,
  };
}

export function placeIn(
  scopes: Scopes,
  text: string,
): (node: Syntax) => Pick<Action, "line" | "text" | "isConditional"> {
  const lines = text.split("\n");
  return (node) => ({
    line: node.line,
    text: (lines[node.line - 1] ?? "").slice(0, 1000).trim(),
    isConditional: scopes.ancestorsOf(node).some(({ kind }) => /^(branch|choice|function)$/.test(kind)),
  });
}

class Reader {
  readonly computedCommands = new Set<Syntax>();
  private readonly imported = new Set<string>();

  constructor(
    private readonly values: Values,
    private readonly language: Language,
    private readonly context: Context,
  ) {}

  operationsOf(node: Syntax): Operation[] {
    const { values } = this;
    const [first, second] = node.children;
    const isEnvironment = (object: Syntax | undefined): boolean =>
      library.ENVIRONMENT.test(values.names.originOf(object));
    switch (node.kind) {
      case "literal": {
        if (SHARED_OUTPUT.test(String(node.value))) return [PASSES_ON];
        if (DATA_NAME.test(String(node.value))) return handedOn(node, values, this.context);
        // `continue: true` is the default, and in `result: "continue"` the word is no key.
        const parent = values.names.scopes.parents.get(node);
        const value = parent?.children[1];
        const goesOn =
          node.value === "continue" && (value?.value === true || (parent?.kind === "entry" && value === node));
        return goesOn ? [] : [{ type: "string", value: String(node.value) }];
      }
      case "import": {
        // `import { a, b } from "c"` is one node for each name, and only in Python can a name be a file.
        const key = this.language === "python" ? `${first?.value} ${node.value}` : String(first?.value);
        if (this.imported.has(key)) return [];
        this.imported.add(key);
        return importOf(this.language, String(first?.value), this.context, String(node.value));
      }
      case "member":
        return isEnvironment(first) && !library.GETS_VARIABLE.test(values.names.originOf(node))
          ? this.variables(second)
          : [];
      case "declare":
        return isEnvironment(second)
          ? (first?.children ?? []).flatMap(({ children }) => this.variables(children[0]))
          : [];
      case "assign":
        return values.names.originOf(first) === "process.exitCode" ? values.of(second).flatMap(exitWith) : [];
      case "call": {
        if (!first) return [];
        const given = node.children.slice(1);
        const call = callOf(node, values.names);
        const operations = [...this.call(call), ...this.removedBy(call), ...testedBy(call, values, this.context)];
        return passesOn(call, given, values.names) ? [...operations, PASSES_ON] : operations;
      }
      default:
        return isEnvironment(second) ? this.variables(first) : [];
    }
  }

  private variables(name: Syntax | undefined): Operation[] {
    return this.values
      .of(name)
      .filter(isKnown)
      .map((value) => ({ type: "variable", name: value }));
  }

  private call(call: Call): Operation[] {
    const { values, context, language } = this;
    const { origin, callee, option } = call;
    const name = lastName(callee);
    const readsFile = library.READS_FILE.test(name) && !/^(readdir|isRead)/.test(name);
    const written = (path: Syntax | undefined): Operation[] =>
      values.of(path).flatMap((it) => effectsOfWrite(it, context));
    if (/^write_(text|bytes)$/.test(name) && callee.kind === "member") return written(callee.children[0]);
    if (origin === "" && !readsFile) return [];
    const [first, second] = call.args;
    const script = (path: string): Operation => ({ type: "script", paths: [path], context });

    const runs = commandsOf(call, values, context);
    if (runs && call.args.flatMap((arg) => descendants(arg)).some(({ kind }) => kind === "name"))
      this.computedCommands.add(call.node);
    if (runs) return runs;
    if (library.LOADS_MODULE.test(origin))
      return values.of(first).flatMap((module) => importOf(language, module, context));
    if (library.LOADS_FILE.test(origin)) return values.of(first).map(script);
    if (/\.(spec_from_file_location|SourceFileLoader)$/.test(origin)) return values.of(second).map(script);
    if (library.EXITS.test(origin)) return values.of(first).flatMap(exitWith);
    if (library.GETS_VARIABLE.test(origin)) return this.variables(first);
    if (library.EVALUATES.test(origin) || (origin.endsWith(".?") && library.POWERFUL.test(origin.slice(0, -2)))) {
      const words = call.args
        .flatMap((arg) => descendants(arg))
        .flatMap(({ kind, value }) => (kind === "name" || kind === "literal" ? String(value) : []));
      return [computed(values.of(first).join(), `${origin}(${words.join(" ")})`)];
    }
    if (library.USES_NETWORK.test(origin)) return this.network(origin, option("url", "hostname", "host") ?? first);
    if (library.WRITES_FIRST.test(origin)) return written(first);
    if (library.WRITES_SECOND.test(origin)) return written(second);
    if (!readsFile) return [];
    const isMethod = /^(read_text|read_bytes|open)$/.test(name) && callee.kind === "member" && origin === "";
    const mode = name.startsWith("open") ? values.of(option("mode") ?? (isMethod ? first : second)) : [];
    const file = isMethod ? callee.children[0] : first;
    if (mode.some((it) => /^[wax]/.test(it))) return written(file);
    // A path that is wholly computed names no file.
    return values
      .of(file)
      .filter((path) => path.replace(UNKNOWN, "") !== "")
      .map((path) => ({ type: "data", paths: [path], context }));
  }

  private removedBy(call: Call): Operation[] {
    const { origin, callee } = call;
    const name = lastName(callee);
    const isOfPath = origin === "" && callee.kind === "member" && /^(unlink|rename|chmod)$/.test(name);
    const setsMode = /^chmod(Sync)?$/.test(name);
    if (!isOfPath && !setsMode && !library.REMOVES_FIRST.test(origin)) return [];
    const [path, mode] = isOfPath ? [callee.children[0], ...call.args] : call.args;
    const lacks = (bit: number): boolean =>
      this.values.of(mode).some((value) => !Number.isNaN(Number(value)) && (Number(value) & bit) === 0);
    const how = !setsMode || lacks(0o400) ? "deletes" : lacks(0o100) && "disables";
    return how ? fileChanges(how, this.values.of(path), this.context) : [];
  }

  /** An address with a scheme is a string like any other. This finds those without one, and those in a variable. */
  private network(origin: string, address: Syntax | undefined): Operation[] {
    const isRequest = /(fetch|get|post|put|patch|delete|request|urlopen|connect|connection|SMTP|axios|got|ky)$/i.test(
      origin,
    );
    const hosts = this.values.of(isRequest ? address : undefined).flatMap((value) => {
      const [host = ""] = value.replace(/^\w+:\/\//, "").split(/[/:?\uFDD2]/);
      return /^[\w-]+(\.[\w-]+)+$/.test(host) || shown(host).startsWith("$") ? hostEffect(host) : [];
    });
    return [captured(effect("network")), ...hosts];
  }
}
