// One place that runs a command, whose words may differ from run to run.
import { distinctBy } from "../../../base/collections";
import { SECRET_VARIABLE, STEERING_VARIABLE } from "../../../facts/launches/command-line";
import { KEYS, MODES_LOOSEST_FIRST } from "../../../facts/launches/options";
import { isUnread } from "../placeholders";
import { type Entries, itemsIn, toJson, type Value } from "../value";
import { slashCommandIn, type WrittenLaunch } from "../written-launch";
import { optionsOfCommand, promptOfCommand, type Word } from "./command-line";

export interface Invocation {
  /** Its words, once for each way through the code before it. */
  variants: Word[][];
  line: number;
  /** The task or function that holds it. */
  owner?: string;
  env?: Entries;
  /** The start of its standard input, which is the prompt if no argument is. */
  input?: string;
  /** The same, where that input is a committed file. */
  inputFileText?: string;
  /** A placeholder for the conditions under which it passes a looser mode. */
  conditions?: () => string;
}

/** Options of which more allows less. */
const RESTRICTIONS = new Set(["disallowedTools", "strictMcpConfig"]);
/** Options that allow most when they are absent. */
const LIMITING = new Set(["tools"]);

/** Options that decide calls. If one of them is optional, both ways to run the command must be judged. */
const DECIDING =
  /^((dis)?allowedTools|tools|permissionMode|dangerouslySkipPermissions|addDir|settings|settingSources)$/;

const jsonOf = (value: Pick<Value, "data">): string => JSON.stringify(toJson(value));
const decidesAlike = (a: Entries, b: Entries): boolean =>
  [...a.keys(), ...b.keys()].every((key) => {
    const [one, other] = [a, b].map((options) => jsonOf(options.get(key) ?? { data: null }));
    return one === other || !DECIDING.test(key);
  });

function looseness(mode: Value | undefined): number {
  const name = String(mode?.data ?? "default");
  return isUnread(name) ? 1 : -(MODES_LOOSEST_FIRST as readonly string[]).indexOf(name);
}

function union(values: Value[]): Value | undefined {
  const items = distinctBy(values.flatMap(itemsIn), jsonOf);
  const [first] = values;
  return first && (Array.isArray(first.data) || items.length > 1 ? { ...first, data: items } : first);
}

function intersection(values: Value[]): Value | undefined {
  const [first] = values;
  const isShared = (item: Value): boolean => values.every((it) => itemsIn(it).map(jsonOf).includes(jsonOf(item)));
  if (!first || !Array.isArray(first.data)) return first && (isShared(first) ? first : union(values));
  return { ...first, data: first.data.filter(isShared) };
}

/** Joins the options of several runs. With `--allowedTools A` and `--allowedTools A B`, the least is `A` and the most is `A B`. */
function optionsAllowing(wanted: "most" | "least", all: Entries[]): Entries {
  const options: Entries = new Map();
  for (const key of new Set(all.flatMap((each) => [...each.keys()]))) {
    const given = all.map((each) => each.get(key));
    const values = given.filter((value) => value !== undefined);
    const isUnion = (wanted === "most") !== RESTRICTIONS.has(key);
    const needsAll = LIMITING.has(key) ? wanted === "most" : !isUnion;
    const value =
      key === "permissionMode"
        ? given.reduce((a, b) => (looseness(b) > looseness(a) === (wanted === "most") ? b : a))
        : needsAll && values.length < all.length
          ? undefined
          : (isUnion ? union : intersection)(values);
    if (value) options.set(key, value);
  }
  return options;
}

/** One launch with the flags that it always passes. If it passes others only sometimes, a second with those too. */
export function launchesOf({
  variants,
  line,
  env,
  conditions,
  input = "",
  inputFileText,
}: Invocation): Pick<WrittenLaunch, "options" | "line" | "form" | "isOptional" | "promptCommands">[] {
  const all = variants.flatMap((words) => optionsOfCommand(words) ?? []);
  if (all.length === 0) return [];
  const [least, most] = [optionsAllowing("least", all), optionsAllowing("most", all)];
  const isFixed = decidesAlike(least, most);
  const modeOf = (options: Entries): string =>
    ["permissionMode", "dangerouslySkipPermissions"].map((key) => options.get(key)?.data).join();
  if (conditions && modeOf(least) !== modeOf(most)) most.set(KEYS.modeConditions, { data: conditions(), line });
  // Other variables are the script's own. A secret among them matters, since Claude's commands can read it.
  const data = new Map(
    [...(env ?? [])].filter(
      ([name, it]) => STEERING_VARIABLE.test(name) || (SECRET_VARIABLE.test(name) && isUnread(String(it.data))),
    ),
  );
  for (const options of data.size > 0 ? [least, most] : []) options.set("env", { data, line });
  const prompts = [...variants.map((words) => promptOfCommand(words, inputFileText)), ...(input ? [input] : [])];
  const promptCommands = [...new Set(prompts.map(slashCommandIn))];
  const launch = { form: "command", line, options: most, promptCommands } as const;
  return isFixed
    ? [launch]
    : [
        { ...launch, options: least },
        { ...launch, isOptional: true },
      ];
}
