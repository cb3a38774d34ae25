// Changed files that have the shape of settings, an agent or a skill, wherever they lie.
import { Failure } from "../base/failure";
import { arrayOf, canonical, isRecord, listOf, recordOf, withSortedKeys } from "../base/json";
import { LIMITS } from "../base/limits";
import { say } from "../base/prose";
import { FILE_BYTES } from "../facts/definitions";
import { HOOK_EVENTS } from "../facts/hook-events";
import {
  JSON_FILE,
  MARKDOWN_FILE,
  NEVER_CONFIGURATION,
  OTHER_TOOLS,
  PERMISSION_KEYS,
  TELLTALE_KEYS,
} from "../facts/lookalikes";
import { MODES } from "../facts/modes";
import { TOOLS } from "../facts/tools";
import { changedPaths } from "../source/changed-paths";
import type { Snapshot } from "../source/snapshot";
import { splitToolList } from "./definitions";
import type { Document } from "./document";
import { frontmatterOf, readMarkdown } from "./frontmatter";
import { readJson } from "./json";
import { settingsText } from "./settings";
import type { LoadOptions } from "./types";

export interface Lookalike {
  kind: keyof typeof PERMISSION_KEYS;
  document: Document;
  /** Each key that holds permissions, with its value in a form that order and layout leave alone. */
  permissions: ReadonlyMap<string, string>;
}

/** A changed file, which is parsed only when a side is asked for. */
export interface ChangedFile {
  path: string;
  lookalikeOn(side: "base" | "head"): Lookalike | undefined;
}

/** Few enough that one read stays far below the limit on its bytes. */
const BATCH = 2_000;

/** The changed JSON and Markdown files that could be Claude Code's. One too large to read is too large for it too. */
export async function readChangedFiles(
  base: Snapshot,
  head: Snapshot,
  { isIgnored }: LoadOptions,
): Promise<ChangedFile[]> {
  const isWanted = (path: string): boolean =>
    (JSON_FILE.test(path) || MARKDOWN_FILE.test(path)) &&
    !NEVER_CONFIGURATION.test(path) &&
    !OTHER_TOOLS.test(path) &&
    !isIgnored?.(path);
  const paths = changedPaths(base, head).filter(isWanted);
  if (paths.length > LIMITS.changedDocuments) {
    throw new Failure(
      say`This change edits more than ${LIMITS.changedDocuments} JSON and Markdown files. Split it, or list their folders in ${"ignore-paths"}.`,
    );
  }
  const files: ChangedFile[] = [];
  for (let start = 0; start < paths.length; start += BATCH) {
    const batch = paths.slice(start, start + BATCH);
    const [before, after] = await Promise.all([base.bytes(batch), head.bytes(batch)]);
    for (const path of batch) {
      files.push({ path, lookalikeOn: (side) => lookalikeOf(path, (side === "base" ? before : after).get(path)) });
    }
  }
  return files;
}

function lookalikeOf(path: string, content: Buffer | undefined): Lookalike | undefined {
  if (!content || content.length > FILE_BYTES.settings) return undefined;
  try {
    return JSON_FILE.test(path) ? asSettings(path, settingsText(content)) : asDefinition(path, content.toString());
  } catch (error) {
    // Nothing is known to load the file, so a limit that it passes hides nothing that is in force.
    if (error instanceof Failure) return undefined;
    throw error;
  }
}

const namesTool = (rule: unknown): boolean =>
  typeof rule === "string" && (TOOLS.has(rule.split("(", 1)[0] ?? "") || rule.startsWith("mcp__"));

const hasHooks = ({ hooks }: Document["data"]): boolean =>
  Object.entries(recordOf(hooks)).some(
    ([event, groups]) => HOOK_EVENTS.has(event) && arrayOf(groups).some((group) => "hooks" in recordOf(group)),
  );

function asSettings(path: string, text: string): Lookalike | undefined {
  if (![...PERMISSION_KEYS.settings, ...TELLTALE_KEYS].some((key) => text.includes(`"${key}"`))) return undefined;
  const parsed = readJson(path, text);
  const document = parsed.fault ? templateOf(parsed.document, text) : parsed.document;
  const { data } = document;
  const { allow, ask, deny, defaultMode, disableBypassPermissionsMode } = recordOf(data.permissions);
  const isSettings =
    [allow, ask, deny].flatMap(arrayOf).some(namesTool) ||
    MODES.some((mode) => mode === defaultMode) ||
    disableBypassPermissionsMode !== undefined ||
    hasHooks(data) ||
    TELLTALE_KEYS.some((key) => key in data) ||
    String(data.$schema).includes("claude-code-settings");
  return isSettings ? lookalike("settings", document, [...PERMISSION_KEYS.settings, ...TELLTALE_KEYS]) : undefined;
}

/** Comments and placeholders make a template invalid JSON. Its rules and its mode can still be picked out. */
function templateOf(document: Document, text: string): Document {
  const lists = new Map<string, string[]>(["allow", "ask", "deny", "defaultMode"].map((key) => [key, []]));
  let list: string[] | undefined;
  for (const [, string = "", colon] of text.matchAll(/"((?:[^"\\\n]|\\.)*)"(\s*:)?/g)) {
    if (colon) list = lists.get(string);
    else list?.push(string);
  }
  const permissions = { ...Object.fromEntries(lists), defaultMode: lists.get("defaultMode")?.[0] };
  return { ...document, data: { permissions } };
}

function asDefinition(path: string, text: string): Lookalike | undefined {
  if (!/^["']?(\w+-tools|tools|disallowedTools|permissionMode|hooks)\b/m.test(frontmatterOf(text)?.block ?? ""))
    return undefined;
  const markdown = readMarkdown(path, text, FILE_BYTES.agent);
  if ("file" in markdown) return undefined;
  const { document } = markdown;
  const { data } = document;
  const listsTools = (key: string): boolean => toolsIn(data[key]).some(namesTool);
  if (listsTools("allowed-tools") || listsTools("disallowed-tools")) return lookalike("skill", document);
  const isAgent =
    listsTools("tools") || listsTools("disallowedTools") || "permissionMode" in data || data.tools === "*";
  if (isAgent && (data.name || data.description)) return lookalike("agent", document);
  return hasHooks(data) ? lookalike(/skill\.md/i.test(path) ? "skill" : "agent", document) : undefined;
}

const toolsIn = (value: unknown): string[] =>
  listOf(value).flatMap((item) => (typeof item === "string" ? splitToolList(item) : []));

function lookalike(
  kind: Lookalike["kind"],
  document: Document,
  keys: readonly string[] = PERMISSION_KEYS[kind],
): Lookalike {
  const unordered = (_key: string, value: unknown): unknown =>
    Array.isArray(value) && !value.some(isRecord) ? value.map(canonical).sort() : withSortedKeys(value);
  const entries = keys
    .filter((key) => document.data[key] !== undefined)
    .map((key): [string, string] => {
      const value = document.data[key];
      return [key, JSON.stringify(/tools$/i.test(key) ? toolsIn(value) : value, unordered)];
    });
  return { kind, document, permissions: new Map(entries) };
}
