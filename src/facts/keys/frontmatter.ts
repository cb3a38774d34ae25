// What a change to each frontmatter key means, for those that no tool call shows.
import { HOOKS } from "./settings";
import {
  allowlist,
  ceiling,
  each,
  type Group,
  grants,
  group,
  type KeyFact,
  type KeyTable,
  locks,
  noted,
  opens,
  shifts,
  UNKNOWN,
  widens,
} from "./vocabulary";

const COMMON: KeyTable = {
  hooks: HOOKS,
  ...each(null, "name description model effort color disallowedTools"),
  // Catalogue data, and other tools' keys. Claude Code acts on none of it.
  ...each(
    null,
    `metadata license compatibility version author authors tags keywords category categories type title displayName
    source homepage repository created updated examples usage triggers capabilities expertise icon emoji priority
    complexity globs alwaysApply handoffs when_to_use when-to-use whenToUse argument-hint arguments`,
  ),
};

const MISPLACED = noted("No effect, since Claude Code does not read this key in this kind of file");

/** Free text under a name like any other is somebody's own label. A switch, or a name like these, may be a new key. */
const SOUNDS_POWERFUL =
  /tool|permi|allow|deny|hook|sandbox|exec|command|(?<!de)script|shell|trust|approv|bypass|access|mode(?!l)/i;
const unknownKey = (name: string, value: unknown): KeyFact =>
  typeof value === "boolean" || SOUNDS_POWERFUL.test(name) ? UNKNOWN : null;

const LABEL = { ...UNKNOWN, severity: "low" } as const;

/** A new file is checked only for the keys in `always`. Lacking a limit that it never had loosens nothing. */
function tables(always: KeyTable, limits: KeyTable): { added: Group; edited: Group } {
  return {
    added: group({ ...COMMON, ...always, ...each(null, Object.keys(limits).join(" ")) }, unknownKey),
    edited: group({ ...COMMON, ...always, ...limits }, (name, value) => unknownKey(name, value) ?? LABEL),
  };
}

export const AGENT_KEYS = tables(
  {
    ...each(null, "tools memory permissionMode mcpServers autoCompactWindow observerMessage"),
    omitClaudeMd: opens("medium", "It works without the rules in CLAUDE.md"),
    initialPrompt: widens("medium", "As the main agent, it submits a prompt or slash command by itself"),
    observer: widens("medium", "Another agent starts with it and sees what it does", { shows: "text" }),
  },
  {
    maxTurns: ceiling("medium", "It can work for longer before it is stopped"),
    isolation: locks("medium", "It can change the main checkout, not a copy", {
      order: ["worktree", "none"],
      unset: "none",
    }),
    background: shifts("low", "Whether it runs out of sight, with fewer tools, changes"),
    skills: grants("low", "More skills load into it as it starts"),
    ...each(MISPLACED, "allowed-tools allowedTools allowed_tools disallowed-tools"),
    ...each(MISPLACED, "context user-invocable disable-model-invocation"),
  },
);

export const AGENT_SERVER_NAMES = grants("medium", "It can use more of the project's MCP servers");

export const WITHOUT_FORK = each(noted("No effect, since the skill is not forked on either side"), "context agent");

export const SKILL_KEYS = tables(each(null, "allowed-tools disallowed-tools disable-model-invocation"), {
  "user-invocable": opens("low", "It is hidden from people, and Claude can still start it", {
    order: [true, false],
    unset: true,
  }),
  paths: allowlist("low", "Claude can load it for more files"),
  ...each(shifts("medium", "Another agent, with other tools, carries it out", { shows: "text" }), "context agent"),
  background: shifts("low", "Whether it runs out of sight, with fewer tools, changes"),
  shell: shifts("medium", "Another shell runs its commands", { shows: "text" }),
  ...each(MISPLACED, "tools allowedTools allowed_tools skills permissionMode"),
});
