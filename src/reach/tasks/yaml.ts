// The YAML of task runners, and the folders that a pnpm-workspace.yaml lists.
import { Failure } from "../../base/failure";
import { arrayOf, recordOf, stringOf } from "../../base/json";
import { LIMITS } from "../../base/limits";
import { say } from "../../base/prose";
import { lineAt } from "../../base/text";
import type { TaskFile } from "./tasks";

export function parseYamlMap(text: string): Record<string, unknown> {
  const { parseDocument } = require("yaml") as typeof import("yaml");
  const document = parseDocument(text, { uniqueKeys: false, merge: true, logLevel: "error" });
  if (document.errors.length > 0) throw new Failure(say`it is not valid YAML`);
  return recordOf(dataOf(() => document.toJS({ maxAliasCount: LIMITS.yamlAliases })));
}

function dataOf(read: () => unknown): unknown {
  try {
    return read();
  } catch {
    throw new Failure(say`it has more than ${LIMITS.yamlAliases} aliases, or one that leads nowhere`);
  }
}

export function readPnpmWorkspace(text: string): TaskFile {
  const line = lineAt(text, Math.max(0, text.search(/^packages:/m)));
  const workspaces = arrayOf(parseYamlMap(text).packages).map((glob) => ({ glob: stringOf(glob), line }));
  return { tasks: [], workspaces };
}
