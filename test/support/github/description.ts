// GitHub's OpenAPI description, read from the types that Octokit generates from it and given as JSON Schema.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { parse } from "@babel/parser";
import { once, remember } from "../../../src/base/collections";

const source = once(() =>
  readFileSync(createRequire(import.meta.url).resolve("@octokit/openapi-types/types.d.ts"), "utf8"),
);

/** The type of a member such as `components["schemas"]["activity"]`. The file is large, so only that member is parsed. */
function declaration([root, ...keys]) {
  const text = source();
  let start = text.indexOf(`\nexport interface ${root} {`);
  const indent = " ".repeat(2 * keys.length);
  for (const [depth, key] of keys.entries()) {
    const heading = new RegExp(`\\n {${2 * depth + 2}}"?${key.replace(/[{}.]/g, "\\$&")}"?\\??:`, "g");
    heading.lastIndex = start;
    start = heading.exec(text)?.index;
    if (!start) throw new Error(`GitHub describes no ${keys.join(" ")}`);
  }
  // The next line at the same depth that neither closes this member nor continues it.
  const next = new RegExp(`\\n {0,${indent.length - 1}}\\}|\\n${indent}["\\w/]`, "g");
  next.lastIndex = start + 1;
  const member = `interface Member {${text.slice(start, next.exec(text).index)}}`;
  return parse(member, { plugins: ["typescript"], attachComment: false }).program.body[0].body.body[0].typeAnnotation;
}

const pathOf = (node) =>
  node.objectType ? [...pathOf(node.objectType), node.indexType.literal.value] : [node.typeName.name];

const schemas = new Map();
const described = (...path) => remember(schemas, path.join(" "), () => schemaOf(declaration(path)));

/** Closed, so that a misspelt field is a fault. */
function objectOf(members) {
  const named = members.filter(({ key }) => key);
  const nameOf = ({ key }) => key.name ?? String(key.value);
  return {
    type: "object",
    properties: Object.fromEntries(named.map((member) => [nameOf(member), schemaOf(member.typeAnnotation)])),
    required: named.filter(({ optional }) => !optional).map(nameOf),
    additionalProperties: named.length < members.length,
  };
}

function both(a, b) {
  if (a.anyOf) return { anyOf: a.anyOf.map((each) => both(each, b)) };
  if (b.anyOf) return both(b, a);
  if (!a.properties || !b.properties) return a.properties ? a : b;
  return { ...a, properties: { ...a.properties, ...b.properties }, required: [...a.required, ...b.required] };
}

const GENERICS = {
  OneOf: ([choices]) => ({ anyOf: choices.elementTypes.map(schemaOf) }),
  Record: () => ({ type: "object" }),
};

const CONVERSIONS = {
  TSTypeAnnotation: (node) => schemaOf(node.typeAnnotation),
  TSParenthesizedType: (node) => schemaOf(node.typeAnnotation),
  TSTypeOperator: (node) => schemaOf(node.typeAnnotation),
  TSIndexedAccessType: (node) => described(...pathOf(node)),
  TSTypeReference: ({ typeName, typeParameters }) => GENERICS[typeName.name](typeParameters.params),
  TSTypeLiteral: ({ members }) => objectOf(members),
  TSArrayType: ({ elementType }) => ({ type: "array", items: schemaOf(elementType) }),
  TSUnionType: ({ types }) => ({ anyOf: types.map(schemaOf) }),
  TSIntersectionType: ({ types }) => types.map(schemaOf).reduce(both),
  TSLiteralType: ({ literal }) => ({ enum: [literal.value] }),
  TSStringKeyword: () => ({ type: "string" }),
  TSNumberKeyword: () => ({ type: "number" }),
  TSBigIntKeyword: () => ({ type: "integer" }),
  TSBooleanKeyword: () => ({ type: "boolean" }),
  TSNullKeyword: () => ({ type: "null" }),
  TSUnknownKeyword: () => ({}),
  TSNeverKeyword: () => ({ not: {} }),
};

const schemaOf = (node) => CONVERSIONS[node.type](node);

/** `{ parameters, requestBody, responses }`, as the properties of a schema. */
export function operationOf(method, path) {
  const { members } = declaration(["paths", path]).typeAnnotation;
  const operation = members.find(({ key }) => key.name === method.toLowerCase());
  if (!operation) throw new Error(`GitHub describes no ${method} ${path}`);
  return schemaOf(operation.typeAnnotation).properties;
}
