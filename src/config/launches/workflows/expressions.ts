// Fills in a step's `${{ }}` expressions, as far as the repository decides them.
import { remember } from "../../../base/collections";
import { Failure } from "../../../base/failure";
import { recordOf, stringOf } from "../../../base/json";
import { LIMITS } from "../../../base/limits";
import { say } from "../../../base/prose";
import { PERMISSION_WORDS } from "../../../facts/launches/files";
import { THROUGH_VARIABLE } from "../../../facts/launches/options";
import { isUnread, placeholderFor, withDigest } from "../placeholders";
import type { Entries } from "../value";
import { eventsOf, inputsOf, isWholeJob, stepsBefore, valueIn } from "../workflow-file";
import type { CallChain } from "./callers";
import { constantOf, expressionsIn, namesGivenIn, outsidersTextsIn, piecesOf, tidy } from "./expression-syntax";
import { behindOutputsIn, withoutOutputs } from "./outputs";

const REFERENCE = /\b(env|inputs|matrix|steps|needs)(?:\.([\w-]+)|\[\s*'([\w-]+)'\s*\])?/g;

/** The same, but not the plain word in "needs updating", which would stand for every job. */
const EXACT_REFERENCE = new RegExp(`(?!needs(?! *\\)|\\.[\\w*]|\\[))${REFERENCE.source}`, "g");

const linesNamingPermissions = (jsons: string[], separator: RegExp, quote: string): string[] =>
  jsons
    .flatMap((json) => json.split(separator))
    .filter((line) => PERMISSION_WORDS.test(quote + line.replaceAll('\\"', '"') + quote));

const withoutVersions = (json: string): string => json.replace(/("uses":"[^@"]*)@[^"]*/g, "$1");

const withoutModels = (json: string): string => json.replace(/\b(claude-)?(opus|sonnet|haiku)(-[\d.]+)*\b/g, "MODEL");

/** A step that only an `if` refers to decides whether a value is set, not what it is. */
const withoutConditions = (key: string, value: unknown): unknown => (key === "if" ? undefined : value);

/** What a step's expressions mean, given its callers. */
interface Expressions {
  /** Fills in constant `env` values and what a caller passes. Every other expression becomes a placeholder. */
  expand(text: string): string;
  /** The expressions that bring an outsider's words into a text, also through what a caller passes. */
  untrustedIn(text: string): string[];
  /** The same as items of the option `key`, and those that come through a variable as items of another. */
  untrustedOptions(key: keyof typeof THROUGH_VARIABLE, text: string): [option: string, expression: string][];
  /** The step's environment, expanded. */
  env: Entries;
}

const known = new WeakMap<CallChain, Expressions>();

/** The result is shared, and must not be altered. */
export const expressionsOn = (chain: CallChain): Expressions => remember(known, chain, () => readExpressions(chain));

function readExpressions({ step, caller, keepsDefaults }: CallChain): Expressions {
  const { job } = step;
  const { workflow } = job;
  const outer = caller && expressionsOn(caller);
  const passed = caller ? inputsOf(caller.step) : new Map<string, { text: string }>();
  const declarations = [workflow.data, ...Object.values(eventsOf(workflow))].map((it) => recordOf(it).inputs);
  const variables = [{ data: workflow.data, path: [] }, job, step].flatMap(({ data, path }) =>
    Object.entries(recordOf(data.env)).map(([name, text]) => ({ name, text, path })),
  );
  const env = Object.fromEntries(variables.map(({ name, text }) => [name, text]));
  // A composite action runs in its caller's environment. A called workflow does not.
  const inherited: Entries = outer && !isWholeJob(caller.step) ? outer.env : new Map();
  const earlierSteps = stepsBefore(step).map(({ data }) => data);
  const exporters = earlierSteps.map((data) => JSON.stringify(data)).filter((json) => json.includes("GITHUB_ENV"));
  const exportersOf = (name: string): string[] => exporters.filter((json) => json.includes(name));

  function definitionOf(context: string, name: string): unknown {
    const pick = (map: unknown): unknown => (name ? recordOf(map)[name] : map);
    if (context === "env") return [pick(env) ?? inherited.get(name)?.data, exportersOf(name)];
    if (context === "matrix") return recordOf(job.data.strategy).matrix;
    if (context === "needs") return pick(workflow.data.jobs);
    if (context === "steps") return earlierSteps.find(({ id }) => id === name);
    const defaults = declarations.map(pick).map((it) => (name ? recordOf(it).default : it));
    const given = pick(caller?.step.data.with);
    return [...defaults, typeof given === "string" ? outer?.expand(given) : given].filter(Boolean);
  }

  function declarationOf(name: string): Record<string, unknown> {
    const declared = declarations.flatMap((it) => Object.entries(recordOf(it)));
    return recordOf(declared.find(([key]) => key.toLowerCase() === name)?.[1]);
  }

  /** What the caller passes, or else the default. */
  function inputOf(name: string): string | undefined {
    const preset = declarationOf(name).default;
    const given = keepsDefaults && preset ? undefined : passed.get(name);
    if (given || !outer) return outer?.expand(given?.text ?? "");
    // A default that leads back to an input could loop.
    return /\b(inputs|env)\./.test(stringOf(preset)) ? undefined : expand(stringOf(preset));
  }

  function knownInput(reference: string): string | boolean | undefined {
    const name = /^inputs\.(.*)/.exec(reference)?.[1]?.toLowerCase();
    const value = name && inputOf(name);
    if (!name || value === undefined || isUnread(value)) return undefined;
    const { type } = declarationOf(name);
    return type === "boolean" ? value === "true" : type === "number" ? undefined : value;
  }

  /** `text`, then the definition of each name in it, and so on. */
  function sourcesOf(
    text: string,
    mostLevels = Infinity,
    replacer?: typeof withoutConditions,
    pattern = REFERENCE,
  ): string[] {
    const sources = [{ text, level: 0 }];
    const seen = new Set<string>();
    for (const { text, level } of sources) {
      for (const [reference, context = "", name, quotedName] of level < mostLevels ? text.matchAll(pattern) : []) {
        if (seen.has(reference)) continue;
        seen.add(reference);
        sources.push({
          text: JSON.stringify(definitionOf(context, name ?? quotedName ?? "") ?? null, replacer),
          level: level + 1,
        });
      }
    }
    return sources.map((it) => it.text);
  }

  /** Of a step or a job, only what decides the output is near. `direct` counts the sources that the expression itself names. */
  function nearOutputsOf(expression: string, direct: number): string[] | undefined {
    const outputs = new Set(behindOutputsIn(expression, job).map((it) => JSON.stringify(it ?? null)));
    if (outputs.size === 0) return undefined;
    const further = sourcesOf(expression, Infinity, withoutConditions).slice(direct);
    const naming = linesNamingPermissions(further, /\\n|(?<!\\)"/, '"');
    const near = [...sourcesOf(withoutOutputs(expression), 1), ...outputs, ...naming];
    return near.map((it) => withoutVersions(withDigest("nearest", it)));
  }

  /** Near the value are what the expression itself refers to, and each further line that names a tool, a mode or a flag. */
  function placeholderOf(expression: string): string {
    const sources = sourcesOf(expression);
    const direct = sourcesOf(expression, 1);
    const further = sources.slice(direct.length);
    const near = [...direct, ...linesNamingPermissions(further, /\\n|","/, "")].map((it) =>
      withoutVersions(withDigest("near", it)),
    );
    const placeholder = placeholderFor({
      all: sources.map((it) => withDigest("all", it)),
      near: further.length > 0 ? near : undefined,
      exact: sourcesOf(expression, Infinity, undefined, EXACT_REFERENCE).map((it) => withDigest("exact", it)),
      nearest: (nearOutputsOf(expression, direct.length) ?? near).map(withoutModels),
    });
    // An expression that spells out a flag is more than the value of the flag before it.
    return `${expression.includes("--") ? "--" : ""}${placeholder}`;
  }

  const expanded = new Map<string, string>();
  const expand = (text: string): string => {
    const pieces = piecesOf(text).map((piece, index) => (index % 2 ? resultOf(tidy(piece)) : piece));
    if (pieces.reduce((sum, { length }) => sum + length, 0) <= LIMITS.fileBytes) return pieces.join("");
    throw new Failure(say`its expressions expand past ${LIMITS.fileBytes} bytes`);
  };
  const resultOf = (expression: string): string =>
    remember(expanded, expression, () => {
      const [, context, name = ""] = /^(env|inputs)\.([\w-]+)$/.exec(expression) ?? [];
      const value = env[name];
      if (context === "inputs") return inputOf(name.toLowerCase()) ?? placeholderOf(expression);
      const isConstant = typeof value === "string" && !value.includes("env.") && exportersOf(name).length === 0;
      return isConstant ? expand(value) : ((outer && constantOf(expression, knownInput)) ?? placeholderOf(expression));
    });

  const untrustedIn = (text: string): string[] =>
    expressionsIn(text).flatMap((expression) => {
      const names = [...expression.matchAll(/\binputs\.([\w-]+)/g)].map(([, name = ""]) => name.toLowerCase());
      const passedIn = names.flatMap((name) => outer?.untrustedIn(passed.get(name)?.text ?? "") ?? []);
      return outsidersTextsIn(expression).length > 0 ? [expression, ...passedIn] : passedIn;
    });
  const untrustedOptions: Expressions["untrustedOptions"] = (key, text) => {
    const names = expressionsIn(text).flatMap((expression) => namesGivenIn(expression));
    const values = Object.entries(env).flatMap(([name, value]) =>
      names.includes(`env.${name.toLowerCase()}`) ? stringOf(value) : [],
    );
    return [
      ...untrustedIn(text).map((it): [string, string] => [key, it]),
      ...values.flatMap(untrustedIn).map((it): [string, string] => [THROUGH_VARIABLE[key], it]),
    ];
  };
  // `NAME: ${{ env.NAME }}` hands on the value that is already there.
  const isHandedOn = (name: string, text: string): boolean =>
    tidy(text) === `\${{env.${name}}}` && exportersOf(name).length === 0;
  const own = variables
    .filter(({ name, text }) => !isHandedOn(name, stringOf(text)))
    .map(({ name, text, path }) => [name, valueIn(workflow, expand(stringOf(text)), ...path, "env", name)] as const);
  return { expand, untrustedIn, untrustedOptions, env: new Map([...inherited, ...own]) };
}
