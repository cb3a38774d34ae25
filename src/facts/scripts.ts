// What a file's name says about it.
import { nameOf, parentOf } from "../base/paths";

export const CODE_FILE =
  /\.(sh|bash|zsh|fish|py|[cm]?[jt]s|[jt]sx|rb|pl|php|lua|go|rs|ps1|bat|cmd|awk|jq|nu|exs|jar)$/i;
const DATA_FILE = /(\.(json|ya?ml|toml|ini|cfg|conf|txt|list|csv|rules|md)|\/[^./]+)$/i;
export const PROSE_FILE = /(\.(mdx?|markdown|rst|adoc|log)|(^|\/)(README|LICEN[CS]E|CHANGELOG)(\.txt)?)$/i;

/** A document of such a name is a guard's list, and no mere text. */
export const LIST_NAME = /((allow|deny|block)-?list|allowed|denied|blocked|forbidden|protected)[^/]*$/i;

export const MODULE_FILE = /\.(py|[cm]?[jt]s|[jt]sx|rb)$/;
/** Beside a module, and never loaded with it. */
export const TESTS_OR_TYPES = /\.(test|spec|d)\.\w+$/;

/** Folders that hold nothing but configuration and its scripts. */
export const HOOK_FOLDER = /(^|\/)(\.claude|[\w.-]{0,40}(hook|guard)s?(\.d)?)\//;

/** A folder of which a guard may read, or run, every file. */
export const RULES_FOLDER = /(^|\/)([\w.]{0,40}[_-])?(rules|polic(y|ies)|(check|guard|hook)s?)(\.d)?\/?$/;

/** An application has hooks, guards and policies of its own, as in React's `src/hooks`. */
const isApplicationCode = (path: string): boolean => CODE_FILE.test(path) && /(^|\/)(src|app)\//.test(path);

export const mayHoldRules = (path: string): boolean =>
  (HOOK_FOLDER.test(path) && DATA_FILE.test(path)) ||
  (RULES_FOLDER.test(parentOf(path)) && !PROSE_FILE.test(path) && !isApplicationCode(path));

/** Code tests for one of these to learn which tools the project uses. */
const TOOL_FILE = /^(\.\w+(rc|ignore|-versions?)|[A-Z][a-z]+file|(make|just)file|gradlew|mvnw|artisan|LICENSE)$/;

/** A file such as `.skip-checks`, which may switch a guard off merely by being there. */
export const isMarker = (path: string): boolean =>
  /^\.?[\w-]+(\.(flag|off|on|(dis|en)abled))?$/.test(nameOf(path)) && !TOOL_FILE.test(nameOf(path));

/** A dispatcher may take the names of its scripts from such a file. Claude Code's own files name every hook. */
export const mayListScripts = (path: string): boolean =>
  DATA_FILE.test(path) &&
  !PROSE_FILE.test(path) &&
  (HOOK_FOLDER.test(path) || /(hook|guard|dispatch)[^/]*$/i.test(path)) &&
  !/(^|\/)(settings(\.local)?|package(-lock)?|plugin|hooks\/hooks|tsconfig)\.json$/.test(path);

export const STRUCTURED_FILE = /\.(jsonc?|ya?ml|toml|ini|conf)$/;
export const PACKAGE_FILE = /(^|\/)(package\.json$|node_modules\/)/;
export const WORKSPACE_FILE = /\/(package|project)\.json$/;

/** The manifests that may give a name to a module or a program of the project. */
export const ALIAS_FILES = {
  module: ["tsconfig.json", "tsconfig.base.json", "jsconfig.json", "package.json", "deno.json", "deno.jsonc"],
  program: ["package.json", "pyproject.toml"],
};

/** The keys of a settings file that hold a command. */
export const HELPER_KEY = /(Helper|AuthRefresh|CredentialExport|[sS]tatusLine|^fileSuggestion)$/;
