import { distinctBy } from "../base/collections";
import { canonical, digestOf } from "../base/json";
import { joined } from "../base/paths";
import { say } from "../base/prose";
import { PLUGIN_HOOKS, PLUGIN_SETTINGS_KEYS } from "../facts/project-files";
import { readSkill, readToolList } from "./definitions";
import { asText, below, type Declared, type Document, declaredAt, isMap, isText, itemsOf, membersOf } from "./document";
import { asFault } from "./faults";
import { hooksError, readHooks } from "./hooks";
import { droppedRepeats, readJson } from "./json";
import { agentsIn, commandsIn, type Owner, skillAt, skillsIn } from "./layout";
import type { MarketplaceEntry } from "./marketplaces";
import type { Reader } from "./reader";
import { readServerFile, readServers } from "./servers";
import type { Found, Wanted } from "./tree";
import type { Agent, Plugin, PluginProgram, Server, Skill, Skipped } from "./types";

const EVERYTHING: Wanted = { file: /./s };
const WORKFLOWS: Wanted = { file: /\.[cm]?[jt]s$/ };

const isSet = ({ value }: Declared<unknown>): boolean => value !== undefined && value !== null;

/** What one plugin brings. Its manifest and its entry in a marketplace may both hold a part, or say where it lies. */
export class PluginParts {
  /** The first decides whether a default folder is read. */
  private readonly manifests: Declared<unknown>[];

  constructor(
    private readonly reader: Reader,
    private readonly root: string,
    private readonly owner: Required<Owner>,
    manifest: Declared<unknown> | undefined,
    private readonly entry: MarketplaceEntry | undefined,
  ) {
    this.manifests = [manifest ?? [], entry?.declared ?? []].flat();
  }

  agents(): Agent[] {
    const agents = this.insteadOfDefault("agents").flatMap((path) => agentsIn(this.reader, path, this.owner));
    return distinctBy(agents, ({ path }) => path);
  }

  /** Skills and commands. Below `.claude/skills`, a `SKILL.md` at the root is the project's own skill. */
  skills(isSkillFolder = false): Skill[] {
    const { reader, root, owner } = this;
    const listed = this.listed("skills");
    const picksItsOwn = this.entry?.isShared && listed.some((path) => path !== root && reader.tree.has(path));
    const isOneSkill = !isSkillFolder && listed.length === 0 && !reader.tree.has(joined(root, "skills"));
    const alone = (path: string): Skill[] => skillsIn(reader, path, owner, reader.tree.find(joined(path, "SKILL.md")));
    const files = [
      ...this.insteadOfDefault("commands").flatMap((path) => commandsIn(reader, path, owner)),
      ...(picksItsOwn ? listed : this.besideDefault("skills", "skills")).flatMap((path) =>
        skillsIn(reader, path, owner),
      ),
      ...(isOneSkill ? [root] : listed).flatMap(alone).map((skill) => ({ ...skill, name: skill.alias ?? skill.name })),
    ];
    const inline = this.declared("commands").flatMap(membersOf);
    reader.tree.spend(inline.length);
    return [...distinctBy(files, ({ path }) => path), ...inline.flatMap(([name, it]) => this.inlineCommand(name, it))];
  }

  /** A command that the manifest defines. Its `allowedTools` replace those of its text. */
  private inlineCommand(key: string, definition: Declared<unknown>): Skill[] {
    const { reader, root, owner } = this;
    const name = `${owner.plugin}:${key}`;
    const { file } = definition.document;
    const [source, content] = ["source", "content"].map((field) => asText(below(definition, field))?.value);
    const files = source === undefined ? [] : reader.tree.find(joined(root, source));
    const placed = { ...owner, name, kind: "command", file, path: file, id: "" } as const;
    const skills = [
      ...files.flatMap((found) => skillAt(reader, "command", found, owner, name)),
      ...(content === undefined ? [] : [readSkill(placed, content)]),
    ];
    const grants = below(definition, "allowedTools");
    return skills
      .filter((skill) => "name" in skill)
      .map((skill) => ({
        ...skill,
        id: digestOf([skill.id, canonical(definition.value)]),
        allowedTools: isSet(grants) ? readToolList(grants) : skill.allowedTools,
      }));
  }

  hooks(): Pick<Plugin, "hooks" | "modules" | "dropped"> {
    const files = this.besideDefault("hooks", PLUGIN_HOOKS)
      .flatMap((path) => this.reader.tree.find(path))
      .flatMap((found) => this.reader.parse<Found, Document>("hooks", found, readHooksFile));
    const dropped = files.flatMap(droppedRepeats);
    const events = [...files.map((file) => declaredAt(file, "hooks")), ...this.declared("hooks").filter(isMap)];
    const modules = files.map((file) => declaredAt(file, "modules")).filter(isSet);
    return { hooks: events.flatMap((each) => readHooks(each, dropped)), modules, dropped };
  }

  servers(): Server[] {
    const { folder } = this.owner;
    const paths = this.besideDefault("mcpServers", ".mcp.json");
    // A bundle is an archive that holds a server, so the bundle's id or its URL stands for the server.
    const bundles = this.declared("mcpServers").filter(isText).filter(isBundle);
    const bundled = bundles.map((bundle) => {
      const value = { command: bundle.value, bundle: this.reader.tree.find(joined(this.root, bundle.value))[0]?.id };
      return { folder, name: bundle.value, definition: { ...bundle, value } };
    });
    return [
      ...this.documents(paths.filter((value) => !isBundle({ value }))).flatMap((file) => readServerFile(folder, file)),
      ...this.declared("mcpServers").flatMap((inline) => readServers(folder, inline)),
      ...bundled,
    ];
  }

  programs(): PluginProgram[] {
    const servers = this.documents(this.besideDefault("lspServers", ".lsp.json")).map((file) => declaredAt(file));
    const monitors = [...this.declared("monitors"), ...this.declared("experimental", "monitors")];
    const listed = monitors.filter(isText).map(({ value }) => joined(this.root, value));
    const inFiles = [...new Set([joined(this.root, "monitors/monitors.json"), ...listed])]
      .flatMap((path) => this.reader.tree.find(path))
      .flatMap((found) => this.reader.parse<Found, Document>("monitors", found, readMonitorsFile))
      .flatMap((file) => itemsOf(declaredAt(file)));
    return [
      ...[...servers, ...this.declared("lspServers")]
        .flatMap((map) => readServers("", map))
        .map(({ name, definition }) => ({ kind: "language server" as const, name, definition })),
      ...[...inFiles, ...monitors]
        .filter(isMap)
        .map((definition) => ({ kind: "monitor" as const, name: String(definition.value.name ?? ""), definition })),
    ].filter(({ definition }) => typeof definition.value.command === "string");
  }

  settings(): Declared<unknown>[] {
    const files = this.documents([joined(this.root, "settings.json")]).map((file) => declaredAt(file));
    return [...files, ...this.declared("settings")]
      .flatMap((settings) => PLUGIN_SETTINGS_KEYS.map((key) => below(settings, key)))
      .filter(isSet);
  }

  scripts(): Plugin["scripts"] {
    const { tree } = this.reader;
    const workflows = this.insteadOfDefault("workflows").flatMap((path) => tree.find(path, WORKFLOWS));
    return { bin: tree.find(joined(this.root, "bin"), EVERYTHING), workflows };
  }

  /** The value of a key in each manifest, and the items of those that are lists. */
  private declared(...key: string[]): Declared<unknown>[] {
    return this.manifests.flatMap((manifest) => [below(manifest, ...key), ...itemsOf(below(manifest, ...key))]);
  }

  private listed(key: string): string[] {
    return this.declared(key)
      .filter(isText)
      .map(({ value }) => joined(this.root, value));
  }

  private besideDefault(key: string, path: string): string[] {
    return [...new Set([joined(this.root, path), ...this.listed(key)])];
  }

  private insteadOfDefault(key: string): string[] {
    const [first] = this.manifests;
    const isReplaced = first && this.listed(key).length > 0 && isSet(below(first, key));
    return isReplaced ? [...new Set(this.listed(key))] : this.besideDefault(key, key);
  }

  private documents(paths: string[]): Document[] {
    return paths.flatMap((path) => this.reader.json(path));
  }
}

const isBundle = ({ value }: { value: string }): boolean => /\.(mcpb|dxt)$/.test(value);

/** Unlike settings, this file may not start with a byte order mark. One malformed guard voids all of it. */
function readHooksFile({ file }: Found, text: string): Document | Skipped {
  if (text.startsWith("\uFEFF")) return { file, fault: { line: 1, reason: say`it starts with a byte order mark` } };
  const { document, fault: syntaxFault } = readJson(file, text);
  const fault = syntaxFault ?? asFault(document, hooksError(document.data, []));
  return fault ? { file, fault } : document;
}

function readMonitorsFile({ file }: Found, text: string): Document | Skipped {
  const { document, fault } = readJson(file, text, Array.isArray);
  return fault ? { file, fault } : document;
}
