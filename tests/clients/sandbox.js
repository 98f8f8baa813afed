// Runs `postern sandbox` for a test, and steers its world over the control API.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { Socket } from "node:net";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

/** For `test`: generous, since the machine may be busy. */
export const PATIENCE = { timeout: 120_000 };

// Both libraries know the real platforms' hosts. Whatever they fall back to, they connect to loopback or not at all.
const connect = Socket.prototype.connect;
/** @this {Socket} @param {...any} args */
Socket.prototype.connect = function (...args) {
  const [{ host }] = args.flat();
  assert.equal(host, "127.0.0.1", "a client tried to leave the sandbox");
  return Reflect.apply(connect, this, args);
};

/**
 * @typedef {object} Sandbox
 * @property {string} origin
 * @property {(bot: string) => string} token
 * @property {(person: string, place: string, text: string) => Promise<any>} say
 * @property {(change: object) => Promise<any>} change
 * @property {(wanted: (entry: any) => boolean) => Promise<any>} entry Waits for an entry of the record.
 * @property {() => Promise<any[]>} record
 */

/**
 * Runs `body` against a fresh sandbox. With `POSTERN_SPECS` set, any violation fails it.
 * @param {import("node:test").TestContext} t
 * @param {(sandbox: Sandbox) => Promise<void>} body
 * @returns {Promise<void>}
 */
export async function withSandbox({ signal }, body) {
  const binary = process.env.POSTERN_BIN;
  assert.ok(binary, "set POSTERN_BIN to the path of the postern binary");
  const child = spawn(binary, ["sandbox", "--listen", "127.0.0.1:0"], { stdio: ["ignore", "pipe", "inherit"], signal });
  const exit = once(child, "exit");
  try {
    const stopped = exit.then(([code]) => assert.fail(`the sandbox stopped with ${code}`));
    const [origin] = await Promise.race([once(createInterface(child.stdout), "line"), stopped]);
    await body(await steer(origin));
  } finally {
    child.kill();
  }
  assert.deepEqual(await exit, [0, null]);
}

/** @param {string} origin @returns {Promise<Sandbox>} */
async function steer(origin) {
  /** @param {string} method @param {string} path @param {object} [body] @returns {Promise<any>} */
  async function control(method, path, body) {
    const request = { method, headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
    const response = await fetch(`${origin}/control/worlds/ordinary-clients${path}`, request);
    const answer = await response.json();
    assert.ok(response.ok, answer.error);
    return answer;
  }
  /** @type {{bots: {name: string, token: string}[]}} */
  const { bots } = await control("PUT", "");
  const record = () => control("GET", "/record");
  return {
    origin,
    record,
    token: (name) => bots.filter((bot) => bot.name === name)[0].token,
    say: (person, place, text) => control("POST", "/messages", { person, place, text }),
    change: (change) => control("POST", "/changes", change),
    async entry(wanted) {
      for (;;) {
        const found = (await record()).find(wanted);
        if (found) return found;
        await sleep(50);
      }
    },
  };
}
