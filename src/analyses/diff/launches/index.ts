import { once } from "../../../base/collections";
import { type Prose, say } from "../../../base/prose";
import { placeAt } from "../../../config/document";
import { withoutMarks } from "../../../config/launches/value";
import { isDisabled, loadedBy } from "../../../config/project";
import type { Config, Launch } from "../../../config/types";
import { AUTO_MODE } from "../../../facts/launches/action";
import { SDK_PACKAGE } from "../../../facts/launches/sdk";
import { mayPredate } from "../../../facts/release";
import type { Change } from "../../change";
import { asNarrowing, asNote, type Finding, finding, reaches } from "../../finding";
import { Scripts } from "../surface/scripts/invocations";
import { TreeEdits } from "../surface/tree-edits";
import { compareOption, type Observation, spelled } from "./options";
import { pairLaunches } from "./pairs";
import { compareSettings } from "./settings";

/** What no call shows about workflow steps and SDK calls. */
export function launchFindings(change: Change): Finding[] {
  const scripts = once(() => new Scripts(new TreeEdits(change.base, change.head), []));
  return pairLaunches(change.base.launches, change.head.launches).flatMap(({ base, head }) => {
    const launch = head ?? base;
    if (!launch) return [];
    const principal = `${launch.kind}:${launch.name}`;
    const observations = head
      ? [...observe(base, head, change), ...compareSettings(base, head, change, scripts)]
      : [removed(launch)];
    return observations.map(({ message, identity, ...rest }) =>
      finding({ kind: "launch", ...rest, principal, message: unmarked(message), identity: [principal, ...identity] }),
    );
  });
}

const unmarked = (prose: Prose): Prose =>
  prose.map((part) => (typeof part === "string" ? part : { quoted: withoutMarks(part.quoted) }));

const removed = (launch: Launch): Observation => ({
  ...placeAt(launch),
  side: "base",
  ...asNarrowing(say`Claude Code is no longer started here.`),
  identity: ["removed"],
});

function observe(base: Launch | undefined, head: Launch, change: Change): Observation[] {
  const { version: _, ...keys } = { ...base?.document.data, ...head.document.data };
  const isCallbackGone = base?.prompts === "canUseTool" && head.prompts !== "canUseTool";
  const options = Object.keys(keys).flatMap((key) =>
    key === "canUseTool" && isCallbackGone ? [] : (compareOption(key, base, head) ?? []),
  );
  if (base)
    return [
      ...options,
      ...[isCallbackGone && callbackGone(base), newVersion(base, head), newAutoMode(base, head, change)].filter(
        (it) => !!it,
      ),
    ];
  // Every option of a new launch is new, so only the grave ones get a finding of their own.
  const added: Observation = {
    ...placeAt(head),
    direction: "review",
    severity: "medium",
    message: say`Claude Code is newly started here.`,
    identity: options.map(({ identity }) => identity),
  };
  return [added, ...options.filter(({ severity }) => reaches(severity, "high"))];
}

const callbackGone = (base: Launch): Observation => ({
  ...placeAt(base, "canUseTool"),
  side: "base",
  direction: "review",
  severity: "high",
  message: say`${spelled(base, "canUseTool")} no longer answers the calls that ask. Only the mode, the rules and the hooks decide.`,
  identity: ["canUseTool"],
});

function newVersion(base: Launch, head: Launch): Observation | undefined {
  const [before, after] = [String(base.document.data.version), String(head.document.data.version)];
  if (before === after) return undefined;
  const message = say`The action goes from ${before} to ${after}, and with it the release of Claude Code.`;
  return { ...placeAt(head, "version"), ...asNote(message), identity: ["version", after] };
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

function newAutoMode(base: Launch, head: Launch, change: Change): Observation | undefined {
  if (mayStartInAutoMode(base, change.base) || !mayStartInAutoMode(head, change.head)) return undefined;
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

const MANIFEST = /(^|\/)(package\.json|pyproject\.toml|requirements[^/]*\.txt|requirements\/[^/]+\.txt)$/;

/** Advice for a repository that depends on the Agent SDK. Ask for it only when the policy has no `sdk-files`. */
export async function sdkHint({ snapshot }: Config): Promise<Prose | undefined> {
  const paths = [...snapshot.entries.keys()].filter((path) => MANIFEST.test(path) && !path.includes("node_modules/"));
  const [manifest] = [...(await snapshot.read(paths))].find(([, text]) => SDK_PACKAGE.test(text)) ?? [];
  if (!manifest) return undefined;
  const glob = manifest.endsWith(".json") ? "src/**/*.ts" : "src/**/*.py";
  return say`${manifest} depends on the Agent SDK, whose options are not checked. Name the files that set them in the policy, such as ${`sdk-files: ["${glob}"]`}.`;
}
