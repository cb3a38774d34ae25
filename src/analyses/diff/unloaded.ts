// The net under all the places: a changed file that looks like Claude Code's, and that nothing is known to load.
import { groupBy } from "../../base/collections";
import { listed, ours, say } from "../../base/prose";
import type { ChangedFile, Lookalike } from "../../config/lookalikes";
import type { Config } from "../../config/types";
import { type Finding, finding } from "../finding";

const SHAPES: Record<Lookalike["kind"], string> = {
  settings: "Claude Code's settings",
  agent: "an agent",
  skill: "a skill or a command",
};

interface Edit {
  file: string;
  line: number;
  kind: Lookalike["kind"];
  keys: string[];
  permissions: string;
}

const filesOf = ({ files, launches }: Config): string[] => [
  ...files,
  ...launches.flatMap(({ settings, servers }) =>
    [...settings, ...servers.map(({ definition }) => definition)].map(({ document }) => document.file),
  ),
];

const textOf = (lookalike?: Lookalike): string => JSON.stringify([...(lookalike?.permissions ?? [])]);
const nameOf = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

/** One finding for each shape, however many files have it. `configs` are those of both sides. */
export function unloadedFindings(changed: ChangedFile[], configs: Config[], { snapshot }: Config): Finding[] {
  const loaded = new Set(configs.flatMap(filesOf));
  const files = groupBy(
    changed.filter(({ path }) => !loaded.has(path)),
    ({ path }) => snapshot.entries.has(path),
  );
  const deleted = new Set(files.get(false)?.map((file) => nameOf(file.path) + textOf(file.lookalikeOn("base"))));
  const edits = (files.get(true) ?? []).flatMap(({ path, lookalikeOn }): Edit[] => {
    const [base, head] = [lookalikeOn("base"), lookalikeOn("head")];
    const either = head ?? base;
    const hasMoved = !base && deleted.has(nameOf(path) + textOf(head));
    const keys = [...new Set([...(head?.permissions.keys() ?? []), ...(base?.permissions.keys() ?? [])])].filter(
      (key) => base?.permissions.get(key) !== head?.permissions.get(key),
    );
    if (!either || hasMoved || keys.length === 0) return [];
    const line = head?.document.lineOf(keys.slice(0, 1)) ?? 1;
    return [{ file: path, line, kind: either.kind, keys, permissions: textOf(head) }];
  });
  return [...groupBy(edits, ({ kind }) => kind).values()].map(([{ file, line, kind, keys, permissions }, ...others]) =>
    finding({
      file,
      line,
      kind: "unloaded",
      direction: "review",
      severity: "medium",
      message: say`${file} looks like ${ours(SHAPES[kind])}, and changes its ${listed(keys)}. Claude Code does not load it from there, so what it would allow was not worked out.`,
      fix: {
        advice: say`If it is installed somewhere, name it under ${"treat-as"} in the policy. If not, add it to ${"ignore-paths"}.`,
      },
      alsoIn: others.length > 0 ? others.map((other) => ({ file: other.file, line: other.line })) : undefined,
      identity: [file, permissions, ...others.map((other) => [other.file, other.permissions])],
    }),
  );
}
