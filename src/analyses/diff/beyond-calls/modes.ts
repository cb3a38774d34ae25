// Changes of permission mode that no example call can show, such as those that only older releases honour.
import { ours, say } from "../../../base/prose";
import type { Declared } from "../../../config/document";
import { isDisabled } from "../../../config/project";
import type { Agent, Settings } from "../../../config/types";
import { AUTO_MODE_LOCK } from "../../../facts/keys/settings";
import { IGNORED_IN_SETTINGS, type Mode } from "../../../facts/modes";
import { mayPredate, SINCE } from "../../../facts/release";
import { asNarrowing, asNote, type Finding, finding, siteOf } from "../../finding";
import { keyFindings, valuesAt } from "./keys";
import type { SettingsChange } from "./settings-changes";

type ModeLine = Declared<Mode> | undefined;

const modeOf = (files: Settings[]): ModeLine => files.findLast(({ permissions }) => permissions.mode)?.permissions.mode;

export const asksFirst = (mode: ModeLine): mode is Declared<Mode> =>
  mode?.value === "default" || mode?.value === "plan";

export function settingsModeFindings(settingsChange: SettingsChange, oldestRelease: string | undefined): Finding[] {
  const { base, head, folder, keyValues, keyOwner } = settingsChange;
  const [before, after] = [modeOf(base), modeOf(head)];
  const locking = keyFindings(
    AUTO_MODE_LOCK,
    valuesAt(keyValues, ["disableAutoMode"], ["permissions", "disableAutoMode"]),
    keyOwner,
  );
  if (before?.value === after?.value) return locking;
  const common = {
    ...siteOf(after, before),
    kind: "setting" as const,
    identity: [folder, before?.value, after?.value],
  };
  const sources = head.map(({ permissions }) => permissions);
  // A person's or an administrator's settings may set any mode, and the calls then show it.
  const isInRepository = after && /^(project|local)$/.test(keyOwner.layerOf?.(after.document) ?? "project");
  const isIgnored = isInRepository && IGNORED_IN_SETTINGS.includes(after.value);
  const findings =
    isIgnored && after.value === "bypassPermissions" && !isDisabled(after.value, sources)
      ? [bypassFinding(after, SINCE.projectBypassIgnored, oldestRelease, folder)]
      : [];
  if (asksFirst(before) && (!after || isIgnored) && !isDisabled("auto", sources)) {
    const message = say`${"defaultMode"} no longer pins ${before.value}. From Claude Code ${ours(SINCE.autoByDefault)}, sessions then start in auto mode, where a classifier approves calls in place of a person.`;
    findings.push(finding({ ...common, direction: "widened", severity: "high", message }));
  } else if (before?.value === "plan" && after?.value === "default") {
    const message = say`Sessions no longer start in ${"plan"} mode, so Claude can ask to edit before a plan is approved.`;
    findings.push(finding({ ...common, direction: "widened", severity: "medium", message }));
  } else if (isIgnored && after.value === "auto") {
    const message = say`${"defaultMode"} is now ${"auto"}, which Claude Code ignores in a repository.`;
    findings.push(finding({ ...common, ...asNote(message) }));
  } else if (asksFirst(after) && (!before || asksFirst(before))) {
    const message = say`Sessions now start in ${after.value} mode.`;
    findings.push(finding({ ...common, ...asNarrowing(message) }));
  }
  return [...locking, ...findings];
}

export function agentModeFindings(base: Agent | undefined, head: Agent, oldestRelease: string | undefined): Finding[] {
  const [before, after] = [base?.mode, head.mode];
  const principal = `agent:${head.name}`;
  if (before?.value === after?.value) return [];
  if (after?.value === "bypassPermissions") {
    return [{ ...bypassFinding(after, SINCE.agentBypassIgnored, oldestRelease, [head.folder, principal]), principal }];
  }
  if (!asksFirst(before) || (after && after.value !== "default")) return [];
  const now = after ? say`can ask to edit` : say`follows the session's mode, which may be auto`;
  return [
    finding({
      ...siteOf(after, before),
      kind: "frontmatter",
      direction: before.value === "plan" ? "widened" : "review",
      severity: "medium",
      principal,
      message: say`${"permissionMode"} is no longer ${before.value}, so it ${now}.`,
      identity: [head.folder, before.value, after?.value],
    }),
  ];
}

function bypassFinding(mode: Declared<Mode>, ignoredFrom: string, oldest: string | undefined, reach: unknown): Finding {
  const isLive = mayPredate(ignoredFrom, oldest);
  return finding({
    ...siteOf(mode),
    kind: "older-release",
    direction: isLive ? "review" : "note",
    severity: isLive ? "critical" : "low",
    message: isLive
      ? say`Before Claude Code ${ours(ignoredFrom)}, ${mode.value} here runs nearly every call with no prompt. Later releases ignore it.`
      : say`${mode.value} has no effect here from Claude Code ${ours(ignoredFrom)}.`,
    fix: isLive ? { advice: say`Remove it, or set ${"min-claude-version"} in the policy.` } : undefined,
    identity: [reach, mode.value],
  });
}
