import { LIMITS } from "../base/limits";
import { type Prose, say } from "../base/prose";
import { yamlLineFinder } from "../base/yaml-lines";
import type { KeyPath } from "./document";
import type { Fault } from "./types";

export interface Yaml {
  /** As much as could be read. Every scalar is a string, so an id such as 1234e567 is not taken for a number. */
  data: unknown;
  faults: Fault[];
  /** The line of `path`, or of its nearest ancestor that exists. */
  lineOf(path: KeyPath): number;
}

const QUOTE = say`Indent with spaces, and quote a value that starts with \`*\` or \`@\` or holds \`: \``;
const INDENT = say`The block of text above ends at this line. If the line belongs to it, as in a here-document, indent it as far as the block`;

const invalid = (why: string, advice = QUOTE): Prose => say`it is not valid YAML: ${why}. ${advice}`;

export async function parseYaml(text: string): Promise<Yaml> {
  const { isCollection, isMap, isNode, isScalar, LineCounter, parseDocument, visit } = await import("yaml");
  const lineCounter = new LineCounter();
  // The library's own search for repeated keys takes quadratic time, and its warnings would print the file's text.
  const document = parseDocument(text, {
    schema: "failsafe",
    lineCounter,
    prettyErrors: false,
    uniqueKeys: false,
    logLevel: "error",
  });
  const lineAt = (offset = 0): number => Math.max(1, lineCounter.linePos(offset).line);
  const startOf = (node: unknown): number | undefined => (isNode(node) ? node.range?.[0] : undefined);
  const errors = [...document.errors, ...document.warnings];
  const faults = errors.map(({ pos, message }) => ({ line: lineAt(pos[0]), reason: invalid(message) }));
  const [first] = errors;

  const lineOf = yamlLineFinder(text.split("\n"), 1);
  let line = 1;
  try {
    let aliases = 0;
    const anchors = new Set<string | undefined>();
    visit(document, {
      Alias(_key, alias, ancestors) {
        line = lineAt(startOf(alias));
        if (++aliases > LIMITS.yamlAliases) throw new Error(`more than ${LIMITS.yamlAliases} aliases`);
        const isCycle = ancestors.some((node) => isCollection(node) && node.anchor === alias.source);
        if (anchors.has(alias.source) && !isCycle) return undefined;
        faults.push({ line, reason: invalid(`*${alias.source} names no earlier value`) });
        return document.createNode(`*${alias.source}`);
      },
      Value(_key, node) {
        const end = isScalar(node) && node.type?.startsWith("BLOCK") ? node.range?.[1] : undefined;
        if (first && end && end <= first.pos[0] && /^\s*$/.test(text.slice(end, first.pos[0]).replace(/#.*/g, "")))
          faults[0] = { line: lineAt(first.pos[0]), reason: invalid(first.message, INDENT) };
        anchors.add(node.anchor);
        const seen = new Set<string>();
        for (const { key } of isMap(node) ? node.items : []) {
          if (seen.has(String(key)))
            faults.push({ line: lineAt(startOf(key)), reason: say`${String(key)} is set twice` });
          seen.add(String(key));
        }
      },
    });
    return { data: document.toJS(), faults, lineOf };
  } catch (error) {
    // Too many aliases, or too many levels.
    return { data: undefined, faults: [...faults, { line, reason: invalid((error as Error).message) }], lineOf };
  }
}
