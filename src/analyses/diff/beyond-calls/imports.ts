// `@path` in CLAUDE.md or a skill attaches that file, with no tool call for a rule to stop.
import { excerpt } from "../../../base/excerpt";
import { joined, parentOf } from "../../../base/paths";
import { listed, say } from "../../../base/prose";
import { INSTRUCTION_FILE } from "../../../facts/project-files";
import { type Finding, finding } from "../../finding";
import type { TreeEdits } from "./tree-edits";

/** Each import that leads out of the repository, with its line. Code spans and blocks import nothing. */
function outsideImports(text: string, file: string): Map<string, number> {
  const imports = new Map<string, number>();
  let isFenced = false;
  for (const [index, line] of text.split("\n").entries()) {
    if (/^ {0,3}(```|~~~)/.test(line)) isFenced = !isFenced;
    if (isFenced || !line.includes("@")) continue;
    for (const [, path = ""] of line.replace(/`[^`]*`/g, "").matchAll(/(?<!\S)@([~./]\S+)/g)) {
      // `@/components` is a bundler's alias far more often than a path.
      const isOutside =
        /^(~|\/(etc|home|Users|root|var|proc|private))\//.test(path) || joined(parentOf(file), path).startsWith("../");
      if (isOutside && !imports.has(path)) imports.set(path, index);
    }
  }
  return imports;
}

export function importFindings(file: string, before: string, after: string, firstLine = 1): Finding[] {
  const known = outsideImports(before, file);
  const added = [...outsideImports(after, file)].filter(([path]) => !known.has(path));
  const paths = added.map(([path]) => path);
  return added.slice(0, 1).map(([, index]) =>
    finding({
      file,
      line: firstLine + index,
      kind: "import",
      direction: "review",
      severity: "medium",
      message: say`These instructions now attach ${listed(paths.map(excerpt), 4)}, from outside the repository.`,
      identity: paths.toSorted(),
    }),
  );
}

export async function instructionFindings(edits: TreeEdits): Promise<Finding[]> {
  const files = edits.paths().filter((path) => INSTRUCTION_FILE.test(path));
  const texts = await edits.read(files);
  return [...texts.values()].flatMap(({ file, base, head }) => importFindings(file, base, head));
}
