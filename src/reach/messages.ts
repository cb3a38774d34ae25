// The text that code only shows to a person or to Claude. Rewording it changes no decision.
import type { Command, Word } from "unbash";
import { groupBy, remember } from "../base/collections";
import type { Scopes, Variable } from "./syntax/scopes";
import { isAssignment, keyOf, lastName, type Syntax } from "./syntax/syntax";

/** The keys of a hook's answer that explain it. */
const EXPLAINS = "reason|permissionDecisionReason|stopReason|systemMessage|additionalContext";
const MESSAGE_KEY = new RegExp(`^(${EXPLAINS})$`);
/** Text that could end the string, or break the JSON around it, is not matched. */
const MESSAGE_IN_JSON = new RegExp(`("(?:${EXPLAINS})": *")[^"'\\\\$\`%\\p{Cc}]*"`, "gu");

export const withoutReasons = (word: string): string => word.replace(MESSAGE_IN_JSON, '$1"');

/** For a command that only prints to standard error: all in its text that can fail or run something. */
export function activePartsOfMessage({ name, args, redirects, prefix }: Command): string[] | undefined {
  const [document] = redirects.filter((it) => it.type === "HereDoc");
  const [only, another] = redirects.filter((it) => it !== document);
  const isToError = only?.type === "Redirect" && only.operator === ">&" && only.target?.text === "2";
  if (!isToError || only.descriptor || another || prefix.some((it) => it !== only)) return undefined;
  if (document)
    return name?.text === "cat" && args.length === 0 && !document.descriptor ? expansionsIn(document.body) : undefined;
  if (!/^(echo|printf)$/.test(name?.text ?? "") || args[0]?.text === "-v") return undefined;
  // An option counts too, and so does what `printf` converts.
  return args.flatMap((arg) =>
    arg.type === "Word" ? [...expansionsIn(arg), ...(arg.text.match(/^\W?-.*|%.?/gs) ?? [])] : arg.text,
  );
}

const expansionsIn = ({ parts = [] }: Pick<Word, "parts">): string[] =>
  parts
    .flatMap((part) => (part.type === "DoubleQuoted" ? [...part.parts] : [part]))
    .flatMap((part) => (/^(Literal|SingleQuoted)$/.test(part.type) ? [] : part.text));

const dotted = (node: Syntax | undefined): string =>
  node?.kind === "member" ? `${dotted(node.children[0])}.${lastName(node)}` : lastName(node);

const isErrorOutput = ([callee, ...args]: Syntax[]): boolean =>
  /^(console\.(error|warn)|(process|sys)\.stderr\.write)$/.test(dotted(callee)) ||
  (dotted(callee) === "print" && args.some((it) => keyOf(it) === "file" && dotted(it.children[1]) === "sys.stderr"));

/** JavaScript or Python, less each string that ends up nowhere but in a message. */
export function withoutMessages(scopes: Scopes): unknown {
  const uses = groupBy(scopes.ofKind("name"), (name) => scopes.variableOf(name));
  const known = new Map<Variable, boolean>();

  /** Another file may use a variable that is exported, and any at the top of a Python module. */
  const isShared = ({ bindings }: Variable): boolean =>
    bindings.length === 0 ||
    bindings.some((binding) => {
      const around = scopes.ancestorsOf(binding);
      const isLocal = around.some(({ kind }) => kind === "function");
      return !isLocal && (binding.value === "=" || around.some(({ value }) => /^Export/.test(String(value))));
    });

  function holdsMessage(name: Syntax | undefined): boolean {
    if (name?.kind !== "name" || String(name.value).startsWith("this.")) return false;
    const variable = scopes.variableOf(name);
    return remember(known, variable, () => {
      known.set(variable, false);
      return !isShared(variable) && !!uses.get(variable)?.every((use) => isFilled(use) || isMessage(use));
    });
  }

  /** It is given a value or an item here, or its items are counted. */
  function isFilled(name: Syntax): boolean {
    const parent = scopes.parents.get(name);
    if (parent?.children[0] !== name) return false;
    if (isAssignment(parent)) return isStatement(parent);
    const isList = scopes.definitionOf(name)?.kind === "list";
    return isList && parent.kind === "member" && /^(push|append|length)$/.test(lastName(parent));
  }

  /** `if (x = "a")` uses the value too. */
  const isStatement = (node: Syntax): boolean =>
    scopes.parents.get(node)?.kind === "statement" || (node.kind === "declare" && node.value !== "=");

  function isMessage(node: Syntax): boolean {
    const parent = scopes.parents.get(node);
    const [first] = parent?.children ?? [];
    switch (parent?.kind) {
      case "template":
      case "sum":
      case "list":
        return isMessage(parent);
      case "entry":
        return node !== first && MESSAGE_KEY.test(keyOf(parent) ?? "") && isInAnswer(parent);
      case "declare":
      case "assign":
        return node !== first && isStatement(parent) && holdsMessage(first);
      case "member":
        return node === first && lastName(parent) === "join" && isMessage(parent);
      case "call":
        if (lastName(first) === "join" && first?.kind === "member") return isMessage(parent);
        if (/^(push|append)$/.test(lastName(first))) return holdsMessage(first?.children[0]);
        return node !== first && isErrorOutput(parent.children);
      default:
        return false;
    }
  }

  /** Other records have a `reason` too, which code may go on to compare. */
  const isInAnswer = (entry: Syntax): boolean =>
    keyOf(entry) !== "reason" || !!scopes.parents.get(entry)?.children.some((it) => keyOf(it) === "decision");

  const formOf = (node: Syntax): unknown =>
    node.kind === "literal" && typeof node.value === "string" && isMessage(node)
      ? []
      : [node.kind, node.value, node.children.map(formOf)];
  return formOf(scopes.root);
}
