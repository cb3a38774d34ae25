// Fills in a step's `${{ }}` expressions, as far as the repository decides them.
import { remember } from "../../../base/collections";
import { Failure } from "../../../base/failure";
import { recordOf, stringOf } from "../../../base/json";
import { LIMITS } from "../../../base/limits";
import { say } from "../../../base/prose";
import { THROUGH_VARIABLE } from "../../../facts/launches/options";
import { isUnread } from "../placeholders";
import type { Entries } from "../value";
import { eventsOf, inputsOf, isWholeJob, stepsBefore, valueIn } from "../workflow-file";
import type { CallChain } from "./callers";
import { constantOf, expressionsIn, namesGivenIn, outsidersTextsIn, piecesOf, tidy } from "./expression-syntax";
import { placeholderOf } from "./unread-expression";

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
      if (context === "inputs") return inputOf(name.toLowerCase()) ?? placeholderOf(expression, job, definitionOf);
      const isConstant = typeof value === "string" && !value.includes("env.") && exportersOf(name).length === 0;
      return isConstant
        ? expand(value)
        : ((outer && constantOf(expression, knownInput)) ?? placeholderOf(expression, job, definitionOf));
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
