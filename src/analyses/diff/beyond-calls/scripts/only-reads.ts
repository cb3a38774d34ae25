// Claude Code asks about a loop, `find -exec`, `awk` or `gh`. Such a line may still do no more than read the project.
import { SHELL_QUOTED, shellPath } from "../../../../base/text";
import { describeCommand, outsidePathsIn } from "../../../../reach/programs";
import type { WalkedLine } from "./line-edits";

/** A redirect to or from a file, or a move to another folder. */
const LEAVES_PIPE = /[<>](?! *\/dev\/null|&\d)|\b(cd|pushd)\b/;
/** A word whose value only a run could tell, other than what the skill is given. */
const COMPUTED = /\$(?!ARGUMENTS|@|\d|$)|`|\{.*,/;
const PRINTS_OR_TESTS = /^(echo|test|\[)$/;

const FIND_ACTION = /^-(exec|ok|delete|fprint|fls|files0)/;
/** `$1 > 0` and `NR > 1` compare. Any other `>` may write. */
const AWK_COMPARISON = /(\$\d+|N[RF]) ?>=? ?\d+|\|\|/g;
const AWK_DOES_MORE = /[>|@]|system|getline|ENVIRON|ARGV|^-[^Fv]/;
const GH_DOES_MORE = /^(auth|--web|-w)$|env|ENV/;

/** `needsNoRule` says whether Claude Code itself takes a simple command to only read. */
export function onlyReads({ line, reach }: WalkedLine, needsNoRule: (command: string) => boolean): boolean {
  function reads(words: string[]): boolean {
    const [name = "", ...args] = words;
    if (PRINTS_OR_TESTS.test(name)) return true;
    if (name === "awk") {
      const program = args.find((arg) => /\{.*\}/s.test(arg));
      const others = args.filter((arg) => arg !== program);
      return staysInside(others) && !args.some((arg) => AWK_DOES_MORE.test(arg.replace(AWK_COMPARISON, "")));
    }
    if (!staysInside(args)) return false;
    // Claude Code asks about any `$`, although here it ends a pattern.
    if (name === "grep") return true;
    if (name === "gh") return describeCommand(words).only === "reads" && !args.some((arg) => GH_DOES_MORE.test(arg));
    const [action, another] = name === "find" ? args.filter((arg) => FIND_ACTION.test(arg)) : [];
    if (action === "-exec" && !another) return reads(words.slice(words.indexOf(action) + 1, -1));
    return name !== "xargs" && needsNoRule(words.map(shellPath).join(" "));
  }
  return (
    reach.gaps.length === 0 &&
    reach.files.every(({ role }) => role === "data") &&
    reach.effects.every(({ kind, detail }) => kind === "fails" || (kind === "network" && detail === "gh")) &&
    [...reach.variables].every((name) => name === "ARGUMENTS") &&
    !LEAVES_PIPE.test(line.replace(SHELL_QUOTED, (part) => (part.startsWith('"') ? part : ""))) &&
    reach.commands.every(({ words }) => reads(words))
  );
}

const staysInside = (words: string[]): boolean =>
  outsidePathsIn(words).length === 0 && !words.some((word) => COMPUTED.test(word));
