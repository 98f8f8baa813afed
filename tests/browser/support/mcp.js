// The server in `tests/mcp`, which is made with the official MCP SDK.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

import { until } from "./wait.js";

const PACKAGE = fileURLToPath(new URL("../../mcp", import.meta.url));

/** Starts it on a free port, and first installs its packages if need be. */
export async function startMcp() {
  if (!existsSync(join(PACKAGE, "node_modules"))) await promisify(execFile)("npm", ["ci"], { cwd: PACKAGE });
  const [port, data] = await Promise.all([freePort(), mkdtemp(join(tmpdir(), "postern-mcp-"))]);
  const child = spawn(process.execPath, ["server.js", `${port}`, data], { cwd: PACKAGE, stdio: "ignore" });
  process.on("exit", () => child.kill());
  const origin = `http://127.0.0.1:${port}`;
  await until("the MCP server", () => fetch(origin).catch(() => undefined));
  return {
    url: `${origin}/mcp`,
    /** @returns {Promise<any[]>} the calls that have reached a tool */
    calls: async () => (await readFile(join(data, "calls"), "utf8")).split("\n").filter(Boolean).map((line) => JSON.parse(line)),
    async stop() {
      if (child.kill()) await once(child, "exit");
      await rm(data, { recursive: true });
    },
  };
}

async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}
