import type { Arguments } from "./arguments";

const ADDRESS = /\b[a-z][a-z\d+]{1,15}:\/\/(?:[^\s/@"']{0,200}@)?(\[[\da-f:]{2,45}\]|[^\s/:?#"'`\\)]+)/gi;

/** `example.com/x`, `me@example.com:x`, `localhost:3000` or socat's `TCP:example.com:80`. */
const BARE_HOST = /^(?:[\w.-]+@|(?:TCP|UDP|OPENSSL)[\w-]*:)?(localhost|[a-z\d-]+(?:\.[a-z\d-]+)+)(?:[:/]|$)/i;

/** `host:path`, as `scp` and `rsync` name a remote file. One letter would be a drive. */
const REMOTE_PATH = /^(?:[\w.-]+@)?([\w.-]{2,}):(?!\/\/)/;

/** The hosts of the URLs in any text, in lower case. */
export const hostsOfUrls = (text: string): string[] =>
  text.includes("://") ? [...text.matchAll(ADDRESS)].map(([, host = ""]) => host.toLowerCase()) : [];

export const isLocalHost = (host: string): boolean =>
  /^((.+\.)?localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1\]|host\.docker\.internal)$/.test(host);

/** The hosts that a program's arguments name. Only a program that sends is known to take one without a scheme. */
export function hostsIn(args: readonly string[], { program, operands }: Arguments): string[] {
  const named = program.sends ? operands.slice(0, program.skips) : [];
  const form = program.writes ? REMOTE_PATH : program.skips ? /^(?:.*@)?(.+)/ : BARE_HOST;
  const bare = named.flatMap(({ text }) => form.exec(text)?.[1]?.toLowerCase() ?? []);
  return [...new Set([...args.flatMap(hostsOfUrls), ...bare])];
}
