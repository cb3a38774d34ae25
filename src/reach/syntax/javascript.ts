import type { ParserPlugin } from "@babel/parser";
import type { Function as FunctionNode, Node } from "@babel/types";
import { Failure } from "../../base/failure";
import { say } from "../../base/prose";
import { lastName, type Syntax } from "./syntax";

const ONLY_TYPES = /^(typeAnnotation|typeParameters|typeArguments|returnType|superTypeParameters|implements)$/;

export const parseJavaScript = async (file: string, text: string): Promise<Syntax> =>
  convert(await programOf(file, text));

const LAYOUT = /^(start|end|loc|range|extra|raw)$/;

/** All that the code says. `Syntax` leaves out some of it, such as `new` and `async`. */
export const tokensOfJavaScript = async (file: string, text: string, withoutStrings = false): Promise<string> =>
  JSON.stringify(await programOf(file, text), function (this: { cooked?: unknown; type?: string }, key, value) {
    if (withoutStrings && key === "value" && this.type === "StringLiteral") return undefined;
    // `String.raw` reads a template's escapes as they are written.
    if (withoutStrings && key === "value" && this.type === "TemplateElement") return value.raw.match(/\\./gs);
    return LAYOUT.test(key) && this.cooked === undefined ? undefined : value;
  });

async function programOf(file: string, text: string): Promise<Node> {
  const { parse } = await import("@babel/parser");
  // In a .ts file `<T>x` is a cast, and elsewhere an element.
  const plugins: ParserPlugin[] = ["typescript", "decorators-legacy", "decoratorAutoAccessors"];
  if (!/\.[cm]?ts$/.test(file)) plugins.push("jsx");
  try {
    const lenient = { errorRecovery: true, allowReturnOutsideFunction: true };
    return parse(text, { sourceType: "unambiguous", attachComment: false, plugins, ...lenient }).program;
  } catch (error) {
    if (!(error instanceof SyntaxError && "loc" in error)) throw error;
    throw new Failure(say`it has a syntax error on line ${(error.loc as { line: number }).line}`);
  }
}

type Part = Node | Syntax | null | undefined;

/** `hint` names a function or a class that has no name of its own. */
function convert(node: Node, hint?: string): Syntax {
  const line = node.loc?.start.line ?? 1;
  const make = (kind: Syntax["kind"], parts: Part[], value?: Syntax["value"]): Syntax => ({
    kind,
    value,
    line,
    children: parts.flatMap((part) => (!part ? [] : "type" in part ? convert(part) : part)),
  });
  const literal = (value: Syntax["value"]): Syntax => make("literal", [], value);
  const keyed = (key: Node, isComputed?: boolean): Syntax =>
    !isComputed && key.type === "Identifier" ? literal(key.name) : convert(key);
  const field = (key: Syntax): Syntax => make("name", [], `this.${key.value}`);
  const named = (kind: "declare" | "entry", target: Syntax, value: Node | null | undefined): Syntax =>
    make(kind, [target, value && convert(value, lastName(target) || String(target.value ?? ""))]);
  const callable = ({ params, body }: FunctionNode, name: Syntax["value"]): Syntax =>
    make("function", [make("other", params), body.type === "BlockStatement" ? body : make("return", [body])], name);

  switch (node.type) {
    case "StringLiteral":
    case "NumericLiteral":
    case "BooleanLiteral":
      return literal(node.value);
    case "NullLiteral":
      return literal(null);
    case "Identifier":
      return node.name === "undefined" ? literal(null) : make("name", [], node.name);
    case "PrivateName":
      return literal(`#${node.id.name}`);
    case "RegExpLiteral":
      return make("other", [], `/${node.pattern}/${node.flags}`);
    case "TemplateLiteral": {
      const parts = node.quasis.flatMap(({ value }, index) => [literal(value.cooked), node.expressions[index]]);
      return node.expressions.length === 0 ? literal(node.quasis[0]?.value.cooked) : make("template", parts);
    }
    case "TSAsExpression":
    case "TSSatisfiesExpression":
    case "TSNonNullExpression":
    case "TSTypeAssertion":
      return convert(node.expression, hint);
    case "TSParameterProperty":
      return convert(node.parameter);
    case "TSInterfaceDeclaration":
    case "TSTypeAliasDeclaration":
      return make("other", []);
    case "TSEnumDeclaration": {
      const members = node.members.map(({ id, initializer }) => named("entry", keyed(id), initializer));
      return make("declare", [node.id, make("record", members)]);
    }
    case "ArrayExpression":
      return make("list", node.elements);
    case "ObjectExpression":
      return make("record", node.properties);
    case "ObjectProperty":
      return named("entry", keyed(node.key, node.computed), node.value);
    case "ObjectMethod": {
      const key = keyed(node.key, node.computed);
      return make("entry", [key, callable(node, key.value)]);
    }
    case "SpreadElement":
    case "RestElement":
      return make("spread", [node.argument]);
    case "MemberExpression":
    case "OptionalMemberExpression": {
      const key = keyed(node.property, node.computed);
      return node.object.type === "ThisExpression" && !node.computed ? field(key) : make("member", [node.object, key]);
    }
    case "CallExpression":
    case "OptionalCallExpression":
    case "NewExpression":
      return make("call", [node.callee, ...node.arguments]);
    case "TaggedTemplateExpression":
      return make("call", [node.tag, node.quasi]);
    case "BinaryExpression":
      return make(node.operator === "+" ? "sum" : "other", [node.left, node.right], node.operator);
    case "ConditionalExpression":
      return make("choice", [node.test, node.consequent, node.alternate]);
    case "LogicalExpression":
      return make("choice", [node.operator === "&&" ? null : literal(null), node.left, node.right], node.operator);
    case "VariableDeclaration": {
      // A `var` may be used outside its block, which an assignment allows for.
      const declared = node.declarations.map(({ id, init }) => named("declare", convert(id), init));
      return make(
        "other",
        node.kind === "var" ? declared.map(({ children }) => make("assign", children, "=")) : declared,
      );
    }
    case "AssignmentExpression":
      return make("assign", [node.left, node.right], node.operator);
    case "UnaryExpression":
      return make(node.operator === "delete" ? "assign" : "other", [node.argument], node.operator);
    case "AssignmentPattern":
      return make("default", [node.left, node.right]);
    case "ImportDeclaration": {
      const bindings = node.specifiers.map((specifier) => {
        const exported = specifier.type === "ImportSpecifier" ? keyed(specifier.imported).value : "*";
        return make("declare", [specifier.local, make("import", [node.source], exported)]);
      });
      if (node.importKind === "type") return make("other", []);
      return make("other", bindings.length > 0 ? bindings : [make("import", [node.source], "*")]);
    }
    case "ExportAllDeclaration":
      return make("import", [node.source], "*");
    case "ExportNamedDeclaration":
      if (node.source && node.exportKind !== "type") return make("import", [node.source], "*");
      return make("other", [node.declaration, ...node.specifiers], node.type);
    case "TSExternalModuleReference":
      return make("import", [node.expression], "*");
    case "FunctionDeclaration":
      return node.id ? make("declare", [node.id, callable(node, node.id.name)]) : callable(node, hint);
    case "FunctionExpression":
    case "ArrowFunctionExpression":
      return callable(node, hint);
    case "ClassDeclaration":
    case "ClassExpression": {
      const body = make("class", [node.superClass, ...node.body.body.map((item) => convert(item, node.id?.name))]);
      return node.id ? make("declare", [node.id, body]) : body;
    }
    case "ClassMethod":
    case "ClassPrivateMethod": {
      const key = keyed(node.key, node.computed);
      return make("declare", [field(key), callable(node, node.kind === "constructor" ? hint : key.value)]);
    }
    case "ClassProperty":
    case "ClassPrivateProperty":
      return node.value ? named("declare", field(keyed(node.key)), node.value) : make("other", []);
    case "Program":
    case "BlockStatement":
      return make("block", node.body);
    case "IfStatement":
      return make("branch", [node.test, body(node.consequent), node.alternate && body(node.alternate)]);
    case "SwitchStatement":
      return make("branch", [node.discriminant, ...node.cases.flatMap((it) => [it.test, make("body", it.consequent)])]);
    case "ForOfStatement":
    case "ForInStatement": {
      const target = node.left.type === "VariableDeclaration" ? node.left.declarations[0]?.id : node.left;
      return make("block", [make("declare", [target, make("other", [node.right], node.type)]), node.body]);
    }
    case "ExpressionStatement":
      return make("statement", [node.expression]);
    case "ReturnStatement":
      return make("return", [node.argument]);
    default: {
      const parts = Object.entries(node).flatMap(([key, part]) => (ONLY_TYPES.test(key) ? [] : part));
      return make("other", parts.filter(isNode), "operator" in node ? node.operator : node.type);
    }
  }
}

const isNode = (part: unknown): part is Node => typeof part === "object" && part !== null && "type" in part;

/** The same with and without braces. */
function body(node: Node): Syntax {
  const inner = convert(node);
  return { ...inner, kind: "body", value: undefined, children: inner.kind === "block" ? inner.children : [inner] };
}
