// The messages about a launch's options.
import { listed, ours, type Prose, say } from "../../../base/prose";
import { namesFile } from "../../../config/launches/options/json";
import { isUnread, withoutPlaceholders } from "../../../config/launches/placeholders";
import { REST, writtenAs } from "../../../config/launches/value";
import type { Config, Launch } from "../../../config/types";
import { DEFAULT_PERMISSIONS, OUTSIDE_EVENTS, SIGN_IN_VARIABLES } from "../../../facts/launches/action";
import { KEYS, OPTIONS, UNKNOWN_OPTION } from "../../../facts/launches/options";
import type { Finding } from "../../finding";
import { factOf, heldThroughApp, type Item, type OptionEdit, takesInputs } from "./option-edits";
import { eventsOf, isOpenToAnybody, isStartedFromOutside, opensWrapper, textEdits } from "./outsiders";

/** The option's name as its author would write it. */
export function spelled(launch: Launch, key: string): Prose {
  const { kind, form, document } = launch;
  const isStep = takesInputs(launch);
  if (key === REST)
    return ours(`A part of ${isStep ? "`claude_args`" : kind === "sdk" ? "the options" : "the command"}`);
  if (key === KEYS.noAccessCheck)
    return ours(isStep ? "The base action" : "A start by outside events, without the action,");
  if (!isStep && SIGN_IN_VARIABLES.includes(key.toUpperCase())) return say`${key.toUpperCase()}`;
  if (key === "claude_args" && form === "command") return ours("The step's code");
  const { subject } = factOf(key);
  if (subject) return ours(subject);
  if (!/^[a-z]+$/i.test(key) || !Object.hasOwn(OPTIONS, key) || key === "env")
    return say`${key.replace(/ input$|^with\./, "")}`;
  const words = key.split(/(?=[A-Z])/).map((word) => word.toLowerCase());
  return say`${kind !== "sdk" ? `--${words.join("-")}` : document.file.endsWith(".py") ? words.join("_") : key}`;
}

const textsOf = (items: Item[]): string[] => items.map(({ text }) => text);
const names = (items: Item[]): Prose => listed(textsOf(items));
const isAllRead = (items: Item[]): boolean => !items.some(({ text }) => isUnread(text));

function gainsAndLosses(gained: string[], lost: string[]): Prose {
  const changes = [gained.length > 0 && say`gains ${listed(gained)}`, lost.length > 0 && say`loses ${listed(lost)}`];
  return listed(changes.filter((it) => it !== false));
}

function whatChanged(edit: OptionEdit): Prose {
  const { fact, before, after, gained, lost, isFar, wasDefault } = edit;
  const texts = textEdits(edit);
  if (texts) return gainsAndLosses(texts.gained, texts.lost);
  if (isFar) return ours("depends on code that changed");
  if (gained.some(({ text }) => text === DEFAULT_PERMISSIONS)) return ours("is left to the repository's default");
  if (wasDefault) return say`is now set${gained.length > 0 ? say`, with ${names(gained)}` : []}`;
  if (fact.isPublic && isAllRead([...gained, ...lost])) return gainsAndLosses(textsOf(gained), textsOf(lost));
  if (after.length === 0) return ours(fact.isModelled ? "loses a value that could not be read" : "is gone");
  const [was, now] = [lost, gained].map((items) => withoutPlaceholders(String(textsOf(items))));
  if (was === now && !isAllRead(gained) && !isUnreadFile(edit) && edit.key !== "setup")
    return ours("or something that it depends on changed");
  return ours(before.length > 0 ? "changed" : fact.isModelled ? "has a new value" : "is new");
}

/** Whether what cannot be read is a file, whose path is written out. */
export const isUnreadFile = ({ key, gained }: OptionEdit): boolean =>
  gained.length > 0 &&
  gained.every(({ declared }) => {
    const data = writtenAs(declared)?.data;
    return namesFile(key, data) && !isUnread(data);
  });

export function messageOf(edit: OptionEdit, cannotTell: boolean, { launches }: Config): Prose {
  const { key, fact, gained, base, head } = edit;
  const [input] = [...gained, ...edit.lost].map(({ declared }) => writtenAs(declared)?.input);
  const change = say`${input ? say`${input}` : spelled(head, key)} ${whatChanged(edit)}`;
  if (key === "on" && gained.length > 0) {
    const isOutside = isOpenToAnybody(head) && gained.some(({ text }) => OUTSIDE_EVENTS.has(text));
    const doubt = opensWrapper(edit) ? " Whether it checks for write access is decided in another repository." : "";
    const who = ours(isOutside ? " Somebody without write access can cause that." : doubt);
    return say`${change}, which now starts Claude Code in ${head.name}.${who}`;
  }
  // A checkout counts only on an outsider's event, so it may be the event that is new.
  if (key === "checkout" && base && isStartedFromOutside(base) !== isStartedFromOutside(head))
    return gained.length > 0
      ? say`The job checks out the pull request's head, and now runs on an event that outsiders can cause. That ${ours(fact.effect)}.`
      : say`The job no longer runs on an event that outsiders can cause, so no checkout ${ours(fact.effect)}.`;
  if (key === KEYS.appToken) {
    const replaces = base?.document.data.github_token
      ? " It replaces a `github_token` that may have allowed as much."
      : "";
    return gained.length > 0
      ? say`With \`id-token: write\` and no \`github_token\`, Claude Code gets the Claude App's token. That ${ours(fact.effect)}.${ours(replaces)}`
      : say`Claude Code no longer gets the Claude App's token, which ${ours(fact.effect)}.`;
  }
  if (key === "permissions" && gained.length > 0 && gained[0]?.text !== DEFAULT_PERMISSIONS && !edit.wasDefault) {
    const had = heldThroughApp(edit);
    return had.length > 0
      ? say`The job's own token, which every step can use, gains ${names(gained)}. Claude itself already had ${names(had)} through the Claude App's token.`
      : say`Claude Code's job now has a token with ${names(gained)}.`;
  }
  const path = key === "uses" && gained[0]?.text.split("/").slice(2).join("/");
  if (path && launches.some(({ document }) => document.file === path))
    return say`${change}. If that names this repository, it runs ${path} as it is at ${String(head.document.data.version)}. That file is judged separately, without what is passed here.`;
  if (key === KEYS.noAccessCheck && gained.length > 0 && !takesInputs(head))
    return say`Nothing checks that whoever starts Claude Code here has write access. The action would, but a command does not.`;
  const isDoubtful = cannotTell && gained.length > 0 && (fact.isModelled || fact.widens !== "changing");
  const doubt = isUnreadFile(edit)
    ? " The file that it names cannot be read from the repository."
    : " Its value cannot be read without running it.";
  return say`${change}. It ${ours(fact.effect)}.${ours(isDoubtful ? doubt : "")}`;
}

const spaced = (condition: string): string =>
  condition.replace(/('[^']*')|&&|\|\||[=!]=/g, (operator, quoted?: string) => quoted ?? ` ${operator} `);

/** The option on each side, unless the message names its items or it may be a credential. */
export function sidesOf({ key, fact, before, after }: OptionEdit): Pick<Finding, "before" | "after"> {
  if (fact.isPublic || fact.isModelled || fact.isSecret || fact === UNKNOWN_OPTION || !isAllRead([...before, ...after]))
    return {};
  const shown = (items: Item[]): string | undefined => {
    const texts = textsOf(items);
    if (texts.length === 0 || String(texts) === "true") return undefined;
    return key === "if" || key === "needs"
      ? texts.map(spaced).join(" &&\n")
      : JSON.stringify({ [key]: texts.length > 1 ? texts : texts[0] });
  };
  return { before: shown(before), after: shown(after) };
}

export function newLaunchMessage(launch: Launch): Prose {
  const [{ form }, { data }] = [launch, launch.document];
  if (form === "options") return say`These look like new options for the Agent SDK.`;
  const events = eventsOf(launch);
  const isChecked = form === "action" && !data[KEYS.noAccessCheck] && !data.allowed_non_write_users;
  const who = ours(isStartedFromOutside(launch) && isChecked ? ", for people with write access" : "");
  return say`Claude Code is newly started here${events.length > 0 ? say`, on ${listed(events)}` : []}${who}.`;
}
