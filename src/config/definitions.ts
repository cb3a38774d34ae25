import { listOf, stringOf } from "../base/json";
import { listed, type Prose, say } from "../base/prose";
import { newlinesIn } from "../base/text";
import { FILE_BYTES, IGNORED_IN_PLUGIN_AGENTS, isAgentName, MEMORY_SCOPES, TRUE_SPELLINGS } from "../facts/definitions";
import { MODES } from "../facts/modes";
import { FREE_FORM_KEYS } from "../facts/schema/hooks";
import { object, onlyIf } from "../facts/schema/shape";
import { DEFAULT_AGENT } from "../facts/tools";
import { asText, type Declared, type Document, declaredAt, isText, itemsOf } from "./document";
import { asFault } from "./faults";
import { frontmatterOf, type Markdown, readMarkdown } from "./frontmatter";
import { hooksError, readHooks } from "./hooks";
import { readServers } from "./servers";
import { readMode } from "./settings";
import type { Agent, Definition, Fault, RuleText, Skill, Skipped, Source } from "./types";

/** A definition's file, and the name that its place gives it: `g:c` for `commands/g/c.md`. */
type Placed = Source & { name: string; plugin?: string };

/** Commas and spaces separate the entries of a tool list, outside parentheses. */
export const splitToolList = (list: string): string[] =>
  (list.match(/(?:\([^)]*\)?|[^ ,(]+)+/g) ?? []).map((entry) => entry.trim()).filter(Boolean);

/** A `*` among the entries stands for the whole list. */
export function readToolList(list: Declared<unknown>): RuleText[] {
  if (list.value === undefined) return [];
  const items = [list, ...itemsOf(list)].filter(isText);
  const entries = items.flatMap(({ value, document, path }) =>
    splitToolList(value).map((entry) => ({ value: entry, document, path })),
  );
  const star = entries.find(({ value }) => value === "*");
  return star ? [star] : entries;
}

const HOOKS_ARE_KEYED = object({ hooks: onlyIf(Boolean, object({})) });

function guardFault(document: Document): Fault | undefined {
  return asFault(document, HOOKS_ARE_KEYED(document.data) ?? hooksError(document.data, FREE_FORM_KEYS.frontmatter));
}

/** In a plugin, a `name` replaces only the last part of the name that the file's place gives. */
const renamed = (placed: string, name: string): string => placed.slice(0, placed.lastIndexOf(":") + 1) + name;

/** What agents and skills share. Its fields are spelled out, since spreading them costs more than parsing the file. */
function definitionOf({ folder, path, id, name, plugin }: Placed, markdown: Markdown): Definition {
  const { document, body, bodyLine, cutAt } = markdown;
  const description = stringOf(document.data.description);
  return {
    folder,
    path,
    id,
    name,
    plugin,
    document,
    body,
    bodyLine,
    cutAt,
    description,
    hooks: [],
    disallowedTools: [],
    dropped: [],
  };
}

export function readAgent(placed: Placed, text: string): Agent | Skipped {
  const { file } = placed;
  const markdown = readMarkdown(file, text, FILE_BYTES.agent);
  if ("file" in markdown) return markdown;
  const at = (key: string): Declared<unknown> => declaredAt(markdown.document, key);
  const name = asText(at("name"))?.value;
  const memory = asText(at("memory"));
  const agent: Agent = Object.assign(definitionOf(placed, markdown), {
    tools: at("tools").value === undefined ? undefined : readToolList(at("tools")),
    disallowedTools: readToolList(at("disallowedTools")),
    memory: memory && MEMORY_SCOPES.includes(memory.value) ? memory : undefined,
    servers: [],
  });
  const drop = (key: string, why: () => Prose): void => {
    if (at(key).value) agent.dropped.push({ at: at(key), what: say`this agent's ${key}`, why: why() });
  };
  if (!agent.memory) drop("memory", () => say`it must be one of ${listed(MEMORY_SCOPES)}`);
  // A plugin's agent needs no frontmatter.
  if (placed.plugin) {
    for (const key of IGNORED_IN_PLUGIN_AGENTS) drop(key, () => say`an agent in a plugin cannot set it`);
    return name ? Object.assign(agent, { name: renamed(placed.name, name) }) : agent;
  }

  const skipped = (key: string, reason: Prose): Skipped => ({
    file,
    fault: markdown.fault ?? { line: markdown.document.lineOf([key]), reason },
  });
  if (!frontmatterOf(text)) return skipped("", say`it has no frontmatter between two ${"---"} lines at its very start`);
  if (!name) return skipped("name", say`it has no ${"name"} that is a string`);
  if (!isAgentName(name)) return skipped("name", say`its name starts with a dash, holds a colon or is too long`);
  if (!agent.description) return skipped("description", say`it has no ${"description"} that is a string`);
  const brokenGuard = guardFault(markdown.document);
  if (brokenGuard) return { file, fault: brokenGuard };
  const mode = readMode(at("permissionMode"));
  if (!mode) drop("permissionMode", () => say`it must be one of ${listed(MODES)}`);
  return Object.assign(agent, {
    name,
    mode,
    hooks: readHooks(at("hooks"), agent.dropped),
    servers: itemsOf(at("mcpServers")).flatMap((servers) => readServers(placed.folder, servers)),
  });
}

export function readSkill(placed: Placed & Pick<Skill, "kind">, text: string): Skill | Skipped {
  const { file, kind } = placed;
  const markdown = readMarkdown(file, text, FILE_BYTES[kind]);
  if ("file" in markdown) return markdown;
  const at = (key: string): Declared<unknown> => declaredAt(markdown.document, key);
  const fault = markdown.fault ?? guardFault(markdown.document);
  const alias = kind === "skill" ? asText(at("name"))?.value : undefined;
  const limits = at("disallowed-tools");
  const isHidden = at("disable-model-invocation").value;
  // Commands and a plugin's skills ignore `paths`.
  const paths = kind === "skill" && !placed.plugin ? listOf(at("paths").value).filter(Boolean).map(String) : [];
  const definition = definitionOf(placed, markdown);
  return Object.assign(definition, {
    kind,
    fault,
    alias: alias && placed.plugin ? renamed(placed.name, alias) : alias,
    hooks: fault ? [] : readHooks(at("hooks"), definition.dropped),
    allowedTools: fault ? [] : readToolList(at("allowed-tools")),
    disallowedTools: readToolList(limits.value === undefined || limits.value === null ? at("disallowedTools") : limits),
    modelMayInvoke: typeof isHidden === "object" || !TRUE_SPELLINGS.includes(String(isHidden).trim().toLowerCase()),
    paths: paths.every((path) => path === "**") ? [] : paths,
    forkedAs: readFork(markdown.document),
    injected: injectedCommands(markdown.body, markdown.bodyLine),
  });
}

function readFork(document: Document): Declared<string> | undefined {
  const context = declaredAt(document, "context");
  if (context.value !== "fork") return undefined;
  return asText(declaredAt(document, "agent")) ?? { ...context, value: DEFAULT_AGENT };
}

/** A `!` fence counts anywhere. An inline command counts after white space, unless a code span holds its `!`. */
function injectedCommands(body: string, bodyLine: number): Skill["injected"] {
  if (!body.includes("!")) return [];
  const blanked = (span: string, at: number): string =>
    body[at - 1] === "!" || body[at - 1] === "`" ? span : `\`${" ".repeat(span.length - 2)}\``;
  const inline = body.replace(/`[^`\n]+`/g, blanked).matchAll(/(?<!\S)!`([^`]+)`/g);
  const matches = [...body.matchAll(/```!([\s\S]*?)```/g), ...inline].sort((a, b) => a.index - b.index);
  let line = bodyLine;
  return matches.flatMap((match, index) => {
    line += newlinesIn(body.slice(matches[index - 1]?.index ?? 0, match.index));
    const command = match[1]?.trim();
    return command ? [{ command, line }] : [];
  });
}
