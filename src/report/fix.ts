// What `fix` did, and what is left.

import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import type { Finding } from "../analyses/finding";
import { counted, type Prose, say } from "../base/prose";
import { inert, logText } from "./escape";
import { placeName } from "./wording";

/** Tabs and line ends stay, so that the patch applies. A line with a secret in it is masked, and then does not. */
export function patchOf(file: string, saved: string, fixed: string): string {
  const options = { context: 1, headerOptions: FILE_HEADERS_ONLY };
  const patch = createTwoFilesPatch(`a/${file}`, `b/${file}`, saved, fixed, undefined, undefined, options);
  return patch.replace(/(?:[^\t\r\n]|\r(?!\n))+/g, (text) => inert(text, Infinity));
}

export function fixReport(applied: readonly Finding[], remaining: readonly Finding[], isDryRun: boolean): string {
  const verb = isDryRun ? say`Would fix` : say`Fixed`;
  const done = applied.map(
    (each) =>
      say`${verb} ${each.rule ?? placeName(each)}${each.rule ? say` in ${each.file}` : []}. ${each.fix?.advice ?? []}`,
  );
  const left = remaining.map(
    (each) => say`Still blocks, at ${placeName(each)}: ${each.message} ${each.fix?.advice ?? []}`,
  );
  const outcome: Prose =
    remaining.length > 0
      ? say`${counted(remaining.length, "finding")} must be changed by hand, or approved.`
      : say`Nothing ${isDryRun && applied.length > 0 ? say`would block` : say`blocks`}.`;
  const summary = say`${applied.length > 0 ? counted(applied.length, "fix", "fixes") : say`Nothing to fix`}. ${outcome}`;
  return [...done, ...left, summary].map((line) => `${logText(line).trimEnd()}\n`).join("");
}
