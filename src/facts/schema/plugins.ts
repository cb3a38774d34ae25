// The values for which Claude Code loads nothing of a plugin.
import { listOf, object, onlyIf, type Shape, textLike } from "./shape";

/** A path, or a list of them. Whatever else stands there is the part itself. */
function paths(wants: string, pattern: RegExp): Shape {
  const path = onlyIf((value) => typeof value === "string", textLike(wants, pattern));
  return (value) => (Array.isArray(value) ? listOf(path) : path)(value);
}

const relative = paths("a path that starts with ./", /^\.\//);

export const PLUGIN_MANIFEST_SCHEMA = object(
  {
    agents: paths("a path that starts with ./ and ends with .md", /^\.\/.*\.md$/s),
    skills: paths("a path that starts with ./", /^\.(\/|$)/),
    commands: relative,
    hooks: relative,
    mcpServers: paths("a URL, or a path that starts with ./", /^(\.\/|https?:)/),
  },
  { name: textLike("a name with no spaces", /^[^ ]+$/) },
);
