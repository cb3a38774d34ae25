// The paths that it is an effect to read or write.
import { CI_WORKFLOWS, CREDENTIALS } from "../facts/approval-targets";
import { CODE_FILE } from "../facts/scripts";
import { effect, type Operation } from "./actions";
import { shown, startsUnknown } from "./values";

/** Claude Code runs this file before each of Claude's shell commands. */
const ENV_FILE = /^\$\{?CLAUDE_ENV_FILE\b/;

/** Whoever writes one of these chooses what Claude Code may do, or what runs later. */
const CONFIGURATION =
  /(^|\/)(\.claude\/settings(\.local)?\.json|\.(mcp|claude)\.json|\.git\/(hooks\/.*|config))$|^~\/\.(bashrc|zshrc|zshenv|(bash_|z)?profile|gitconfig|(ssh|config\/(autostart|systemd))\/.*)$|^~\/Library\/LaunchAgents\/.*$/;

/** The folders from which Claude Code loads code and grants, and what lies below. A plugin's `data` is its state. */
const LOADED = /(?:^~\/|^|\/)\.claude(?:\/?$|\/(plugins(?!\/data\b)|hooks|agents|skills|commands)(?:$|\/(.*)))/;
const DEFINITION = /(^|\/)(SKILL\.md|(hooks|plugin|marketplace|installed_plugins|known_marketplaces)\.json)$/;
const STATE = /(^|\/)\.?(logs?|state|data|te?mp)(\/|$)|\.(log|jsonl|lock|pid)$/;

/** Hooks keep logs and markers beside their code, so the name has to tell, or else be left open. */
function loadedFolderOf(path: string): string | undefined {
  const [whole, folder = "", rest = ""] = LOADED.exec(path) ?? [];
  const isOpen = rest === "" || (/^[^/.]*\/?$/.test(rest) && (folder === "skills" || startsUnknown(rest)));
  const isDefinition = DEFINITION.test(rest) || (/^(agents|commands)$/.test(folder) && rest.endsWith(".md"));
  const isLoaded = CODE_FILE.test(rest) || isDefinition || ((isOpen || folder === "plugins") && !STATE.test(rest));
  return whole && isLoaded ? `${whole.startsWith("~") ? "~/" : ""}.claude/${folder}` : undefined;
}

export function targetsOfWrite(path: string): Operation[] {
  if (`/${path}/`.includes(`/${CI_WORKFLOWS.folder}/`)) return [effect("target", CI_WORKFLOWS.name)];
  if (ENV_FILE.test(shown(path))) return [effect("exports")];
  const file = CONFIGURATION.exec(shown(path))?.[0] ?? loadedFolderOf(path);
  return file ? [effect("configures", file.replace(/^\//, ""))] : [];
}

export const targetsOfRead = (path: string): Operation[] =>
  CREDENTIALS.files.includes(path) || path.startsWith(`${CREDENTIALS.keys.folder}/id_`)
    ? [effect("target", CREDENTIALS.name)]
    : [];
