import { ours, type Prose, say } from "../base/prose";
import type { Misfit } from "../facts/schema/shape";
import type { Document } from "./document";
import type { Fault } from "./types";

export const sizeFault = (text: string, most: number): Fault | undefined =>
  Buffer.byteLength(text) > most ? { line: 1, reason: say`it is larger than ${most} bytes` } : undefined;

export function misfitText({ path, wants }: Misfit): Prose {
  const key = path.map((part, index) => (typeof part === "number" ? `[${part}]` : index ? `.${part}` : part));
  return say`${key.join("") || say`it`} must be ${ours(wants)}`;
}

export const misfitFault = (document: Document, misfit: Misfit | undefined): Fault | undefined =>
  misfit && { line: document.lineOf(misfit.path), reason: misfitText(misfit) };
