// The variables of a shell script, as it is read.
import { groupBy } from "../../base/collections";
import type { Action, Context } from "../actions";
import { GAP, isAnchored, isKnown, oneOf } from "../values";

type Values = readonly string[];

/** A list that gains flags only sometimes is taken with none and with all. Each choice between would be read anew. */
export function withOptionalFlags(lists: Values, flags: Values): Values {
  const isLonger = (list: string, other: string): boolean => list.startsWith(other + GAP);
  const longest = lists.filter((list) => !lists.some((other) => isLonger(other, list)));
  const shortest = lists.filter((list) => !lists.some((other) => isLonger(list, other)));
  return oneOf([...longest.map((list) => [list, ...flags].join(GAP)), ...shortest]);
}

export class Variables {
  private readonly values: Map<string, Values>;
  /** For the function being read: the value outside it of each variable that it declares local. */
  private hidden = new Map<string, Values | undefined>();
  private readonly history: [name: string, values: Values][];
  private knownPaths?: Context["variables"];

  constructor(given: Context["variables"]) {
    this.history = Object.entries(given);
    this.values = new Map(this.history);
  }

  get(name: string): Values | undefined {
    return this.values.get(name);
  }

  set(name: string, values: Values | undefined): void {
    if (this.knownPaths && (Object.hasOwn(this.knownPaths, name) || values?.some(isAnchored)))
      this.knownPaths = undefined;
    if (values) {
      this.history.push([name, values]);
      this.values.set(name, values);
    } else this.values.delete(name);
  }

  declareLocal(name: string): void {
    if (!this.hidden.has(name)) this.hidden.set(name, this.get(name));
  }

  /** Locals end with their function. Values left behind would multiply the words of every later call. */
  inFunction(read: () => void): void {
    const outer = this.hidden;
    this.hidden = new Map();
    read();
    for (const [name, values] of this.hidden) this.set(name, values);
    this.hidden = outer;
  }

  /** A trap may run at any point, so each variable that it names may have any value that it was ever given. */
  forTrap(action: Action): Action {
    if (action.type !== "command" || action.words[0] !== "trap") return action;
    const names = new Set(action.words[1]?.match(/\w+/g));
    const given = groupBy(
      this.history.filter(([name]) => names.has(name)),
      ([name]) => name,
    );
    const ever = [...given].map(([name, all]) => [name, oneOf(all.flatMap(([, values]) => values))]);
    const variables = { ...action.context.variables, ...Object.fromEntries(ever) };
    return { ...action, context: { ...action.context, variables } };
  }

  /** Each known value of those whose name says that they are meant for other files too. */
  inCapitals(): [name: string, value: string][] {
    return [...this.values].flatMap(([name, values]) =>
      name === name.toUpperCase()
        ? values.filter((it) => it.trim() && isKnown(it)).map((it): [string, string] => [name, it])
        : [],
    );
  }

  /** Those that hold a path of the repository. It is the same object until one of them changes. */
  paths(): Context["variables"] {
    this.knownPaths ??= Object.fromEntries([...this.values].filter(([, values]) => values.some(isAnchored)));
    return this.knownPaths;
  }
}
