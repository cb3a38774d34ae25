// How `claude` is spelled on a command line, and which programs start it or only talk about it.

const names = (text: string): ReadonlySet<string> => new Set(text.split(/\s+/));

/** The program, in any folder, or its package. */
export const PROGRAM =
  /(^|[/\\])claude(\.(exe|cmd|ps1))?$|(^|[/:])@anthropic-ai\/claude-code(@[^/]*)?(\/cli\.js)?$|^claude-code$/i;

/** A script of the repository, a program that is named after Claude Code, and two that start it with their own flags. */
export const HANDS_FLAGS_ON = /claude|^\.\.?\/|\.sh$|^(ccr|happy)$/i;

/** The name of a variable that holds the program. */
export const PROGRAM_VARIABLE = /claude[_-]?(code)?[_-]?(bin(ary)?|cli|cmd|command|exe(cutable)?)?[_-]?(path)?$/i;

/** The keys that name a program beside its `args`. For pm2 that is `script`. */
export const PROGRAM_KEY = /^(command|cmd|script|path|program|bin(ary)?|exe(c|cutable)?|file)$/;

/** The options with which an unknown program is taken to run a command. */
export const COMMAND_OPTION = /^(-c|--(cmd|command|exec|run))$/;

export const LOOSER_MODE = /dangerously-skip-permissions|bypassPermissions|acceptEdits/;

/** These manage Claude Code, and start no session. */
export const SUBCOMMANDS = names(
  `update upgrade install auth login logout gateway attach auto-mode daemon doctor import logs mcp plugin plugins project
  config respawn rm stop kill setup-token migrate-installer --version -v --help -h`,
);

/** Commands that change what later sessions load, and the files that do. */
export const CONFIGURING_COMMAND = /\bclaude +(mcp +add|plugins? +(install|enable|marketplace +add)|config +(set|add))/;
export const LOADED_FILES = [
  ".claude/settings.json",
  ".claude/settings.local.json",
  ".claude.json",
  ".mcp.json",
  "managed-settings.json",
];

export const SHORT_FLAGS: ReadonlyMap<string, string> = new Map([
  ["p", "print"],
  ["c", "continue"],
  ["r", "resume"],
  ["d", "debug"],
  ["n", "name"],
  ["w", "worktree"],
]);

/** Flags that take every word up to the next flag. */
export const VARIADIC_FLAGS = names("allowedTools disallowedTools tools addDir mcpConfig betas");

/** Text that is saved to run later: an alias, or a whole script. */
export const SAVED_COMMAND = /^#!.*sh\b|^\s*alias\s+[\w-]+=/m;

/** Variables that a script may set to steer Claude Code. */
export const STEERING_VARIABLE = /^(ANTHROPIC_\w+|CLAUDE_CODE_\w+|CLAUDE_CONFIG_DIR|IS_SANDBOX)$/;

export const SECRET_VARIABLE = /TOKEN|KEY|SECRET|PASS|CREDENTIAL|AUTH|(^|_)PAT$/i;

/** Programs that print, search or compare their words, such as `echo` and a script's own `log_info`. */
export const PRINTERS =
  /^(echo|printf|print|cat|tee|[ef]?grep|rg|sed|awk|jq|p(grep|kill)|which|type|hash|man|git|gh|test|\[|:|rem|throw|write-\w+|(\w+_)?(log|info|warn|warning|error|err|fail|die|say|note|ok|pass|success|debug|msg|usage|assert|expect|print|echo)(_\w+)?)$/;

/** Functions that run a string as a command line. */
export const SPAWNER =
  /^(\$|sh|bat|pwsh|powershell|shell|system|popen\w*|exec\w*|spawn\w*|run\w*|call|check_(call|output)|get(status)?output|create_subprocess_\w+|capture\w*|command\w*|(call|create|read|start)?_?process\w*|passthru|shell_exec|proc_open|sendText|cmd|start)$/i;

/** A project's own functions that may run a list of words. */
export const RUNNING_FUNCTION = /claude|run|exec|spawn|launch|cmd|command|process/i;

/** Calls that compare or print their arguments, or make an error of them. */
export const NOT_SPAWNER =
  /^(to[A-Z]|assert|expect|mock|log|print|debug|info|warn|error|add_argument|option$|includes$|has$|test$|it$|describe$|runtime)|equal|(error|exception)$/i;

/** The name of a variable or function that builds a command's words. */
export const ARGUMENTS_NAME = /arg[sv]|arguments|cmd|command|claude_?flags/i;

/** Functions of standard libraries whose result depends only on their arguments. */
export const JOINING_FUNCTION =
  /^(path|paths|filepath|file|string|strings|fmt)\.(combine|join|get|of|format|concat|sprintf)\($/i;
