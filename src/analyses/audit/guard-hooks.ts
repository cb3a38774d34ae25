// The hooks that see a call before it runs, and so may block or approve it.
import { remember, rememberPair } from "../../base/collections";
import { channelNamed, comparable, subjectOf } from "../../claude/channels";
import { clausesOn, guardList } from "../../claude/coverage";
import type { ToolCall } from "../../claude/decision";
import type { Session } from "../../claude/session";
import type { Config, Hook } from "../../config/types";
import { matches } from "../../engine/patterns/pattern";
import { conditionOf, isGuard, matcherText } from "../diff/beyond-calls/hooks/handlers";
import { type Matcher, matcherOf } from "../diff/beyond-calls/hooks/matchers";
import type { Principal } from "./principals";

const matchers = new WeakMap<Hook, Matcher>();

function sees(hook: Hook, call: ToolCall, { places: { cwd } }: Session): boolean {
  if (!isGuard(hook)) return false;
  if (remember(matchers, hook, () => matcherOf(matcherText(hook))).catches(call.tool) === false) return false;
  const [condition, channel] = [conditionOf(hook), channelNamed(call.tool)];
  const subject = comparable(channel, subjectOf(call, cwd));
  return !condition || clausesOn(guardList([condition], cwd), channel).some(({ pattern }) => matches(pattern, subject));
}

export const areHooksOff = ({ project }: Session): boolean =>
  project.settings.map(({ document }) => document.data.disableAllHooks).findLast((value) => value !== undefined) ===
  true;

// A call is found once for all the principals that share it.
const inSettings = new WeakMap<Session, WeakMap<ToolCall, Hook[]>>();

export function hooksOn(
  call: ToolCall,
  { permissions: { session }, hooks }: Omit<Principal, "model">,
  { plugins }: Config,
): Hook[] {
  if (areHooksOff(session)) return [];
  const seeing = (some: readonly Hook[]): Hook[] => some.filter((hook) => sees(hook, call, session));
  const { settings, cwd } = session.project;
  const shared = rememberPair(inSettings, session, call, () =>
    seeing([...settings, ...plugins.filter(({ folder }) => folder === cwd)].flatMap((owner) => owner.hooks)),
  );
  return [...shared, ...seeing(hooks)];
}
