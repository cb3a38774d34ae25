import { once, remember } from "../base/collections";
import { recordOf } from "../base/json";
import { type Declared, declaredAt } from "../config/document";
import { skillNamed } from "../config/project";
import type { Layer, PermissionSettings, Project, RuleText, Settings, Skill } from "../config/types";
import { folderPattern } from "../engine/patterns/path";
import { allBut, literal } from "../engine/patterns/pattern";
import { PatternSet } from "../engine/patterns/pattern-set";
import { MEMORY_FILES } from "../facts/paths";
import { clausesOf } from "./built-in";
import { absolutePath, type Places, placesOf } from "./places";
import {
  type Clause,
  type Clauses,
  NO_CLAUSES,
  pathRulePattern,
  type RuleContext,
  type RuleList,
  sharedList,
} from "./rule-list";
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

export const isInRepository = (layer: Layer): boolean => layer === "project" || layer === "local";

const keptInAutoMode = new WeakMap<readonly RuleText[], RuleText[]>();

/** What every principal shares when Claude Code starts in one folder with one stack of settings. */
export class Session {
  readonly places: Places;
  readonly context: RuleContext;
  /** The line by which the administrator makes every other source's rules count for nothing. */
  readonly managedRulesOnly: Declared<true> | undefined;
  /** The sources whose allow, ask and deny rules count. */
  readonly ruleSources: readonly PermissionSettings[];
  private readonly directories: { path: string; source: Declared<string> }[];

  constructor(
    readonly project: Project,
    readonly sources: readonly PermissionSettings[],
    links: ReadonlyMap<string, string>,
  ) {
    this.places = placesOf(project.cwd);
    const { cwd } = this.places;
    const inLayer = (name: Layer): Settings[] => project.settings.filter(({ layer }) => layer === name);
    this.managedRulesOnly = sources.find((source) => source.managedRulesOnly)?.managedRulesOnly;
    this.ruleSources = this.managedRulesOnly ? inLayer("managed").map(({ permissions }) => permissions) : sources;
    this.directories = sources
      .flatMap(({ directories }) => directories)
      // A directory is taken literally, so these name none.
      .filter(({ value }) => !/^\/\/|\*/.test(value))
      .map((source) => ({ path: absolutePath(source.value, cwd), source }));
    const userFiles = inLayer("user").map(({ document }) => document);
    this.context = { cwd, directories: this.directories.map(({ path }) => path), links, userFiles };
  }

  // A `!` rule reaches across files among the allow rules, but only within its own file among the guards.
  readonly allow = once(() =>
    sharedList(
      this.ruleSources.map(({ allow }) => allow),
      "allow",
      this.context,
    ),
  );
  readonly allowInAutoMode = once(() => {
    const { texts } = this.allow();
    return sharedList([remember(keptInAutoMode, texts, () => texts.filter(survivesAutoMode))], "allow", this.context);
  });
  readonly ask = once(() => this.guards("ask"));
  readonly deny = once(() => this.guards("deny"));

  /** What the path tables depend on, beside the rules. */
  readonly summary = once(() => {
    const { cwd, directories } = this.context;
    const fences = [this.fences.read(), this.fences.write()].map(({ items }) => items[0]?.pattern.key);
    return JSON.stringify([cwd, directories, fences]);
  });

  private guards(name: "ask" | "deny"): RuleList[] {
    return this.ruleSources.flatMap((source) =>
      source[name].length > 0 ? sharedList([source[name]], name, this.context) : [],
    );
  }

  /** The skill's entry in `skillOverrides`. Plugins' skills have none. */
  overrideOf({ name, plugin }: Skill): Declared<unknown> | undefined {
    const file = this.project.settings.findLast(({ document }) =>
      Object.hasOwn(recordOf(document.data.skillOverrides), name),
    );
    return file && !plugin ? declaredAt(file.document, "skillOverrides", name) : undefined;
  }

  isOn(skill: Skill): boolean {
    return this.overrideOf(skill)?.value !== "off";
  }

  /** The skill of that name, unless it is switched off. */
  skill(name: string): Skill | undefined {
    const skill = skillNamed(this.project, name);
    return skill && this.isOn(skill) ? skill : undefined;
  }

  /** The skills with grants that a prompt starts if it begins with one of `commands`. */
  skillsStartedBy(commands: readonly string[] = []): Skill[] {
    return commands
      .flatMap((name) => (name && (this.skill(`/${name}`) ?? this.skill(name))) || [])
      .filter(
        ({ allowedTools, document }) => allowedTools.length > 0 && `${document.data["user-invocable"]}` !== "false",
      );
  }

  modelMayStart(skill: Skill | undefined): boolean {
    return skill?.modelMayInvoke === true && this.overrideOf(skill)?.value !== "user-invocable-only";
  }

  readonly workingDirectories = once(
    (): Clauses =>
      new PatternSet<Clause>([
        { pattern: folderPattern(this.places.cwd) },
        ...this.directories.map(({ path, source }) => ({ pattern: folderPattern(path), source })),
      ]),
  );

  readonly memoryFiles = once(() => clausesOf(MEMORY_FILES.map((rule) => pathRulePattern(rule, this.places.cwd))));

  readonly plainSkills = once(() =>
    clausesOf([...this.project.skills].flatMap(([name, skill]) => (isPlain(skill) ? literal(name) : []))),
  );

  readonly fences = { read: once(() => this.fence("readFence")), write: once(() => this.fence("writeFence")) };

  private fence(name: "readFence" | "writeFence"): Clauses {
    const fence = this.sources.find((source) => source[name])?.[name];
    if (!fence) return NO_CLAUSES;
    // A directory that the repository adds does not move the fence.
    const isFromRepository = ({ source }: Clause): boolean =>
      this.project.settings.some(({ document, layer }) => document === source?.document && isInRepository(layer));
    const inside = this.workingDirectories().items.flatMap((clause) =>
      isFromRepository(clause) ? [] : clause.pattern,
    );
    const pattern = allBut("outside", inside);
    return new PatternSet([{ pattern, source: { ...fence, value: String(fence.path.at(-1)) } }]);
  }
}
