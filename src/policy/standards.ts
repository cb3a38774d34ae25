import type { Standards } from "../analyses/change";
import type { LoadOptions } from "../config/types";
import { matcherOf } from "./globs";
import type { Policy } from "./types";

/** The policy, as the loader and the checks take it. */
export function standardsOf({ terms }: Policy): Standards & LoadOptions {
  const unlessEmpty = (globs: string[]): LoadOptions["isIgnored"] => (globs.length > 0 ? matcherOf(globs) : undefined);
  return {
    approvalTargets: terms["approval-targets"],
    forbid: terms.forbid.map((rule) => ({ rule })),
    mustBeReadOnly: matcherOf(terms["read-only-agents"]),
    oldestRelease: terms["min-claude-version"],
    isIgnored: unlessEmpty(terms["ignore-paths"]),
    isSdkFile: unlessEmpty(terms["sdk-files"]),
  };
}
