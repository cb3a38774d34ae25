import { remember } from "../base/collections";
import { Failure } from "../base/failure";
import { digestOf, recordOf } from "../base/json";
import { say } from "../base/prose";
import { FILE_BYTES } from "../facts/definitions";
import { MODE_SWITCHES, MODES, type Mode } from "../facts/modes";
import { FREE_FORM_KEYS } from "../facts/schema/hooks";
import { FOLDED_LISTS } from "../facts/schema/sandbox";
import { FAILS_CLOSED, SETTINGS_SCHEMA } from "../facts/schema/settings";
import { asText, below, type Declared, type Document, declaredAt, isText, itemsOf } from "./document";
import { asFault, schemaErrorText, sizeFault } from "./faults";
import { hooksError, readHooks } from "./hooks";
import { droppedRepeats, readJson } from "./json";
import type { Config, Dropped, Fault, Layer, LoadOptions, PermissionSettings, Settings, Source } from "./types";

/** Settings from any JSON text: a file, or an inline value. Throws a `Failure` past a limit. */
export function readSettings({ file, layer, ...source }: Source & { layer?: Layer }, text: string): Settings {
  const json = readJson(file, text);
  const dropped = droppedRepeats(json.document);
  const written = layer === "managed" ? withoutInvalidKeys(json.document, dropped) : json.document;
  const fault = sizeFault(text, FILE_BYTES.settings) ?? json.fault ?? schemaFault(written);
  const document = fault ? { ...written, data: {} } : written;
  return {
    ...source,
    layer: layer ?? (source.path.endsWith(".local.json") ? "local" : "project"),
    document,
    fault,
    dropped: fault ? [] : dropped,
    permissions: readPermissions(document, dropped, layer),
    agent: asText(declaredAt(document, "agent")),
    hooks: readHooks(declaredAt(document, "hooks"), dropped),
  };
}

/** An invalid value does not void managed settings. It is dropped, or counts as true if it is a lock. */
function withoutInvalidKeys(document: Document, dropped: Dropped[]): Document {
  const data = structuredClone(document.data);
  for (let schemaError = SETTINGS_SCHEMA(data); schemaError; schemaError = SETTINGS_SCHEMA(data)) {
    const [key = "", inner] = schemaError.path.map(String);
    const path = key === "permissions" && inner ? [key, inner] : [key];
    dropped.push({
      at: declaredAt(document, ...path),
      what: say`${path.join(".")}`,
      why: schemaErrorText(schemaError),
    });
    const permissions = recordOf(data.permissions);
    if (FAILS_CLOSED.includes(key)) data[key] = true;
    else if (path.length === 1) delete data[key];
    else delete permissions[inner ?? ""];
    // Without its denies or ask rules, the file's allow rules would reach further than was meant.
    if (path[1] === "deny" || path[1] === "ask") delete permissions.allow;
  }
  return { ...document, data };
}

const policySettings = new WeakMap<Document, Settings>();

/** With the policy's `managed-settings`, which are one object on both sides of a change. */
export function withPolicySettings(config: Config, { managedSettings = [] }: LoadOptions): Config {
  const settings = managedSettings.map((document) =>
    remember(policySettings, document, (): Settings => {
      const { file, data, lineOf } = document;
      const source = { folder: "", path: file, file, id: digestOf(data), layer: "managed" } as const;
      const read = readSettings(source, JSON.stringify(data));
      // Its rules refer to this document, and their lines are the policy's.
      read.document.lineOf = lineOf;
      return { ...read, isFromPolicy: true };
    }),
  );
  return { ...config, settings: [...config.settings, ...settings] };
}

export function readMode(declared: Declared<unknown>): Declared<Mode> | undefined {
  const value = declared.value === "manual" ? "default" : MODES.find((mode) => mode === declared.value);
  return value && { ...declared, value };
}

function readPermissions(document: Document, dropped: Dropped[], layer?: Layer): PermissionSettings {
  const permissions = declaredAt(document, "permissions");
  const texts = (key: string): Declared<string>[] => {
    const items = itemsOf(below(permissions, key));
    for (const at of items.filter((item) => !isText(item))) {
      dropped.push({ at, what: say`this entry of ${key}`, why: say`a rule must be a string` });
    }
    return items.filter(isText);
  };
  const flag = (declared: Declared<unknown>): Declared<true> | undefined =>
    declared.value === true ? { ...declared, value: true } : undefined;
  return {
    allow: texts("allow"),
    ask: texts("ask"),
    deny: texts("deny"),
    mode: readMode(below(permissions, "defaultMode")),
    disabledModes: MODE_SWITCHES.filter(({ key }) => declaredAt(document, ...key).value === "disable").map(
      ({ mode }) => mode,
    ),
    directories: texts("additionalDirectories"),
    readFence: flag(below(permissions, "blockReadsOutsideWorkingDirectories")),
    writeFence: flag(below(permissions, "blockWritesOutsideWorkingDirectories")),
    managedRulesOnly: layer === "managed" ? flag(declaredAt(document, "allowManagedPermissionRulesOnly")) : undefined,
  };
}

function schemaFault(document: Document): Fault | undefined {
  const schemaError = SETTINGS_SCHEMA(document.data) ?? hooksError(document.data, FREE_FORM_KEYS.settings);
  const fault = asFault(document, schemaError);
  const isFolded = (list: string): boolean => declaredAt(document, "sandbox", "filesystem", list).value !== undefined;
  if (fault && schemaError?.path.slice(0, 2).join() === "sandbox,filesystem" && FOLDED_LISTS.some(isFolded)) {
    throw new Failure(say`${fault.reason}, or Claude Code may discard the whole file`);
  }
  return fault;
}
