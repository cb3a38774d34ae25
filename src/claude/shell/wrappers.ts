import { nameOf } from "../../base/paths";
import { WRAPPERS, type Wrapper } from "../../facts/shell";
import type { ShellWord } from "./parse";

type Check = Wrapper["seenThroughBy"];

/** From the one that sees through most wrappers to the one that sees through fewest. */
const CHECKS: readonly Check[] = ["guards", "paths", "allow rules", "read-only list"];

/** Enough for any real command, and it keeps the work linear. */
const MOST_LAYERS = 16;

/** The command, and then each command inside it that `check` can see. */
export function layersOf(words: ShellWord[], check: Check): ShellWord[][] {
  const layers: ShellWord[][] = [];
  for (let layer = words; layer.length > 0 && layers.length < MOST_LAYERS; layer = unwrap(layer, check))
    layers.push(layer);
  return layers;
}

export const innermost = (words: ShellWord[], check: Check): ShellWord[] => layersOf(words, check).at(-1) ?? words;

function unwrap(words: ShellWord[], check: Check): ShellWord[] {
  const [name = "", ...args] = words.map(({ value }) => value);
  const wrapper = WRAPPERS.get(check === "guards" ? nameOf(name) : name);
  if (!wrapper || CHECKS.indexOf(wrapper.seenThroughBy) < CHECKS.indexOf(check)) return [];
  if (name === "command" && args[0]?.toLowerCase() === "-v") return [];
  let operands = wrapper.operands ?? 0;
  const start = args.findIndex((arg, index) => {
    const isOwn =
      arg.startsWith("-") || takesValue(args[index - 1], wrapper.valued) || (wrapper.assigns && arg.includes("="));
    return !isOwn && operands-- === 0;
  });
  return start < 0 ? [] : words.slice(start + 1);
}

/** Whether `word` is one of the one-letter options in `letters`. */
export const takesValue = (word = "", letters = ""): boolean => /^-\w$/.test(word) && letters.includes(word.charAt(1));
