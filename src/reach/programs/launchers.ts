// Node's package managers each have their own way to start a package. This gives them one spelling.
import { describeCommand } from "./command";
import { withoutVersion } from "./packages";

/** What a project's package.json declares. */
export interface Manifest {
  dependencies: ReadonlySet<string>;
  tasks: ReadonlySet<string>;
}

/** A shell, an interpreter or a package manager, where an installer puts it. */
const SYSTEM_PROGRAM =
  /^((\/usr(\/local)?|\/opt\/homebrew)?\/bin|C:\/Program Files\/(Git\/(usr\/)?bin|nodejs))\/((ba|z)?sh|node|python3?|npx|bunx?|uvx?)(\.exe|\.cmd)?$/;

const PROGRAM = "(?=[^\\0-])";
const YES = "((-y|--yes|-q|--quiet|-s|--silent|--)\\0)*";
const form = (launchers: string): RegExp => new RegExp(`^(${launchers.replaceAll(" ", "\\0")})${PROGRAM}`);

const FORMS = {
  /** These never fetch. */
  installed: form(
    `(npx|bunx) --no-install (-- )?|(npx|npm exec) --no -- |(pnpm|yarn) exec |(\\./)?node_modules/\\.bin/`,
  ),
  /** These run a task of that name if there is one, and an installed program or a file otherwise. */
  task: form("(bun|pnpm|yarn) "),
  /** These fetch only what the project has not installed. */
  either: form(`(npx|bunx|bun x|npm exec|npm x) ${YES}`),
  fetched: form(`(pnpx|(pnpm|yarn) dlx) ${YES}`),
};

const PACKAGE_OPTION = new RegExp(
  `^(npx|bunx|npm\0exec)\0${YES}(-p\0|--package[=\0])(?<name>[^\0]+)\0${YES}(?<program>[^\0]+)`,
);

/** Given only `@a/db`, npx starts that package's program `db`. So `-p @a/db db` says no more. */
function withoutPackageOption(line: string): string {
  const { name = "", program = "" } = PACKAGE_OPTION.exec(line)?.groups ?? {};
  const isImplied = withoutVersion(name).replace(/^@[^/]+\//, "") === program && !describeCommand([program]).isKnown;
  return isImplied ? line.replace(PACKAGE_OPTION, "npx\0$<name>") : line;
}

/** `npx NAME` for a package from the registry, `npx --no-install NAME` for an installed one, `node FILE` for a script. */
export function withOneLauncher(given: readonly string[], { dependencies, tasks }: Manifest): string[] {
  const [first = ""] = given;
  const words = SYSTEM_PROGRAM.test(first.replaceAll("\\", "/"))
    ? given.with(0, first.replace(/^.*[/\\]|\.(exe|cmd)$/g, ""))
    : given;
  const line = withoutPackageOption(words.join("\0"));
  const after = (launcher: RegExp): string[] => (launcher.test(line) ? line.replace(launcher, "").split("\0") : []);
  const [installed, either, fetched, task] = [FORMS.installed, FORMS.either, FORMS.fetched, FORMS.task].map(after);
  if (installed?.length) return ["npx", "--no-install", ...installed];
  if (either?.[0]) return ["npx", ...(dependencies.has(either[0]) ? ["--no-install"] : []), ...either];
  if (fetched?.length) return ["npx", ...fetched];
  // `pnpm install` is a command of the manager's own.
  if (!task?.[0] || tasks.has(task[0]) || describeCommand(words).name !== words[0]) return [...words];
  return words[0] === "bun" && /\.[cm]?[jt]s$/.test(task[0]) ? ["node", ...task] : ["npx", "--no-install", ...task];
}
