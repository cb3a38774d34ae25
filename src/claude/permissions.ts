import { once, remember } from "../base/collections";
import type { Declared } from "../config/document";
import { isDisabled } from "../config/project";
import { EVERYTHING, literal } from "../engine/patterns/pattern";
import type { Mode } from "../facts/modes";
import { BUILT_IN_AGENTS, canWrite, TOOLS } from "../facts/tools";
import { CHANNELS, type Channel, channelNamed, PARAMETER_CHANNELS, subjectOf } from "./channels";
import { type Decision, RANK, type Ruling, type ToolCall } from "./decision";
import { compile, type Order } from "./order";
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

export interface Match {
  ruling: Ruling;
  clause: Clause;
}

export const ABSENT: Ruling = { decision: "absent", step: "tools" };

const lower = (a: Ruling, b: Ruling): Ruling => (RANK[b.decision] < RANK[a.decision] ? b : a);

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
  ownClauses({ tool, ruleTool, subject }: Channel): Clauses[] {
    const { allow, deny } = this.actor;
    if (!allow && !deny) return [];
    const scopes = subject === "path" ? ["Read", "Edit"] : [ruleTool];
    const tools = tool === "Monitor" ? [tool, "Bash"] : [tool];
    return [allow, deny]
      .flatMap((list) =>
        list ? [...tools.map((each) => list.whole(each)), ...scopes.map((each) => list.scoped(each))] : [],
      )
      .filter((set) => set.items.length > 0);
  }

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

  readonly hasCommandGuards = once(() =>
    this.order(channelNamed("Bash")).rows.some(
      ({ name, sets }) => (name === "deny" || name === "ask") && sets.length > 0,
    ),
  );

  /** The deny or ask rule that spells out one of the commands. It comes before any with a wildcard. */
  exactGuard(commands: readonly string[]): Ruling | undefined {
    for (const step of ["deny", "ask"] as const) {
      for (const list of this.lists[step]) {
        const clause = commands.map((command) => list.exactCommands().withKey(literal(command).key)).find(Boolean);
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

/** The tools that keep a principal from being read-only. One that does not load has none. */
export const writingToolsOf = (permissions: Permissions | undefined): string[] =>
  (permissions ? toolsOf(permissions) : []).filter((tool) => canWrite(TOOLS.get(tool)?.power ?? "none"));
