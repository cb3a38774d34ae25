// What the traps look for.
import { SINCE } from "./release";

/** The first release that reads each key that limits Claude. An older one ignores the key without a word. */
export const KEY_SINCE = {
  settings: {
    "permissions.blockReadsOutsideWorkingDirectories": "2.1.257",
    "permissions.blockWritesOutsideWorkingDirectories": "2.1.314",
  },
  agent: { omitClaudeMd: SINCE.omitClaudeMd, isolation: "2.1.50", disallowedTools: "2.0.30", hooks: "2.1.0" },
  skill: { "disallowed-tools": "2.1.152", hooks: "2.1.0" },
} as const;

/** The keys whose misspelling changes what Claude may do, and whether the right spelling can let it do more. */
export const WEIGHTY_KEYS = {
  settings: { permissions: true, hooks: true, sandbox: true },
  permissions: { allow: true, ask: false, deny: false, defaultMode: true, additionalDirectories: true },
  agent: {
    tools: false,
    disallowedTools: false,
    permissionMode: true,
    omitClaudeMd: true,
    maxTurns: false,
    hooks: true,
  },
  skill: { "allowed-tools": true, "disallowed-tools": false, "disable-model-invocation": false, hooks: true },
} as const;

/** Agents and skills name their tool lists differently, and people mix the two up. */
export const BORROWED_KEYS = { agent: ["allowed-tools", "tools"], skill: ["tools", "allowed-tools"] } as const;

/** Folders at the root of a file system, which a project seldom has. */
export const SYSTEM_FOLDER =
  /^\/(tmp|Users|home|root|etc|var|private|usr|opt|mnt|srv|proc|sys|boot|sbin|Volumes|Library|System|Applications)(?:\/|$)/;

interface StrayFile {
  path: RegExp;
  /** Other tools keep files under the same names, so the text must look like Claude Code's. */
  holds: RegExp;
  effect?: string;
  advice: string;
}

const FRONTMATTER = /^\uFEFF?---\s*\n(?:.*\n){0,20}?description:/;

export const STRAY_FILES: readonly StrayFile[] = [
  {
    path: /(^|\/)(\.claude-?ignore|\.claude\/\.?(claude)?ignore)$/,
    holds: /^\s*[^#\s]/m,
    effect: "it can read all that is listed here",
    advice: "Deny the paths in `.claude/settings.json`, as in `Read(secrets/**)`.",
  },
  {
    path: /(^|\/)\.claude(-plugin)?\/(hooks\/)?hooks\.json$/,
    holds: /"(hooks|PreToolUse|PostToolUse|command)"/,
    effect: "these hooks do not run",
    advice: "A project's hooks go under `hooks` in `.claude/settings.json`, and a plugin's in `hooks/hooks.json`.",
  },
  {
    path: /(^|\/)\.claude(-plugin)?\/\.?mcp([-_]?(servers|config))?\.json$/,
    holds: /"(command|url)"/,
    effect: "these servers start only with `--mcp-config`",
    advice: "Move it to `.mcp.json`, beside the folder that holds it now.",
  },
  {
    path: /(^|\/)(\.?claude\.json|\.claude\/((config|permissions|setting|claude)\.json|(settings|config|permissions|hooks)\.(ya?ml|toml|jsonc|json5)))$/,
    holds: /^\s*(\{\s*)?["[]?(permissions|allowedTools|deny|PreToolUse|ignorePatterns)["\]]?\s*([:=]|$)/m,
    effect: "its rules do not apply",
    advice: "Move them to `.claude/settings.json`.",
  },
  {
    path: /(^|\/)\.claude\/skills\/(?!README)[^/]+\.md$/,
    holds: FRONTMATTER,
    advice: "A skill is a folder: move it to `.claude/skills/NAME/SKILL.md`.",
  },
  {
    path: /(^|\/)\.claude\/((agent|subagents|sub-agents|command|skill)\/.+\.md|agents\/[^/]+\.ya?ml)$/,
    holds: /^description:/m,
    advice:
      "Agents, commands and skills are Markdown files in `.claude/agents`, `.claude/commands` and `.claude/skills`.",
  },
  {
    path: /(^|\/)\.claude-plugin\/((agents|commands)\/.+|skills\/[^/]+\/SKILL)\.md$/,
    holds: FRONTMATTER,
    advice: "Move its folder to the plugin's root, beside `.claude-plugin`.",
  },
];

/** Files of instructions, besides agents and skills. */
export const INSTRUCTIONS = /(^|\/)((CLAUDE(\.local)?|AGENTS)\.md|\.claude\/.+\.md)$/s;

/** Keys that people invent to limit an agent or a skill. */
export const SOUNDS_LIKE_A_LIMIT = /permi|deny|denied|allow|forbid|restrict|read.?only|sandbox|approv|block|^tools$/i;

/** How an agent or a skill says that it is read-only. "Use read-only queries" and "never edits tests" say less. */
export const READ_ONLY_CLAIMS = {
  name: /read-?only/i,
  description:
    /(?:^|[.!] |[(—–] ?|- )(?:an? |strictly )?read[- ]only\b(?! (?:quer|sql|data|db|api|access to|mode (?:is|by)|by default|unless|until|except))|\bnever (?:modifies|edits|changes) (?:any )?(?:files|code)(?=[.;]|$)|(?:読み?取り?専用|リードオンリー)(?:$|[。)）]|です|の[^。、\n]{0,12}(?:エージェント|担当|役|レビュアー))/i,
  skill:
    /\bthis (?:skill|command) is [*_]{0,2}(?:strictly )?read[- ]only\b(?![*_]{0,2} (?:by default|unless|until|except))/i,
  body: /(?:^|[.!:] )[-*# ]{0,6}(?:you are|you're|this (?:sub)?agent is) [*_]{0,2}(?:an? )?[*_]{0,2}(?:strictly )?read[- ]only\b(?![*_]{0,2} (?:by default|unless|until|except|for|in|on|with|during|outside))|(?:あなた|この(?:サブ)?エージェント)は[^。\n]{0,20}(?:読み?取り?専用|リードオンリー)(?!ではな|ではあり)/im,
};

/** How an agent is told to ask a person. */
export const TOLD_TO_ASK =
  /\b(?:if|when) (?:you(?: are|'re) )?(?:unsure|uncertain|in doubt|not sure)[^.\n]{0,60}?, (?:always |stop and )?ask\b(?! yourself)|(?<!(?:not|n't|never|to) )\bask (?:the user )?(?:for clarification|clarifying questions)|(?<!(?:not|n't|never) )\b(?:ask the user (?:if|when) (?:you are )?(?:unsure|uncertain|in doubt|unclear)|use (?:the )?`?AskUserQuestion)|(?:迷ったら|迷った(?:場合|とき|時)|(?:不明|曖昧)(?:な点|点)?(?:があれば|がある場合|な場合|なとき|な時)|[わ分]から(?:なければ|ない(?:場合|とき|時)))[^。\n]{0,20}?(?:(?:聞いて|聞く|質問して|質問する|尋ねて|尋ねる)(?!こと[はが]でき|はいけ|な)|(?:ユーザー?|人間)に確認(?!せず|しない))/i;

/** The keys of a hook's group and of its handlers, and the labels that people add to either. */
export const HOOK_KEYS = {
  group: ["matcher", "hooks"],
  handler: `type if timeout statusMessage once onFailure command args shell async asyncRewake holdsTools rewakeMessage
    rewakeSummary prompt model continueOnBlock url headers allowedEnvVars server tool input`.split(/\s+/),
  labels: ["id", "name", "title"],
};
