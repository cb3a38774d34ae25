import { readFileSync } from "node:fs";
import { Failure } from "../base/failure";
import { listed, say } from "../base/prose";
import type { PolicyText } from "../policy/types";

/** What a command prints, and whether it blocks. */
export interface Answer {
  output: string;
  blocks?: boolean;
}

export const TEXT = { type: "string" } as const;

const FORMATS = ["text", "markdown", "json", "sarif"] as const;
export type Format = (typeof FORMATS)[number];

export function formatOf(name = "text"): Format {
  const format = FORMATS.find((each) => each === name);
  if (!format) throw new Failure(say`There is no format ${name}. The formats are ${listed(FORMATS)}.`);
  return format;
}

/** `-` is standard input. */
export function readInput(file: string): string {
  try {
    return readFileSync(file === "-" ? 0 : file, "utf8");
  } catch (error) {
    throw new Failure(say`Could not read ${file}: ${(error as Error).message}`);
  }
}

export const policyFile = (name: string | undefined): PolicyText | undefined =>
  name === undefined ? undefined : { name, text: readInput(name) };
