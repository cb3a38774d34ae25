// Whether JavaScript or Python passes on what other code prints, or the status that it exits with.
import { remember } from "../../base/collections";
import type { Operation } from "../actions";
import type { Scopes } from "../syntax/scopes";
import { keyOf, lastName, type Syntax } from "../syntax/syntax";
import type { Call } from "./calls";
import { EXITS } from "./libraries";
import type { Names } from "./names";

const PRINTS =
  /^(console\.(log|info|debug|dir)|(process|sys|Bun|Deno)\.(__)?stdout(__)?(\.(?!flush$|isatty$|isTTY$).*)?)$/;
const PRINTS_BY_NAME = /^(p?print(_json)?|s?echo)$/;
const WRITES_DESCRIPTOR = /^((os|fs)\.(write\w*|fdopen|dup2|open\w*|appendFile\w*)|open)$/;
const WRITES_JSON = /^(JSON\.stringify|json\.dumps)$/;
const STANDARD_ERROR = /^(sys|process)\.stderr$/;
/** The keys of an answer whose value bears on the call. */
const DECIDING_KEY = /^(hookSpecificOutput|decision|permissionDecision|behavior|continue|updated\w+)$/;

export const PASSES_ON: Operation = { type: "passes on" };

/** A child that is given this prints to the script's own output. */
export const SHARED_OUTPUT = /^(inherit|\/dev\/stdout)$/;

/** Whether the call may print a decision that is not written out, or hands the output or `exit` to other code. */
export function passesOn({ origin, callee, option }: Call, given: Syntax[], names: Names): boolean {
  const [first] = given;
  const name = lastName(callee);
  if (PRINTS.test(origin) || PRINTS_BY_NAME.test(name)) {
    if (STANDARD_ERROR.test(names.originOf(option("file"))) || startsAsProse(first)) return false;
    return given.some((arg) => arg.kind !== "entry" && !isWrittenOut(arg, names));
  }
  if (WRITES_DESCRIPTOR.test(origin) && first?.value === 1) return true;
  if (/^exit$/i.test(name)) return !EXITS.test(origin);
  const stdio = option("stdio");
  if (stdio && namesDescriptor(names.meaningOf(stdio))) return true;
  const isHandle = (node: Syntax | undefined): boolean =>
    node?.kind === "entry" || node?.kind === "list" || node?.kind === "record"
      ? node.children.some(isHandle)
      : [PRINTS, EXITS].some((form) => form.test(names.originOf(node)));
  return given.map((arg) => names.meaningOf(arg)).some(isHandle);
}

const namesDescriptor = ({ children }: Syntax): boolean => children.some(({ value }) => value === 1);

/** Claude Code takes output for an answer only if it starts with `{`, as `%s` may. */
const startsAsProse = (node: Syntax | undefined): boolean =>
  node?.kind === "literal" && /^\s*[^\s{%]/.test(String(node.value));

/** A decision that is written out is found by its strings. */
function isWrittenOut(node: Syntax | undefined, names: Names, seen = new Set<Syntax>()): boolean {
  if (!node || seen.has(node)) return false;
  seen.add(node);
  const holds = (part: Syntax | undefined): boolean => isWrittenOut(part, names, seen);
  const [first, second] = node.children;
  switch (node.kind) {
    case "literal":
      return true;
    case "template":
    case "sum":
      return startsAsProse(first);
    case "call":
      return WRITES_JSON.test(names.originOf(first)) && holds(second);
    case "record":
      return node.children.every((entry) => {
        const key = keyOf(entry);
        return entry.kind === "entry" && key !== undefined && (!DECIDING_KEY.test(key) || holds(entry.children[1]));
      });
    case "name": {
      const sources = names.sources.of(node);
      return sources.length > 0 && !changeableIn(names).has(names.scopes.variableOf(node)) && sources.every(holds);
    }
    default:
      return false;
  }
}

const changeable = new WeakMap<Scopes, Set<unknown>>();

/** The variables that are used for more than being assigned and printed. Those may gain a key on the way. */
const changeableIn = (names: Names): Set<unknown> =>
  remember(changeable, names.scopes, () => {
    const { scopes } = names;
    const isPlain = (name: Syntax): boolean => {
      const { kind, value, children: [first] = [] } = scopes.parents.get(name) ?? {};
      if (kind === "call") return [WRITES_JSON, PRINTS, PRINTS_BY_NAME].some((it) => it.test(names.originOf(first)));
      return (kind === "declare" || kind === "assign") && first === name && /^(=|\w*)$/.test(String(value ?? ""));
    };
    return new Set(scopes.ofKind("name").flatMap((name) => (isPlain(name) ? [] : scopes.variableOf(name))));
  });

/** These hand the child's output to the script, unless it names `SHARED_OUTPUT`. */
const CAPTURES =
  /^(child_process\.|execa|cross-spawn|(Bun|bun)\.spawn|os\.popen$|subprocess\.(check_output|get(status)?output)$)/;

/** Whether the call captures or discards what the program that it starts prints. */
export function keepsOutput({ origin, option }: Call, names: Names): boolean {
  if (CAPTURES.test(origin)) return true;
  const output = option("stdout");
  if (origin === "Deno.Command") return /^(piped|null)$/.test(String(output?.value));
  if (!/^(subprocess|asyncio)\./.test(origin)) return false;
  return option("capture_output")?.value === true || /subprocess\.(PIPE|DEVNULL)$/.test(names.originOf(output));
}
