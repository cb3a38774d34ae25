import { emptyConfig } from "../config/reader";
import type { Config, Settings } from "../config/types";
import type { Finding } from "./finding";
import type { Pair } from "./pairs";

/** The parts of a policy that shape findings. */
export interface PolicyOptions {
  approvalTargets: readonly { rule: string; reason?: string }[];
  forbid: readonly { rule: string; except?: readonly string[] }[];
  mustBeReadOnly: (agent: string) => boolean;
  oldestRelease: string | undefined;
  /** Absent where nobody will read a fix. */
  fixes?: {
    blocks(finding: Finding): boolean;
    /** The fixes go to the working tree and to no report. A line that may hold a secret can then be edited too. */
    areApplied: boolean;
  };
  isIgnored?: (path: string) => boolean;
}

/** What every check is given. */
export interface Change {
  base: Config;
  head: Config;
  /** Each agent and skill with its former self, unchanged ones included. */
  agents: Pair<Config["agents"][number]>[];
  skills: Pair<Config["skills"][number]>[];
  policyOptions: PolicyOptions;
}

/** A configuration as a change to a repository that had none. */
export function fromNothing(head: Config, policyOptions: PolicyOptions): Change {
  const added = <T>(items: T[]): Pair<T>[] => items.map((item) => ({ head: item }));
  const base = { ...emptyConfig(head.snapshot, head.links), setup: head.setup };
  return { base, head, agents: added(head.agents), skills: added(head.skills), policyOptions };
}

/** The settings that the repository holds, without the policy's `managed-settings`. */
export const ownSettings = ({ settings }: Config): Settings[] => settings.filter(({ isFromPolicy }) => !isFromPolicy);
