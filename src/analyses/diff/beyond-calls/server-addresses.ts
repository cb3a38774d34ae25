// An edit to the URL of a remote server that leaves it the same server.

import { textOf } from "../../../base/json";
import { assignedName } from "../../../base/text";

const READ_ONLY = /^read[_-]?only(=(true|1))?$/i;

function partsOf(url: unknown): { endpoint: string; parameters: string[] } {
  const [path = "", ...query] = textOf(url).split("?");
  // By convention, a server offers its two transports side by side, at `/sse` and `/mcp`.
  const endpoint = path.replace(/(?<=\w)\/(sse|mcp)\/?$/, "/mcp");
  return { endpoint, parameters: query.join("?").split("&").filter(Boolean) };
}

/** Any other parameter may choose the server's tools or data, as `toolsets=all` does. */
export function editOfAddress(was: unknown, now: unknown): "transport" | "read-only" | undefined {
  const [before, after] = [partsOf(was), partsOf(now)];
  const kept = after.parameters.filter((it) => before.parameters.map(assignedName).includes(assignedName(it)));
  const gained = after.parameters.filter((it) => !kept.includes(it));
  if (!before.endpoint || before.endpoint !== after.endpoint || kept.join("&") !== before.parameters.join("&"))
    return undefined;
  if (gained.length === 0) return "transport";
  return gained.every((it) => READ_ONLY.test(it)) ? "read-only" : undefined;
}
