// What a hook's code says about its answer. The walk tells what code does, and these tell how it words it.

/** Variables that guides promise to hooks, and that Claude Code never sets. The call comes on standard input. */
export const NEVER_SET =
  /^(CLAUDE_)?TOOL_(INPUT|NAME|ARGS|PARAMS|USE|OUTPUT|RESULT|CALL)\w*$|^CLAUDE_(FILE(_PATHS?)?|(BASH_)?COMMAND|HOOK_(INPUT|DATA))$/;

export const READS_INPUT =
  /stdin|\bcat( -)? *([)`|>;]|2>|$)|\$\(<|(readFile(Sync)?|read)\(0|\bread +[-\w]|(^|[(`;&]) *jq /im;

/** Folders that a build or an install fills, so that a commit need not hold them. */
export const GENERATED =
  /(^|\/)(\.git|node_modules|vendor|\.?venv|site-packages|dist|build|out|target|bin|generated|\.?cache|tmp)(\/|$)/i;

/** A command line that looks for its script before it runs it, or has another way to go on. */
export const TESTS_FOR_ITS_SCRIPT = /(\[|\btest) +(! +)?-[efrsx] |\|\||\bchmod |\bif /;

/** A line that takes a program's status or output, so that neither is the hook's. */
export const TAKES_THE_RESULT = /\|\||\b(if|elif|while|until) |\$\(/;

export const SPEAKS_OF_REFUSING =
  /block|refus|den(y|ied)|forbid|not allowed|prevent|protect|danger|reject|禁止|ブロック/i;
export const ONLY_RECORDS = /\blog|>>|append/i;
export const ANNOUNCES_A_BLOCK = /(echo|printf?|error|log|write)\b.{0,30}\b(BLOCKED|DENIED|Blocked:)/;

export const OTHER_FAILURE = /\b(exit|return|exitCode =)[ (]+(1|[3-9]|\d\d+)\b/;
/** A 2 that is no file descriptor, or a status that is passed on. */
export const MAY_EXIT_2 = /(?<![\w.$&-])2(?![\w.>])|\$\?|returncode|\.status|\.code\b|\bexec /;

/** Answers that Claude Code passes over: a pattern, another that must be absent, and what is wrong. */
export const MISWORDED_ANSWERS: readonly [has: RegExp, lacks: RegExp, what: string][] = [
  [/permissionDecision\W{1,8}deny/, /hookSpecificOutput|decision\W{1,8}block/, "outside `hookSpecificOutput`"],
  [/permissionDecision\W{1,8}deny/, /hookEventName|decision\W{1,8}block/, "without `hookEventName`"],
  [/permissionDecision\W{1,8}block/, /\b(deny|ask)\b|\bdecision\W{1,8}block/, "as `block`, where only `deny` counts"],
  [/\bdecision\W{1,8}deny/, /permissionDecision|\bblock\W/, "as `decision: deny`, which is no answer"],
];

/** An approval in a form that counts, by event. */
export const APPROVALS: Readonly<Record<string, RegExp[]>> = {
  PreToolUse: [/hookEventName/, /permissionDecision\W{1,8}allow/],
  PermissionRequest: [/hookEventName/, /behavior\W{1,8}allow/],
};
export const OLDER_APPROVAL = /\bdecision\W{1,8}approve\b/;

/** Leaving with success, which may leave a call to the prompt. */
export const LEAVES_QUIETLY = /\b(?:exit(?: 0|\(0?\))?|return(?: 0| None)?) *(?:;|$|\})/m;
/** Just before that, it has answered, or found that it has no call to judge. */
export const HAS_ANSWERED = /\W(deny|block|ask|allow|approve)\b|-z |tool_?name|except|catch/i;

export const CONSTANT = /^(export |readonly )?(const )?[A-Z][A-Z_]+ *=/;
