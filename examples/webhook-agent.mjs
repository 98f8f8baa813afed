// A webhook agent that calls one tool and reports its result. See docs/webhook-agents.md.
// Usage: SECRET=whsec_... node examples/webhook-agent.mjs [PORT]

import { createHmac, timingSafeEqual } from "node:crypto";
import { createServer } from "node:http";

const TOOL = process.env.TOOL ?? "access_overview";
const LARGEST_BODY = 64 << 20;
const TOLERANCE_SECONDS = 300;

const secret = process.env.SECRET;
if (!secret) throw new Error("Set SECRET to the provider's signing secret.");
const key = secret.startsWith("whsec_") ? Buffer.from(secret.slice("whsec_".length), "base64") : secret;

function isSigned(headers, body) {
  const { "webhook-id": id, "webhook-timestamp": timestamp, "webhook-signature": signatures = "" } = headers;
  const tag = createHmac("sha256", key).update(`${id}.${timestamp}.`).update(body).digest("base64");
  const expected = Buffer.from(`v1,${tag}`);
  const matches = (given) => given.length === expected.length && timingSafeEqual(given, expected);
  const isFresh = Math.abs(Date.now() / 1000 - Number(timestamp)) <= TOLERANCE_SECONDS;
  return isFresh && signatures.split(" ").some((signature) => matches(Buffer.from(signature)));
}

function step({ turn, messages, tools }) {
  const last = messages.at(-1);
  if (last?.role === "tool") return { text: `\`${TOOL}\` ${last.failed ? "failed" : "says"}: ${last.text}` };
  if (tools.some((tool) => tool.name === TOOL)) return { tool_calls: [{ name: TOOL, arguments: {} }] };
  return { text: `Hello, ${turn.requester.name}. You can't use \`${TOOL}\` here.` };
}

async function respond(request, response) {
  if (!(request.headers["content-length"] <= LARGEST_BODY)) return response.writeHead(413).end();
  // The signature covers the bytes as they were sent, so it is checked before they are parsed.
  const body = Buffer.concat(await request.toArray());
  if (!isSigned(request.headers, body)) return response.writeHead(401).end("The signature is wrong.");
  const event = JSON.parse(body);
  const reply = event.type === "turn.step" ? step(event) : {};
  response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(reply));
}

const port = process.argv[2] ?? 8787;
createServer((request, response) => {
  respond(request, response).catch((error) => {
    console.error(error);
    response.writeHead(500).end();
  });
}).listen(port, "127.0.0.1", () => console.error(`Ready to accept connections on http://127.0.0.1:${port}`));
