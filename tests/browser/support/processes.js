// Starts the `postern` binary under test, on free ports and with data of its own.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";

const BINARY = process.env.POSTERN_BIN;
if (!BINARY) throw new Error("set POSTERN_BIN to a `postern` that was built with its dashboard, as `make test` does");

/** The developer's own settings, which could name a real database, must not reach a test. */
const INHERITED = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("POSTERN_")));

/**
 * Runs the binary until `stop`, and waits for its output to match `ready`.
 * @param {string[]} args
 * @param {Record<string, string>} settings
 * @param {RegExp} ready
 * @returns {Promise<{found: string, log: () => string, stop: () => Promise<void>}>} `found` is the pattern's first group
 */
function start(args, settings, ready) {
  const child = spawn(BINARY, args, { env: { ...INHERITED, ...settings }, stdio: ["ignore", "pipe", "pipe"] });
  const stop = async () => {
    if (child.kill()) await once(child, "exit");
  };
  process.on("exit", () => child.kill());
  let [output, log] = ["", ""];
  child.stderr.on("data", (chunk) => (log += chunk));
  return new Promise((resolve, reject) => {
    child.on("error", reject).on("exit", () => reject(new Error(`postern ${args[0]} ended:\n${output}${log}`)));
    child.stdout.on("data", (chunk) => {
      const found = (output += chunk).match(ready)?.[1];
      if (found) resolve({ found, log: () => log, stop });
    });
  });
}

/** Starts `postern sandbox`. */
export async function startSandbox() {
  const { found, stop } = await start(["sandbox", "--listen", "127.0.0.1:0"], {}, /^(http\S+)\n/);
  return { origin: new URL(found).origin, stop };
}

/**
 * Starts `postern serve` on SQLite, with the sandbox at `platforms` in place of Discord and Telegram.
 * @param {string} platforms
 * @param {Record<string, string>} more further settings
 */
export async function startPostern(platforms, more) {
  const data = await mkdtemp(join(tmpdir(), "postern-browser-"));
  const settings = {
    POSTERN_LISTEN: "127.0.0.1:0",
    POSTERN_DATA_DIR: data,
    POSTERN_DISCORD_API: platforms,
    POSTERN_TELEGRAM_API: platforms,
    POSTERN_TELEGRAM_ISSUER: platforms,
    POSTERN_WORKER_NAME: "worker-1",
    ...more,
  };
  // Where people sign in through a platform, no link is printed.
  const ready = more.POSTERN_DISCORD_CLIENT_ID ? /listening on (\S+)\n/ : /Sign in within ten minutes: (\S+)\n/;
  const { found, log, stop } = await start(["serve"], settings, ready);
  const { origin, host } = new URL(found);
  return {
    origin,
    link: found,
    log,
    /** @param {string[]} args of `postern admin` */
    async admin(...args) {
      const env = { ...INHERITED, ...settings, POSTERN_LISTEN: host };
      return JSON.parse((await promisify(execFile)(BINARY, ["admin", ...args, "--json"], { env })).stdout);
    },
    async stop() {
      await stop();
      await rm(data, { recursive: true });
    },
  };
}
