import { distinctBy } from "../../../base/collections";
import { listed, ours, type Prose, say } from "../../../base/prose";
import { Model } from "../../../claude/model";
import { placeAt } from "../../../config/document";
import { hasSteps } from "../../../config/launches/formats";
import { withoutPlaceholders } from "../../../config/launches/placeholders";
import { isDisabled, loadedBy } from "../../../config/project";
import type { Config, Launch } from "../../../config/types";
import { AUTO_MODE } from "../../../facts/launches/action";
import { PROGRAM_MENTION, SIGN_IN_MENTION } from "../../../facts/launches/mentions";
import { KEYS, THROUGH_VARIABLE } from "../../../facts/launches/options";
import { mayPredate } from "../../../facts/release";
import type { Change } from "../../change";
import { asNarrowing, asNote, asReview, type Finding, finding, reaches } from "../../finding";
import { scriptsOf } from "../beyond-calls/scripts/scripts";
import { compareOption, type LaunchDraft } from "./options";
import { isOpenToAnybody } from "./outsiders";
import { pairLaunches } from "./pairs";
import { certainSkillOf } from "./prompt-commands";
import { compareSettings } from "./settings";
import { NEVER_STARTED, startEdit } from "./starts";
import { newLaunchMessage, spelled } from "./wording";

/** What no call shows about launches. */
export async function launchFindings(change: Change): Promise<Finding[]> {
  const scripts = await scriptsOf(change);
  const pairs = pairLaunches(change.base, change.head);
  const gone = pairs.flatMap(({ base, head }) => (base && !head ? base : []));
  const doubtful = await mayStillStart(gone, change.head);
  const drafts = [
    ...pairs.flatMap(({ base, head, isAdded, unstarted }) =>
      head
        ? [...compareLaunch(base, head, change, unstarted), ...compareSettings(base, head, change, scripts)].map(
            (it) => ({
              ...it,
              launch: head,
              // 1.1.0 compared an added launch with nothing.
              formerIdentity:
                isAdded && it.option
                  ? [head.principal, ...(compareOption(it.option, undefined, head, change.head)?.identity ?? [])]
                  : it.formerIdentity,
            }),
          )
        : [],
    ),
    ...pairs.flatMap(({ base, head, isAdded, isCopy }) =>
      isAdded && base && head && base.document.file !== head.document.file
        ? { ...replacement(base, head, isCopy), launch: head }
        : [],
    ),
    ...gone.map((launch) => ({ ...removed(launch, doubtful.has(launch.document.file), change.head), launch })),
  ];
  // A trigger or a token is one edit, however many launches have it.
  return distinctBy(drafts, ({ file, line, side, severity, identity }) =>
    JSON.stringify([file, line, side, severity, identity]),
  ).map(({ launch: { principal }, message, identity, ...rest }) => {
    return finding({
      kind: "launch",
      ...rest,
      principal,
      message: withEllipses(message),
      identity: [principal, ...identity],
    });
  });
}

/** The files that lose their last launch, and yet keep what Claude Code signs in with, or the program's name. */
async function mayStillStart(gone: Launch[], { snapshot, launches }: Config): Promise<Set<string>> {
  const jobs = new Set(launches.flatMap((launch) => launch.jobs));
  const stopped = gone.filter((launch) => !launch.jobs.some((job) => jobs.has(job)));
  const files = stopped
    .map(({ document }) => document.file)
    .filter((file) => !launches.some(({ document }) => document.file === file));
  const signOf = (file: string): RegExp => (hasSteps(file) ? SIGN_IN_MENTION : PROGRAM_MENTION);
  return new Set([...(await snapshot.read(files))].flatMap(([file, text]) => (signOf(file).test(text) ? file : [])));
}

const withEllipses = (prose: Prose): Prose =>
  prose.map((part) => (typeof part === "string" ? part : { quoted: withoutPlaceholders(part.quoted) }));

const replacement = (base: Launch, head: Launch, isCopy = false): LaunchDraft => ({
  ...placeAt(head),
  ...asNote(
    say`This ${isCopy ? say`is a copy` : say`takes the place`} of the launch in ${base.document.file}, and is compared with it.`,
  ),
  identity: ["replaces"],
});

function removed(launch: Launch, mayBeReplaced: boolean, { launches }: Config): LaunchDraft {
  const place = { ...placeAt(launch), side: "base" as const, identity: ["removed"] };
  if (launches.some(({ document }) => document.file === launch.document.file))
    return { ...place, ...asNarrowing(say`This launch is gone. The file still starts Claude Code elsewhere.`) };
  if (!mayBeReplaced) return { ...place, ...asNarrowing(say`Claude Code is no longer started here.`) };
  const message =
    launch.kind === "workflow"
      ? say`This step is gone, but the workflow still has Claude's credentials. Another program may now start Claude Code, with options that cannot be read.`
      : say`These options are gone, but the file still names Claude Code's program or SDK. It may now start it with options that cannot be read.`;
  return { ...place, ...asReview(message) };
}

function compareLaunch(base: Launch | undefined, head: Launch, change: Change, unstarted?: Launch): LaunchDraft[] {
  const isCallbackGone = base?.prompts === "canUseTool" && head.prompts !== "canUseTool";
  const isCompared = (key: string): boolean =>
    key === KEYS.modeConditions
      ? !!base?.document.data[key] && !!head.document.data[key]
      : key !== "version" && !(key === "canUseTool" && isCallbackGone);
  const keys = base === head ? [] : Object.keys({ ...base?.document.data, ...head.document.data }).filter(isCompared);
  const options = keys.flatMap((key) => compareOption(key, base, head, change.head) ?? []);
  if (base) {
    const others = [
      isCallbackGone && callbackGone(base),
      otherFormOrVersion(base, head),
      startEdit(base, head),
      newAutoMode(base, head, change),
      inlinedGrants(base, head, change),
    ];
    return [...options, ...others.filter((it) => !!it)];
  }
  // Every option of a new launch is new, so only the serious ones get a finding of their own.
  const serious = options
    .flatMap((draft) => inItsJob(draft, head, change) ?? [])
    .filter(({ severity }) => reaches(severity, "high"));
  const added: LaunchDraft = {
    ...placeAt(head),
    direction: "review",
    severity: "medium",
    message: unstarted ? say`${newLaunchMessage(head)} ${NEVER_STARTED}` : newLaunchMessage(head),
    identity: options.map(({ identity }) => identity).filter(([key]) => !NOT_IN_IDENTITY.has(String(key))),
  };
  return head.isOptional ? serious : [added, ...serious];
}

const SHARED_BY_A_JOB = new Set(["on", "permissions", "checkout", KEYS.appToken]);

/** A new step's triggers, token and checkout are not new if Claude Code already had them in the same job. */
function inItsJob(draft: LaunchDraft, head: Launch, change: Change): LaunchDraft | undefined {
  const { option = "", identity } = draft;
  if (!SHARED_BY_A_JOB.has(option) || isOpenToAnybody(head)) return draft;
  const sibling = change.base.launches.find(
    ({ jobs, starts }) => starts !== "never" && String(jobs) === String(head.jobs),
  );
  if (!sibling) return draft;
  const edit = compareOption(option, sibling, head, change.head);
  return edit && { ...edit, formerIdentity: [head.principal, ...identity] };
}

/** These follow from other options, have findings of their own, or only hold a launch back. An approval of a new launch does not rest on them. */
const NOT_IN_IDENTITY = new Set([KEYS.appToken, "environment", "needs", "setup", ...Object.values(THROUGH_VARIABLE)]);

const callbackGone = (base: Launch): LaunchDraft => ({
  ...placeAt(base, "canUseTool"),
  side: "base",
  direction: "review",
  severity: "high",
  message: say`${spelled(base, "canUseTool")} no longer answers the calls that ask. Only the mode, the rules and the hooks decide.`,
  identity: ["canUseTool"],
});

/** These rules widen nothing, so no call shows them. */
function inlinedGrants(base: Launch, head: Launch, change: Change): LaunchDraft | undefined {
  const skill = certainSkillOf(base, new Model(change.base));
  const allows = ({ permissions }: Launch, rule: string): boolean =>
    permissions.some(({ allow }) => allow.some(({ value }) => value === rule));
  const rules = skill?.allowedTools.map(({ value }) => value).filter((it) => allows(head, it) && !allows(base, it));
  if (!skill || !rules?.length) return undefined;
  const message = say`The options now allow ${listed(rules)}. The prompt already ran ${`/${skill.name}`}, which allowed the same.`;
  return { ...placeAt(head, "allowedTools"), ...asNote(message), identity: ["inlined", rules] };
}

const FORMS = {
  action: "the action",
  wrapper: "another action or workflow",
  command: "a command",
  sdk: "the Agent SDK",
  options: "the Agent SDK",
};

/** A change of what starts Claude Code, or of its version. */
function otherFormOrVersion(base: Launch, head: Launch): LaunchDraft | undefined {
  if (FORMS[base.form] !== FORMS[head.form]) {
    const message = say`Claude Code is now started by ${ours(FORMS[head.form])}, where it was by ${ours(FORMS[base.form])}.`;
    return { ...placeAt(head), ...asReview(message), identity: ["form", head.form] };
  }
  const [before, after] = [String(base.document.data.version), String(head.document.data.version)];
  if (before === after) return undefined;
  const message =
    head.form === "action"
      ? say`The action goes from ${before} to ${after}, and with it the release of Claude Code.`
      : say`What starts Claude Code here goes from ${before} to ${after}. Its own options are kept elsewhere, and may differ.`;
  const weight = head.form === "action" ? asNote(message) : asReview(message);
  return { ...placeAt(head, "version"), ...weight, identity: ["version", after] };
}

/** An unset mode counts as `default` in the model, because auto mode depends on the release and the account. */
function mayStartInAutoMode(launch: Launch, config: Config): boolean {
  const { data } = launch.document;
  const sources = [
    ...launch.permissions,
    ...loadedBy(launch, config).map((it) => it.permissions),
    ...launch.userSettings,
  ];
  const version = String(data.version);
  const isOlder =
    /^(v0|beta)/.test(version) || (/^v\d+\.\d+\.\d+$/.test(version) && mayPredate(AUTO_MODE.since, version));
  const isPrevented = AUTO_MODE.unless.some((input) => data[input] && data[input] !== "false");
  return (
    !isOlder &&
    !isPrevented &&
    !data.permissionMode &&
    !sources.some(({ mode }) => mode) &&
    !isDisabled("auto", sources)
  );
}

function newAutoMode(base: Launch, head: Launch, change: Change): LaunchDraft | undefined {
  if (head.form === "options" || mayStartInAutoMode(base, change.base) || !mayStartInAutoMode(head, change.head))
    return undefined;
  const former = base.permissions[0]?.mode;
  if (former?.value === "auto" || former?.value === "bypassPermissions") return undefined;
  const isGuardGone = former !== undefined && former.value !== "acceptEdits";
  return {
    ...(isGuardGone ? { ...placeAt(base, "permissionMode"), side: "base" } : placeAt(head)),
    direction: "review",
    severity: isGuardGone ? "high" : "medium",
    message: say`No permission mode is set, so it may now start in auto mode, where a classifier approves calls that no rule allows.`,
    fix: { advice: say`Set ${spelled(head, "permissionMode")} to \`default\`.` },
    identity: ["auto"],
  };
}
