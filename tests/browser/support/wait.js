import { setTimeout } from "node:timers/promises";

/** How long anything may take on a loaded machine. */
export const PATIENCE_MS = 60_000;

/**
 * Asks until the answer is truthy, and returns it.
 * @template T
 * @param {string} what is waited for
 * @param {() => Promise<T>} ask
 * @returns {Promise<NonNullable<T>>}
 */
export async function until(what, ask) {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await setTimeout(100)) {
    const answer = await ask();
    if (answer) return answer;
  }
  throw new Error(`gave up waiting for ${what}`);
}
