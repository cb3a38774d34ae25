import type { PolicyOptions } from "../analyses/change";
import { remember } from "../base/collections";
import type { LoadOptions } from "../config/types";
import { forbiddenBy } from "./combine";
import { folderOf, matcherOf } from "./globs";
import type { Policy } from "./types";

const known = new WeakMap<Policy, PolicyOptions & LoadOptions>();

/** The policy, as the loader and the checks take it. One policy gives one object, so what is loaded under it can be kept. */
export const policyOptionsOf = (policy: Policy): PolicyOptions & LoadOptions =>
  remember(known, policy, () => optionsOf(policy));

function optionsOf({ terms }: Policy): PolicyOptions & LoadOptions {
  const unlessEmpty = (globs: string[]): LoadOptions["isIgnored"] => (globs.length > 0 ? matcherOf(globs) : undefined);
  const treatAs = terms["treat-as"];
  return {
    approvalTargets: terms["approval-targets"],
    forbid: forbiddenBy(terms),
    mustBeReadOnly: matcherOf(terms["read-only-agents"]),
    oldestRelease: terms["min-claude-version"],
    isIgnored: unlessEmpty(terms["ignore-paths"]),
    isSdkFile: unlessEmpty(terms["sdk-files"]),
    treatAs: {
      isManagedSettings: unlessEmpty(treatAs["managed-settings"]),
      isUserFolder: unlessEmpty(treatAs["user-folder"].map(folderOf)),
      isProjectFolder: unlessEmpty(treatAs["project-folder"].map(folderOf)),
    },
    managedSettings: terms["managed-settings"] && [terms["managed-settings"]],
  };
}
