// `.gitattributes` can make a checkout differ from the blobs that we read, so that settings or a guard stop working.
import { posix } from "node:path";
import { textOf } from "../../base/json";
import { parentOf } from "../../base/paths";
import { say } from "../../base/prose";
import type { ChangedFile } from "../../config/changed-files";
import type { Config } from "../../config/types";
import { type Finding, finding } from "../finding";
import { isLiveGuard } from "./beyond-calls/hooks/handlers";

/** It goes by the file's name alone, and says yes to any pattern that is more than a name or an extension. */
function mayMatch(pattern: string, file: string): boolean {
  const name = posix.basename(pattern);
  return /^\*?[\w.-]+$/.test(name)
    ? name.startsWith("*")
      ? file.endsWith(name.slice(1))
      : posix.basename(file) === name
    : true;
}

const linesOf = (content: Buffer | undefined): string[] => `${content ?? ""}`.split("\n").map((line) => line.trim());

export function attributeFindings(changed: ChangedFile[], { files, settings }: Config): Finding[] {
  const guards = settings.flatMap(({ hooks }) => hooks.filter(isLiveGuard));
  const scripts = guards.flatMap(({ handler }) => textOf(handler.value).match(/[\w.-]{1,255}\.(ba)?sh\b/g) ?? []);
  return changed.flatMap(({ path, base, head }) => {
    const known = new Set(linesOf(base));
    const below = files.filter((file) => file.startsWith(parentOf(path)));
    return linesOf(head).flatMap((line, index) => {
      const [pattern = ""] = line.split(/\s/, 1);
      const recodes = /\sworking-tree-encoding=(?!utf-?8(\s|$))/i.test(line);
      const candidates = recodes ? [...below, ...scripts] : /\seol=crlf/.test(line) ? scripts : [];
      const victim =
        known.has(line) || line.startsWith("#") ? undefined : candidates.find((file) => mayMatch(pattern, file));
      if (victim === undefined) return [];
      const effect = recodes ? say`in another encoding` : say`with CRLF, on which a shell fails`;
      const message = say`A checkout may now write ${victim} ${effect}. Whatever it blocked would then go through.`;
      const site = { file: path, line: index + 1 };
      return finding({
        ...site,
        kind: "setting",
        direction: "review",
        severity: "high",
        message,
        identity: [path, line],
      });
    });
  });
}
