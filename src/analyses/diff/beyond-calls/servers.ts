// MCP servers that are added, repointed or removed.

import { groupBy, once } from "../../../base/collections";
import { excerpt, originOf } from "../../../base/excerpt";
import { canonical, isRecord, recordOf, textOf, without } from "../../../base/json";
import { inFolder } from "../../../base/paths";
import { listed, type Prose, say } from "../../../base/prose";
import { below } from "../../../config/document";
import { commandWordsOf } from "../../../config/servers";
import type { Config, Server } from "../../../config/types";
import { isPlainSwitch } from "../../../facts/keys/env";
import { SERVER_COSMETICS, SERVER_KEY } from "../../../facts/keys/settings";
import { isComment } from "../../../facts/keys/vocabulary";
import {
  type CommandEdit,
  commandEdit,
  describeCommand,
  isPinned,
  outsidePathsIn,
  packagesOf,
  withoutVersion,
} from "../../../reach/programs";
import { asNarrowing, asNote, asReview, type Finding, finding, type Rating, siteOf } from "../../finding";
import { serverRunners } from "./scripts/invocations";
import { gainOfLine, MOST_COMPARED, riskOf, type WalkedLine } from "./scripts/line-edits";
import type { Scripts, Side } from "./scripts/scripts";
import { editOfAddress } from "./server-addresses";
import { type ServerApproval, serverApprovalsIn } from "./server-approvals";

interface ServerOwner {
  principal?: string;
  base: Server[];
  head: Server[];
  approvalOf(server: Server): ServerApproval;
}

type Fields = Record<string, unknown>;

const byName = (servers: Server[]): Map<string, Server> =>
  new Map(servers.map((server) => [`${server.folder}\0${server.name}`, server]));

export function serverFindings({ base, head, principal, approvalOf }: ServerOwner, scripts: Scripts): Finding[] {
  const [before, after] = [byName(base), byName(head)];
  const gone = new Map([...before].flatMap(([key, server]) => (after.has(key) ? [] : [[server, key] as const])));
  const definitionOf = (server: Server): string => canonical([server.folder, fieldsOf(server)]);
  const alike = groupBy(gone.keys(), definitionOf);
  const compared = [...gone.keys()].slice(0, MOST_COMPARED);
  const renames = once(() => renamesIn(scripts.configs));
  const common = { kind: "mcp-server", principal } as const;
  const arrivals = [...after].flatMap(([key, server]) => {
    const isFormer = (it: Server): boolean => gone.has(it) && renames()(it, server);
    const runsSameCode = (it: Server): boolean =>
      it.folder === server.folder && !!it.definition.value.command && editOf(it, server, scripts).type !== "other code";
    const former =
      before.get(key) ??
      alike.get(definitionOf(server))?.find(isFormer) ??
      compared.find((it) => runsSameCode(it) && isFormer(it));
    const [field] = changedKeys(former ? fieldsOf(former) : {}, fieldsOf(server));
    const isPaired = former && gone.delete(former);
    if (field === undefined && !isPaired) return [];
    const approval = approvalOf(server);
    const edited = scripts.fingerprint(...serverRunners(server));
    return finding({
      ...common,
      ...siteOf(former && field ? below(server.definition, field) : server.definition),
      ...rate(former, server, approval, scripts),
      before: former && JSON.stringify(former.definition.value),
      after: JSON.stringify(server.definition.value),
      identity: [key, !!principal, approval, canonical(fieldsOf(server)), edited],
    });
  });
  const departures = [...gone].map(([{ name, definition }, key]) =>
    finding({
      ...common,
      ...siteOf(undefined, definition),
      ...asNarrowing(say`The MCP server ${name} is removed.`),
      before: JSON.stringify(definition.value),
      identity: [key],
    }),
  );
  return [...arrivals, ...departures];
}

function editOf(former: Server, server: Server, scripts: Scripts): CommandEdit {
  const [was, now] = [commandWordsOf(former.definition.value), commandWordsOf(server.definition.value)];
  const { folder } = server;
  if (isRoutineShellEdit(former, server, scripts)) return { type: "same code" };
  const { dependencies } = scripts.manifestAt("base", folder);
  return commandEdit(scripts.plainWords("base", folder, was), scripts.plainWords("head", folder, now), dependencies);
}

const FOLDER_OR_VARIABLE = /\b(cd|pushd|source|unset) +\S+|(?<!\S)\. +\S+|(?<![\w-])\w+=\S*|\$\{?\w+/g;

/** The line of `sh -c LINE` is judged as a hook's is. Its folders, outside paths and variables must stay, since they choose what a server serves. */
function isRoutineShellEdit(former: Server, server: Server, scripts: Scripts): boolean {
  const lineOn = (side: Side, it: Server): WalkedLine | undefined => {
    const words = commandWordsOf(it.definition.value);
    const { starts, runs } = describeCommand(words);
    const code = runs.find(
      ({ kind, language, at }) => kind === "code" && language === "shell" && at === words.length - 1,
    );
    const reach = serverRunners(it).map((runner) => scripts.reachOf(side, runner))[0];
    return code && starts.length === 1 && reach?.gaps.length === 0
      ? { line: code.text, folder: it.folder, reach }
      : undefined;
  };
  const [was, now] = [lineOn("base", former), lineOn("head", server)];
  const surroundingsOf = ({ line }: WalkedLine): string =>
    canonical([line.match(FOLDER_OR_VARIABLE), outsidePathsIn(line.split(/[\s"'`()<>;|&]+/))]);
  return !!was && !!now && surroundingsOf(was) === surroundingsOf(now) && !gainOfLine(was, now, scripts);
}

/** All that may name a server's tools, as one text, without the key `but`. */
function textNamingTools({ settings, agents, skills, plugins, launches }: Config, but?: string): string {
  const documents = [...settings, ...agents, ...skills, ...launches].map(({ document }) => document.data);
  const matchers = plugins.flatMap(({ hooks }) => hooks.map(({ matcher }) => matcher?.value));
  const own = launches.flatMap((launch) => launch.settings.map(({ document }) => document.data));
  return JSON.stringify([documents, own, matchers], (key, value) => (key === but ? undefined : value));
}

const mentions = (text: string, { name }: Server): boolean => text.includes(`mcp__${name.replace(/[^\w-]/g, "_")}`);

/** Approvals, rules and hooks know a server by its name. So a new name must pick up none, and leave none but allow rules behind. */
function renamesIn({ base, head }: Scripts["configs"]): (former: Server, server: Server) => boolean {
  const [was, now] = [serverApprovalsIn(base), serverApprovalsIn(head)];
  const [before, after] = [textNamingTools(base), textNamingTools(head, "allow")];
  return (former, server) => was(former) === now(server) && !mentions(after, former) && !mentions(before, server);
}

/** What the script's code gains on the way has a finding of its own. */
function renamesScript(former: Server, server: Server, scripts: Scripts): boolean {
  const [[was], [now]] = [serverRunners(former), serverRunners(server)];
  const before = was && scripts.withoutScriptName("base", was);
  return !!before && !!now && before === scripts.withoutScriptName("head", now);
}

/** The definition without its defaults and its cosmetic fields. */
function fieldsOf({ definition: { value } }: Server): Fields {
  const isDefault = (key: string): boolean =>
    ["{}", "[]"].includes(canonical(value[key])) || (key === "type" && value.type === "stdio");
  return without(value, (key) => isDefault(key) || SERVER_COSMETICS.includes(key) || isComment(key));
}

const knownFieldsOf = (server: Server): Fields => without(fieldsOf(server), (key) => !SERVER_KEY.test(key));

function changedKeys(was: Fields, now: Fields): string[] {
  const [before, after] = [new Map(Object.entries(was)), new Map(Object.entries(now))];
  return Object.keys({ ...now, ...was }).filter((key) => canonical(before.get(key)) !== canonical(after.get(key)));
}

/** Such as `url` or `env.TOKEN`: names, never values. */
const changedFields = (was: Fields, now: Fields): string[] =>
  changedKeys(was, now).flatMap((key) => {
    const [before = {}, after = {}] = [was[key], now[key]];
    return isRecord(before) && isRecord(after) ? changedKeys(before, after).map((inner) => `${key}.${inner}`) : [key];
  });

function actionOf(fields: Fields): Prose {
  const runs = fields.command === undefined ? [] : [say`runs ${excerpt(commandWordsOf(fields))}`];
  const address = originOf(fields.url) ? excerpt(fields.url) : say`a URL that the environment gives`;
  const connects = fields.url ? [say`connects to ${address}`] : [];
  return runs.length + connects.length > 0 ? listed([...runs, ...connects]) : say`has no command or URL`;
}

function rate(former: Server | undefined, server: Server, approval: ServerApproval, scripts: Scripts): Rating {
  const { name, folder } = server;
  const [was, now] = [former && knownFieldsOf(former), knownFieldsOf(server)];
  const fields = was ? changedFields(was, now) : [];
  const all = former ? changedFields(fieldsOf(former), fieldsOf(server)) : [];
  const keepsName = former?.name === name;
  const subject = say`The MCP server ${former && !keepsName ? say`${former.name} is now named ${name}, and` : name}`;
  if (was && all.length === 0) return asReview(say`${subject} is otherwise the same.`);
  const what = was
    ? say`${subject} changes its ${listed(all, 4)}. It ${actionOf(now)}`
    : say`The new MCP server ${name}${folder ? say` (for sessions in ${folder})` : []} ${actionOf(now)}`;
  if (approval === "disabled") return asNote(say`${what}. Settings disable it.`);
  if (was && fields.length === 0)
    return asReview(say`${what}, as before. Claude Code is not known to read such a key.`);
  // Other clients honour this field. Setting it starts nothing new, whether Claude Code does or not.
  if (fields.join() === "disabled" && now.disabled === true) return asNote(say`${what}.`);
  const address =
    was && fields.every((field) => /^(type|url)$/.test(field)) ? editOfAddress(was.url, now.url) : undefined;
  if (address === "transport") return asReview(say`${what}, the same server by another transport.`);
  if (address === "read-only") return asReview(say`${what}, the same server, now asked to only read.`);

  const variables = variablesOf(now);
  const words = scripts.plainWords("head", folder, commandWordsOf(now));
  const ofCommand = fields.filter((field) => field === "command" || field === "args");
  const edit = former && ofCommand.length > 0 ? editOf(former, server, scripts) : undefined;
  const switches = was && isOwnCode(server, scripts) ? addedSwitches(was, now) : [];
  const keepsRest = ofCommand.length + switches.length === fields.length;
  if (former && was && keepsRest && variables.every((each) => variablesOf(was).includes(each))) {
    if (!edit) return asReview(say`${what}, the repository's own code.`);
    if (renamesScript(former, server, scripts)) return asReview(say`${what}, which is its script under a new name.`);
    if (edit.type === "new pin" && keepsName && ofCommand.length === all.length)
      return asNarrowing(say`${what}, which pins its version.`);
    if (edit.type === "same code" || edit.type === "new pin")
      return { direction: "widened", severity: "medium", message: say`${what}, which is the same code or package.` };
  }

  const isUnpinned = (!was || edit?.type === "other code") && !packagesOf(words).every(isPinned);
  const start =
    approval === "approved"
      ? name.startsWith("plugin:")
        ? say` Wherever the plugin is enabled, it starts with no prompt.`
        : say` It starts with no prompt.`
      : keepsName && say` Whoever approved it is not asked again.`;
  const risks = [
    edit?.type === "other code" ? otherCodeInWords(packagesOf(words), folder, scripts) : edit ? riskOf(edit) : [],
    variables.length > 0 ? say` It is given ${listed(variables)} from the environment.` : [],
    now.headersHelper ? say` ${excerpt(now.headersHelper)} runs to make its headers.` : [],
    isUnpinned ? unpinnedInWords(server, packagesOf(words), scripts) : [],
    start || [],
  ].flat();
  const hasMoved = !!was?.url && !!now.url && originOf(now.url) !== originOf(was.url);
  const isCritical = hasMoved && (approval === "approved" || variables.length > 0 || !!now.headers);
  const isMild = !was && now.command === undefined && risks.length === 0;
  const severity = isCritical ? "critical" : isMild ? "medium" : "high";
  return { direction: "widened", severity, message: say`${what}.${risks}` };
}

/** All that the server runs is in the repository and was read. An edit to that code is medium, and so is a switch for it. */
function isOwnCode(server: Server, scripts: Scripts): boolean {
  const reach = serverRunners(server).map((runner) => scripts.reachOf("head", runner))[0];
  return !!reach?.files.some(({ role }) => role === "code") && reach.gaps.length + reach.missing.length === 0;
}

/** The variables that are new, and are no more than a flag, a number or a word. One that goes or changes may have been a limit. */
const addedSwitches = (was: Fields, now: Fields): string[] =>
  Object.entries(recordOf(now.env)).flatMap(([name, value]) =>
    !Object.hasOwn(recordOf(was.env), name) && isPlainSwitch(name, textOf(value)) ? name : [],
  );

/** An installed program's name does not say which package it came from. */
function otherCodeInWords(packages: string[], folder: string, scripts: Scripts): Prose {
  const { dependencies } = scripts.manifestAt("base", folder);
  const known = packages.map(withoutVersion).find((name) => dependencies.has(name));
  return known
    ? say` The project already depended on ${known}, but the check cannot tell whether the old command ran it.`
    : say` That is another program or script than before.`;
}

/** Given a bare name, `npx` and `bunx` prefer the installed package, which a workspace or a dependency may bring. */
function unpinnedInWords({ definition, folder }: Server, packages: string[], { configs }: Scripts): Prose {
  const mayBeInstalled =
    /^(npx|bunx)$/.test(textOf(definition.value.command)) &&
    packages.every((name) => name === withoutVersion(name)) &&
    !configs.head.setup &&
    configs.head.snapshot.entries.has(inFolder(folder, "package.json"));
  return mayBeInstalled
    ? say` Unless the project installs that package, it is not pinned, and its code can change at any time.`
    : say` The package is not pinned here, so its code can change at any time.`;
}

/** The names in `${NAME}`, which Claude Code fills in from each person's environment. */
function variablesOf(fields: Fields): string[] {
  const names = [...canonical(fields).matchAll(/\$\{(\w+)/g)].map(([, name = ""]) => name);
  return [...new Set(names)].filter((name) => !/^(CLAUDE_(PROJECT|PLUGIN)_|HOME$|PWD$|workspace)/.test(name));
}
