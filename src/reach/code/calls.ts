// The commands that a call in JavaScript or Python starts.
import { LIMITS } from "../../base/limits";
import { type Context, captured, type Operation } from "../actions";
import { entriesAmong, keyOf, lastName, type Syntax } from "../syntax/syntax";
import { concatenated, GAP, itemsOf, joinedTo } from "../values";
import { directCallsOf } from "./indirect-calls";
import { REPLACES_PROCESS, RUNNER_NAME, RUNS_LINE, RUNS_PROGRAM } from "./libraries";
import type { Names } from "./names";
import { keepsOutput, PASSES_ON } from "./output";
import type { Values } from "./values";

/** A call's arguments, and the value of an option however it is passed. */
export interface Call {
  node: Syntax;
  origin: string;
  callee: Syntax;
  args: Syntax[];
  option(...keys: string[]): Syntax | undefined;
}

export function callOf(node: Syntax, names: Names): Call {
  const direct = directCallsOf(node, names.moduleOf(node).scopes).find(({ children }) => names.originOf(children[0]));
  const [callee = node, ...all] = (direct ?? node).children;
  const meant = (arg: Syntax): Syntax => names.meaningOf(arg);
  return {
    node,
    origin: names.originOf(callee),
    callee,
    get args() {
      return all.filter((arg) => !/^(entry|record|function)$/.test(meant(arg).kind));
    },
    option: (...keys) => entriesAmong(all.map(meant)).find((it) => keys.includes(keyOf(it) ?? ""))?.children[1],
  };
}

/** Undefined if it is no call that starts one. */
export function commandsOf(call: Call, values: Values, outer: Context): Operation[] | undefined {
  const { origin, callee, option } = call;
  const takesLine = RUNS_LINE.test(origin);
  const replaces = REPLACES_PROCESS.test(origin);
  const isStandard = takesLine || replaces || RUNS_PROGRAM.test(origin);
  // What an installed package does with its argument is not known, so the function's name has to tell.
  if (!isStandard && !(origin.includes(".") && RUNNER_NAME.test(lastName(callee)))) return undefined;
  const { args } = call;
  const given = replaces
    ? args.slice(1)
    : takesLine || !isStandard
      ? args.slice(0, 1)
      : args.slice(0, origin.startsWith("child_process") ? 2 : undefined);
  const parts = [option("cmd"), ...given, option("args")].flatMap((arg) => arg ?? []);
  const lines = values.forEachCaller(call.node, (own) =>
    concatenated(
      parts.map((part) => own.of(part)),
      GAP,
    ),
  );
  const folders = values.of(option("cwd")).flatMap((folder) => outer.folders.map((own) => joinedTo(own, folder)));
  const context = { ...outer, folders: [...new Set([...folders, ...outer.folders])].slice(0, LIMITS.workingFolders) };
  const commands = [...new Set(lines)].flatMap((line): Operation[] => {
    const words = itemsOf(line);
    if (words.length === 0 || (!isStandard && !/^[\w./\uFDD0-]+[ \uFDD2]/.test(line))) return [];
    const [program = ""] = words;
    const isOneName = (words.length > 1 || !takesLine) && /^[a-z]:[\\/][\w\\/ ().-]*\.exe$/i.test(program);
    const isLine = option("shell")?.value === true || (/\s/.test(program) && !isOneName);
    return [
      isLine
        ? { type: "inline", language: "shell", code: words.join(" "), context }
        : { type: "command", words, context },
    ];
  });
  if (commands.length === 0) return [];
  return keepsOutput(call, values.names) ? commands.map(captured) : [...commands, PASSES_ON];
}
