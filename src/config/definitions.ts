import { listed, type Prose, say } from "../base/prose";
import { newlinesIn } from "../base/text";
import { FILE_BYTES, IGNORED_IN_PLUGIN_AGENTS, isAgentName, MEMORY_SCOPES, TRUE_SPELLINGS } from "../facts/definitions";
import { MODES } from "../facts/modes";
import { FREE_FORM_KEYS } from "../facts/schema/hooks";
import { object, onlyIf } from "../facts/schema/shape";
import { DEFAULT_AGENT } from "../facts/tools";
import { asText, type Declared, type Document, declaredAt, isText, itemsOf } from "./document";
import { misfitFault } from "./faults";
import { frontmatterOf, readMarkdown } from "./frontmatter";
import { hooksMisfit, readHooks } from "./hooks";
import { readServers } from "./servers";
import { readMode } from "./settings";
import type { Agent, Dropped, Fault, RuleText, Skill, Skipped, Source } from "./types";

/** A definition's file, and the name that its place gives it: `g:c` for `commands/g/c.md`. */
type Placed = Source & { name: string; plugin?: string };

/** Commas and spaces separate the entries of a tool list, outside parentheses. */
export const splitToolList = (list: string): string[] =>
  (list.match(/(?:\([^)]*\)?|[^ ,(]+)+/g) ?? []).map((entry) => entry.trim()).filter(Boolean);

/** A `*` among the entries stands for the whole list. */
export function readToolList(list: Declared<unknown>): RuleText[] {
  const items = [list, ...itemsOf(list)].filter(isText);
  const entries = items.flatMap((item) => splitToolList(item.value).map((value) => ({ ...item, value })));
  const star = entries.find(({ value }) => value === "*");
  return star ? [star] : entries;
}

function guardFault(document: Document): Fault | undefined {
  const hooksAreKeyed = object({ hooks: onlyIf(Boolean, object({})) });
  return misfitFault(document, hooksAreKeyed(document.data) ?? hooksMisfit(document.data, FREE_FORM_KEYS.frontmatter));
}

/** In a plugin, a `name` replaces only the last part of the name that the file's place gives. */
const renamed = (placed: string, name: string): string => placed.slice(0, placed.lastIndexOf(":") + 1) + name;

export function readAgent({ file, ...placed }: Placed, text: string): Agent | Skipped {
  const read = readMarkdown(file, text, FILE_BYTES.agent);
  if ("file" in read) return read;
  const { fault, ...markdown } = read;
  const at = (key: string): Declared<unknown> => declaredAt(markdown.document, key);
  const name = asText(at("name"))?.value;
  const memory = asText(at("memory"));
  const dropped: Dropped[] = [];
  const drop = (key: string, why: Prose): void => {
    if (at(key).value) dropped.push({ at: at(key), what: say`this agent's ${key}`, why });
  };
  if (!MEMORY_SCOPES.includes(memory?.value ?? "")) drop("memory", say`it must be one of ${listed(MEMORY_SCOPES)}`);
  const agent: Agent = {
    ...placed,
    ...markdown,
    description: asText(at("description"))?.value ?? "",
    tools: at("tools").value === undefined ? undefined : readToolList(at("tools")),
    disallowedTools: readToolList(at("disallowedTools")),
    memory: memory && MEMORY_SCOPES.includes(memory.value) ? memory : undefined,
    hooks: [],
    servers: [],
    dropped,
  };
  // A plugin's agent needs no frontmatter.
  if (placed.plugin) {
    for (const key of IGNORED_IN_PLUGIN_AGENTS) drop(key, say`an agent in a plugin cannot set it`);
    return name ? { ...agent, name: renamed(placed.name, name) } : agent;
  }

  const skipped = (key: string, reason: Prose): Skipped => ({
    file,
    fault: fault ?? { line: markdown.document.lineOf([key]), reason },
  });
  if (!frontmatterOf(text)) return skipped("", say`it has no frontmatter between two ${"---"} lines at its very start`);
  if (!name) return skipped("name", say`it has no ${"name"} that is a string`);
  if (!isAgentName(name)) return skipped("name", say`its name starts with a dash, holds a colon or is too long`);
  if (!agent.description) return skipped("description", say`it has no ${"description"} that is a string`);
  const brokenGuard = guardFault(markdown.document);
  if (brokenGuard) return { file, fault: brokenGuard };
  const mode = readMode(at("permissionMode"));
  if (!mode) drop("permissionMode", say`it must be one of ${listed(MODES)}`);
  return {
    ...agent,
    name,
    mode,
    hooks: readHooks(at("hooks"), dropped),
    servers: itemsOf(at("mcpServers")).flatMap((servers) => readServers(placed.folder, servers)),
  };
}

export function readSkill({ file, ...placed }: Placed & Pick<Skill, "kind">, text: string): Skill | Skipped {
  const markdown = readMarkdown(file, text, FILE_BYTES[placed.kind]);
  if ("file" in markdown) return markdown;
  const at = (key: string): Declared<unknown> => declaredAt(markdown.document, key);
  const fault = markdown.fault ?? guardFault(markdown.document);
  const alias = placed.kind === "skill" ? asText(at("name"))?.value : undefined;
  const limits = at("disallowed-tools");
  const isHidden = at("disable-model-invocation").value;
  const dropped: Dropped[] = [];
  return {
    ...placed,
    ...markdown,
    fault,
    dropped,
    alias: alias && placed.plugin ? renamed(placed.name, alias) : alias,
    description: asText(at("description"))?.value ?? "",
    hooks: fault ? [] : readHooks(at("hooks"), dropped),
    allowedTools: fault ? [] : readToolList(at("allowed-tools")),
    disallowedTools: readToolList(limits.value === undefined || limits.value === null ? at("disallowedTools") : limits),
    modelMayInvoke: typeof isHidden === "object" || !TRUE_SPELLINGS.includes(String(isHidden).trim().toLowerCase()),
    forkedAs: readFork(markdown.document),
    injected: injectedCommands(markdown.body, markdown.bodyLine),
  };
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
