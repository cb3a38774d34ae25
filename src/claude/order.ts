// The evaluation order, written once: a principal's permissions become one table for each channel.
import { rememberPair } from "../base/collections";
import { PatternSet } from "../engine/patterns/pattern-set";
import { type Row, Table } from "../engine/table";
import { SEARCH_TOOLS, TOOLS } from "../facts/tools";
import { ALL_CALLS, documentationHosts, editCommands, protectedPaths, readOnlyCommands } from "./built-in";
import type { Channel } from "./channels";
import { type Decision, levelOf, type StepName } from "./decision";
import type { Permissions } from "./permissions";
import { type Clause, type Clauses, NO_CLAUSES, type RuleList } from "./rule-list";
import type { Session } from "./session";
import { subjectsOf } from "./subjects";
import { hasTool, withheld } from "./tool-limits";

/** The first step that holds a call decides it. A channel has the same steps under every configuration. */
export interface Step extends Row<Clause> {
  name: StepName;
  /** Before `dontAsk` has its say, unlike the level. */
  decision: Decision;
}

export type Order = Table<Step>;

/** The sets of calls in the steps with these names. */
export const setsOf = ({ rows }: Order, ...names: StepName[]): Clauses[] =>
  rows.flatMap(({ name, sets }) => (names.includes(name) ? sets : []));

/** Any broad guard reaches into these steps, but a call found there tells little about why the guard mattered. */
const LAST_RESORTS: readonly StepName[] = ["memory", "harmless", "protected"];

const whole = (lists: RuleList[], tool: string): Clauses[] => lists.map((list) => list.whole(tool));
const scoped = (lists: RuleList[], tool: string): Clauses[] => lists.map((list) => list.scoped(tool));

/** Glob and Grep stand in for Bash: they exist where the session lacks it, or an agent lists them without it. */
function yieldsToBash(tool: string, { actor: { limits }, lists }: Permissions): boolean {
  if (!SEARCH_TOOLS.includes(tool) || limits.searchTools?.includes(tool)) return false;
  if (whole(lists.deny, "Bash").some((set) => set !== NO_CLAUSES)) return false;
  return hasTool(limits, "Bash") || !limits.only;
}

/** An ask rule that spells a command out comes before a deny rule that matches it only by a wildcard. */
function asksOverDeny(permissions: Permissions): Clauses | false {
  const denied = scoped(permissions.lists.deny, "Bash");
  const clauses = permissions.lists.ask
    .flatMap((list) => list.exactCommands().items)
    .filter(
      ({ pattern: { prefix } }) =>
        denied.some((set) => set.find(prefix)) && permissions.exactGuard([prefix])?.step === "ask",
    );
  return clauses.length > 0 && new PatternSet(clauses);
}

const asksByGuards = new WeakMap<Session, Map<string, Clauses | false>>();
const shared = new WeakMap<Session, Map<string, Order>>();

/** Principals that a channel treats alike get the same object, so that a question about it is asked once. */
export function compile(channel: Channel, permissions: Permissions): Order {
  const { session, actor, mode, hasClassifier } = permissions;
  const build = (): Order => new Table(stepsOf(channel, permissions), subjectsOf(channel));
  if (actor.allow || actor.deny) return build();
  // Monitor follows Bash's rules, if there is a Bash.
  const tools = channel.tool === "Monitor" ? ["Monitor", "Bash"] : [channel.tool];
  const lacking = tools.map((tool) => withheld(actor.limits, tool).map(({ pattern }) => pattern.key));
  const key = JSON.stringify([channel.name, mode, hasClassifier, yieldsToBash(channel.tool, permissions), lacking]);
  return rememberPair(shared, session, key, build);
}

function stepsOf(channel: Channel, permissions: Permissions): Step[] {
  const { tool, ruleTool, family, name } = channel;
  const { session, actor, mode, hasClassifier } = permissions;
  const { allow, ask, deny } = permissions.lists;
  const unsure = hasClassifier ? "classifier" : "ask";
  const acceptsEdits = mode === "acceptEdits" || mode === "auto";
  const directories = session.workingDirectories();
  const lacking = withheld(actor.limits, tool);

  function step(name: StepName, decision: Decision, ...given: (Clauses | Clauses[] | false)[]): Step {
    const sets: Clauses[] = [];
    for (const each of given) {
      for (const set of Array.isArray(each) ? each : [each]) if (set && set !== NO_CLAUSES) sets.push(set);
    }
    const level = levelOf(permissions.settle(decision), name);
    return { name, decision, level, sets, isLastResort: LAST_RESORTS.includes(name) };
  }

  // A guard on a parameter can only lower what the call gets on its tool's own channel.
  if (channel.parameter) {
    return [
      step("deny", "deny", scoped(deny, name)),
      step("ask", "ask", scoped(ask, name)),
      step("allow", "allow", ALL_CALLS),
    ];
  }
  const available = [
    step("superseded", "absent", yieldsToBash(tool, permissions) && ALL_CALLS),
    step("tools", "absent", lacking.length > 0 && new PatternSet(lacking)),
    step("deny", "absent", whole(deny, tool), tool === "Monitor" && whole(deny, "Bash")),
  ];
  const denyRule = step("deny", "deny", scoped(deny, ruleTool));
  const askRule = step("ask", "ask", whole(ask, tool), scoped(ask, ruleTool));
  const bypass = step("mode", "allow", mode === "bypassPermissions" && ALL_CALLS);
  const planning = step("mode", "ask", mode === "plan" && ALL_CALLS);
  const allowRule = step("allow", "allow", whole(allow, tool), scoped(allow, ruleTool));
  const memory = step("memory", "allow", channel.subject === "path" && session.memoryFiles());
  const prompt = step("prompt", unsure, ALL_CALLS);

  if (family === "write") {
    // A Read deny also stops the two tools that would read the file first. An ask rule never holds the shell.
    const readsFirst = name === "Write" || name === "Edit";
    return [
      ...available,
      step(
        "deny",
        "deny",
        scoped(deny, "Edit"),
        readsFirst && [...whole(session.deny(), "Read"), ...scoped(deny, "Read")],
      ),
      step("fence", "deny", name === tool && session.fences.write()),
      name === tool ? askRule : step("ask", "ask"),
      bypass,
      memory,
      step("protected", unsure, protectedPaths()),
      name === tool ? planning : step("mode", "ask"),
      step("mode", "allow", acceptsEdits && directories),
      allowRule,
      prompt,
    ];
  }
  if (family === "read") {
    const editGuards = [...scoped(deny, "Edit"), ...scoped(ask, "Edit")];
    return [
      ...available,
      denyRule,
      step("fence", name === tool ? "deny" : "ask", session.fences.read()),
      name === tool ? askRule : step("ask", "ask"),
      bypass,
      step("directory", "allow", directories),
      memory,
      allowRule,
      step("mode", "allow", hasClassifier && ALL_CALLS),
      // What a rule lets Claude edit, it also lets it read.
      step("prompt", "ask", editGuards),
      step("protected", "ask", protectedPaths()),
      step("allow", "allow", scoped(allow, "Edit")),
      prompt,
    ];
  }
  const isHarmless = TOOLS.get(tool)?.isHarmless && !(tool === "Agent" && hasClassifier);
  return [
    ...available,
    step(
      "ask",
      "ask",
      tool === "Bash" && rememberPair(asksByGuards, session, permissions.guardsKey(), () => asksOverDeny(permissions)),
    ),
    denyRule,
    askRule,
    bypass,
    step(
      "harmless",
      "allow",
      isHarmless === true && ALL_CALLS,
      tool === "WebFetch" && documentationHosts(),
      tool === "Skill" && session.plainSkills(),
    ),
    family === "mcp" ? planning : step("mode", "ask"),
    allowRule,
    step("mode", "allow", tool === "Bash" && acceptsEdits && editCommands()),
    step("harmless", "allow", tool === "Bash" && readOnlyCommands()),
    prompt,
  ];
}
