// An edit to the URL of a remote server that leaves it the same server.
import { textOf } from "../../../base/json";
import { redact } from "../../../base/redact";
import { kindOfName } from "../../../base/secrets/values";
import { isPlainSwitch } from "../../../facts/keys/env";

const NAMES_ADDRESS = /ur[li]|endpoint|proxy|server|redirect|callback|upstream|target/i;
const READ_ONLY = /^read[_-]?only(=(true|1))?$/i;

function partsOf(url: unknown): { endpoint: string; parameters: string[] } {
  const [path = "", ...query] = textOf(url).split("?");
  // By convention, a server offers its two transports side by side, at `/sse` and `/mcp`.
  const endpoint = path.replace(/(?<=\w)\/(sse|mcp)\/?$/, "/mcp");
  return { endpoint, parameters: query.join("?").split("&").filter(Boolean) };
}

const nameOf = (parameter: string): string => parameter.replace(/=.*/s, "");

/** It carries no secret, variable or address, and does not say that it lifts a limit. */
function isPlain(parameter: string): boolean {
  const [, name, value = ""] = /^([\w-]+)(?:=([\w,-]*))?$/.exec(parameter) ?? [];
  if (!name || NAMES_ADDRESS.test(name) || !/^(public|unknown)$/.test(kindOfName(name))) return false;
  return (
    READ_ONLY.test(parameter) || (isPlainSwitch(name, value.replaceAll(",", "-")) && redact(parameter) === parameter)
  );
}

/** Parameters are judged as a command's options are: any that is lost or changed may have been a limit. */
export function editOfAddress(was: unknown, now: unknown): "transport" | "more parameters" | undefined {
  const [before, after] = [partsOf(was), partsOf(now)];
  const kept = after.parameters.filter((it) => before.parameters.map(nameOf).includes(nameOf(it)));
  const gained = after.parameters.filter((it) => !kept.includes(it));
  if (!before.endpoint || before.endpoint !== after.endpoint || kept.join("&") !== before.parameters.join("&"))
    return undefined;
  if (gained.length === 0) return "transport";
  return gained.every(isPlain) ? "more parameters" : undefined;
}
