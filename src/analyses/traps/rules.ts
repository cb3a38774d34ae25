// Rules that match nothing, or other paths than their author meant.
import { once, rememberPair } from "../../base/collections";
import { ours, type Prose, say } from "../../base/prose";
import { channelNamed } from "../../claude/channels";
import { type ListName, parseRule, splitRule, whyDead } from "../../claude/rules";
import { placeOf } from "../../config/document";
import { withoutPlaceholders } from "../../config/launches/placeholders";
import { listingOf } from "../../config/places";
import type { RuleText } from "../../config/types";
import { RETIRED_TOOLS, TOOL_ALIASES, TOOLS } from "../../facts/tools";
import { SYSTEM_FOLDER } from "../../facts/traps";
import { pathsWithin } from "../../source/changed-paths";
import type { Snapshot } from "../../source/snapshot";
import { inOwnNotation, whyMistaken } from "./notations";
import { meantBy, swap } from "./suggestions";
import { type Context, type Trap, widening } from "./trap";

export type Lists = Partial<Record<ListName, readonly RuleText[]>>;

const LISTS = ["allow", "ask", "deny"] as const;

/** One spelling for `Bash(x:*)` and `Bash(x *)`, and for `Read(./x)` and `Read(x)`. */
export function spellingOf({ value }: Pick<RuleText, "value">): string {
  const spaced = value.endsWith(":*)") ? value.replace(/^([^*]*[^* ]):\*\)$/, "$1 *)") : value;
  return spaced.includes("(./") ? spaced.replace(/^(?!Bash)(\w+\()\.\//, "$1") : spaced;
}

const added = new WeakMap<readonly RuleText[], WeakMap<readonly RuleText[], readonly RuleText[]>>();

/** The rules that `former` lacks, in any spelling. */
export function newRules(rules: readonly RuleText[] = [], former: readonly RuleText[] = []): readonly RuleText[] {
  if (former.length === 0) return rules;
  return rememberPair(added, rules, former, () => {
    const known = new Set(former.map(spellingOf));
    return rules.filter((rule) => !known.has(spellingOf(rule)));
  });
}

/** The rules to look at. On the base, those are only the ones that are traps on the head. */
export const rulesToCheck = (rules: readonly RuleText[], { only }: Context): readonly RuleText[] =>
  only ? rules.filter((rule) => only.has(spellingOf(rule))) : rules;

export const toolMeantBy = (name: string): string | undefined =>
  meantBy(name, [...TOOLS.keys(), ...TOOL_ALIASES.keys()]);

/** Comments, leftovers from older releases, and `rm -rf /*:*`, whose star is meant for the shell. */
function isDeliberateOrHarmless({ value }: RuleText): boolean {
  const { tool, specifier = "*" } = splitRule(value);
  const isLeftover = RETIRED_TOOLS.includes(tool) && (tool !== "MultiEdit" || specifier === "*");
  return isLeftover || /^(?:\/\/|#|--|$)|^Bash\(rm [^*]*\/\*:\*\)$/.test(value) || withoutPlaceholders(value) !== value;
}

/** The rule with the usual slips in its specifier put right. */
function tidiedRule(tool: string, specifier: string): string {
  const { subject, ruleTool } = channelNamed(tool === "MultiEdit" ? "Edit" : tool);
  if (subject === "path")
    return `${ruleTool}(${specifier.replace(/^\$\{?HOME\}?\//, "~/").replace(/^\$\{?CLAUDE_PROJECT_DIR\}?/, "")})`;
  if (subject === "command")
    return `${tool}(${specifier
      .replace(/\*:\*$/, "*")
      .replace(/ ?:\*/g, " *")
      .trim()})`;
  if (subject === "host") return `${tool}(domain:${specifier.replace(/^(?:domain: ?)?(?:\w+:\/\/)?|\/\**$/g, "")})`;
  return /^(?:domain:)?\*$/.test(specifier) ? tool : `${tool}(${specifier})`;
}

export const whyUseless = (rule: string, list: ListName): Prose | undefined =>
  whyDead(rule, list) ?? whyMistaken(rule, list);

/** The working rule that a dead one was meant to be, if that is plain. */
function repaired(text: string, list: ListName): string | undefined {
  const { tool, specifier } = splitRule(
    text
      .trim()
      .replace(/^(\w+) \(/, "$1(")
      .replace(/^(\w+):\*$/, "$1"),
  );
  const name = TOOLS.has(tool) || RETIRED_TOOLS.includes(tool) ? tool : (toolMeantBy(tool) ?? tool);
  const meant = specifier === undefined ? undefined : splitRule(inOwnNotation(`${name}(${specifier})`, list)).specifier;
  const rule = meant === undefined ? name : tidiedRule(name, meant);
  return whyUseless(rule, list) ? undefined : rule;
}

interface Mistake {
  kind: Trap["kind"];
  what: Prose;
  meant?: string;
}

function deadRule({ value }: RuleText, list: ListName): Mistake | undefined {
  const why = whyUseless(value, list);
  const verb = ours({ allow: "approves", ask: "holds", deny: "stops" }[list]);
  return why && { kind: "dead-rule", what: say`${verb} nothing: ${why}`, meant: repaired(value, list) };
}

const isAtTop = (snapshot: Snapshot, name: string): boolean => pathsWithin(listingOf(snapshot).paths, name).length > 0;

function singleSlash({ value }: RuleText, { model }: Context): Mistake | undefined {
  const { tool, specifier = "" } = splitRule(value);
  const [, folder] = (tool === "Read" || tool === "Edit" ? SYSTEM_FOLDER.exec(specifier) : null) ?? [];
  if (!folder || isAtTop(model.config.snapshot, folder)) return undefined;
  const what = say`names ${folder} inside the project, not ${`/${folder}`}: an absolute path starts with two slashes`;
  return { kind: "single-slash", what, meant: `${tool}(/${specifier})` };
}

const LIFTS_GUARD = say` The path that it literally names then loses its guard, which counts as a widening.`;

export function ruleTraps(lists: Lists, context: Context, former: Lists = {}): Trap[] {
  return LISTS.flatMap((list) => {
    const present = once(() => new Set(lists[list]?.map(spellingOf)));
    return rulesToCheck(newRules(lists[list], former[list]), context).flatMap((rule): Trap[] => {
      const mistake = deadRule(rule, list) ?? singleSlash(rule, context);
      if (!mistake || isDeliberateOrHarmless(rule)) return [];
      const { kind, what, meant } = mistake;
      const message = say`The ${ours(list)} rule ${rule.value} ${what}.`;
      const trap = { kind, ...placeOf(rule), about: `${list} ${spellingOf(rule)}`, rule: spellingOf(rule), message };
      if (meant === undefined) return [{ ...trap, advice: say`Rewrite it or remove it.` }];
      if (!present().has(spellingOf({ value: meant }))) {
        const widens =
          list === "allow" ? widening(true) : parseRule(rule.value, list).form === "paths" ? LIFTS_GUARD : [];
        return [{ ...trap, advice: say`Write ${meant}.${widens}`, edit: swap(rule.value, meant) }];
      }
      // With both slashes and one, its author knows the difference.
      return kind === "single-slash" ? [] : [{ ...trap, advice: say`Remove it: ${meant} is already in the list.` }];
    });
  });
}
