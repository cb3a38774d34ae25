// Turns options as they are written into the rules, settings and servers of a launch.
import { posix } from "node:path";
import { once } from "../../../base/collections";
import { isRecord } from "../../../base/json";
import { PLAIN_EXPRESSIONS, PROVIDER_VARIABLE, SIGN_IN_VARIABLES } from "../../../facts/launches/action";
import { ANCHORS, KEYS } from "../../../facts/launches/options";
import { splitToolList } from "../../definitions";
import { type Declared, declaredAt, isText, itemsOf } from "../../document";
import { readMode } from "../../settings";
import type { Launch, PermissionSettings, RuleText } from "../../types";
import { isUnread, unread } from "../placeholders";
import { documentOf, type Entries, entriesIn, toJson, whereWritten } from "../value";
import type { WrittenLaunch } from "../written-launch";
import { JsonOptions, type NamedFiles } from "./json";

export function toLaunch(written: WrittenLaunch, files: NamedFiles): Launch {
  const { file, line, dropped = [], jobs = [], options: _, onOtherRelease, ...identity } = written;
  const options = withSignInAsInput(withExampleWords(written.options));
  const document = documentOf(file, options, line);
  const option = (key: string): Declared<unknown> => whereWritten(declaredAt(document, key));
  const listed = (key: string): Declared<unknown>[] =>
    Array.isArray(option(key).value) ? itemsOf(declaredAt(document, key)).map(whereWritten) : [option(key)];
  const texts = (...keys: string[]): Declared<string>[] => keys.flatMap(listed).filter(isText).filter(isRead);
  const rules = (key: string): RuleText[] =>
    texts(key).flatMap((it) => splitToolList(it.value).map((value) => ({ ...it, value })));
  // The action passes over a flag whose value is empty.
  const isWhole = (key: string): boolean =>
    (option(key).value ?? true) !== true && !isUnread(JSON.stringify(option(key).value));

  const json = new JsonOptions(document, options, files);
  const [own, user] = [json.settings("settings"), json.settings(KEYS.settingsInput)];
  const skipping = option("dangerouslySkipPermissions");
  const modes = [skipping.value ? { ...skipping, value: "bypassPermissions" } : skipping, option("permissionMode")];
  const [mode, nextMode] = modes.flatMap((declared) => readMode(declared) ?? []);
  const skills = texts("skills").map((it) => ({
    ...it,
    value: option("skills").value === "all" ? "Skill" : `Skill(${it.value})`,
  }));
  const flags: PermissionSettings = {
    allow: [...rules("allowedTools"), ...skills],
    ask: [],
    deny: rules("disallowedTools"),
    directories: texts("additionalDirectories", "addDir", "addDirs"),
    mode,
  };
  const sources = rules("settingSources").map(({ value }) => value);
  const loads = (source: string): boolean => !isWhole("settingSources") || sources.includes(source);
  const hasEveryTool = !isWhole("tools") || isRecord(option("tools").value) || option("tools").value === "default";
  const ownAnchor = own?.path ? posix.join("/", posix.dirname(own.path)) : ANCHORS.inline;
  return {
    ...identity,
    principal: `${identity.kind}:${identity.name}`,
    onOtherRelease: onOtherRelease && toLaunch({ ...onOtherRelease, name: identity.name }, files),
    jobs,
    document,
    dropped: dropped.map(({ name, at, ...rest }) => ({
      ...rest,
      at: declaredAt(documentOf(at.file ?? file, new Map(), at.line), name),
    })),
    permissions: [
      flags,
      ...(nextMode ? [{ allow: [], ask: [], deny: [], directories: [], mode: nextMode }] : []),
      ...(own ? [anchored(own.permissions, ownAnchor)] : []),
    ],
    userSettings: user && loads("user") ? [anchored(user.permissions, ANCHORS.user)] : [],
    settingSources: (["project", "local"] as const).filter(loads),
    tools: hasEveryTool ? undefined : rules("tools"),
    prompts: options.has("canUseTool") && option("permissionPrompts").value !== "none" ? "canUseTool" : "refused",
    settings: [own, loads("user") ? user : undefined, ...json.asSettings("env"), ...json.asSettings("sandbox")].filter(
      (it) => it !== undefined,
    ),
    servers: [...json.servers("mcpConfig"), ...json.servers("mcpServers")],
  };
}

const examples = once(
  () => new Map(PLAIN_EXPRESSIONS.flatMap(([word, expressions]) => expressions.map((it) => [unread([it]), word]))),
);

/** The allow rule `Bash(gh pr view ${{ github.event.number }})` is judged as `Bash(gh pr view 123)`. */
function withExampleWords(options: Entries): Entries {
  const rules = options.get("allowedTools");
  if (!Array.isArray(rules?.data)) return options;
  const filled = (text: string): string => text.replace(/«unread:\w+»/g, (it) => examples().get(it) ?? it);
  const data = rules.data.map((rule) => (typeof rule.data === "string" ? { ...rule, data: filled(rule.data) } : rule));
  return new Map(options).set("allowedTools", { ...rules, data });
}

/**
 * A key from a secret is how a launch is usually signed in. Only one that is written out chooses an account.
 * An empty key, provider or address, as from an input that nobody passes, chooses nothing.
 */
function withSignInAsInput(written: Entries): Entries {
  const options = new Map(written);
  const value = written.get("env");
  const env = new Map([...entriesIn(value)].filter(([name, { data }]) => data !== "" || !PROVIDER_VARIABLE.test(name)));
  if (value?.data instanceof Map) options.set("env", { ...value, data: env });
  for (const name of SIGN_IN_VARIABLES) {
    const key = env.get(name);
    if (!key || !isUnread(String(toJson(key)))) continue;
    env.delete(name);
    options.set(name.toLowerCase(), options.get(name.toLowerCase()) ?? key);
  }
  return options;
}

const isRead = ({ value }: Declared<string>): boolean => !isUnread(value);

/** `/path` in a rule starts from the folder of the settings that hold it, which the model does not know. */
function anchored(permissions: PermissionSettings, anchor: string): PermissionSettings {
  const moved = (rules: RuleText[]): RuleText[] =>
    rules.filter(isRead).map((rule) => ({
      ...rule,
      value: rule.value.replace(/^((?:Read|Edit)\(!?)\/(?!\/)/, (_, start) => `${start}${anchor.replace(/\/?$/, "/")}`),
    }));
  const { allow, ask, deny, directories } = permissions;
  return {
    ...permissions,
    allow: moved(allow),
    ask: moved(ask),
    deny: moved(deny),
    directories: directories.filter(isRead),
  };
}
