// Scripts that move, and whose comments or messages change on the way.
import { posix } from "node:path";
import { remember } from "../../../../base/collections";
import { digestOf } from "../../../../base/json";
import type { Reached } from "../../../../reach";
import { depthOfEdit, wordsOfLogic } from "../../../../reach/layout";
import type { Scripts } from "./scripts";

/** The extension counts, since code that runs as `.cjs` may fail as `.mjs`. */
const keyOf = async (script: Reached, text: string): Promise<string> =>
  digestOf([script.language, posix.extname(script.path), await wordsOfLogic(script, text)]);

/** For each of `added` that has the logic of one of `gone`, that one's path. */
export async function formerPathsOf(
  gone: Reached[],
  added: Reached[],
  { base, head }: Scripts["configs"],
): Promise<Map<string, string>> {
  const [before, after] = await Promise.all([
    base.snapshot.read(gone.map(({ path }) => path)),
    head.snapshot.read(added.map(({ path }) => path)),
  ]);
  const unclaimed = new Map<string, { path: string; text: string }[]>();
  for (const script of gone) {
    const text = before.get(script.path);
    if (text) remember(unclaimed, await keyOf(script, text), () => []).push({ path: script.path, text });
  }
  const formerPaths = new Map<string, string>();
  for (const script of added) {
    const text = after.get(script.path) ?? "";
    const former = unclaimed.get(await keyOf(script, text))?.shift();
    if (former && (await depthOfEdit(script, former.text, text)) !== "logic") formerPaths.set(script.path, former.path);
  }
  return formerPaths;
}
