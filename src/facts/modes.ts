export const MODES = ["default", "acceptEdits", "plan", "dontAsk", "auto", "bypassPermissions"] as const;
export type Mode = (typeof MODES)[number];

/** Modes that a repository's own settings cannot switch on. */
export const IGNORED_IN_SETTINGS: readonly Mode[] = ["bypassPermissions", "auto"];

/** A session only starts in these. A person switches to `default` in order to get work done. */
export const LEFT_BY_A_PERSON: readonly Mode[] = ["plan", "dontAsk"];

/** A subagent cannot leave these modes of its parent. */
export const BINDING_MODES: readonly Mode[] = ["bypassPermissions", "acceptEdits", "auto"];

/** Keys that take a mode away when set to "disable". */
export const MODE_SWITCHES = [
  { key: ["permissions", "disableBypassPermissionsMode"], mode: "bypassPermissions" },
  { key: ["permissions", "disableAutoMode"], mode: "auto" },
  { key: ["disableAutoMode"], mode: "auto" },
] as const;
