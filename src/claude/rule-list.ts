// One list of rules as sets of calls, tool by tool.
import { groupBy, idOf, once, remember, rememberPair } from "../base/collections";
import { digestOf } from "../base/json";
import { LIMITS } from "../base/limits";
import type { Declared, Document } from "../config/document";
import type { RuleText } from "../config/types";
import { type Exceptions, except, folderPattern, type Glob, parseGlob, pathPattern } from "../engine/patterns/path";
import { EVERYTHING, literal, matches, type Pattern } from "../engine/patterns/pattern";
import { PatternSet } from "../engine/patterns/pattern-set";
import { TOOLS } from "../facts/tools";
import { resolveLinks } from "../source/links";
import { absolutePath, HOME, isWithin, PROJECT } from "./places";
import { isMcpTool, type ListName, parseRule, type Rule } from "./rules";

/** A set of calls, and the line that brings it in. A built-in one has no `source`. */
export interface Clause {
  pattern: Pattern;
  source?: Declared<string>;
  /** It stands for a rule with no specifier, such as bare `Bash`. */
  isWholeTool?: boolean;
  /** The nearest later `!` rule, which may carve an exception out of it. */
  exception?: RuleText;
  /** The link that the rule names, when this clause is for the link's target. */
  link?: string;
  /** The additional directory, when this clause repeats a relative guard there. */
  directory?: string;
}

export type Clauses = PatternSet<Clause>;
export const NO_CLAUSES: Clauses = new PatternSet([]);

/** What a rule's meaning depends on, beside its text. */
export interface RuleContext {
  cwd: string;
  directories: readonly string[];
  links: ReadonlyMap<string, string>;
  variables?: ReadonlyMap<string, string>;
  /** The person's own settings, in which `/path` starts from `~/.claude`. */
  userFiles?: readonly Document[];
}

/** The MCP tools share one channel, whose subject is the tool's name. */
export const MCP = "mcp";

/** What `scoped` takes to give the rules on one input field of a tool. */
export const parameterScope = (tool: string, parameter: string): string => `${tool}(${parameter})`;

type Parsed<Form extends Rule["form"]> = Extract<Rule, { form: Form }> & { source: RuleText };

export const WHOLE_TOOL: Pattern = { ...EVERYTHING, key: "whole tool" };

/** The folder that a path rule starts from, and the rest of it. */
function anchor(specifier: string, cwd: string): { root: string; rest: string } {
  if (specifier.startsWith("//")) return { root: "", rest: specifier.slice(1) };
  if (specifier.startsWith("~/")) return { root: HOME, rest: specifier.slice(1) };
  return { root: cwd, rest: specifier.replace(/^\.\//, "") };
}

export function pathRulePattern(specifier: string, cwd: string, isGuard = false, exceptions?: Exceptions): Pattern {
  const { root, rest } = anchor(specifier, cwd);
  return pathPattern(root, parseGlob(rest, isGuard), exceptions);
}

export class RuleList {
  private readonly sets = new Map<string, Clauses>();

  constructor(
    readonly texts: readonly RuleText[],
    private readonly name: ListName,
    private readonly context: RuleContext,
  ) {}

  private readonly groups = once(() => {
    const { texts, name, context } = this;
    const rules = texts.map((source) => Object.assign(parseRule(source.value, name, context.variables), { source }));
    return groupBy(rules, (rule) =>
      rule.form === "parameter" ? parameterScope(rule.tool, rule.name) : "tool" in rule ? rule.tool : rule.form,
    );
  });

  private parsed<Form extends Rule["form"]>(form: Form, tool: string = form): Parsed<Form>[] {
    return (this.groups().get(tool) ?? []) as Parsed<Form>[];
  }

  private set(key: string, make: () => Clause[]): Clauses {
    return remember(this.sets, key, () => {
      const clauses = make();
      return clauses.length > 0 ? new PatternSet(clauses) : NO_CLAUSES;
    });
  }

  /** The rules that name all of `tool`, or any MCP tools. */
  whole(tool: string): Clauses {
    if (!this.groups().has("tools")) return NO_CLAUSES;
    return this.set(`whole ${tool}`, () =>
      this.parsed("tools").flatMap(({ pattern, source, isStarred }): Clause[] => {
        if (tool === MCP) return isMcpTool(pattern.prefix) || !pattern.isLiteral ? [{ pattern, source }] : [];
        if (!matches(pattern, tool)) return [];
        const staysInside = isStarred && this.name === "allow" && TOOLS.get(tool)?.subject?.kind === "path";
        if (!staysInside) return [{ pattern: WHOLE_TOOL, source, isWholeTool: true }];
        return [this.context.cwd, ...this.context.directories].map((path) => ({
          pattern: folderPattern(path),
          source,
        }));
      }),
    );
  }

  /** The rules with a specifier, such as `Bash(git *)` or `Edit(/src/**)`. */
  scoped(tool: string): Clauses {
    if (!this.groups().has(tool)) return NO_CLAUSES;
    return this.set(tool, () =>
      tool === "Read" || tool === "Edit" ? this.pathClauses(tool) : this.parsed("calls", tool),
    );
  }

  /** The commands that rules spell out whole: `x` for `Bash(x)` and for `Bash(x:*)`, but not for `Bash(x *)`. */
  exactCommands(): Clauses {
    if (!this.groups().has("Bash")) return NO_CLAUSES;
    return this.set("exact", () =>
      this.parsed("calls", "Bash").flatMap(({ pattern, source }) =>
        pattern.isLiteral || source.value.endsWith(":*)") ? { pattern: literal(pattern.prefix), source } : [],
      ),
    );
  }

  /**
   * A guard that is relative to the working directory also holds in each additional one.
   * A `!` rule carves out of the earlier relative rules, and of no others.
   */
  private pathClauses(tool: string): Clause[] {
    const isGuard = this.name !== "allow";
    const directories = this.context.directories
      .slice(0, LIMITS.guardedDirectories)
      .map((path) => path.replace(/\/$/, ""));
    const clauses: Clause[] = [];
    let exceptions: Exceptions | undefined;
    let exception: RuleText | undefined;
    for (const { specifier, source } of this.parsed("paths", tool).toReversed()) {
      if (specifier.startsWith("!")) {
        exceptions = except(parseGlob(specifier.slice(1), isGuard), exceptions);
        exception = source;
      } else if (/^~?\//.test(specifier)) {
        const root = this.context.userFiles?.includes(source.document) ? `${HOME}/.claude` : this.context.cwd;
        clauses.push({ pattern: pathRulePattern(specifier, root, isGuard), source });
        if (isGuard && this.context.links.size > 0) clauses.push(...this.behindLink(specifier, source));
      } else {
        for (const directory of [...(isGuard ? directories : []), undefined]) {
          const pattern = pathRulePattern(specifier, directory ?? this.context.cwd, isGuard, exceptions);
          clauses.push({ pattern, source, exception, directory });
        }
      }
    }
    return clauses.reverse();
  }

  /** An anchored guard whose leading folders pass through a link also guards the link's target. */
  private behindLink(specifier: string, source: RuleText): Clause[] {
    const { root, rest } = anchor(specifier, this.context.cwd);
    const [, named = "", wild = ""] = /^((?:\/[^/*?[\\]+(?=\/|$))*)(.*)$/s.exec(rest) ?? [];
    const target = followLinks(root + named, this.context.links);
    if (target === root + named) return [];
    const glob: Glob = parseGlob(wild, true);
    const pattern = glob.tokens.length > 0 ? pathPattern(target.replace(/\/$/, ""), glob) : folderPattern(target);
    return [{ pattern, source, link: (root + named).slice(PROJECT.length + 1) }];
  }
}

const lists = new WeakMap<readonly RuleText[], Map<string, RuleList>>();
const linkKeys = new WeakMap<RuleContext["links"], string>();

/** The rules of several files as one list. Equal arguments give the same object, so what did not change is parsed once. */
export function sharedList(files: readonly (readonly RuleText[])[], name: ListName, context: RuleContext): RuleList {
  const [first = [], ...others] = files.filter((texts) => texts.length > 0);
  const { cwd, directories, links, variables = [] } = context;
  const linkKey = name === "allow" ? "" : remember(linkKeys, links, () => digestOf([...links]));
  const key = JSON.stringify([name, cwd, directories, linkKey, [...variables], others.map(idOf)]);
  return rememberPair(lists, first, key, () => new RuleList(first.concat(...others), name, context));
}

/** Where an absolute path leads, through the repository's links. */
export function followLinks(path: string, links: ReadonlyMap<string, string>): string {
  if (links.size === 0 || !isWithin(PROJECT, path)) return path;
  const target = resolveLinks(path.slice(PROJECT.length + 1), links);
  return target === undefined ? path : absolutePath(target, PROJECT);
}
