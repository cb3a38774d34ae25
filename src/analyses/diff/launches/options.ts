// What a change to one option of a launch means, where no call shows it.
import { ours } from "../../../base/prose";
import { placeOf } from "../../../config/document";
import { isUnread, withDigest } from "../../../config/launches/placeholders";
import { whereWritten } from "../../../config/launches/value";
import { loadedBy, projectAt } from "../../../config/project";
import type { Config, Launch, Settings } from "../../../config/types";
import { DEFAULT_PERMISSIONS, EVERYTHING, INPUTS, WRITERS_EVENT } from "../../../facts/launches/action";
import { KEYS } from "../../../facts/launches/options";
import type { Direction, Draft, Severity } from "../../finding";
import { mayApprove } from "../beyond-calls/hooks/handlers";
import { keepsConditions } from "./conditions";
import { heldThroughApp, type OptionEdit, optionEdit, takesInputs } from "./option-edits";
import { eventsOf, isOpenToAnybody, opensToOutsiders, textEdits, typeEdits } from "./outsiders";
import { isUnreadFile, messageOf, sidesOf } from "./wording";

/** A finding about a launch. `launchFindings` adds its kind and its principal. */
export type LaunchDraft = Pick<
  Draft,
  | "direction"
  | "severity"
  | "message"
  | "identity"
  | "formerIdentity"
  | "file"
  | "line"
  | "side"
  | "fix"
  | "before"
  | "after"
  | "option"
>;

const isCondition = (key: string): boolean => key === "if" || key === "needs";

/** Whether the edit only respells something, or another finding says it all. */
function needsNoFinding(edit: OptionEdit): boolean {
  const { key, after, base, head } = edit;
  // The action's own inputs say nothing of a command that takes its place.
  if (Object.hasOwn(INPUTS, key)) return !takesInputs(head) && after.length === 0;
  if (key === KEYS.appToken)
    return [base, head].some((launch) => String(launch?.document.data.permissions).includes("write-all"));
  if (!base) return false;
  const texts = textEdits(edit);
  if (texts) return texts.gained.length + texts.lost.length === 0;
  if (isCondition(key)) return keepsConditions(head, base, key) && keepsConditions(base, head, key);
  return (
    key === "types" && typeEdits(edit).every(({ before, after }) => String(before.sort()) === String(after.sort()))
  );
}

function mayWiden(edit: OptionEdit): boolean {
  const { key, fact, gained, lost, base, head } = edit;
  if (isCondition(key)) return !!base && !keepsConditions(head, base, key);
  const texts = textEdits(edit);
  if (texts) return texts.gained.length > 0;
  if (key === "environment") return lost.length > 0;
  if (key === "types" && base) {
    return typeEdits(edit).some(({ before, after }) =>
      after.length === 0 ? before.length > 0 : after.some((type) => !before.includes(type)),
    );
  }
  if (fact.widens === "changing") return true;
  const [looser, tighter] = fact.widens === "losing" ? [lost, gained] : [gained, lost];
  return looser.length > 0 && !tighter.some(({ text }) => EVERYTHING.includes(text));
}

/** Whether the edit may widen through a value that cannot be read. */
function isUndecided({ fact, gained, lost }: OptionEdit): boolean {
  // Whatever a new restriction turns out to be, it allows nothing more.
  if (fact.widens === "losing" && fact.isModelled && lost.length === 0) return false;
  return [...gained, ...(fact.widens === "losing" ? lost : [])].some(({ text }) => isUnread(text));
}

function directionOf(edit: OptionEdit): Direction {
  if (isUndecided(edit)) return "review";
  if (!mayWiden(edit)) return "narrowed";
  return edit.fact.widens === "changing" || edit.wasDefault ? "review" : "widened";
}

const restricts = ({ permissions: { deny, ask, mode, disabledModes }, hooks, document }: Settings): boolean =>
  deny.length + ask.length > 0 ||
  hooks.some(mayApprove) ||
  !!mode ||
  !!disabledModes?.length ||
  "sandbox" in document.data;

const skipsApproval = (launch: Launch | undefined): boolean =>
  launch?.permissions[0]?.mode?.value === "bypassPermissions";

/** The launch had every tool with no prompt, and its first agent is one of the project's that brings nothing of its own. */
function picksPlainAgent({ key, base, head, before, after }: OptionEdit, config: Config): boolean {
  if (key !== "agent" || !base || before.length > 0 || ![base, head].every(skipsApproval)) return false;
  const settings = [base, head].flatMap((it) => [...it.settings, ...loadedBy(it, config)]);
  if (base.tools || settings.some(({ agent }) => agent)) return false;
  // With these, the name may stand for another definition.
  const { agents, cwd } = head.document.data;
  if (agents || cwd || !head.settingSources.includes("project")) return false;
  const { agents: defined } = projectAt(config, "");
  return after.every(({ text }) => {
    const agent = defined.get(text);
    return !!agent && !agent.mode && agent.hooks.length + agent.servers.length === 0;
  });
}

/** Whether a value that cannot be read would allow little more, whatever it is. */
function hasLittleToGain({ key, base, head }: OptionEdit, config: Config): boolean {
  // Options that are not started in their own file may be no launch at all.
  if (head.form === "options") return true;
  // All the project's settings count as loaded, so the worst that it can do is to leave their restrictions out.
  if (key === "settingSources") return !loadedBy(head, config).some(restricts);
  return /^(allowedTools|skills)$/.test(key) && [base, head].every(skipsApproval);
}

/** Only writers can start the command, it is handed no GitHub token, and nothing approves a call that could use one. */
function cannotUseToken(launch: Launch, config: Config): boolean {
  const settings = [...launch.settings, ...loadedBy(launch, config)];
  const sources = [...launch.permissions, ...launch.userSettings, ...settings.map((it) => it.permissions)];
  return (
    launch.form === "command" &&
    eventsOf(launch).every((event) => WRITERS_EVENT.test(event)) &&
    eventsOf(launch).length > 0 &&
    !/(GH|GITHUB)_TOKEN/.test(JSON.stringify(settings.map(({ document }) => document.data.env))) &&
    sources.every(({ allow }) => allow.length === 0) &&
    [...sources, ...config.agents].every(({ mode }) => !mode || /^(default|plan|dontAsk)$/.test(mode.value)) &&
    config.skills.every(({ allowedTools }) => allowedTools.length === 0) &&
    [...settings, ...config.agents, ...config.skills].every(({ hooks }) => !hooks.some(mayApprove))
  );
}

/** Of an edit that may widen. */
function severityOf(edit: OptionEdit, config: Config): Severity {
  const { key, fact, gained } = edit;
  // Without these flags, the project's hooks run again.
  if (/^(bare|safeMode)$/.test(key) && gained.length === 0) return "medium";
  if (edit.isFar || picksPlainAgent(edit, config) || (isUndecided(edit) && hasLittleToGain(edit, config)))
    return "medium";
  if (!edit.base && gained[0]?.text === DEFAULT_PERMISSIONS && gained.length === 1 && cannotUseToken(edit.head, config))
    return "medium";
  // Only a swap of tokens is no gain. Outsiders never had the App's, which goes to people with write access.
  const { checkout, [KEYS.appToken]: keepsApp } = edit.head.document.data;
  const held = keepsApp || checkout || isOpenToAnybody(edit.head) ? [] : heldThroughApp(edit);
  const isSerious = gained.some((it) => !held.includes(it) && fact.highItems?.test(it.text)) || opensToOutsiders(edit);
  return isSerious && !edit.wasDefault ? "high" : fact.severity;
}

export function compareOption(
  key: string,
  base: Launch | undefined,
  head: Launch,
  config: Config,
): LaunchDraft | undefined {
  const edit = optionEdit(key, base, head);
  const { fact, gained, lost } = edit;
  const cannotTell = isUndecided(edit);
  const cause = (fact.widens === "losing" && !cannotTell ? lost[0] : undefined) ?? gained[0] ?? lost[0];
  if (!cause || needsNoFinding(edit)) return undefined;
  const direction = directionOf(edit);
  const advice = isUnreadFile(edit)
    ? "Commit the file as JSON, or write its content here."
    : "Write it as a literal, or as a constant.";
  return {
    ...placeOf(whereWritten(cause.declared)),
    ...sidesOf(edit),
    side: gained.includes(cause) ? "head" : "base",
    direction,
    severity: direction === "narrowed" ? "low" : severityOf(edit, config),
    message: messageOf(edit, cannotTell, config),
    option: key,
    identity: [key, ...[gained, lost].map((items) => items.map(({ text }) => withDigest("all", text)).sort())],
    ...(fact.isModelled && cannotTell && gained.length > 0 && { fix: { advice: ours(advice) } }),
  };
}
