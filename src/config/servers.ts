import { listOf, recordOf, textOf } from "../base/json";
import { say } from "../base/prose";
import { isComment } from "../facts/keys/vocabulary";
import { type Declared, type Document, declaredAt, isMap, membersOf } from "./document";
import type { Dropped, Server } from "./types";

/** The servers in a map from name to definition. */
export const readServers = (folder: string, servers: Declared<unknown>): Server[] =>
  membersOf(servers).flatMap(([name, definition]) => (isMap(definition) ? [{ folder, name, definition }] : []));

/** The servers of a `.mcp.json`, with or without the `mcpServers` wrapper. */
export const readServerFile = (folder: string, document: Document): Server[] =>
  readServers(folder, serverMapOf(document));

function serverMapOf(document: Document): Declared<unknown> {
  const wrapped = declaredAt(document, "mcpServers");
  return isMap(wrapped) ? wrapped : declaredAt(document);
}

/** The entries of such a file that cannot start. */
export const droppedServers = (document: Document): Dropped[] =>
  membersOf(serverMapOf(document)).flatMap(([name, at]) => {
    const { command, url, type } = recordOf(at.value);
    if (command || url || type || isComment(name)) return [];
    if (name === "servers") return [{ at, what: say`these servers`, why: say`they belong under ${"mcpServers"}` }];
    return [{ at, what: say`the server ${name}`, why: say`it has neither a ${"command"} nor a ${"url"}` }];
  });

/** The program and the arguments of a server, or of a hook. */
export const commandWordsOf = ({ command, args }: Record<string, unknown>): string[] =>
  [command, ...listOf(args)].map(textOf);
