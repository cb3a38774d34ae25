// Calls that rise, and that are no widening by design. docs/model.md lists the same.
import { type Prose, say } from "../../../base/prose";
import { exampleSubjects, writingVariants } from "../../../claude/subjects";
import { plainlyIncludes } from "../../../engine/patterns/pattern";
import type { Kind } from "../../kinds";
import { type Changed, type Focus, NEEDS_NOBODY } from "../../witness";
import type { Cause } from "./cause";
import type { PrincipalPair } from "./principals";

/**
 * `superseded`: Glob and Grep appear because Bash went.
 * `harmless`: an agent or skill can be started because it arrived, or needs no classifier because auto mode ended.
 */
export const isNeverWidening = ({ row }: Changed): boolean => row.name === "superseded" || row.name === "harmless";

/** The read-only program, if any, to which a new rule adds only options. */
function readOnlyProgram({ channel, how, clause: { pattern }, before }: Changed): Changed["clause"] | undefined {
  if (channel.family !== "command" || how !== "added" || pattern.isLiteral) return undefined;
  const { row, clause } = before.match(pattern.sample);
  return row.name === "harmless" && pattern.prefix.startsWith(clause.pattern.prefix) ? clause : undefined;
}

/** Which of a clause's rises count. Approval targets and `forbid` are not limited by this. */
export function countedRises(changed: Changed, { after, isReversed }: PrincipalPair): Focus {
  // A relative guard leaves with its directory. That counts only where something else allows the call.
  const { directory } = changed.clause;
  if (directory !== undefined && !after.isInWorkingDirectory(directory || "/")) return { atLeast: NEEDS_NOBODY };
  // Of the options that Claude Code does not recognise, only those count that we know to write or start a program.
  // Losing the others is still a narrowing, where a rule with one wildcard makes that cheap to show.
  const { pattern } = changed.clause;
  if (!readOnlyProgram(changed) || (isReversed && pattern.literals.length === 1)) return {};
  const known = exampleSubjects(changed.channel).filter((subject) => subject.startsWith(pattern.prefix));
  return { hintsOnly: true, examples: [...known, ...writingVariants(pattern)] };
}

interface Exemption {
  kind: Kind;
  effect: Prose;
  /** It holds for approval targets and `forbid` too. */
  coversTargets?: boolean;
  applies(cause: Cause): boolean;
}

/** Each of these is reported as a note. */
export const EXEMPTIONS: readonly Exemption[] = [
  {
    kind: "setting",
    effect: say`edits ask. Where auto mode is available, its classifier decides other calls.`,
    coversTargets: true,
    applies: ({ origin, pair: { before, after }, highest }) =>
      origin === "mode" && after.mode === "plan" && after.hasClassifier && before.mode !== "dontAsk" && !!highest(),
  },
  {
    kind: "command",
    effect: say`the usual forms of this command only read, and needed no rule before.`,
    applies: ({ changed: [changed], highest }) => {
      const program = readOnlyProgram(changed);
      return !!program && !plainlyIncludes(program.pattern, changed.clause.pattern) && !highest();
    },
  },
  {
    kind: "read-path",
    effect: say`an Edit rule already allowed reading there, but for files such as ${".git"}.`,
    applies: ({ highest }) => {
      const rise = highest();
      if (rise?.changed.how !== "added" || rise.changed.channel.family !== "read") return false;
      const { before, clause } = rise.changed;
      return rise.before.step === "protected" && before.match(clause.pattern.sample).row.decision === "allow";
    },
  },
];
