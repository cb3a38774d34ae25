import { once } from "../base/collections";
import { recordOf } from "../base/json";
import { say } from "../base/prose";
import { lineAt, withoutBom } from "../base/text";
import { yamlLineFinder } from "../base/yaml-lines";
import { FRONTMATTER_LENGTH } from "../facts/definitions";
import { emptyDocument, refuseOversized } from "./document";
import { sizeFault } from "./faults";
import { parseLooseYaml } from "./loose-yaml";
import type { Definition, Fault, Skipped } from "./types";

export type Markdown = Pick<Definition, "document" | "body" | "bodyLine" | "cutAt"> & { fault?: Fault };

/** Frontmatter ends at the first `---`, wherever that stands. */
export function frontmatterOf(text: string): { block: string; start: number; end: number } | undefined {
  const start = /^\uFEFF?---\s*\n/.exec(text)?.[0].length ?? text.length;
  const end = text.indexOf("---", start);
  return end < 0 ? undefined : { block: text.slice(start, end), start, end };
}

/** Throws a `Failure` if it cannot be read safely. */
export function readMarkdown(file: string, text: string, mostBytes: number): Markdown | Skipped {
  const tooLarge = sizeFault(text, mostBytes);
  if (tooLarge) return { file, fault: tooLarge };
  const frontmatter = frontmatterOf(text);
  if (!frontmatter) return { document: emptyDocument(file), body: withoutBom(text), bodyLine: 1 };

  const { block, start, end } = frontmatter;
  if (block.length > FRONTMATTER_LENGTH) {
    return { file, fault: { line: 1, reason: say`its frontmatter is longer than ${FRONTMATTER_LENGTH} characters` } };
  }
  const parsed = parseLooseYaml(block);
  const data = "data" in parsed ? recordOf(parsed.data) : {};
  refuseOversized(data);
  const firstLine = lineAt(text, start);
  const finder = once(() => yamlLineFinder(block.split("\n"), firstLine));
  const body = text.slice(end + "---".length).trimStart();
  return {
    document: { file, data, lineOf: (path, entry) => finder()(path, entry) },
    body,
    bodyLine: lineAt(text, text.length - body.length),
    cutAt: text[end - 1] === "\n" ? undefined : lineAt(text, end),
    fault:
      "data" in parsed
        ? undefined
        : { line: firstLine + parsed.errorLine - 1, reason: say`its frontmatter is not valid YAML` },
  };
}
