// Configuration that cannot be read, and so may grant anything.
import { say } from "../../../base/prose";
import type { Unreadable } from "../../../config/types";
import { type Finding, finding } from "../../finding";

/**
 * What could not be read on the base either is left out, since an earlier review let it in.
 * With `forbid` in the policy, padding a file past a limit must not turn a forbidden rule into one that can be approved.
 */
export function unreadableFindings(base: Unreadable[], head: Unreadable[], hasForbid = false): Finding[] {
  const known = new Set(base.map(({ path, id }) => `${path}\0${id}`));
  return head
    .filter(({ path, id }) => !known.has(`${path}\0${id}`))
    .map(({ path, line, id, reason, isPastLimit, isBrokenLink }) => {
      const common = { file: path, line, direction: "review", identity: [path, id] } as const;
      if (isBrokenLink) {
        const message = say`Nothing loads from ${path} unless something creates its target: ${reason}.`;
        return finding({ ...common, kind: "unloaded", severity: "medium", message });
      }
      const isForbidden = hasForbid && isPastLimit;
      const subject = path === "." ? say`The configuration` : path;
      const message = say`${subject} cannot be checked, and may grant ${isForbidden ? say`what the policy forbids` : say`anything`}: ${reason}.`;
      return finding({ ...common, kind: isForbidden ? "forbidden" : "unreadable", severity: "high", message });
    });
}
