import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { Failure } from "../base/failure";
import { say } from "../base/prose";
import { decoded } from "../base/text";
import { applyFixes } from "../pipeline/fix";
import { loadPolicy } from "../policy/load";
import { fixReport, patchOf } from "../report/fix";
import { changedPaths } from "../source/changed-paths";
import { GitObjects } from "../source/objects";
import { sidesOf } from "../source/revisions";
import { topFolder } from "../source/working-tree";
import { type Answer, policyFile, TEXT } from "./options";

export async function fix(args: string[]): Promise<Answer> {
  const { values } = parseArgs({ args, options: { base: TEXT, policy: TEXT, "dry-run": { type: "boolean" } } });
  const { tip, base, head } = await sidesOf(new GitObjects(), { base: values.base });
  const policy = await loadPolicy(tip, { replacement: policyFile(values.policy), change: { base, head } });
  const { snapshot, applied, remaining } = await applyFixes(base, head, policy);
  const files = changedPaths(head, snapshot);
  const [saved, fixed] = [await head.bytes(files), await snapshot.bytes(files)];
  const report = fixReport(applied, remaining, values["dry-run"] === true);
  const blocks = remaining.length > 0;

  if (values["dry-run"]) {
    // The patch alone goes to standard output, so that it can be piped.
    process.stderr.write(report);
    const patches = [...fixed].map(([file, content]) =>
      patchOf(file, decoded(saved.get(file) ?? content), decoded(content)),
    );
    return { output: patches.join(""), blocks };
  }
  const top = topFolder();
  for (const [file, content] of fixed) {
    try {
      writeFileSync(join(top, file), content);
    } catch (error) {
      throw new Failure(say`Could not write ${file}: ${(error as Error).message}`);
    }
  }
  return { output: report, blocks };
}
