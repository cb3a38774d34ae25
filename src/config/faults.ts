import { ours, type Prose, say } from "../base/prose";
import type { SchemaError } from "../facts/schema/shape";
import type { Document } from "./document";
import type { Fault } from "./types";

export const sizeFault = (text: string, most: number): Fault | undefined =>
  Buffer.byteLength(text) > most ? { line: 1, reason: say`it is larger than ${most} bytes` } : undefined;

export function schemaErrorText({ path, wants }: SchemaError): Prose {
  const key = path.map((part, index) => (typeof part === "number" ? `[${part}]` : index ? `.${part}` : part));
  return say`${key.join("") || say`it`} must be ${ours(wants)}`;
}

export const asFault = (document: Document, schemaError: SchemaError | undefined): Fault | undefined =>
  schemaError && { line: document.lineOf(schemaError.path), reason: schemaErrorText(schemaError) };
