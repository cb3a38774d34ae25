// The files that may start Claude Code, by the reader that each needs.

export type Format =
  "javascript" | "python" | "shell" | "recipes" | "dockerfile" | "data" | "console" | "code" | "plist" | "text";

/** Tested against a file's name. The first that matches holds. */
export const FORMATS: readonly (readonly [RegExp, Format])[] = [
  [/\.[cm]?[jt]sx?$/, "javascript"],
  [/\.py$/, "python"],
  [/\.(sh|bash|zsh|ksh|command)$|^\.?(bash|zsh|env)rc$|^\.(bash_|z)?(profile|aliases)$/, "shell"],
  [/^(gnu)?makefile$|\.(mk|just)$|^\.?justfile$|^procfile$/i, "recipes"],
  [/^(docker|container|earth)file(\.(?!md$)|$)|\.dockerfile$/i, "dockerfile"],
  [/\.(ya?ml|jsonc?)$/, "data"],
  [/\.plist$/, "plist"],
  [/\.(psm?1|bat|cmd|fish|nu|service|cron|ini)$|^crontab$/i, "console"],
  [/\.(go|rs|rb|rake|java|kts?|groovy|gradle|cs|php|swift|lua|exs?|pl|dart|scala|nix|tf|toml)$/, "code"],
  [/^(jenkinsfile|rakefile|vagrantfile|tiltfile)/i, "code"],
];

/** For a file whose name does not say. */
export const SHEBANGS: readonly (readonly [RegExp, Format])[] = [
  [/^#!.*\b(node|bun|deno|tsx|zx)\b/, "javascript"],
  [/^#!.*\b(python[\d.]*|uv)\b/, "python"],
  [/^#!.*\b(pwsh|fish|nu)\b/, "console"],
  [/^#!.*\b(ruby|perl|php)\b/, "code"],
  [/^#!/, "shell"],
];

/** Documents, markup, dumps and binaries, also as templates such as `README.md.j2`. Any other file may hold a command. */
export const HOLDS_NO_COMMAND =
  /\.(md[xc]?|markdown|txt|rst|adoc|org|tex|pot?|html?|vue|svelte|astro|xml|svg|s?css|[ct]sv|(nd)?json[lc5]?|ipynb|log|out|snap|golden|cast|patch|diff|bak|orig|map|lock|sum|sql|png|jpe?g|gif|webp|avif|ico|pdf|zip|t?gz|jar|woff2?|[ot]tf|mp[34]|mov|webm|wav|wasm|bin|exe|dll|so|db|parquet)(\.[^./]+)?$/i;

/** Other people's code, type declarations and lock files. GitHub runs a workflow whatever its name, such as `a.lock.yml`. */
export const NOT_SEARCHED =
  /(^|\/)(node_modules|site-packages|\.yarn)\/|\.d\.[cm]?ts$|^(?!\.github\/workflows\/).*[.-]lock\.(json|ya?ml)$/;

/** What a build makes of files that are searched themselves. */
export const BUILD_OUTPUT = /(^|\/)(dist|build|vendor)\/|\.(min|bundle)\.js$/;

/** Where a launch is likeliest, for a search that cannot read every file. */
export const LIKELY_PATH = /claude|agent|(^|\/)(bin|scripts?|tools|ci)\/|\.(sh|ps1)$|^[^/]+$|^\.|file$|package\.json$/i;

export const TEST_FILE = /(^|\/)(tests?|__tests__)\/|[._](test|spec)\.\w+$|(^|\/)test_[^/]+$/;

/** JSON that sets a tool up: its name or its folder's starts with a dot, or it is pm2's. */
export const TOOL_JSON = /(^|\/)(\.[^/]+\/[^/]+|\.[^/]+|ecosystem[^/]*)\.json$/;

/** At any depth below one of these keys, a string may be a command, as in the `windows` of tmuxinator. */
export const COMMANDS_KEY = /^(windows|panes|procs|processes)$|^(setup|teardown|startup)\b/;

/** Commands under such a key are only looked for, as in `deniedCommands`. */
export const RULES_KEY = /(allow|den[iy]|block|forbid|approv)[a-z]{0,4}[_-]?commands?$/i;

/** JSON that holds tasks. */
export const TASK_JSON = /(^|\/)\.?(package|deno|composer|project|tasks|devcontainer|turbo|conductor)\.jsonc?$/;

/** The keys of CI systems and task runners under which a string is a command. */
export const COMMAND_KEY =
  /(^|\.)(run|sh|bash|pwsh|powershell|shell|entry|entrypoint|exec|args|inline|tasks|install|deploy)$|(script|command|cmd)s?$/i;

/** A prompt that a script may read. */
export const PROMPT_FILE = /prompt.*\.(md|txt)$|\.prompt$/i;

/** A list of tools that a script may read. */
export const LIST_FILE = /(tool|allow|den|perm|claude)[^/]*\.(txt|env|conf|list)$|(^|\/)\.env[^/]*$/i;

/** Keys of the JSON that `--settings` and `--mcp-config` take. */
export const SETTINGS_OR_SERVERS = /"(mcpServers|permissions|hooks|env|sandbox|enabledPlugins|apiKeyHelper)"\s*:/;

/** Words that a file holds if it gives a launch in another file its tools or its mode. */
export const PERMISSION_WORDS =
  /["'`,=] ?(Bash|WebFetch|WebSearch|NotebookEdit|MultiEdit)["'`,(\n]|^Bash\b|["'`,]mcp__|bypassPermissions|acceptEdits|dontAsk|dangerously-skip-permissions|[aA]llowed[_-]?[tT]ools|ALLOWED_TOOLS|[pP]ermission[_-]?[mM]ode|(TOOLS|Tools|tools)\b[^\n]{0,40}[[(="']\s*["']?(Read|Write|Edit|Grep|Glob)["',]|["'](Read|Grep|Glob)["',]\s*,?\s*["']?(Write|Edit|Grep|Glob)["',]/m;
