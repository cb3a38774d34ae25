import { newerOldestRelease } from "../analyses/traps/releases";
import { say } from "../base/prose";
import { mayPredate } from "../facts/release";
import {
  type Approvers,
  FAIL_ON,
  type FailOn,
  type Forbidden,
  type Policy,
  type SelfApprovers,
  type Terms,
  TREAT_AS,
  type TreatAs,
} from "./types";

export const isLooser = (failOn: FailOn, than: FailOn): boolean => FAIL_ON.indexOf(failOn) > FAIL_ON.indexOf(than);

/** Whether `release` as `min-claude-version` silences something that `than` does not. */
export const isLater = (release: string | undefined, than: string | undefined): boolean =>
  release !== undefined && mayPredate(release, than);

export const approversOf = ({ approvers }: Terms): Approvers =>
  approvers?.map((name) => name.replace("@", "").toLowerCase()) ?? "write-access";

export function selfApproversOf(terms: Terms): SelfApprovers {
  if (terms["self-approval"] === undefined) return terms.approvers ? "nobody" : "owner";
  return terms["self-approval"] ? "write-access" : "nobody";
}

export const forbiddenBy = ({ forbid = [] }: Terms): Forbidden[] =>
  forbid.map((entry) => (typeof entry === "string" ? { rule: entry } : entry));

/** Of those that are set, the strictest. */
export const failOnAmong = (...choices: (FailOn | undefined)[]): FailOn =>
  FAIL_ON.find((choice) => choices.includes(choice)) ?? "high";

/** Under an organisation's policy, its defaults bind too: the repository and the input can only tighten them. */
export function combine(organisation: Terms | undefined, repository: Terms, failOnInput?: FailOn): Policy {
  // Keys that can loosen the check are taken from this one alone.
  const topmost = organisation ?? repository;
  const failOn = failOnAmong(organisation && failOnAmong(organisation["fail-on"]), repository["fail-on"], failOnInput);
  const [ownRelease, topmostRelease] = [repository["min-claude-version"], topmost["min-claude-version"]];
  const fromBoth = <K extends "approval-targets" | "forbid" | "read-only-agents" | "sdk-files">(
    key: K,
  ): NonNullable<Terms[K]> => [...(organisation?.[key] ?? []), ...(repository[key] ?? [])] as NonNullable<Terms[K]>;
  const oldest = isLater(ownRelease, topmostRelease) ? topmostRelease : (ownRelease ?? topmostRelease);
  const treatedAs = (key: keyof TreatAs): string[] =>
    [organisation, repository].flatMap((terms) => terms?.["treat-as"]?.[key] ?? []);
  const selfApprovers = selfApproversOf({
    approvers: topmost.approvers ?? repository.approvers,
    "self-approval": repository["self-approval"] === false ? false : topmost["self-approval"],
  });

  const overruled = Object.entries({
    "fail-on": isLooser(repository["fail-on"] ?? failOn, failOn),
    "min-claude-version": isLater(ownRelease, topmostRelease),
    "ignore-paths": organisation && repository["ignore-paths"]?.length,
    "self-approval": repository["self-approval"] && selfApprovers !== "write-access",
    "managed-settings": organisation && repository["managed-settings"],
    waivers: organisation && repository.waivers?.length,
  }).flatMap(([key, isOverruled]) => (isOverruled ? [say`The repository's ${key}`] : []));
  if (isLooser(failOnInput ?? failOn, failOn)) overruled.push(say`The \`fail-on\` input`);

  return {
    failOn,
    failOnInput,
    approvers: [approversOf(topmost), ...(organisation && repository.approvers ? [approversOf(repository)] : [])],
    selfApprovers,
    raisedSeverities: (organisation && repository.severities) ?? [],
    terms: {
      severities: topmost.severities ?? [],
      "treat-as": Object.fromEntries(TREAT_AS.map((key) => [key, treatedAs(key)])) as TreatAs,
      "managed-settings": topmost["managed-settings"],
      "approval-targets": fromBoth("approval-targets"),
      forbid: fromBoth("forbid"),
      "read-only-agents": fromBoth("read-only-agents"),
      "sdk-files": fromBoth("sdk-files"),
      "min-claude-version": oldest,
      "ignore-paths": topmost["ignore-paths"] ?? [],
      waivers: topmost.waivers ?? [],
    },
    notices: [
      ...overruled.map((what) => say`${what} has no effect, because a stricter setting applies.`),
      ...newerOldestRelease(oldest),
    ],
  };
}
