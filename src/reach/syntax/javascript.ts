import type { ParserPlugin } from "@babel/parser";
import type { Function as FunctionNode, Node } from "@babel/types";
import { Failure } from "../../base/failure";
import { say } from "../../base/prose";
import { lastName, type Syntax } from "./syntax";

const ONLY_TYPES = /^(typeAnnotation|typeParameters|typeArguments|returnType|superTypeParameters|implements)$/;

export const parseJavaScript = async (file: string, text: string): Promise<Syntax> =>
  convert(await programOf(file, text));

/** In such a file `<T>x` is a cast, and elsewhere an element. */
export const isTypeScript = (file: string): boolean => /\.[cm]?ts$/.test(file);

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
  const plugins: ParserPlugin[] = ["typescript", "decorators-legacy", "decoratorAutoAccessors"];
  if (!isTypeScript(file)) plugins.push("jsx");
  try {
    const lenient = { errorRecovery: true, allowReturnOutsideFunction: true };
    return parse(text, { sourceType: "unambiguous", attachComment: false, plugins, ...lenient }).program;
  } catch (error) {
    if (!(error instanceof SyntaxError && "loc" in error)) throw error;
    throw new Failure(say`it has a syntax error on line ${(error.loc as { line: number }).line}`);
  }
}

type Part = Node | Syntax | null | undefined;

/** Makes the nodes that start on one line. */
class Builder {
  constructor(private readonly line: number) {}

  make(kind: Syntax["kind"], parts: readonly Part[], value?: Syntax["value"]): Syntax {
    const children: Syntax[] = [];
    for (const part of parts) if (part) children.push("type" in part ? convert(part) : part);
    return { kind, value, line: this.line, children };
  }

  literal(value: Syntax["value"]): Syntax {
    return this.make("literal", [], value);
  }

  keyed(key: Node, isComputed?: boolean): Syntax {
    return !isComputed && key.type === "Identifier" ? this.literal(key.name) : convert(key);
  }

  field(key: Syntax): Syntax {
    return this.make("name", [], `this.${key.value}`);
  }

  named(kind: "declare" | "entry", target: Syntax, value: Node | null | undefined): Syntax {
    return this.make(kind, [target, value && convert(value, lastName(target) || String(target.value ?? ""))]);
  }

  callable({ params, body }: FunctionNode, name: Syntax["value"]): Syntax {
    const code = body.type === "BlockStatement" ? body : this.make("return", [body]);
    return this.make("function", [this.make("other", params), code], name);
  }
}

/** `hint` names a function or a class that has no name of its own. */
function convert(node: Node, hint?: string): Syntax {
  const at = new Builder(node.loc?.start.line ?? 1);
  switch (node.type) {
    case "StringLiteral":
    case "NumericLiteral":
    case "BooleanLiteral":
      return at.literal(node.value);
    case "NullLiteral":
      return at.literal(null);
    case "Identifier":
      return node.name === "undefined" ? at.literal(null) : at.make("name", [], node.name);
    case "PrivateName":
      return at.literal(`#${node.id.name}`);
    case "RegExpLiteral":
      return at.make("other", [], `/${node.pattern}/${node.flags}`);
    case "TemplateLiteral": {
      const parts = node.quasis.flatMap(({ value }, index) => [at.literal(value.cooked), node.expressions[index]]);
      return node.expressions.length === 0 ? at.literal(node.quasis[0]?.value.cooked) : at.make("template", parts);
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
      return at.make("other", []);
    case "TSEnumDeclaration": {
      const members = node.members.map(({ id, initializer }) => at.named("entry", at.keyed(id), initializer));
      return at.make("declare", [node.id, at.make("record", members)]);
    }
    case "ArrayExpression":
      return at.make("list", node.elements);
    case "ObjectExpression":
      return at.make("record", node.properties);
    case "ObjectProperty":
      return at.named("entry", at.keyed(node.key, node.computed), node.value);
    case "ObjectMethod": {
      const key = at.keyed(node.key, node.computed);
      return at.make("entry", [key, at.callable(node, key.value)]);
    }
    case "SpreadElement":
    case "RestElement":
      return at.make("spread", [node.argument]);
    case "MemberExpression":
    case "OptionalMemberExpression": {
      const key = at.keyed(node.property, node.computed);
      return node.object.type === "ThisExpression" && !node.computed
        ? at.field(key)
        : at.make("member", [node.object, key]);
    }
    case "CallExpression":
    case "OptionalCallExpression":
    case "NewExpression":
      return at.make("call", [node.callee, ...node.arguments]);
    case "TaggedTemplateExpression":
      return at.make("call", [node.tag, node.quasi]);
    case "BinaryExpression":
      return at.make(node.operator === "+" ? "sum" : "other", [node.left, node.right], node.operator);
    case "ConditionalExpression":
      return at.make("choice", [node.test, node.consequent, node.alternate]);
    case "LogicalExpression":
      return at.make(
        "choice",
        [node.operator === "&&" ? null : at.literal(null), node.left, node.right],
        node.operator,
      );
    case "VariableDeclaration": {
      // A `var` may be used outside its block, which an assignment allows for.
      const declared = node.declarations.map(({ id, init }) => at.named("declare", convert(id), init));
      return at.make(
        "other",
        node.kind === "var" ? declared.map(({ children }) => at.make("assign", children, "=")) : declared,
      );
    }
    case "AssignmentExpression":
      return at.make("assign", [node.left, node.right], node.operator);
    case "UnaryExpression":
      return at.make(node.operator === "delete" ? "assign" : "other", [node.argument], node.operator);
    case "AssignmentPattern":
      return at.make("default", [node.left, node.right]);
    case "ImportDeclaration": {
      const bindings = node.specifiers.map((specifier) => {
        const exported = specifier.type === "ImportSpecifier" ? at.keyed(specifier.imported).value : "*";
        return at.make("declare", [specifier.local, at.make("import", [node.source], exported)]);
      });
      if (node.importKind === "type") return at.make("other", []);
      return at.make("other", bindings.length > 0 ? bindings : [at.make("import", [node.source], "*")]);
    }
    case "ExportAllDeclaration":
      return at.make("import", [node.source], "*");
    case "ExportNamedDeclaration":
      if (node.source && node.exportKind !== "type") return at.make("import", [node.source], "*");
      return at.make("other", [node.declaration, ...node.specifiers], node.type);
    case "TSExternalModuleReference":
      return at.make("import", [node.expression], "*");
    case "FunctionDeclaration":
      return node.id ? at.make("declare", [node.id, at.callable(node, node.id.name)]) : at.callable(node, hint);
    case "FunctionExpression":
    case "ArrowFunctionExpression":
      return at.callable(node, hint);
    case "ClassDeclaration":
    case "ClassExpression": {
      const body = at.make("class", [node.superClass, ...node.body.body.map((item) => convert(item, node.id?.name))]);
      return node.id ? at.make("declare", [node.id, body]) : body;
    }
    case "ClassMethod":
    case "ClassPrivateMethod": {
      const key = at.keyed(node.key, node.computed);
      return at.make("declare", [at.field(key), at.callable(node, node.kind === "constructor" ? hint : key.value)]);
    }
    case "ClassProperty":
    case "ClassPrivateProperty":
      return node.value ? at.named("declare", at.field(at.keyed(node.key)), node.value) : at.make("other", []);
    case "Program":
    case "BlockStatement":
      return at.make("block", node.body);
    case "IfStatement":
      return at.make("branch", [node.test, body(node.consequent), node.alternate && body(node.alternate)]);
    case "SwitchStatement":
      return at.make("branch", [
        node.discriminant,
        ...node.cases.flatMap((it) => [it.test, at.make("body", it.consequent)]),
      ]);
    case "ForOfStatement":
    case "ForInStatement": {
      const target = node.left.type === "VariableDeclaration" ? node.left.declarations[0]?.id : node.left;
      return at.make("block", [at.make("declare", [target, at.make("other", [node.right], node.type)]), node.body]);
    }
    case "ExpressionStatement":
      return at.make("statement", [node.expression]);
    case "ReturnStatement":
      return at.make("return", [node.argument]);
    default: {
      const parts = Object.entries(node).flatMap(([key, part]) => (ONLY_TYPES.test(key) ? [] : part));
      return at.make("other", parts.filter(isNode), "operator" in node ? node.operator : node.type);
    }
  }
}

const isNode = (part: unknown): part is Node => typeof part === "object" && part !== null && "type" in part;

/** The same with and without braces. */
function body(node: Node): Syntax {
  const inner = convert(node);
  return { ...inner, kind: "body", value: undefined, children: inner.kind === "block" ? inner.children : [inner] };
}
