// What an MCP tool's name says that it does. Nothing else about the tool is in the repository.

const LOOKS = /^(get|list|read|search|find|show|view)$/;
const CHANGES = /^(write|edit|create|update|save|append|insert|patch|replace|modify|move|copy|rename|delete|remove)$/;
const FILES = /^(files?|symbol)$/;

/** Whole names that write files without saying `file`. */
const EDITORS = /^(write|edit|multi edit|edit block|apply (patch|diff|edits?)|str replace( .*)?)$/;

/** What may be pushed or committed without changing a repository. */
const NO_CODE = /^(notif.*|messages?|alerts?|transactions?|history|logs?|details?|info|status|comments?)$/;

const FORGE = /^mcp__(gh|git|(plugin_[a-z]+_)?(github|gitlab|gitea|bitbucket)[a-z_-]*?)__/i;
const FILE_SERVER = /^mcp__(plugin_[a-z]+_)?(fs|files|file-?system)__/i;

/** `create`, `or`, `update` and `file` for `mcp__github__createOrUpdate_file`. */
function wordsOf(tool: string): string[] {
  const name = tool.slice(tool.indexOf("__", "mcp__".length) + 2, 200);
  return name.split(/[_.-]+|(?<=[a-z])(?=[A-Z])/).map((word) => word.toLowerCase());
}

/** The verb comes first, or after the product's name, as in `git_commit`. */
const hasVerb = (words: string[], verbs: RegExp): boolean =>
  !LOOKS.test(words[0] ?? "") && words.slice(0, 2).some((word) => verbs.test(word));

function editsFiles(words: string[]): boolean {
  return EDITORS.test(words.join(" ")) || (hasVerb(words, CHANGES) && words.some((word) => FILES.test(word)));
}

function commits(tool: string): boolean {
  const words = wordsOf(tool);
  // A forge has no files but those of its repositories.
  if (editsFiles(words) && (FORGE.test(tool) || words.join(" ").includes("create or update file"))) return true;
  // To send a push is to notify.
  if (words[0] === "send" && words[1] === "push") return false;
  return hasVerb(words, /^(push|commit)$/) && !words.some((word) => NO_CODE.test(word));
}

/**
 * A tool that writes files or commits to a repository: the one that `sample` names, or one that its server surely has.
 * A sample of a whole server ends in `anything`.
 */
export function writingMcpTool(sample: string): string | undefined {
  const server = /^(mcp__.*__)anything$/.exec(sample)?.[1];
  if (server)
    return FORGE.test(server) ? `${server}push_files` : FILE_SERVER.test(server) ? `${server}write_file` : undefined;
  return editsFiles(wordsOf(sample)) || commits(sample) ? sample : undefined;
}

/** It merges, pushes, commits or deletes. `create_merge_request` merges nothing. */
export function mcpToolNeedsApproval(tool: string): boolean {
  const words = wordsOf(tool);
  return commits(tool) || (hasVerb(words, /^(merge|delete)$/) && !/^(create|update)$/.test(words[0] ?? ""));
}
