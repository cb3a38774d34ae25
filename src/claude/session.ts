import { once } from "../base/collections";
import type { Declared } from "../config/document";
import type { PermissionSettings, Project, Skill } from "../config/types";
import { folderPattern } from "../engine/patterns/path";
import { allBut, literal } from "../engine/patterns/pattern";
import { PatternSet } from "../engine/patterns/pattern-set";
import { MEMORY_FILES } from "../facts/paths";
import { clausesOf } from "./built-in";
import { absolutePath, type Places, placesOf } from "./places";
import { type Clause, type Clauses, NO_CLAUSES, pathRulePattern, type RuleContext, RuleList } from "./rule-list";
import { splitRule } from "./rules";
import { isDroppedByAutoMode } from "./shell/auto-mode";

/** Auto mode ignores the allow rules that would let anything past its classifier. */
function survivesAutoMode({ value }: Declared<string>): boolean {
  const { tool, specifier = "*" } = splitRule(value);
  return tool !== "Agent" && !(tool === "Bash" && isDroppedByAutoMode(specifier));
}

/** The model starts a skill without a prompt unless the skill changes what may run. */
const isPlain = (skill: Skill): boolean =>
  skill.allowedTools.length + skill.disallowedTools.length + skill.hooks.length === 0;

/** What every principal shares when Claude Code starts in one folder with one stack of settings. */
export class Session {
  readonly places: Places;
  readonly context: RuleContext;
  private readonly directories: { path: string; source: Declared<string> }[];

  constructor(
    readonly project: Project,
    readonly sources: readonly PermissionSettings[],
    links: ReadonlyMap<string, string>,
  ) {
    this.places = placesOf(project.cwd);
    const { cwd } = this.places;
    this.directories = sources
      .flatMap(({ directories }) => directories)
      // A directory is taken literally, so these name none.
      .filter(({ value }) => !/^\/\/|\*/.test(value))
      .map((source) => ({ path: absolutePath(source.value, cwd), source }));
    this.context = { cwd, directories: this.directories.map(({ path }) => path), links };
  }

  // A `!` rule reaches across files among the allow rules, but only within its own file among the guards.
  private readonly allowTexts = once(() => this.sources.flatMap(({ allow }) => allow));
  readonly allow = once(() => new RuleList(this.allowTexts(), "allow", this.context));
  readonly allowInAutoMode = once(
    () => new RuleList(this.allowTexts().filter(survivesAutoMode), "allow", this.context),
  );
  readonly ask = once(() => this.sources.map(({ ask }) => new RuleList(ask, "ask", this.context)));
  readonly deny = once(() => this.sources.map(({ deny }) => new RuleList(deny, "deny", this.context)));

  readonly workingDirectories = once(
    (): Clauses =>
      new PatternSet<Clause>([
        { pattern: folderPattern(this.places.cwd) },
        ...this.directories.map(({ path, source }) => ({ pattern: folderPattern(path), source })),
      ]),
  );

  readonly memoryFiles = once(() => clausesOf(MEMORY_FILES.map((rule) => pathRulePattern(rule, this.places.cwd))));

  readonly plainSkills = once(() =>
    clausesOf([...this.project.skills.values()].filter(isPlain).map(({ name }) => literal(name))),
  );

  readonly fences = { read: once(() => this.fence("readFence")), write: once(() => this.fence("writeFence")) };

  private fence(name: "readFence" | "writeFence"): Clauses {
    const fence = this.sources.find((source) => source[name])?.[name];
    if (!fence) return NO_CLAUSES;
    // A directory that the repository adds does not move the fence.
    const isFromRepository = ({ source }: Clause): boolean =>
      this.project.settings.some(({ document }) => document === source?.document);
    const inside = this.workingDirectories().items.flatMap((clause) =>
      isFromRepository(clause) ? [] : clause.pattern,
    );
    const pattern = allBut("outside", inside);
    return new PatternSet([{ pattern, source: { ...fence, value: String(fence.path.at(-1)) } }]);
  }
}
