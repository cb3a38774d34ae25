// The paths and the words that make a file worth parsing. Every run loads this, and few load the rest of the folder.
export const WORKFLOW_FILE = /^\.github\/workflows\/[^/]+\.ya?ml$/;
export const ACTION_FILE = /(^|\/)action\.ya?ml$/;

/** A file without this uses no action, workflow or SDK that starts Claude Code. An escape in `uses:` could spell any. */
export const ACTION_MENTION =
  /claude[-_]args|uses"?:\s*([>|]-?\s+)?(\S{0,200}claude(?!-permdiff)|"[^"]{0,200}\\)|claude-code(-base)?-action|claude[-_]agent[-_]sdk/i;

/** A job without this neither installs Claude Code nor signs it in. */
export const SIGN_IN_MENTION =
  /ANTHROPIC_|CLAUDE_CODE_|CLAUDE_\w*(KEY|TOKEN)|@anthropic-ai\/claude|claude\.ai\/install/;

/** A workflow without this neither calls a file of its repository nor can be called. An alias or an escape could spell any. */
export const LOCAL_CALL = /workflow_call|composite|uses["']?:\s*([>|]-?\s+)?(["']?[.$*&]|"[^"]{0,200}\\)/;

/** Flags that few other programs have. */
export const DISTINCTIVE_FLAG =
  /--(dangerously-skip-permissions|(dis)?allowed(Tools|-tools)|permission-mode|permission-prompt-tool|setting-sources)\b/;

/** A text without this starts no `claude`. Names such as `.claude/`, `claude-opus` and `CLAUDE.md` do not count. */
export const COMMAND_MENTION = new RegExp(
  `(?<![\\w.-])claude(-code(@\\S*)?|\\.exe|\\.cmd)?(?![\\w./-])|\\$\\{?CLAUDE(_CODE)?(_BIN|_CMD|_CLI|_PATH)?\\b|[cC]laude_?([bB]in|[pP]ath|[cC]md|[cC]li|[eE]xe)|${DISTINCTIVE_FLAG.source}`,
);

/** A text without this gives `claude` no argument. `command -v claude` does not count. */
export const SESSION_MENTION = new RegExp(
  `claude(-code\\S*|\\.exe|\\.cmd)?["']? +[-"'$\\\\\\w]|\\$\\{?CLAUDE|${DISTINCTIVE_FLAG.source}`,
);

/** Source code without one of these starts no session that could do more than a plain one. */
export const LAUNCH_FLAG = new RegExp(
  `["'\`\\s](-p|--print|--settings|--mcp-config|--add-dir|--plugin-dir|--agents?|--bare)\\b|${DISTINCTIVE_FLAG.source}`,
);

/** Source code without this runs other files only by importing them by name. */
export const START_MENTION =
  /child_process|subprocess|\bos\.(system|popen|exec)|spawn|execa|\bzx\b|shelljs|\b(Bun|Deno)\.|["']bun["']|Worker\b|runpy|importlib|__import__|(?<![.\w])(run|exec|sh|shell)(_?[cC]\w+)?\(|\b(import|require)\((?!\s*["'])/;

/** Where a file pins a release of Claude Code. */
export const PIN =
  /(?:@anthropic-ai\/claude-code(?:@|": *"[~^]?)|claude\.ai\/install\.sh.{0,40}? -s (?:-- )?|\bclaude install |\bclaude[_-](?:code[_-]|cli[_-])?version["']? ?[:=] *["']?)(\d+\.\d+\.\d+)/gi;

/** A source file without this does not import it. */
export const SDK_IMPORT = /claude[-_](agent|code)[-_]sdk|@anthropic-ai\/claude-code["']|ai-sdk-provider-claude-code/;

/** Code with this may start Claude Code in a way that cannot be followed. */
export const PROGRAM_MENTION = new RegExp(`["']claude["']|${SDK_IMPORT.source}`);

/** A source file without this sets none of those options. */
export const OPTION_MENTION = /\b((dis)?allowed_?tools|permission_?mode|can_?use_?tool)["']? ?[:=,}]/i;
