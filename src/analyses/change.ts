import type { Config } from "../config/types";
import type { Pair } from "./pairs";

/** The parts of a policy that shape findings. */
export interface Standards {
  approvalTargets: readonly { rule: string; reason?: string }[];
  forbid: readonly { rule: string; except?: readonly string[] }[];
  mustBeReadOnly: (agent: string) => boolean;
  oldestRelease: string | undefined;
  isIgnored?: (path: string) => boolean;
}

/** What every check is given. */
export interface Change {
  base: Config;
  head: Config;
  /** Each agent and skill with its former self, unchanged ones included. */
  agents: Pair<Config["agents"][number]>[];
  skills: Pair<Config["skills"][number]>[];
  standards: Standards;
}
