import { Failure } from "../base/failure";
import { say } from "../base/prose";
import { FILE_BYTES } from "../facts/definitions";
import { MODE_SWITCHES, MODES, type Mode } from "../facts/modes";
import { FREE_FORM_KEYS } from "../facts/schema/hooks";
import { FOLDED_LISTS } from "../facts/schema/sandbox";
import { SETTINGS_SCHEMA } from "../facts/schema/settings";
import { asText, below, type Declared, type Document, declaredAt, isText, itemsOf } from "./document";
import { misfitFault, sizeFault } from "./faults";
import { hooksMisfit, readHooks } from "./hooks";
import { readJson } from "./json";
import type { Fault, Layer, PermissionSettings, Settings, Source } from "./types";

/** Settings from any JSON text: a file, or an inline value. Throws a `Failure` past a limit. */
export function readSettings({ file, layer, ...source }: Source & { layer?: Layer }, text: string): Settings {
  const json = readJson(file, text);
  const fault = sizeFault(text, FILE_BYTES.settings) ?? json.fault ?? schemaFault(json.document);
  const document = fault ? { ...json.document, data: {} } : json.document;
  return {
    ...source,
    layer: layer ?? (source.path.endsWith(".local.json") ? "local" : "project"),
    document,
    fault,
    permissions: readPermissions(document, layer),
    agent: asText(declaredAt(document, "agent")),
    hooks: readHooks(declaredAt(document, "hooks")),
  };
}

export function readMode(declared: Declared<unknown>): Declared<Mode> | undefined {
  const value = declared.value === "manual" ? "default" : MODES.find((mode) => mode === declared.value);
  return value && { ...declared, value };
}

function readPermissions(document: Document, layer?: Layer): PermissionSettings {
  const permissions = declaredAt(document, "permissions");
  const texts = (key: string): Declared<string>[] => itemsOf(below(permissions, key)).filter(isText);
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
  const misfit = SETTINGS_SCHEMA(document.data) ?? hooksMisfit(document.data, FREE_FORM_KEYS.settings);
  const fault = misfitFault(document, misfit);
  const isFolded = (list: string): boolean => declaredAt(document, "sandbox", "filesystem", list).value !== undefined;
  if (fault && misfit?.path.slice(0, 2).join() === "sandbox,filesystem" && FOLDED_LISTS.some(isFolded)) {
    throw new Failure(say`${fault.reason}, or Claude Code may discard the whole file`);
  }
  return fault;
}
