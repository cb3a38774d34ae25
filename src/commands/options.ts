import { readFileSync } from "node:fs";
import { Failure } from "../base/failure";
import { listed, type Prose, say } from "../base/prose";
import type { PolicyText } from "../policy/types";
import { logText } from "../report/escape";

/** What a command prints, and whether it blocks. */
export interface Answer {
  /** The text, or its pieces in order. */
  output: string | Iterable<string>;
  blocks?: boolean;
}

/** It waits for each piece to be taken. Otherwise a slow reader would leave the whole report in memory. */
export async function print({ output }: Answer): Promise<void> {
  for (const piece of typeof output === "string" ? [output] : output) {
    await new Promise((resolve) => process.stdout.write(piece, resolve));
  }
}

export const TEXT = { type: "string" } as const;

export const FORMATS = ["text", "markdown", "json", "sarif"] as const;
export type Format = (typeof FORMATS)[number];

/** `formats` are those that the command has. */
export function formatAmong<F extends string>(formats: readonly F[], name = "text"): F {
  const format = formats.find((each) => each === name);
  if (!format) throw new Failure(say`There is no format ${name}. The formats are ${listed(formats)}.`);
  return format;
}

export const formatOf = (name?: string): Format => formatAmong(FORMATS, name);

export const progress = (words: Prose): void => void process.stderr.write(`${logText(words)}\n`);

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
