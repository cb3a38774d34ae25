// Tells whether a file has the shape of settings, an agent or a skill, wherever it lies.

import { Failure } from "../base/failure";
import { arrayOf, canonical, isRecord, listOf, recordOf, withSortedKeys } from "../base/json";
import { decoded, lineAt } from "../base/text";
import { FILE_BYTES } from "../facts/definitions";
import { HOOK_EVENTS } from "../facts/hook-events";
import {
  ENVIRONMENT_FILE,
  JSON_FILE,
  MARKDOWN_FILE,
  PERMISSION_KEYS,
  SETTINGS_TARGET,
  TELLTALE_KEYS,
  USER_STATE_FILE,
} from "../facts/lookalikes";
import { MODES } from "../facts/modes";
import { TOOLS } from "../facts/tools";
import { splitToolList } from "./definitions";
import type { Document } from "./document";
import { frontmatterOf, readMarkdown } from "./frontmatter";
import { readJson } from "./json";

export interface Lookalike {
  kind: keyof typeof PERMISSION_KEYS;
  document: Document;
  /** Each key that holds permissions, with its value in a form that order and layout leave alone. */
  permissions: ReadonlyMap<string, string>;
}

export function lookalikeOf(path: string, content: Buffer | undefined): Lookalike | undefined {
  if (!content || content.length > FILE_BYTES.settings) return undefined;
  const text = decoded(content);
  try {
    const started = startOptionsIn(path, text);
    if (started) return started;
    if (JSON_FILE.test(path)) return inJson(path, text);
    if (MARKDOWN_FILE.test(path)) return inMarkdown(path, text);
    return SETTINGS_TARGET.test(text) ? asSettings(pickedOut(path, text)) : undefined;
  } catch (error) {
    // Nothing is known to load the file, so a limit that it passes hides nothing that is in force.
    if (error instanceof Failure) return undefined;
    throw error;
  }
}

const namesTool = (rule: unknown): boolean =>
  typeof rule === "string" && (TOOLS.has(rule.split("(", 1)[0] ?? "") || rule.startsWith("mcp__"));

const isMode = (value: unknown): boolean => MODES.some((mode) => mode === value);

const hasHooks = ({ hooks }: Document["data"]): boolean =>
  Object.entries(recordOf(hooks)).some(
    ([event, groups]) => HOOK_EVENTS.has(event) && arrayOf(groups).some((group) => "hooks" in recordOf(group)),
  );

function inJson(path: string, text: string): Lookalike | undefined {
  if (USER_STATE_FILE.test(path)) return lookalike("user state", readJson(path, text).document);
  if (!PERMISSION_KEYS.settings.some((key) => text.includes(`"${key}"`))) return undefined;
  const { document, fault } = readJson(path, text);
  return asSettings(fault ? pickedOut(path, text) : document);
}

const EDITOR_OPTION = /"(claudeCode\.\w+)"\s*:\s*(\[[^\]]{0,9999}\]|"[^"\n]*"|\w+)/g;
const VARIABLE = /\b((?:ANTHROPIC|CLAUDE)_\w+)["']? *[:=] *["']?([^\s"',]*)/g;
const COMMENT_LINE = /^[ \t]*(#|\/\/).*/gm;
/** Nothing, a switch that is off, Anthropic's own address, or whatever the person has set. */
const SETS_NOTHING = /^(|0|false|https:\/\/api\.anthropic\.com\/?|\$\{?[\w:]+\}?)$/;

function sessionVariablesIn(text: string): RegExpExecArray[] {
  const assignments = text.replace(COMMENT_LINE, (line) => " ".repeat(line.length)).matchAll(VARIABLE);
  return [...assignments].filter(
    ([, name = "", value = ""]) => PERMISSION_KEYS.environment.includes(name) && !SETS_NOTHING.test(value),
  );
}

/** The options and variables with which an editor or a shell starts sessions. They may stand at any depth, and among comments. */
function startOptionsIn(file: string, text: string): Lookalike | undefined {
  const isEditor = JSON_FILE.test(file) && text.includes('"claudeCode.');
  const options = isEditor ? [...text.matchAll(EDITOR_OPTION)] : [];
  const variables = ENVIRONMENT_FILE.test(file) ? sessionVariablesIn(text) : [];
  const found = [...options, ...variables];
  if (!isEditor && found.length === 0) return undefined;
  const data = Object.fromEntries(found.map(([, key, value]) => [key, value]));
  const lineOf: Document["lineOf"] = ([key]) => lineAt(text, found.find((it) => it[1] === key)?.index ?? 0);
  return lookalike(isEditor ? "editor" : "environment", { file, data, lineOf });
}

function asSettings(document: Document): Lookalike | undefined {
  const { data } = document;
  const { allow, ask, deny, defaultMode, disableBypassPermissionsMode } = recordOf(data.permissions);
  const isSettings =
    [allow, ask, deny].flatMap(arrayOf).some(namesTool) ||
    isMode(defaultMode) ||
    disableBypassPermissionsMode !== undefined ||
    hasHooks(data) ||
    TELLTALE_KEYS.some((key) => key in data) ||
    (/claude|settings/.test(document.file) &&
      Object.keys(recordOf(data.env)).some((name) => /^(ANTHROPIC|CLAUDE_CODE)_/.test(name))) ||
    String(data.$schema).includes("claude-code-settings");
  return isSettings ? lookalike("settings", document) : undefined;
}

/** A name, with a specifier if it is a rule, and with a mark if it is a key in JSON, YAML, Nix or a property list. */
const WORD = /\b([A-Za-z][\w*-]{0,200}(?:\([^\n"]{0,500}\))?)(\\?["']? ?(?::(?![\w/])|=|<\/key>))?/g;

/** Settings that no parser can read, as in a template or a script. Their rules and locks are picked out word by word. */
function pickedOut(file: string, text: string): Document {
  const permissions: Record<string, unknown> = {};
  const data: Document["data"] = { permissions };
  let [key, start] = ["", 0];
  let rules: string[] = [];
  for (const { 1: word = "", 2: isKey, index } of text.matchAll(WORD)) {
    if (isKey) {
      [key, rules] = [word, []];
      if (!/^(allow|ask|deny)$/.test(key)) continue;
      start ||= index;
      permissions[key] = rules = arrayOf(permissions[key]) as string[];
    } else if (namesTool(word)) rules.push(word);
    else if (key === "defaultMode" || key === "disableBypassPermissionsMode") permissions[key] ??= word;
    else if (TELLTALE_KEYS.includes(key)) data[key] ??= word;
  }
  return { file, data, lineOf: () => lineAt(text, start) };
}

const NAMES_PERMISSIONS = /^["']?(\w+-tools|tools|disallowedTools|permissionMode|hooks)\b/m;

function inMarkdown(path: string, text: string): Lookalike | undefined {
  if (!NAMES_PERMISSIONS.test(frontmatterOf(text)?.block ?? "")) return undefined;
  const markdown = readMarkdown(path, text, FILE_BYTES.agent);
  if ("file" in markdown) return undefined;
  const { document } = markdown;
  const { data } = document;
  const listsTools = (key: string): boolean => toolsIn(data[key]).some(namesTool);
  if (listsTools("allowed-tools") || listsTools("disallowed-tools")) return lookalike("skill", document);
  const isAgent =
    listsTools("tools") || listsTools("disallowedTools") || isMode(data.permissionMode) || data.tools === "*";
  if (isAgent && (data.name || data.description)) return lookalike("agent", document);
  return hasHooks(data) ? lookalike(/skill\.md/i.test(path) ? "skill" : "agent", document) : undefined;
}

const toolsIn = (value: unknown): string[] =>
  listOf(value).flatMap((item) => (typeof item === "string" ? splitToolList(item) : []));

const unordered = (_key: string, value: unknown): unknown =>
  Array.isArray(value) && !value.some(isRecord) ? value.map(canonical).sort() : withSortedKeys(value);

function lookalike(kind: Lookalike["kind"], document: Document): Lookalike {
  const entries = PERMISSION_KEYS[kind]
    .filter((key) => document.data[key] !== undefined)
    .map((key): [string, string] => {
      const value = document.data[key];
      return [key, JSON.stringify(/tools$/i.test(key) ? toolsIn(value) : value, unordered)];
    });
  return { kind, document, permissions: new Map(entries) };
}
