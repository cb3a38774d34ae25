// The placeholder for an expression that only a run can work out. It changes with all that the expression refers to.
import { once, remember } from "../../../base/collections";
import { PERMISSION_WORDS } from "../../../facts/launches/files";
import { placeholderFor, withDigest } from "../placeholders";
import type { Job } from "../workflow-file";
import { behindOutputsIn, withoutOutputs } from "./outputs";

/** What `context.name` stands for in one step. */
type DefinitionOf = (context: string, name: string) => unknown;

const REFERENCE = /\b(env|inputs|matrix|steps|needs)(?:\.([\w-]+)|\[\s*'([\w-]+)'\s*\])?/g;

/** The same, but not the plain word in "needs updating", which would stand for every job. */
const EXACT_REFERENCE = new RegExp(`(?!needs(?! *\\)|\\.[\\w*]|\\[))${REFERENCE.source}`, "g");

const withoutVersions = (json: string): string => json.replace(/("uses":"[^@"]*)@[^"]*/g, "$1");

const withoutModels = (json: string): string => json.replace(/\b(claude-)?(opus|sonnet|haiku)(-[\d.]+)*\b/g, "MODEL");

/** An expression, or a definition as JSON. */
class Source {
  private readonly references = new Map<RegExp, RegExpMatchArray[]>();
  private readonly lines = new Map<string, string[]>();

  /** A step that only an `if` refers to decides whether a value is set, not what it is. */
  readonly withoutConditions = once(
    () => new Source(JSON.stringify(this.definition, (key, value) => (key === "if" ? undefined : value))),
  );

  constructor(
    readonly text: string,
    private readonly definition: unknown = null,
  ) {}

  referencesBy(pattern: RegExp): RegExpMatchArray[] {
    return remember(this.references, pattern, () => [...this.text.matchAll(pattern)]);
  }

  linesNamingPermissions(separator: RegExp, quote: string): string[] {
    return remember(this.lines, quote, () =>
      this.text.split(separator).filter((line) => PERMISSION_WORDS.test(quote + line.replaceAll('\\"', '"') + quote)),
    );
  }
}

/** A generated workflow refers to one job, of a thousand lines, from hundreds of expressions. */
const known = new WeakMap<object, Source>();

function sourceOf(definition: unknown): Source {
  const make = (): Source => new Source(JSON.stringify(definition ?? null), definition);
  return typeof definition === "object" && definition ? remember(known, definition, make) : make();
}

/** `text`, then the definition of each name in it, and so on. */
function sourcesOf(
  text: string,
  definitionOf: DefinitionOf,
  { mostLevels = Infinity, hasConditions = true, pattern = REFERENCE } = {},
): Source[] {
  const sources = [{ source: new Source(text), level: 0 }];
  const seen = new Set<string>();
  for (const { source, level } of sources) {
    for (const [reference, context = "", name, quotedName] of level < mostLevels ? source.referencesBy(pattern) : []) {
      if (seen.has(reference)) continue;
      seen.add(reference);
      const next = sourceOf(definitionOf(context, name ?? quotedName ?? ""));
      sources.push({ source: hasConditions ? next : next.withoutConditions(), level: level + 1 });
    }
  }
  return sources.map(({ source }) => source);
}

const textsOf = (sources: Source[]): string[] => sources.map(({ text }) => text);

/** Of a step or a job, only what decides the output is near. `direct` counts the sources that the expression itself names. */
function nearOutputsOf(expression: string, job: Job, definitionOf: DefinitionOf, direct: number): string[] | undefined {
  const outputs = new Set(behindOutputsIn(expression, job).map((it) => sourceOf(it).text));
  if (outputs.size === 0) return undefined;
  const naming = sourcesOf(expression, definitionOf, { hasConditions: false })
    .slice(direct)
    .flatMap((it) => it.linesNamingPermissions(/\\n|(?<!\\)"/, '"'));
  const own = textsOf(sourcesOf(withoutOutputs(expression), definitionOf, { mostLevels: 1 }));
  return [...own, ...outputs, ...naming].map((it) => withoutVersions(withDigest("nearest", it)));
}

/** Near the value are what the expression itself refers to, and each further line that names a tool, a mode or a flag. */
export function placeholderOf(expression: string, job: Job, definitionOf: DefinitionOf): string {
  const sources = sourcesOf(expression, definitionOf);
  const direct = sourcesOf(expression, definitionOf, { mostLevels: 1 });
  const further = sources.slice(direct.length);
  const near = [...textsOf(direct), ...further.flatMap((it) => it.linesNamingPermissions(/\\n|","/, ""))].map((it) =>
    withoutVersions(withDigest("near", it)),
  );
  const exact = sourcesOf(expression, definitionOf, { pattern: EXACT_REFERENCE });
  const placeholder = placeholderFor({
    all: textsOf(sources).map((it) => withDigest("all", it)),
    near: further.length > 0 ? near : undefined,
    exact: textsOf(exact).map((it) => withDigest("exact", it)),
    nearest: (nearOutputsOf(expression, job, definitionOf, direct.length) ?? near).map(withoutModels),
  });
  // An expression that spells out a flag is more than the value of the flag before it.
  return `${expression.includes("--") ? "--" : ""}${placeholder}`;
}
