// policy.schema.json is the only statement of the format. This reads a YAML document along it.
import schema from "../../policy.schema.json";
import { KINDS } from "../analyses/kinds";
import { Failure } from "../base/failure";
import { isRecord, recordOf } from "../base/json";
import { LIMITS } from "../base/limits";
import { listed, ours, type Prose, say } from "../base/prose";
import { whyDead } from "../claude/rules";
import type { Document, KeyPath } from "../config/document";
import { readSettings } from "../config/settings";
import { parseYaml } from "../config/yaml";
import { whyTooCostly } from "./globs";
import { emptyPolicy, type PolicyFile, type Terms } from "./types";

/** The part of JSON Schema that the file uses. */
interface Shape {
  $ref?: string;
  title?: string;
  type?: string | string[];
  enum?: (string | number | boolean)[];
  /** A scalar, or else a mapping. */
  anyOf?: Shape[];
  pattern?: string;
  items?: Shape;
  minItems?: number;
  properties?: Record<string, Shape>;
  required?: string[];
}

type Definition = keyof typeof schema.definitions;

/** Pasted text brings no-break and zero-width spaces, which would switch a guard off without a sign. */
function whyInvisible(text: string): Prose | undefined {
  const code = /(?! )[\p{Zs}\p{Cf}]/u.exec(text)?.[0].codePointAt(0);
  return code
    ? ours(`it holds the invisible character U+${code.toString(16).toUpperCase().padStart(4, "0")}`)
    : undefined;
}

/** What a schema cannot say. */
const WHY_UNUSABLE: Record<Definition, (text: string) => Prose | undefined> = {
  rule(rule) {
    const why = whyInvisible(rule) ?? whyDead(rule, "deny");
    return why && say`${rule} can match no call: ${why}`;
  },
  glob(glob) {
    const why = whyInvisible(glob);
    return why ? say`${glob} can match nothing: ${why}` : whyTooCostly(glob);
  },
  kind(kind) {
    const kinds = Object.keys(KINDS);
    return kinds.includes(kind)
      ? undefined
      : say`${kind} is no kind of finding. The kinds are ${listed(kinds, Infinity)}`;
  },
  reason: () => undefined,
};

type Refuse = (path: KeyPath, reason: Prose) => undefined;

export async function parsePolicy(file: string, saved: string): Promise<PolicyFile> {
  // The library does not end a line at a lone CR, so a first comment would swallow the whole policy.
  const text = saved.replace(/\r(?!\n)/g, "\n");
  const most = LIMITS.policyLength;
  if (text.length > most) return emptyPolicy(file, say`it is longer than the limit of ${most} characters`);
  if (text.includes("\0")) return emptyPolicy(file, say`it looks like UTF-16. Save it as UTF-8`);
  const { data, faults, lineOf } = await parseYaml(text);
  const isYaml = faults.length === 0;
  const refuse: Refuse = (path, reason) => {
    if (faults.length < LIMITS.policyFaults) faults.push({ line: lineOf(path), reason });
  };
  const terms = (read(data, schema, [], refuse) ?? {}) as Terms;
  const policy = { file, terms, faults, lineOf };
  terms["managed-settings"] &&= isYaml ? await managedSettingsIn(policy, text, refuse) : undefined;
  return policy;
}

/** Claude Code's settings tell `true` from `"true"`, so this one key is read again, with YAML's types. */
async function managedSettingsIn({ file, lineOf }: PolicyFile, text: string, refuse: Refuse): Promise<Document> {
  const key = "managed-settings";
  const { parse } = await import("yaml");
  const data = recordOf(parse(text, { logLevel: "error", uniqueKeys: false })[key]);
  const why = whyRejected(file, data);
  if (why) refuse([key], say`Claude Code would not load these ${key}: ${why}`);
  return { file, data, lineOf: (path) => lineOf([key, ...path]) };
}

function whyRejected(file: string, settings: object): Prose | undefined {
  try {
    const place = { file, path: file, id: "", folder: "", layer: "managed" } as const;
    const { fault, dropped } = readSettings(place, JSON.stringify(settings));
    return fault?.reason ?? (dropped[0] && say`it drops ${dropped[0].what}, because ${dropped[0].why}`);
  } catch (error) {
    if (error instanceof Failure) return error.reason;
    throw error;
  }
}

function nameOf(path: KeyPath): Prose {
  const key = path.findLast((step) => typeof step === "string");
  return key === undefined ? say`the policy` : key === path.at(-1) ? say`${key}` : say`each entry of ${key}`;
}

function read(value: unknown, shape: Shape, path: KeyPath, refuse: Refuse): unknown {
  if (shape.$ref) {
    const name = shape.$ref.replace("#/definitions/", "") as Definition;
    const text = readScalar(value, schema.definitions[name], path, refuse);
    const why = typeof text === "string" && WHY_UNUSABLE[name](text);
    return why ? refuse(path, why) : text;
  }
  const choice = shape.anyOf?.[isRecord(value) ? 1 : 0];
  if (choice) return read(value, choice, path, refuse);
  if (!value && shape.type?.includes("null")) return undefined;
  if (shape.items) return readList(value, shape.items, shape.minItems ?? 0, path, refuse);
  if (shape.properties) return readMapping(value, shape, path, refuse);
  if (!shape.type?.includes("object")) return readScalar(value, shape, path, refuse);
  return isRecord(value) ? value : refuse(path, say`${nameOf(path)} must be a mapping`);
}

function readScalar(value: unknown, shape: Shape, path: KeyPath, refuse: Refuse): unknown {
  const choices = shape.enum?.map(String);
  const text = typeof value === "string" ? value : "";
  const chosen = choices?.indexOf(/^(?:True|TRUE|False|FALSE)$/.test(text) ? text.toLowerCase() : text) ?? -1;
  if (chosen >= 0) return shape.enum?.[chosen];
  if (!choices && new RegExp(shape.pattern ?? "").test(text)) return text;
  const expected = choices
    ? say`${ours(choices.length > 1 ? "one of " : "")}${listed(choices)}`
    : ours(shape.title ?? "");
  return refuse(path, say`${nameOf(path)} must be ${expected}${text ? say`, not ${text}` : say``}`);
}

function readList(value: unknown, item: Shape, least: number, path: KeyPath, refuse: Refuse): unknown[] | undefined {
  const entries: unknown[] = Array.isArray(value) ? value : [value];
  if (!Array.isArray(value)) refuse(path, say`${nameOf(path)} must be a list`);
  if (entries.length < least) refuse(path, say`${nameOf(path)} must have an entry, or be left out`);
  const valid = entries.flatMap((entry, index) => read(entry, item, [...path, index], refuse) ?? []);
  return valid.length < least ? undefined : valid;
}

const stemOf = (key: string): string =>
  key
    .toLowerCase()
    .replace(/[^a-z]/g, "")
    .replace(/(s|den)$/, "");

function readMapping(value: unknown, shape: Shape, path: KeyPath, refuse: Refuse): object | undefined {
  const shapes = new Map(Object.entries(shape.properties ?? {}));
  const keys = listed([...shapes.keys()], shapes.size);
  if (!isRecord(value)) return refuse(path, say`${nameOf(path)} must be a mapping, whose keys are ${keys}`);
  const valid: Record<string, unknown> = {};
  for (const [key, entry] of Object.entries(value)) {
    if (!shapes.has(key)) refuse([...path, key], say`${key} is not a key here. The keys are ${keys}`);
    // A misspelt key is still read, so that a repair cannot drop what it says unnoticed.
    const [meant, entryShape] = [...shapes].find(([name]) => stemOf(name) === stemOf(key)) ?? [];
    if (meant && entryShape) valid[meant] ??= read(entry, entryShape, [...path, key], refuse);
  }
  const missing = shape.required?.find((key) => valid[key] === undefined);
  if (missing === undefined) return valid;
  return Object.hasOwn(value, missing) ? undefined : refuse(path, say`${nameOf(path)} needs ${missing}`);
}
