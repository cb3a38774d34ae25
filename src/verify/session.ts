// What goes into the jail, and what comes out of it.
import type { Decision, ToolCall } from "../claude/decision";

/** Where things are inside the jail. */
export const JAIL = {
  project: "/srv/repo",
  home: "/home/dev",
  managed: "/etc/claude-code",
  claude: "/opt/claude",
  node: "/opt/bin/node",
  main: "/opt/jailed.js",
  path: "/usr/local/bin:/usr/bin:/bin:/opt/bin",
} as const;

export type FileContent = string | { base64: string; executable?: boolean } | { symlink: string };

/** One start of Claude Code, in which one principal makes some calls. */
export interface Session {
  /** A path is absolute, starts with `~/`, or is relative to the project. */
  files: Record<string, FileContent>;
  /** `main`, `agent:NAME`, `skill:NAME`, or `skill:/NAME` for the skill that a person starts by that name. */
  principal: string;
  /** A person who names the skill would start another. */
  isStartedByModel?: boolean;
  calls: ToolCall[];
  cwd?: string;
  background?: boolean;
  /** What really runs. Without it, hooks are off and shell commands are only decided. */
  runs?: "hooks" | "everything";
  /** More arguments for Claude Code. */
  args?: string[];
  /** Settings that outrank the project's. */
  settings?: Record<string, unknown>;
}

/** What the guards made of a call, strongest first. A guard `failed` when its exit status was neither 0 nor 2. */
export const GUARD_ANSWERS = ["refused", "failed", "asked", "approved", "passed"] as const;
export type GuardAnswer = (typeof GUARD_ANSWERS)[number];

export interface CallResult {
  /** `error`: the call failed before any decision. */
  decision: Decision | "error";
  guard?: GuardAnswer;
  /** What Claude Code or the failed guard said. */
  detail?: string;
}
