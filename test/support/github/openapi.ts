// Holds the stand-in, and the requests that it gets, to GitHub's OpenAPI description.
import Ajv from "ajv";
import { remember } from "../../../src/base/collections";
import { operationOf } from "./description";

const BLANK = { string: "", integer: 0, number: 0, boolean: false, array: [], object: {}, null: null };

/** `value`, with a blank for each required field that the stand-in does not model. */
function filled(schema, value) {
  if (schema.anyOf) {
    if (value == null && schema.anyOf.some(({ type }) => type === "null")) return null;
    const fits = ({ type, anyOf }) => type !== "null" && (anyOf || (type === "array") === Array.isArray(value));
    return filled(schema.anyOf.find(fits) ?? schema.anyOf[0], value);
  }
  const given = value === undefined ? (schema.enum?.[0] ?? BLANK[schema.type]) : value;
  if (schema.items) return given.map((item) => filled(schema.items, item));
  if (!schema.properties) return given;
  const keys = new Set([...Object.keys(given), ...schema.required]);
  return Object.fromEntries([...keys].map((key) => [key, filled(schema.properties[key] ?? {}, given[key])]));
}

const ajv = new Ajv({ strict: false, validateSchema: false, code: { optimize: false } });
const operations = new Map();

const jsonIn = (message) => message?.properties.content?.properties?.["application/json"];

function conforming(what, schema, value) {
  if (!ajv.validate(schema, value)) throw new Error(`${what}: ${ajv.errorsText()}`);
  return value;
}

/** Throws unless GitHub describes this request, and returns that description. */
export function checkRequest(route, { query, body }) {
  const operation = remember(operations, route, () => operationOf(...route.split(" ")));
  const parameters = operation.parameters.properties.query?.properties ?? {};
  const unknown = Object.keys(query).find((name) => !(name in parameters));
  if (unknown) throw new Error(`${route} has no parameter ${unknown}`);
  if (body) conforming(`The request ${route}`, jsonIn(operation.requestBody), body);
  return operation;
}

/** The same for a request and its reply, which is returned with its blanks filled. */
export function checkExchange(route, request, status, reply) {
  const response = checkRequest(route, request).responses.properties[status];
  if (!response) throw new Error(`${route} never answers ${status}`);
  const schema = jsonIn(response);
  return schema && conforming(`The reply to ${route}`, schema, filled(schema, reply));
}
