import { once } from "../base/collections";
import { isRecord } from "../base/json";
import { type Prose, say } from "../base/prose";
import { lineAt, withoutBom } from "../base/text";
import { type Document, declaredAt, emptyDocument, refuseOversized } from "./document";
import { jsonOutline, lineIn, repeatsIn } from "./json-outline";
import type { Dropped, Fault } from "./types";

type Momoa = typeof import("@humanwhocodes/momoa");

/** Where the first error is. `JSON.parse` does not always say. */
function errorOffset(text: string): number {
  const { parse } = require("@humanwhocodes/momoa") as Momoa;
  try {
    parse(text);
    return 0;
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
  const outline = once(() => jsonOutline(text));
  // Counting is far cheaper than the outline, which few files need.
  const repeatedKeys = once(() =>
    text.split(/"\s*:/).length - text.split(/\\"\s*:/).length === keyCountOf(data) ? [] : repeatsIn(outline(), data),
  );
  return {
    document: { file, data: data as Document["data"], lineOf: (path) => lineIn(outline(), path), repeatedKeys },
  };
}

const keyCountOf = (value: unknown): number =>
  typeof value === "object" && value !== null
    ? Object.values(value).reduce(
        (sum: number, child) => sum + keyCountOf(child),
        isRecord(value) ? Object.keys(value).length : 0,
      )
    : 0;

/** Of a key that is written twice, only the last value counts. */
export const droppedRepeats = (document: Document): Dropped[] =>
  (document.repeatedKeys?.() ?? []).map((path) => ({
    at: declaredAt(document, ...path),
    what: say`an earlier ${String(path.at(-1))}`,
    why: say`the key is written again here, and only its last value counts`,
    advice: say`Merge the two.`,
  }));

/** Never quotes the text, which may hold a credential. */
function syntaxFault(text: string, error: string): Fault {
  const isCutShort = error.includes("end of JSON") || error.includes(`position ${text.length}`);
  const offset = isCutShort ? text.length : errorOffset(text);
  const before = text.slice(0, offset).trimEnd();
  const rest = text.slice(offset);
  const isTrailingComma = before.endsWith(",") && /^[\]}]/.test(rest);
  const line = lineAt(text, isTrailingComma || rest === "" ? before.length : offset);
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
