import { idOf, once, remember, rememberPair } from "../base/collections";
import type { Declared } from "../config/document";
import { isDisabled } from "../config/project";
import { EVERYTHING, literalKey } from "../engine/patterns/pattern";
import type { Mode } from "../facts/modes";
import { BUILT_IN_AGENTS, SEARCH_TOOLS, TOOLS } from "../facts/tools";
import { ALL_CHANNELS, CHANNELS, type Channel, channelNamed, PARAMETER_CHANNELS, subjectOf } from "./channels";
import { type Decision, lower, type Ruling, type ToolCall } from "./decision";
import { compile, type Order, setsOf } from "./order";
import { absolutePath, type Places } from "./places";
import { type Clause, type Clauses, followLinks, type RuleList, WHOLE_TOOL } from "./rule-list";
import type { ListName } from "./rules";
import type { Session } from "./session";
import { decideCommand } from "./shell/decide";
import type { ToolLimits } from "./tool-limits";

/** What one principal brings to a session. */
export interface Actor {
  mode?: Declared<Mode>;
  /** The mode that a person has switched the session to, where that is this principal's too. */
  switchedTo?: Mode;
  limits: ToolLimits;
  /** A skill's rules. */
  allow?: RuleList;
  deny?: RuleList;
}

interface Match {
  ruling: Ruling;
  clause: Clause;
}

export const ABSENT: Ruling = { decision: "absent", step: "tools" };

/** The sets of `lists` that a channel's table is built from. */
function setsOn({ tool, ruleTool, subject }: Channel, lists: RuleList[]): Clauses[] {
  const isPath = subject === "path";
  // A bare Read deny also stops writing. A bare Bash deny takes Monitor away, and brings Glob and Grep.
  const tools = new Set([
    tool,
    ...(tool === "Write" || tool === "Edit" ? ["Read"] : []),
    ...(tool === "Monitor" || SEARCH_TOOLS.includes(tool) ? ["Bash"] : []),
  ]);
  const sets: Clauses[] = [];
  for (const list of lists) {
    for (const name of tools) sets.push(list.whole(name));
    for (const name of isPath ? ["Read", "Edit"] : [ruleTool]) sets.push(list.scoped(name));
  }
  return sets.filter(({ items }) => items.length > 0);
}

const idsOf = (items: readonly object[]): string => items.map(idOf).join();

const unlikeChannels = new WeakMap<Session, Map<string, Channel[]>>();

/** The decisions for one principal. */
export class Permissions {
  readonly mode: Mode;
  readonly places: Places;
  /** Auto mode's classifier answers in place of a person. It also does while the main thread plans. */
  readonly hasClassifier: boolean;
  readonly lists: Record<ListName, RuleList[]>;
  private readonly orders = new Map<string, Order>();

  constructor(
    readonly session: Session,
    readonly actor: Actor,
  ) {
    this.mode = actor.mode?.value ?? actor.switchedTo ?? "default";
    this.places = session.places;
    const isAutoDisabled = isDisabled("auto", session.sources);
    this.hasClassifier = this.mode === "auto" || (this.mode === "plan" && !actor.limits.subagent && !isAutoDisabled);
    this.lists = {
      allow: [this.hasClassifier ? session.allowInAutoMode() : session.allow(), actor.allow ?? []].flat(),
      ask: session.ask(),
      deny: [session.deny(), actor.deny ?? []].flat(),
    };
  }

  order(channel: Channel): Order {
    return remember(this.orders, channel.name, () => compile(channel, this));
  }

  /** What a skill's own rules say on the channel. For any other call, a skill decides as its host does. */
  ownClauses(channel: Channel): Clauses[] {
    const { allow, deny } = this.actor;
    return allow || deny ? setsOn(channel, [allow ?? [], deny ?? []].flat()) : [];
  }

  /** The channels on which the two may have different tables. It builds none. */
  channelsUnlike(other: Permissions): readonly Channel[] {
    if (this.summary() !== other.summary()) return ALL_CHANNELS;
    const [own, theirs] = [this.everyList(), other.everyList()];
    const differs = (channel: Channel): boolean => idsOf(setsOn(channel, own)) !== idsOf(setsOn(channel, theirs));
    // Most principals have no rules of their own, and so share this answer.
    return rememberPair(unlikeChannels, this.session, `${idsOf(own)} ${idsOf(theirs)}`, () =>
      ALL_CHANNELS.filter((channel) => channel.subject === "name" || differs(channel)),
    );
  }

  /** The same for all who have the very same ask and deny lists, as most principals of a session do. */
  readonly guardsKey = once(() => idsOf([...this.lists.ask, ...this.lists.deny]));

  private readonly everyList = once(() =>
    [...this.lists.allow, ...this.lists.ask, ...this.lists.deny].filter(({ texts }) => texts.length > 0),
  );

  /** All that its tables depend on, but for its rules and the names of agents and skills. */
  private readonly summary = once(() =>
    JSON.stringify([this.mode, this.hasClassifier, this.actor.limits, this.session.summary()]),
  );

  /** Whether the channel's tool exists here at all. */
  has(channel: Channel): boolean {
    const takesAll = (set: Clauses): boolean => [EVERYTHING, WHOLE_TOOL].some(({ key }) => set.withKey(key));
    return !this.order(channel).rows.some(({ decision, sets }) => decision === "absent" && sets.some(takesAll));
  }

  /** `dontAsk` refuses whatever would have asked. */
  settle(decision: Decision): Decision {
    return decision === "ask" && this.mode === "dontAsk" ? "deny" : decision;
  }

  /** The first step that holds `subject`, before the shell, links and `dontAsk` have their say. */
  match(channelName: string, subject: string): Match {
    return this.matchOn(channelNamed(channelName), subject);
  }

  private matchOn(channel: Channel, subject: string): Match {
    const { row, clause } = this.order(channel).match(subject);
    const source = clause.source ?? (row.name === "mode" ? this.actor.mode : undefined);
    return { ruling: { decision: row.decision, step: row.name, source }, clause };
  }

  readonly hasCommandGuards = once(() => setsOf(this.order(channelNamed("Bash")), "deny", "ask").length > 0);

  /** The deny or ask rule that spells out one of the commands. It comes before any with a wildcard. */
  exactGuard(commands: readonly string[]): Ruling | undefined {
    for (const step of ["deny", "ask"] as const) {
      for (const list of this.lists[step]) {
        const clause = commands.map((command) => list.exactCommands().withKey(literalKey(command))).find(Boolean);
        if (clause) return { decision: step, step, source: clause.source };
      }
    }
    return undefined;
  }

  ruling(channelName: string, subject: string): Ruling {
    const own = this.match(channelName, subject).ruling;
    if (channelNamed(channelName).subject !== "path") return own;
    const target = followLinks(subject, this.session.context.links);
    return target === subject ? own : lower(own, this.match(channelName, target).ruling);
  }

  resolvePath(path: string, from: string = this.places.cwd): string {
    return absolutePath(path, from);
  }

  isInWorkingDirectory(path: string): boolean {
    const target = followLinks(path, this.session.context.links);
    return this.session.workingDirectories().find(target.toLowerCase()) !== undefined;
  }

  decide(call: ToolCall): Ruling {
    const bySubject = this.subjectRuling(call);
    const ruling = [...this.parameterRulings(call), bySubject].reduce(lower);
    const decision = this.settle(ruling.decision);
    return decision === ruling.decision ? ruling : { decision, step: "refused", source: this.actor.mode };
  }

  /** Whether the shell command runs with no prompt. */
  allows(command: string): boolean {
    return this.decide({ tool: "Bash", input: { command } }).decision === "allow";
  }

  private subjectRuling(call: ToolCall): Ruling {
    const { tool } = call;
    const subject = subjectOf(call, this.places.cwd);
    const { project } = this.session;
    if (!TOOLS.has(tool) && channelNamed(tool).family !== "mcp") return ABSENT;
    if (tool === "Agent" && !project.agents.has(subject) && !BUILT_IN_AGENTS.has(subject)) return ABSENT;
    if (tool === "Skill" && !this.session.modelMayStart(this.session.skill(subject))) return ABSENT;
    const ruling = this.ruling(tool, subject);
    if (tool === "Bash") return ruling.decision === "absent" ? ruling : decideCommand(subject, this);
    // Monitor follows Bash's rules wherever it has none of its own.
    const followsBash = tool === "Monitor" && ruling.step === "prompt";
    return followsBash && this.ruling("Bash", subject).decision !== "absent" ? decideCommand(subject, this) : ruling;
  }

  /** What the guards on the call's other fields say. */
  parameterRulings({ tool, input }: ToolCall): Ruling[] {
    return PARAMETER_CHANNELS.filter((channel) => channel.tool === tool && input[channel.parameter ?? ""] !== undefined)
      .map((channel) => this.matchOn(channel, String(input[channel.parameter ?? ""])).ruling)
      .filter(({ step }) => step !== "allow");
  }
}

/** The built-in tools that a principal has, of those that can do anything. */
export function toolsOf(permissions: Permissions): string[] {
  return CHANNELS.filter((channel) => TOOLS.has(channel.name) && permissions.has(channel)).map(({ name }) => name);
}
