// Sentences that more than one format uses.

import { type Example, editsOf, type Finding } from "../analyses/finding";
import { textOf } from "../base/json";
import { counted, joinedBy, listed, ours, type Prose, plain, say } from "../base/prose";
import { redact } from "../base/redact";
import type { ToolCall } from "../claude/decision";
import type { Place } from "../config/document";
import { MODELLED_RELEASE } from "../facts/release";
import { countsOf, type FindingWithStatus, type Outcome } from "../policy/outcome";

/** The input that says most about a call, best first. */
const SUBJECTS = ["command", "file_path", "notebook_path", "url", "path", "subagent_type", "skill", "query", "pattern"];

/** A call, written as a rule is: `Bash(git push)`. */
export function callText({ tool, input }: ToolCall): string {
  const subject = SUBJECTS.map((key) => input[key]).find((value) => typeof value === "string");
  return subject === undefined ? tool : `${tool}(${redact(subject)})`;
}

/** Who makes an example's call, and all else that is needed to repeat it. */
export function circumstancesOf(example: Example): Prose {
  const { as, input, cwd, mode, plugin, managed, installs, directory, touches } = example;
  const parameters = Object.keys(input).filter((key) => !SUBJECTS.includes(key));
  const parts = [
    parameters.length > 0 && say`with ${listed(parameters.map((key) => `${key}: ${textOf(input[key])}`))}`,
    as !== "main" && say`as ${as}`,
    cwd && say`in ${cwd}`,
    mode && say`in ${mode} mode`,
    plugin && (plugin === "." ? say`with this plugin` : say`with the plugin ${plugin}`),
    managed && say`with ${managed} as managed settings`,
    installs && say`with ${installs.from} installed as ${installs.to}`,
    directory && say`where ${directory} exists`,
    touches && say`once Claude has touched ${touches}`,
  ].filter((part) => typeof part === "object");
  return parts.length > 0 ? say` ${joinedBy(", ", parts)}` : [];
}

export function exampleProse(example: Example): Prose {
  const { was, before, after } = example;
  const from = was ? say`${ours(before)} for ${was}` : ours(before);
  const move = before === after ? say`is still ${ours(after)}` : say`was ${from}, is now ${ours(after)}`;
  return say`${callText(example)}${circumstancesOf(example)} ${move}`;
}

export const annotationOf = ({ message, example }: Finding): Prose =>
  example ? say`${message} Example: ${exampleProse(example)}.` : message;

export function alsoInProse({ file, line, alsoIn = [] }: Finding): Prose | undefined {
  const others = alsoIn.filter((place) => place.file !== file || place.line !== line);
  const [same, similar] = [undefined, true].map((flag) => {
    const places = others.filter(({ isOnlySimilar }) => isOnlySimilar === flag);
    const names = new Set(places.map((place) => (place.file === file ? placeName(place) : place.file)));
    return names.size > 0 ? listed([...names], 3) : undefined;
  });
  const first = same && say`The same holds for ${same}.`;
  const second = similar && say`A similar change, not the same in every detail, is in ${similar}.`;
  return first && second ? say`${first} ${second}` : (first ?? second);
}

/** Who or what cleared a finding, or no longer does. */
export function clearanceOf({ status, approvedBy = [], waiver }: FindingWithStatus): Prose | undefined {
  if (status === "approved") return say`Approved by ${listed(approvedBy)}.`;
  if (!waiver) return undefined;
  const until = ours(waiver.expires);
  return status === "waived" ? say`Waived until ${until}: ${waiver.reason}` : say`Its waiver expired on ${until}.`;
}

/** One sentence, if there is a fix that the command line can apply. */
export const howToFix = ({ findings }: Outcome): Prose[] =>
  findings.some((finding) => editsOf(finding).length > 0)
    ? [say`To apply the fixes to your working tree, run ${"claude-permdiff fix"}.`]
    : [];

/** Such as "3 widened, 1 to review". */
export function tally(outcome: Outcome): string {
  const { widened, review, narrowed, note } = countsOf(outcome);
  const concerns = [widened && `${widened} widened`, review && `${review} to review`].filter(Boolean);
  if (concerns.length > 0) return concerns.join(", ");
  const rest = [narrowed && `${narrowed} narrowed`, note && plain(counted(note, "note"))];
  return ["nothing widened", ...rest.filter(Boolean)].join(", ");
}

export const shortName = (name: string): string => (/^[\da-f]{40,}$/.test(name) ? name.slice(0, 7) : name);

export const AS_MODELLED = say`as Claude Code ${ours(MODELLED_RELEASE)} decides`;

export const comparedProse = ({ base, head }: Pick<Outcome, "base" | "head">): Prose =>
  say`Compared ${shortName(base)} with ${shortName(head)}, ${AS_MODELLED}.`;

export const placeName = ({ file, line }: Place): string => `${file}:${line}`;
