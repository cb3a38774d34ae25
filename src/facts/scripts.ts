// What a file's name says about it.

export const CODE_FILE =
  /\.(sh|bash|zsh|fish|py|[cm]?[jt]s|[jt]sx|rb|pl|php|lua|go|rs|ps1|bat|cmd|awk|jq|nu|exs|jar)$/i;
export const DATA_FILE = /(\.(json|ya?ml|toml|ini|cfg|conf|txt|list|csv|rules|md)|\/[^./]+)$/i;
export const PROSE_FILE = /(\.(mdx?|markdown|rst|adoc|log)|(^|\/)(README|LICEN[CS]E|CHANGELOG)(\.txt)?)$/i;

export const MODULE_FILE = /\.(py|[cm]?[jt]s|[jt]sx|rb)$/;
/** Beside a module, and never loaded with it. */
export const TESTS_OR_TYPES = /\.(test|spec|d)\.\w+$/;

/** Folders that hold nothing but configuration and its scripts. */
export const HOOK_FOLDER = /(^|\/)(\.claude|[\w.-]{0,40}(hook|guard)s?(\.d)?)\//;

/** The keys of a settings file that hold a command. */
export const HELPER_KEY = /(Helper|AuthRefresh|CredentialExport|[sS]tatusLine|^fileSuggestion)$/;
