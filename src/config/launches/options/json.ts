// The options that hold JSON or name a file of it: settings and MCP servers.
import { groupBy } from "../../../base/collections";
import { isRecord } from "../../../base/json";
import { KEYS } from "../../../facts/launches/options";
import type { Document, KeyPath } from "../../document";
import { readJson } from "../../json";
import { readServerFile } from "../../servers";
import { readSettings } from "../../settings";
import type { Server, Settings } from "../../types";
import { unread, unreadText } from "../placeholders";
import { type Entries, entriesIn, itemsIn, REST, toJson, type Value } from "../value";

/** The files that options name, by the path as written. */
export type NamedFiles = ReadonlyMap<string, { file: string; text: string }>;

const isInline = (text: string): boolean => text.trimStart().startsWith("{");

const JSON_OPTIONS = ["settings", KEYS.settingsInput, "mcpConfig", "mcpServers"];

export const namesFile = (key: string, data: unknown): data is string =>
  JSON_OPTIONS.includes(key) && typeof data === "string" && !isInline(data);

export const pathsIn = (options: Entries): string[] =>
  JSON_OPTIONS.flatMap((key) => itemsIn(options.get(key)).flatMap(({ data }) => (namesFile(key, data) ? data : [])));

interface Json {
  file: string;
  text: string;
  /** The path of its file, or "" if it is inline. */
  path: string;
  /** The line of a key path, given its line within `text`. */
  lineOf(path: KeyPath, inner: number): number;
}

/** Reads the options that hold JSON or name a file of it. In `document` it leaves only what it could not read. */
export class JsonOptions {
  constructor(
    private readonly document: Document,
    private readonly options: Entries,
    private readonly files: NamedFiles,
  ) {}

  settings(key: string): Settings | undefined {
    const value = this.options.get(key);
    if (!value) return undefined;
    const json = this.jsonOf(key, value);
    const settings = readAsSettings(json);
    const { permissions, [REST]: rest } = settings.document.data;
    this.document.data[key] = settings.fault ? unreadText(json.text) : [permissions ?? null, rest ?? null];
    return settings;
  }

  /** An option that means what the settings key of its name does: once for each file that writes a part of it. */
  asSettings(key: string): Settings[] {
    const written = this.document.data[key];
    if (!isRecord(written)) return [];
    const { [REST]: rest = null, ...value } = written;
    const entries = entriesIn(this.options.get(key));
    const byFile = groupBy(Object.entries(value), ([name]) => entries.get(name)?.file ?? this.document.file);
    const lineOf = (path: KeyPath): number => this.document.lineOf(path);
    const settings = (byFile.size > 0 ? [...byFile] : [[this.document.file, []] as const]).map(([file, part]) =>
      readAsSettings({ file, path: "", text: JSON.stringify({ [key]: Object.fromEntries(part) }), lineOf }),
    );
    this.document.data[key] = settings.some(({ fault }) => fault) ? unread(written) : rest;
    return settings;
  }

  servers(key: string): Server[] {
    const left: unknown[] = [];
    const servers = itemsIn(this.options.get(key)).flatMap((value) => {
      const json = this.jsonOf(key, value);
      const { document, fault } = readJson(json.file, json.text);
      const unreadServers = Object.entries(document.data).filter(([, server]) => !isRecord(server));
      left.push(fault ? unreadText(json.text) : Object.fromEntries(unreadServers));
      return readServerFile("", relocated(document, json));
    });
    if (left.length > 0) this.document.data[key] = left;
    return servers;
  }

  private jsonOf(key: string, value: Value): Json {
    const { data, line } = value;
    const named = typeof data === "string" ? this.files.get(data) : undefined;
    if (named) return { ...named, path: named.file, lineOf: (_, inner) => inner };
    const inline = { file: value.file ?? this.document.file, path: "" };
    if (typeof data === "string") return { ...inline, text: data, lineOf: (_, inner) => line + inner - 1 };
    return { ...inline, text: JSON.stringify(toJson(value)), lineOf: (path) => this.document.lineOf([key, ...path]) };
  }
}

/** In place, because the values that were read from `document` refer to it. */
function relocated(document: Document, json: Json): Document {
  const inner = document.lineOf;
  document.lineOf = (path) => json.lineOf(path, inner(path));
  return document;
}

function readAsSettings(json: Json): Settings {
  const settings = readSettings({ folder: "", path: json.path, file: json.file, id: unread(json.text) }, json.text);
  relocated(settings.document, json);
  return settings;
}
