import type { MemberNode, ValueNode } from "@humanwhocodes/momoa";
import { groupBy, once, remember } from "../base/collections";
import { isRecord } from "../base/json";
import { type Prose, say } from "../base/prose";
import { withoutBom } from "../base/text";
import { isComment } from "../facts/keys/vocabulary";
import { type Document, declaredAt, emptyDocument, type KeyPath, refuseOversized } from "./document";
import type { Dropped, Fault } from "./types";

type Momoa = typeof import("@humanwhocodes/momoa");

/** The tree, or the offset of the first error. */
function syntaxTree(text: string): ValueNode | number {
  const { parse } = require("@humanwhocodes/momoa") as Momoa;
  try {
    return parse(text).body;
  } catch (error) {
    return (error as { offset?: number }).offset ?? 0;
  }
}

/** Strict JSON that holds an object, or what `fits` asks for. With a `fault`, the data is empty. Throws past a limit. */
export function readJson(
  file: string,
  saved: string,
  fits: (data: unknown) => boolean = isRecord,
): { document: Document; fault?: Fault } {
  const text = withoutBom(saved);
  const empty = emptyDocument(file);
  if (text.trim() === "") return { document: empty };
  let data: unknown;
  try {
    data = JSON.parse(text);
  } catch (error) {
    return { document: empty, fault: syntaxFault(text, String(error)) };
  }
  const wanted = fits([]) ? say`list` : say`object`;
  if (!fits(data)) return { document: empty, fault: { line: 1, reason: say`it is not a JSON ${wanted}` } };
  refuseOversized(data);
  const root = once(() => syntaxTree(text));
  // Counting is far cheaper than the second parse, which few files need.
  const repeatedKeys = once(() =>
    text.split(/"\s*:/).length - text.split(/\\"\s*:/).length === keyCountOf(data) ? [] : repeatsIn(root()),
  );
  return { document: { file, data: data as Document["data"], lineOf: lineFinder(root), repeatedKeys } };
}

const keyCountOf = (value: unknown): number =>
  typeof value === "object" && value !== null
    ? Object.values(value).reduce(
        (sum: number, child) => sum + keyCountOf(child),
        isRecord(value) ? Object.keys(value).length : 0,
      )
    : 0;

const nameOf = ({ name }: MemberNode): string => (name.type === "String" ? name.value : "");

function repeatsIn(node: ValueNode | number, path: KeyPath = []): KeyPath[] {
  if (typeof node === "number") return [];
  if (node.type === "Array") return node.elements.flatMap(({ value }, index) => repeatsIn(value, [...path, index]));
  if (node.type !== "Object") return [];
  return [...groupBy(node.members.toReversed(), nameOf)].flatMap(([name, [last, earlier]]) => [
    ...(earlier && !isComment(name) ? [[...path, name]] : []),
    ...repeatsIn(last.value, [...path, name]),
  ]);
}

/** Of a key that is written twice, only the last value counts. */
export const droppedRepeats = (document: Document): Dropped[] =>
  (document.repeatedKeys?.() ?? []).map((path) => ({
    at: declaredAt(document, ...path),
    what: say`an earlier ${String(path.at(-1))}`,
    why: say`the key is written again here, and only its last value counts`,
    advice: say`Merge the two.`,
  }));

function lineFinder(root: () => ValueNode | number): (path: KeyPath) => number {
  const indexes = new Map<ValueNode, Map<string, MemberNode>>();
  const childOf = (node: ValueNode, key: string | number): Pick<MemberNode, "loc" | "value"> | undefined => {
    if (node.type === "Array") return node.elements[Number(key)];
    if (node.type !== "Object") return undefined;
    const named = (member: MemberNode): [string, MemberNode] => [nameOf(member), member];
    return remember(indexes, node, () => new Map(node.members.map(named))).get(String(key));
  };
  return (path) => {
    const value = root();
    if (typeof value === "number") return 1;
    let found = { loc: value.loc, value };
    for (const key of path) {
      const child = childOf(found.value, key);
      if (!child) break;
      found = child;
    }
    return found.loc.start.line;
  };
}

/** Never quotes the text, which may hold a credential. */
function syntaxFault(text: string, error: string): Fault {
  const tree = syntaxTree(text);
  const isCutShort = error.includes("end of JSON") || error.includes(`position ${text.length}`);
  const offset = isCutShort ? text.length : typeof tree === "number" ? tree : 0;
  const before = text.slice(0, offset).trimEnd();
  const rest = text.slice(offset);
  const isTrailingComma = before.endsWith(",") && /^[\]}]/.test(rest);
  const line = (isTrailingComma || rest === "" ? before : text.slice(0, offset)).split("\n").length;
  return { line, reason: isTrailingComma ? say`JSON allows no trailing comma` : causeOf(text, rest) };
}

function causeOf(text: string, rest: string): Prose {
  if (text.includes("\0")) return say`it is not saved as UTF-8`;
  if (/^(<{7}|={7}|>{7})/.test(rest)) return say`it holds a merge conflict marker`;
  if (/^[/#]/.test(rest)) return say`JSON allows no comments`;
  if (/^['‘’“”]/.test(rest)) return say`JSON needs straight double quotes`;
  if (/^[^\S \t\r\n]/.test(rest)) return say`JSON allows no full-width or non-breaking space`;
  if (rest.startsWith('"')) return say`it is not valid JSON: a comma or a colon may be missing`;
  return rest === "" ? say`the JSON ends before its brackets close` : say`it is not valid JSON`;
}
