// Some repositories keep the scripts that their commands run from `~/.claude`, for people to copy there.
import { say } from "../../../../base/prose";
import { CODE_FILE } from "../../../../facts/scripts";
import { type Finding, finding } from "../../../finding";
import type { Scripts } from "./scripts";

/** Captures `.claude/hooks/` in `$HOME/.claude/hooks/a.sh`. */
const FOLDER_AT_HOME = /(?:~|\$HOME|\$\{HOME\})"?\/(\.claude\/[\w.-]+\/)/g;

/** Edited scripts that no command reaches here, in a folder that a command runs from at home. */
export function homeCopyFindings({ edits, walked, configs: { head } }: Scripts): Finding[] {
  const folders = walked.head.flatMap(({ command }) => [...String(command).matchAll(FOLDER_AT_HOME)]);
  if (head.setup || folders.length === 0) return [];
  const reached = new Set(walked.head.flatMap(({ reach }) => reach.files.map(({ path }) => path)));
  const isCopy = (path: string): boolean =>
    CODE_FILE.test(path) && !reached.has(path) && folders.some(([, folder = ""]) => path.startsWith(folder));
  const copies = edits.paths().filter((path) => head.snapshot.entries.has(path) && isCopy(path));
  const [file, ...others] = copies;
  if (file === undefined) return [];
  return [
    finding({
      kind: "unloaded",
      direction: "review",
      severity: "medium",
      file,
      line: 1,
      message: say`No command runs this script here, so it was not judged. But commands run scripts from the same folder under ${"~/.claude"}. If people install it there, name ${".claude"} under ${"treat-as"} in the policy.`,
      alsoIn: others.length > 0 ? others.map((other) => ({ file: other, line: 1 })) : undefined,
      identity: copies.map((path) => [path, head.snapshot.entries.get(path)?.id]),
    }),
  ];
}
