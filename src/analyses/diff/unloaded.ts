// Changed files that look like Claude Code's configuration, but lie in no place that it is known to load from.
import { groupBy } from "../../base/collections";
import { nameOf } from "../../base/paths";
import { listed, ours, say } from "../../base/prose";
import type { ChangedFile } from "../../config/changed-files";
import { type Lookalike, lookalikeOf } from "../../config/lookalikes";
import type { Config } from "../../config/types";
import { ATTRIBUTES_FILE, DOCUMENTATION } from "../../facts/lookalikes";
import { type Finding, finding } from "../finding";
import { attributeFindings } from "./attributes";

const SHAPES: Record<Lookalike["kind"], string> = {
  settings: "seems to hold Claude Code's settings",
  "user state": "seems to be a person's own list of servers and projects",
  editor: "configures Claude Code's editor extension",
  environment: "gives variables to the sessions that start in this project",
  agent: "looks like an agent",
  skill: "looks like a skill or a command",
};

interface Edit {
  file: string;
  line: number;
  kind: Lookalike["kind"];
  keys: string[];
  isNew: boolean;
  permissions: string;
}

const permissionsOf = (lookalike?: Lookalike): string => JSON.stringify([...(lookalike?.permissions ?? [])]);

/** Equal for a file before and after a move, which keeps its name and its permissions. */
const moveKeyOf = (path: string, lookalike?: Lookalike): string => nameOf(path) + permissionsOf(lookalike);

function editOf({ path, ...sides }: ChangedFile, deleted: ReadonlySet<string>): Edit[] {
  const [base, head] = [lookalikeOf(path, sides.base), lookalikeOf(path, sides.head)];
  const kind = (head ?? base)?.kind;
  const keys = [...new Set([head, base].flatMap((side) => [...(side?.permissions.keys() ?? [])]))].filter(
    (key) => base?.permissions.get(key) !== head?.permissions.get(key),
  );
  const isNoNews = !sides.base && (DOCUMENTATION.test(path) || deleted.has(moveKeyOf(path, head)));
  if (!kind || keys.length === 0 || isNoNews) return [];
  const line = head?.document.lineOf(keys.slice(0, 1)) ?? 1;
  return [{ file: path, line, kind, keys, isNew: !sides.base, permissions: permissionsOf(head) }];
}

const BY_POLICY = say`Claude Code does not load it from there, so it was not judged. If it gets installed, name it under ${"treat-as"} in the policy. If not, list it in ${"ignore-paths"}.`;
const BY_HAND = say`This check does not model that file, so see what the new value permits, or list the file in ${"ignore-paths"}.`;

const COMMON = { kind: "unloaded", direction: "review", severity: "medium" } as const;

/** One finding for each shape, however many of the files have it. */
export function unloadedFindings(others: ChangedFile[], head: Config): Finding[] {
  const { snapshot } = head;
  const kept = others.filter(({ path }) => snapshot.entries.has(path));
  const gone = others.filter(({ path }) => !snapshot.entries.has(path));
  const deleted = new Set(gone.map(({ path, base }) => moveKeyOf(path, lookalikeOf(path, base))));
  const edits = kept.flatMap((file) => editOf(file, deleted));
  return [
    ...[...groupBy(edits, ({ kind }) => kind).values()].map(shapeFinding),
    ...attributeFindings(
      kept.filter(({ path }) => ATTRIBUTES_FILE.test(path)),
      head,
    ),
    ...kept
      .filter(({ isMissing }) => isMissing)
      .map(({ path }) => {
        const message = say`This clone lacks the content of ${path}, so nothing shows whether it holds configuration.`;
        return finding({ ...COMMON, file: path, line: 1, message, identity: [path, snapshot.entries.get(path)?.id] });
      }),
  ];
}

function shapeFinding(edits: [Edit, ...Edit[]]): Finding {
  const [{ file, line, kind, keys, isNew }, ...others] = edits;
  const edit = say`This file ${ours(SHAPES[kind])}, and ${ours(isNew ? "sets" : "changes its")} ${listed(keys)}.`;
  return finding({
    ...COMMON,
    file,
    line,
    message: say`${edit} ${/^(settings|agent|skill)$/.test(kind) ? BY_POLICY : BY_HAND}`,
    alsoIn: others.length > 0 ? others.map((other) => ({ file: other.file, line: other.line })) : undefined,
    identity: edits.map((each) => [each.file, each.permissions]),
  });
}
