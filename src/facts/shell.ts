// How Claude Code reads a command before it looks at any rule.

/** A longer command is not parsed. */
export const LONGEST_COMMAND = 10_000;

/** Variables whose value may appear in a command that a wildcard rule approves. */
export const KNOWN_VARIABLES = ["$HOME", "$PWD"];

/** An assignment on its own that may change what the later commands run. */
export const LOOKUP_ASSIGNMENT = /^(\w*PATH|IFS|BASH_ENV|ENV|HOME|PS4|LD_\w+)=|["']/;

/** An assignment that allow rules look past. */
export const SAFE_ASSIGNMENT = new RegExp(
  "^((GO(EXPERIMENT|OS|ARCH|111MODULE)|CGO_ENABLED|RUST_(BACKTRACE|LOG)|NODE_ENV|PYTHON(UNBUFFERED|DONTWRITEBYTECODE)|" +
    "PYTEST_(DISABLE_PLUGIN_AUTOLOAD|DEBUG)|ANTHROPIC_API_KEY|LANGUAGE|LC_TIME|CHARSET|(COLOR)?TERM|(NO|FORCE)_COLOR|TZ|" +
    "LS_?COLORS|GREP_COLORS?|GCC_COLORS|TIME_STYLE|BLOCK_?SIZE|CI|COLUMNS|LINES|CLICOLOR(_FORCE)?|DEBIAN_FRONTEND|" +
    "GIT_TERMINAL_PROMPT)=[\\w./:-]+|(LANG|LC_\\w+)=(C|POSIX|\\w+\\.UTF-8))$",
);

export interface Wrapper {
  /** Its one-letter options that take a value. */
  valued?: string;
  /** Words of its own between its options and the command. */
  operands?: number;
  /** It takes `NAME=value` before the command. */
  assigns?: boolean;
  /** The last check in this list that sees the command inside. The earlier ones do too. Guards are deny and ask rules. */
  seenThroughBy: "guards" | "paths" | "allow rules" | "read-only list";
}

/** Programs that run their arguments as a command. */
export const WRAPPERS: ReadonlyMap<string, Wrapper> = new Map<string, Wrapper>([
  ["timeout", { valued: "sk", operands: 1, seenThroughBy: "read-only list" }],
  ["command", { seenThroughBy: "read-only list" }],
  ["builtin", { seenThroughBy: "read-only list" }],
  ["noglob", { seenThroughBy: "read-only list" }],
  ["time", { seenThroughBy: "allow rules" }],
  ["nice", { valued: "n", seenThroughBy: "allow rules" }],
  ["nohup", { seenThroughBy: "allow rules" }],
  ["stdbuf", { valued: "ioe", seenThroughBy: "allow rules" }],
  ["env", { valued: "uC", assigns: true, seenThroughBy: "paths" }],
  ["xargs", { valued: "adEILnPs", seenThroughBy: "guards" }],
  ["sudo", { valued: "ughpCDRTU", assigns: true, seenThroughBy: "guards" }],
  ["doas", { valued: "uC", seenThroughBy: "guards" }],
  ["exec", { valued: "a", seenThroughBy: "guards" }],
  ["nocorrect", { seenThroughBy: "guards" }],
  ["watch", { valued: "n", seenThroughBy: "guards" }],
  ["setsid", { seenThroughBy: "guards" }],
  ["ionice", { valued: "cn", seenThroughBy: "guards" }],
  ["flock", { valued: "wE", operands: 1, seenThroughBy: "guards" }],
  ["strace", { valued: "eop", seenThroughBy: "guards" }],
  ["taskset", { operands: 1, seenThroughBy: "guards" }],
  ["chrt", { operands: 1, seenThroughBy: "guards" }],
  ["nsenter", { valued: "t", seenThroughBy: "guards" }],
  ["unshare", { seenThroughBy: "guards" }],
]);

/** Commands that could run anything. A wildcard rule does not approve them: only one that spells out the whole call. */
export const NEEDS_EXACT_RULE: readonly RegExp[] = [
  /^(eval|source|\.|exec|trap|alias|nocorrect|let|hash|enable|mapfile|bind|complete|shopt)( |$)/,
  /^(watch|setsid|ionice|flock|strace|script|taskset|chrt|nsenter|unshare) /,
  /^(time|nohup|builtin|noglob) -|^command -(?![pvV] )|^timeout [^-\d]/,
  /^(env|nice|stdbuf|export|unset|set|declare|local|readonly|typeset) --(?!help|version)|^timeout --(?!signal|kill|pres|fore|verb)/,
  /^find\b.* -(delete|exec|execdir|ok|okdir|fprint|fprint0|fprintf|fls)( |$)/,
  /^(awk|jq) (-f |.*\bsystem ?\()/,
  /^[gm]?awk .*(\bsystem ?\(|\|&? ?("|getline))/,
  /^\[(?!.* \]$)/,
  /\/proc\/[^/]*\/environ/,
];

/** Programs whose options can move their target, so that no rule but a bare `Bash` approves them with any. */
export const NO_OPTIONS = ["cp", "mv", "cd"];

/** Read-only programs that stay so with a glob, which could expand to any option. */
export const TAKES_GLOBS = "ls cat echo head tail wc grep egrep fgrep diff stat du df strings hexdump od nl cut".split(
  " ",
);

/** Read-only programs that stay so with a quoted `$`. */
export const TAKES_DOLLARS = ["echo", "find", "jq"];

/** Programs whose operands are checked as paths that they read. */
export const READS_OPERANDS = (
  "ls cat head tail wc diff stat find sort uniq cut paste column tac rev fold expand unexpand fmt comm cmp " +
  "numfmt nl od hexdump strings file tsort pr man sha256sum sha1sum md5sum base64"
)
  .split(" ")
  .concat("git diff");

/** The same, except for the first operand, which is a pattern or a script. */
export const READS_LATER_OPERANDS = "grep egrep fgrep rg sed awk jq".split(" ").concat("git grep");

export const WRITES_OPERANDS = "mkdir touch rm rmdir mv tee".split(" ");

/** The one-letter options of those programs whose value is no path. */
export const VALUED_OPTIONS: ReadonlyMap<string, string> = new Map([
  ["grep", "ABCm"],
  ["rg", "ABCmgtT"],
  ["cut", "dfcb"],
  ["awk", "Fv"],
  ["mkdir", "m"],
]);

/** Commands that may read any file without naming it. */
export const READS_UNNAMED_FILES = /^(sed (?!-n )|xargs |(python[\d.]*|bash|sh|zsh|node|ruby|perl) -[ce] )/;

/** Tests of `find` whose value is no path. */
export const FIND_TESTS = "-name -iname -type -maxdepth -mindepth -size -mtime -mmin".split(" ");

/** Programs that run any code. Auto mode ignores the allow rules that leave that code open. */
export const CODE_RUNNERS =
  "py|python|node|nodejs|deno (run|task)|deno|tsx|ruby|perl|php|lua|osascript|npx|bunx|(npm|yarn|pnpm|bun) (run|exec|dlx|x)|bun|" +
  "sh|bash|dash|zsh|fish|pwsh|powershell|cmd|ssh|eval|exec|env( \\w+=\\S*)*|xargs|sudo|timeout";
