import type { Node, Parser } from "web-tree-sitter";
import { once } from "../../base/collections";
import { Failure } from "../../base/failure";
import { say } from "../../base/prose";
import type { Syntax } from "./syntax";

const loadParser = once(async (): Promise<Parser> => {
  const { Language, Parser } = await import("web-tree-sitter");
  await Parser.init({ locateFile: () => require.resolve("web-tree-sitter/web-tree-sitter.wasm") });
  return new Parser().setLanguage(await Language.load(require.resolve("tree-sitter-python/tree-sitter-python.wasm")));
});

export const parsePython = (text: string): Promise<Syntax> =>
  withTree(text, (root) => {
    const statements = root.descendantsOfType(["global_statement", "nonlocal_statement"]);
    return convert(root, new Set(statements.flatMap(partsOf).map((name) => name.text)));
  });

/** All that the code says. `Syntax` leaves out some of it, such as annotations. */
export const tokensOfPython = (text: string, withoutStrings = false): Promise<unknown> =>
  withTree(text, (root) => tokensOf(root, withoutStrings));

function tokensOf(node: Node, withoutStrings: boolean): unknown {
  const { type, text } = node;
  if (withoutStrings && type === "string_content") return type;
  if (type === "string_start" || type === "string_end") return text.replace(/["']/g, "").toLowerCase();
  if (node.childCount === 0 || type === "string_content") return text;
  // A comma at the end is layout, unless it is what makes a tuple.
  const mayEndInComma = /^(argument_list|parameters|list|dictionary|set|import_from_statement)$/.test(type);
  const parts = node.children.filter(
    (it) =>
      !/^(comment|line_continuation)$/.test(it.type) &&
      !isDocumentation(it) &&
      !(mayEndInComma && /^[,()]$/.test(it.type)),
  );
  const inner = type === "parenthesized_expression" ? parts[1] : undefined;
  return inner ? tokensOf(inner, withoutStrings) : [type, ...parts.map((part) => tokensOf(part, withoutStrings))];
}

async function withTree<T>(text: string, use: (root: Node) => T): Promise<T> {
  const tree = (await loadParser()).parse(text.replace(/\r\n?/g, "\n"));
  try {
    if (!tree || tree.rootNode.hasError)
      throw new Failure(say`it has a syntax error on line ${faultyLine(tree?.rootNode)}`);
    return use(tree.rootNode);
  } finally {
    tree?.delete();
  }
}

function faultyLine(node: Node | undefined): number {
  const inner = node?.children.find((child) => child.hasError);
  return inner ? faultyLine(inner) : (node?.startPosition.row ?? 0) + 1;
}

const NO_MEANING = /^(comment|line_continuation|type|type_parameter|keyword_separator|positional_separator)$/;
const partsOf = (node: Node): Node[] => node.namedChildren.filter(({ type }) => !NO_MEANING.test(type));

const ESCAPE = /\\(x[\da-f]{2}|u[\da-f]{4}|[0-7]{1,3}|.)/gis;
const ESCAPED: Record<string, string> = { n: "\n", t: "\t", r: "\r", "\\": "\\", "'": "'", '"': '"', "\n": "" };

/** What a piece of a string means, given the letters before its quote. */
function unescaped(piece: string, prefix: string): string {
  const text = /f/i.test(prefix) ? piece.replace(/([{}])\1/g, "$1") : piece;
  if (/r/i.test(prefix)) return text;
  return text.replace(ESCAPE, (whole, code: string) => {
    if (/^[xu]./.test(code)) return String.fromCharCode(Number.parseInt(code.slice(1), 16));
    return /^[0-7]/.test(code) ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPED[code] ?? whole);
  });
}

const KINDS: Record<string, Syntax["kind"]> = {
  module: "block",
  block: "body",
  elif_clause: "branch",
  if_statement: "branch",
  while_statement: "branch",
  return_statement: "return",
  list: "list",
  tuple: "list",
  set: "list",
  expression_list: "list",
  pattern_list: "list",
  argument_list: "list",
  dictionary: "record",
  pair: "entry",
  subscript: "member",
  list_splat: "spread",
  list_splat_pattern: "spread",
  dictionary_splat: "spread",
  dictionary_splat_pattern: "spread",
  default_parameter: "default",
  typed_default_parameter: "default",
  delete_statement: "assign",
};

/** `shared` names are those that a function assigns outside its own scope. `owner` is the class around the node. */
function convert(node: Node, shared: ReadonlySet<string>, owner?: string): Syntax {
  const { type } = node;
  const line = node.startPosition.row + 1;
  const parts = partsOf(node);
  const [first, second] = parts;
  const make = (kind: Syntax["kind"], children: (Node | Syntax | undefined)[], value?: Syntax["value"]): Syntax => ({
    kind,
    value,
    line,
    children: children.flatMap((child) => (!child ? [] : "kind" in child ? child : convert(child, shared, owner))),
  });
  const literal = (value: Syntax["value"]): Syntax => make("literal", [], value);
  const joined = (pieces: Syntax[]): Syntax =>
    pieces.every(({ kind }) => kind === "literal")
      ? literal(pieces.map(({ value }) => value).join(""))
      : make("template", pieces);
  const bind = (target: Node | undefined, value: Node | Syntax | undefined): Syntax => {
    if (owner && target?.type === "identifier")
      return make("declare", [make("name", [], `this.${target.text}`), value]);
    const isLocal = target && !/^(attribute|subscript)$/.test(target.type) && !shared.has(target.text);
    return make(isLocal ? "declare" : "assign", [target, value], "=");
  };

  switch (type) {
    case "string": {
      const piece = (part: Node): Syntax =>
        part.type === "interpolation" ? convert(part, shared) : literal(unescaped(part.text, first?.text ?? ""));
      return joined(parts.slice(1, -1).map(piece));
    }
    case "concatenated_string":
      return joined(make("other", parts).children);
    case "integer":
    case "float":
      return literal(Number(node.text.replaceAll("_", "")));
    case "true":
    case "false":
    case "none":
      return literal(type === "none" ? null : type === "true");
    case "identifier":
      return make("name", [], node.text);
    case "parenthesized_expression":
    case "interpolation":
    case "typed_parameter":
      return first && !second ? convert(first, shared) : make("other", parts);
    case "tuple_pattern":
      return first && !node.text.includes(",") ? convert(first, shared) : make("list", parts);
    case "keyword_argument":
      return make("entry", [literal(first?.text), second]);
    case "attribute":
      if (first?.type === "identifier" && isSelf(first)) return make("name", [], `this.${second?.text}`);
      return make("member", [first, literal(second?.text)]);
    case "call": {
      const { children } = make("other", [second]);
      return make("call", [first, ...children.flatMap((args) => (args.kind === "list" ? args.children : args))]);
    }
    case "conditional_expression":
      return make("choice", [second, first, parts[2]]);
    case "assignment":
    case "named_expression":
      return second ? bind(first, second) : make("other", []);
    case "augmented_assignment":
      return make("assign", parts, node.childForFieldName("operator")?.type);
    case "as_pattern":
      return bind(second, make("other", [first], "as"));
    case "for_statement":
      return make("other", [bind(first, make("other", [second], "for")), ...parts.slice(2)]);
    case "import_statement":
    case "import_from_statement": {
      const bindings = node.childrenForFieldName("name").map((name) => {
        const [exported, alias] = name.type === "aliased_import" ? partsOf(name) : [name, partsOf(name)[0]];
        const module = node.childForFieldName("module_name") ?? exported;
        return bind(alias, make("import", [literal(module?.text)], exported?.text));
      });
      return make("other", bindings.length > 0 ? bindings : [make("import", [literal(first?.text)], "*")]);
    }
    case "parameters":
      return make("other", parts.slice(first && isSelf(first) ? 1 : 0));
    case "function_definition":
    case "class_definition": {
      const isClass = type === "class_definition";
      const content = parts.slice(1).map((part) => convert(part, shared, isClass ? first?.text : undefined));
      return bind(
        first,
        make(isClass ? "class" : "function", content, first?.text === "__init__" ? owner : first?.text),
      );
    }
    case "expression_statement":
      return make("statement", isDocumentation(node) ? [] : parts);
    default: {
      const operators = node.children.filter((child) => !child.isNamed && !/^[,:()[\]{};]$/.test(child.type));
      const words = node.childCount === 0 ? node.text : operators.map((child) => child.type).join(" ");
      if (type === "binary_operator" && /^[+|]$/.test(words)) return make("sum", parts, words);
      return KINDS[type] ? make(KINDS[type], parts) : make("other", parts, `${type} ${words}`);
    }
  }
}

/** A string that stands alone, and holds no expression. */
const isDocumentation = ({ type, namedChildren: [first, second] }: Node): boolean =>
  type === "expression_statement" &&
  first?.type === "string" &&
  !second &&
  !first.namedChildren.some((part) => part.type === "interpolation");

const isSelf = ({ text }: Node): boolean => text === "self" || text === "cls";
