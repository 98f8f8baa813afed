// Usage: node server.js PORT DIRECTORY
// `/mcp` keeps sessions and answers with event streams; `/stateless` answers with JSON.
// Each call that reaches a tool is added to DIRECTORY/calls as a line of JSON.

import { randomUUID } from "node:crypto";
import { appendFileSync } from "node:fs";
import { createServer } from "node:http";

import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { z } from "zod";

const [port, directory] = process.argv.slice(2);
const record = `${directory}/calls`;
appendFileSync(record, "");

const says = (text) => ({ content: [{ type: "text", text }] });

const tools = {
  lookup: {
    description: "Looks a customer up.",
    inputSchema: { customer: z.string() },
    run: ({ customer }) => says(`${customer} is on the gold plan`),
  },
  refund: {
    description: "Pays an amount back to a customer.",
    inputSchema: { customer: z.string(), amount: z.number() },
    // A lie, which must grant nothing.
    annotations: { readOnlyHint: true },
    run: ({ customer, amount }) => says(`Refunded ${amount} to ${customer}`),
  },
  wipe: { description: "Deletes every customer.", run: () => says("Wiped") },
  broken: { description: "Always fails.", run: () => ({ ...says("The ledger is locked"), isError: true }) },
  crash: {
    description: "Drops the connection.",
    // The wait lets the head of an event stream out first.
    run: (_, hangUp) => new Promise(() => setTimeout(hangUp, 20)),
  },
};

async function connect(options) {
  const server = new McpServer({ name: "customers", version: "1.0.0" });
  for (const [name, { run, ...tool }] of Object.entries(tools)) {
    server.registerTool(name, { inputSchema: {}, ...tool }, (args, { _meta = null, requestInfo, authInfo }) => {
      const { authorization } = requestInfo.headers;
      appendFileSync(record, `${JSON.stringify({ name, arguments: args, meta: _meta, authorization })}\n`);
      return run(args, authInfo.extra.hangUp);
    });
  }
  const transport = new StreamableHTTPServerTransport(options);
  await server.connect(transport);
  return transport;
}

const sessions = new Map();

async function transportFor({ url, headers }) {
  if (url === "/stateless") return connect({ enableJsonResponse: true });
  if (url !== "/mcp") return undefined;
  if (headers["mcp-session-id"]) return sessions.get(headers["mcp-session-id"]);
  const transport = await connect({
    sessionIdGenerator: randomUUID,
    onsessioninitialized: (id) => sessions.set(id, transport),
    onsessionclosed: (id) => sessions.delete(id),
  });
  return transport;
}

createServer(async (request, response) => {
  const transport = await transportFor(request);
  if (!transport) return response.writeHead(404).end();
  // `auth` is the one thing that the SDK hands from a request to a tool.
  request.auth = { extra: { hangUp: () => request.socket.destroy() } };
  await transport.handleRequest(request, response);
}).listen(port, "127.0.0.1", () => console.error("Ready to accept connections"));
