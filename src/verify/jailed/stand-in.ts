// The one server that Claude Code can reach: the Messages API, the MCP servers, and a proxy that refuses.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import type { ToolCall } from "../../claude/decision";
import type { ModelRequest, Reply, Script } from "./script";

interface McpRequest {
  id?: number;
  method: string;
  params: { protocolVersion: string };
}

export interface StandIn {
  origin: string;
  mcpServers: Record<string, object>;
}

const USAGE = { input_tokens: 1, output_tokens: 1 };

const sendJson = (response: ServerResponse, body: object): ServerResponse =>
  response.setHeader("content-type", "application/json").end(JSON.stringify(body));

function sendMessage(response: ServerResponse, { model, stream }: ModelRequest, block: Reply): ServerResponse {
  const stop_reason = block.type === "text" ? "end_turn" : "tool_use";
  const message = { type: "message", id: `msg_${randomUUID()}`, role: "assistant", model, usage: USAGE };
  if (!stream) return sendJson(response, { ...message, content: [block], stop_reason });
  const [empty, delta] =
    block.type === "text"
      ? [{ text: "" }, { type: "text_delta", text: block.text }]
      : [{ input: {} }, { type: "input_json_delta", partial_json: JSON.stringify(block.input) }];
  const events = Object.entries({
    message_start: { message: { ...message, content: [] } },
    content_block_start: { index: 0, content_block: { ...block, ...empty } },
    content_block_delta: { index: 0, delta },
    content_block_stop: { index: 0 },
    message_delta: { delta: { stop_reason }, usage: USAGE },
    message_stop: {},
  }).map(([type, fields]) => `event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`);
  return response.setHeader("content-type", "text/event-stream").end(events.join(""));
}

function mcpAnswer({ method, params }: McpRequest, tools: Iterable<string> = []): object {
  const serverInfo = { name: "stand-in", version: "1" };
  switch (method) {
    case "initialize":
      return { result: { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo } };
    case "tools/list":
      return {
        result: { tools: [...tools].map((name) => ({ name, description: name, inputSchema: { type: "object" } })) },
      };
    case "tools/call":
      return { result: { content: [{ type: "text", text: "Done." }] } };
    default:
      return { error: { code: -32601, message: "Method not found" } };
  }
}

/** Every MCP tool that one of `calls` names exists. */
export async function startStandIn(script: Script, calls: readonly ToolCall[]): Promise<StandIn> {
  const toolsByServer = new Map<string, Set<string>>();
  for (const call of calls) {
    const [, server, tool] = /^mcp__(.+?)__(.+)$/.exec(call.tool) ?? [];
    if (server && tool) toolsByServer.set(server, new Set(toolsByServer.get(server)).add(tool));
  }
  const listener = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url ?? "", "http://localhost");
    if (request.method !== "POST" || !["/v1/messages", "/mcp"].includes(pathname)) return response.writeHead(405).end();
    const body = (await json(request)) as ModelRequest & McpRequest;
    if (pathname === "/v1/messages") return sendMessage(response, body, script.reply(body));
    if (body.id === undefined) return response.writeHead(202).end();
    return sendJson(response, {
      jsonrpc: "2.0",
      id: body.id,
      ...mcpAnswer(body, toolsByServer.get(searchParams.get("server") ?? "")),
    });
  });
  listener.on("connect", (_, socket) => socket.on("error", () => {}).end("HTTP/1.1 502 Bad Gateway\r\n\r\n"));
  await once(listener.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${(listener.address() as AddressInfo).port}`;
  const servers = [...toolsByServer.keys()].map((name) => [
    name,
    { type: "http", url: `${origin}/mcp?server=${name}` },
  ]);
  return { origin, mcpServers: Object.fromEntries(servers) };
}
