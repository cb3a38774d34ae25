// The vocabulary of the key tables: those in this folder, and those in ../project-files.ts.
type Severity = "low" | "medium" | "high" | "critical";
type Direction = "note" | "narrowed" | "review" | "widened";

/** The layers of settings, least trusted first. */
const TRUST = ["project", "local", "user", "managed"] as const;
type Layer = (typeof TRUST)[number];

interface Restricted {
  /** Claude Code honours the key only in this layer, and in those that it trusts more. */
  leastLayer?: Layer;
  /** What the key means in the other layers, if it is not simply ignored there. */
  otherwise?: KeyFact;
}

/** What a change to a key can lead to. */
export interface Risk extends Restricted {
  severity: Severity;
  /** What can happen after a change for the worse, as a sentence without its full stop. */
  effect: string;
  kind?: "env" | "hook" | "mcp-server" | "plugin" | "unknown-key";
}

export interface Switch extends Risk {
  shape: "switch";
  /** Strictest first. */
  order: readonly (string | boolean)[];
  unset: string | boolean;
  /** The strictest value in any file wins, so a loose one overrides nothing. */
  onlyTightens?: true;
  /** What it switches on may itself block calls, so switching it off is no sure narrowing. */
  mayGuard?: boolean;
}

export interface List extends Risk {
  /** An allowlist restricts by being there at all. */
  shape: "grants" | "guards" | "allowlist";
  entries?: "path" | "domain" | "command";
}

export interface Value extends Risk {
  shape: "value";
  whenSet: Direction;
  /** In place of `whenSet`, where it had no value before. */
  whenAdded?: Direction;
  whenRemoved: Direction;
  /** How much of it a finding may quote. By default nothing, since it may be a credential. */
  shows?: "text" | "origin" | "command";
}

export interface Ceiling extends Risk {
  shape: "ceiling";
}

export interface Group extends Restricted {
  shape: "group";
  keys: KeyTable;
  other?: (name: string, value: unknown) => KeyFact;
}

/** `null` is a key that needs no finding here: it is cosmetic, or another check reads it. */
export type KeyFact = Switch | List | Value | Ceiling | Group | null;
export type KeyTable = Readonly<Record<string, KeyFact>>;

export const group = (keys: KeyTable, other?: Group["other"]): Group => ({ shape: "group", keys, other });

/** The same fact for each of the names, which white space separates. */
export const each = (fact: KeyFact, names: string): KeyTable =>
  Object.fromEntries(names.split(/\s+/).map((name) => [name, fact]));

const withShape =
  <T extends Risk>(shape: Omit<T, keyof Risk>) =>
  (severity: Severity, effect: string, rest: Partial<T> = {}): T =>
    ({ ...shape, severity, effect, ...rest }) as T;

/** Off by default, and looser when on. */
export const opens = withShape<Switch>({ shape: "switch", order: [false, true], unset: false });
/** Off by default, and stricter when on. */
export const locks = withShape<Switch>({ shape: "switch", order: [true, false], unset: false });
export const grants = withShape<List>({ shape: "grants" });
export const guards = withShape<List>({ shape: "guards" });
export const allowlist = withShape<List>({ shape: "allowlist" });
export const ceiling = withShape<Ceiling>({ shape: "ceiling" });
/** Any new value widens. */
export const widens = withShape<Value>({ shape: "value", whenSet: "widened", whenRemoved: "narrowed" });
/** A change may go either way. */
export const shifts = withShape<Value>({ shape: "value", whenSet: "review", whenRemoved: "review" });

export const noted = (effect: string): Value => shifts("low", effect, { whenSet: "note", whenRemoved: "note" });

export const UNKNOWN = shifts("medium", "Its effect is unknown, so check what this key does", { kind: "unknown-key" });
export const IGNORED = noted("No effect, since Claude Code does not read this from a repository");

export const onlyFrom = <T extends Restricted>(leastLayer: Layer, fact: T): T => ({ ...fact, leastLayer });

export const isHonoured = (fact: KeyFact, layer: Layer): boolean =>
  fact !== IGNORED && TRUST.indexOf(layer) >= TRUST.indexOf(fact?.leastLayer ?? "project");

export const USER_ONLY = onlyFrom(
  "user",
  shifts("medium", "It takes effect here, though not in a repository, so check what the new value permits"),
);

/** JSON has no comments, so people write `$comment`, `_note` or `//`. */
export const isComment = (name: string): boolean =>
  /^(?:[$#]|_(?!_proto)|\/\/|comments?$|description$|notes?$)/.test(name);
