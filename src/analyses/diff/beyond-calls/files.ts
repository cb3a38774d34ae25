// Files that matter for where they lie, whatever they hold.
import { listed, ours, say } from "../../../base/prose";
import { isSampleFolder, matcherFor } from "../../../config/places";
import type { Config, Setup } from "../../../config/types";
import type { Value } from "../../../facts/keys/vocabulary";
import { CLAUDE_FILES, EDITED_WORKFLOW, WORKFLOW } from "../../../facts/project-files";
import type { Change } from "../../change";
import { type Finding, finding } from "../../finding";
import type { Kind } from "../../kinds";
import { cappedAt } from "../sample-folders";
import { type FileEdit, siteOfEdit, type TreeEdits, verbOf } from "./tree-edits";

/** One finding for the files that are added or edited, and one for those that are deleted. */
export function fileFindings(edits: FileEdit[], fact: Value, kind: Kind): Finding[] {
  return [edits.filter(({ after }) => after), edits.filter(({ after }) => !after)].flatMap((some) => {
    const [first] = some;
    if (!first) return [];
    const direction = first.after ? fact.whenSet : fact.whenRemoved;
    const verb = some.length === 1 ? `is ${verbOf(first)}` : first.after ? "are added or edited" : "are deleted";
    const edit = say`${listed(
      some.map(({ file }) => file),
      4,
    )} ${ours(verb)}.`;
    return finding({
      ...siteOfEdit(first),
      kind,
      direction,
      severity: direction === "narrowed" ? "low" : fact.severity,
      message: direction === "narrowed" ? edit : say`${edit} ${ours(fact.effect)}.`,
      identity: some.map(({ file, after }) => [file, after]),
    });
  });
}

const MATCHERS = CLAUDE_FILES.map(([glob, fact]) => ({ matches: matcherFor([glob]), fact }));

/** The rest of a path, below the folder that serves as `.claude`. */
function innerPath(path: string, setup: Setup | undefined): string | undefined {
  const folder = setup?.installs?.from;
  if (folder) return folder === "." ? path : path.startsWith(`${folder}/`) ? path.slice(folder.length + 1) : undefined;
  const start = `/${path}`.lastIndexOf("/.claude/");
  return start < 0 ? undefined : path.slice(start + ".claude/".length);
}

export async function claudeFileFindings(change: Change, edits: TreeEdits): Promise<Finding[]> {
  const { setup } = change.head;
  const known = (setup && !setup.installs ? [] : edits.paths()).flatMap((path) => {
    const inner = innerPath(path, setup);
    const fact = inner ? MATCHERS.find(({ matches }) => matches(inner))?.fact : undefined;
    return fact ? { path, fact } : [];
  });
  const findings = known.map(async ({ path, fact }) => {
    const isRoutine =
      fact === WORKFLOW && (await (await import("./scripts/routine")).areRoutineWorkflows(edits.at(path), change));
    const found = fileFindings(edits.at(path), isRoutine ? EDITED_WORKFLOW : fact, "script");
    const folder = path.slice(0, Math.max(0, `/${path}`.lastIndexOf("/.claude/") - 1));
    return !setup && isSampleFolder(folder) ? found.map((each) => cappedAt(folder, each)) : found;
  });
  return (await Promise.all(findings)).flat();
}

export function managedServerFindings({ managedServerFile: file }: Config, head: Config): Finding[] {
  if (file === undefined || head.managedServerFile !== undefined) return [];
  const message = say`${file} is deleted, so every repository and person can add MCP servers again.`;
  const site = { file, line: 1, side: "base" } as const;
  return [finding({ ...site, kind: "mcp-server", direction: "widened", severity: "high", message, identity: [file] })];
}
