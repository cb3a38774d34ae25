import {
  FIND_TESTS,
  NO_OPTIONS,
  READS_LATER_OPERANDS,
  READS_OPERANDS,
  VALUED_OPTIONS,
  WRITES_OPERANDS,
} from "../../facts/shell";
import type { Ruling } from "../decision";
import type { Permissions } from "../permissions";
import { isWithin } from "../places";
import type { Script, ShellWord } from "./parse";
import { innermost, takesValue } from "./wrappers";

interface Access {
  target: ShellWord;
  writes: boolean;
}

/** A program (or `git diff`) and the paths among its arguments. */
interface Use {
  name: string;
  accesses: Access[];
  hasOptions: boolean;
}

/** The paths that a script names, in its arguments and its redirects. */
export class ScriptPaths {
  private readonly uses: Use[];
  private readonly redirects: Access[];
  /** Where each `cd` leads. */
  private readonly folders: string[];

  constructor(
    script: Script,
    private readonly permissions: Permissions,
  ) {
    this.uses = script.commands.map(({ words }) => useOf(innermost(words, "paths")));
    this.redirects = script.redirects.filter(({ target }) => target.value !== "/dev/null");
    this.folders = this.accessesBy(/^cd$/).map(({ target }) => permissions.resolvePath(target.value));
  }

  /** What the path rules say. `whenUnsure` is the ruling where Claude Code cannot be sure which file is meant. */
  rulings(whenUnsure: Ruling): Ruling[] {
    const { permissions, folders } = this;
    const operands = this.accessesBy(/./);
    const accesses = [...operands, ...this.redirects];
    const isUnsure = ({ target: { text, value, expands, hasGlob }, writes }: Access): boolean =>
      expands || text.startsWith("~") || /[^./]\/\.\.(\/|$)/.test(value) || (writes && (hasGlob || folders.length > 0));
    const mayMoveTarget = ({ name, hasOptions }: Use): boolean => hasOptions && NO_OPTIONS.includes(name);
    // What approves a command also covers its operands in the working directories, but not its redirects.
    const isCovered = (access: Access): boolean =>
      this.ruling(access).step === "prompt" &&
      permissions.isInWorkingDirectory(permissions.resolvePath(access.target.value));
    const copied = this.accessesBy(/^cp$/).map(({ target }) => this.ruling({ target, writes: true }));
    const afterMoving = folders.length > 0 ? accesses.map((access) => this.ruling(access, folders[0])) : [];
    return [
      ...[...operands.filter((access) => !isCovered(access)), ...this.redirects].map((access) => this.ruling(access)),
      ...afterMoving.filter(({ step }) => step === "deny"),
      ...copied.filter(({ step }) => step === "protected"),
      ...(accesses.some(isUnsure) || this.uses.some(mayMoveTarget) ? [whenUnsure] : []),
    ];
  }

  /** It changes folder twice, or once before git, which would run that folder's hooks. */
  changesFolderUnsafely(): boolean {
    const [folder = this.permissions.places.cwd, another] = this.folders;
    const runsGit = this.uses.some(({ name }) => /^git( |$)/.test(name));
    return another !== undefined || (runsGit && folder !== this.permissions.places.cwd);
  }

  /** It removes the root, a folder directly below that, home, or the working directory or one above it. */
  removesCriticalPath(): boolean {
    const { cwd, home } = this.permissions.places;
    return this.accessesBy(/^rm(dir)?$/).some(({ target: { value, expands } }) => {
      if (expands) return /^\$\{?\w+\}?\/\*?$|^\$\{?(HOME|PWD)\}?$/.test(value);
      const path = this.permissions.resolvePath(value.replace(/(^|\/)\*$/, "$1."));
      return path.lastIndexOf("/") === 0 || path === home || isWithin(path, cwd);
    });
  }

  private accessesBy(programs: RegExp): Access[] {
    return this.uses.flatMap(({ name, accesses }) => (programs.test(name) ? accesses : []));
  }

  private ruling({ target, writes }: Access, from?: string): Ruling {
    return this.permissions.ruling(
      writes ? "ShellWrite" : "ShellRead",
      this.permissions.resolvePath(target.value, from),
    );
  }
}

function useOf(words: ShellWord[]): Use {
  const values = words.map(({ value }) => value);
  const start = values[0] === "git" ? 2 : 1;
  const name = values.slice(0, start).join(" ");
  const options = values.filter((value) => /^-./.test(value));
  const isValue = (option = ""): boolean =>
    name === "find" ? FIND_TESTS.includes(option) : takesValue(option, VALUED_OPTIONS.get(name));
  const operands = words.filter(
    ({ value }, index) => index >= start && /^(-?$|[^-])/.test(value) && !isValue(values[index - 1]),
  );
  return { name, accesses: accessesOf(name, operands, options), hasOptions: options.length > 0 };
}

function accessesOf(name: string, operands: ShellWord[], options: string[]): Access[] {
  const reading = (targets: ShellWord[]): Access[] => targets.map((target) => ({ target, writes: false }));
  const writing = (targets: ShellWord[]): Access[] =>
    targets.filter(({ value }) => value !== "/dev/null").map((target) => ({ target, writes: true }));

  if (name === "cd") return reading(operands.length > 0 ? operands : [{ text: "~", value: "~" }]);
  if (name === "cp") return [...reading(operands.slice(0, -1)), ...writing(operands.slice(-1))];
  if (name === "mv") return [...reading(operands.slice(0, -1)), ...writing(operands)];
  if (WRITES_OPERANDS.includes(name)) return writing(operands);
  if (READS_OPERANDS.includes(name)) return reading(operands);
  if (!READS_LATER_OPERANDS.includes(name)) return [];
  const files = operands.filter(({ value }) => value !== "").slice(options.includes("-f") ? 0 : 1);
  const isInPlace = name === "sed" && options.some((option) => /^(-i|--in-place)/.test(option));
  return [...reading(files), ...(isInPlace ? writing(files) : [])];
}
