// The other side of the bots: a world of the sandbox, through its control API.
import assert from "node:assert/strict";

import { until } from "./wait.js";

/**
 * Opens a world whose people have ordinary ids, so that Postern takes its bots for real ones.
 * @param {string} origin the sandbox's
 */
export async function openWorld(origin) {
  /** @type {(method: string, path: string, body?: object) => Promise<any>} */
  const call = async (method, path, body) => {
    const request = { method, headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
    const response = await fetch(`${origin}/control/worlds/ordinary-browser${path}`, request);
    assert.ok(response.ok, `${method} ${path}: ${await response.clone().text()}`);
    return response.json();
  };
  let description = await call("PUT", "");
  /** @type {(list: string) => (name: string) => any} */
  const among = (list) => (name) => description[list].find((entry) => entry.name === name);
  /** @type {(place: string) => Promise<string[]>} */
  const replies = async (place) =>
    (await call("GET", `/places/${place}`)).messages.filter((line) => line.bot).map((line) => line.text);

  return {
    model: { url: `${origin}/v1`, key: description.model.api_key },
    bot: among("bots"),
    person: among("people"),
    chat: among("chats"),
    place: among("places"),
    replies,
    /** @type {(person: string, place: string, text: string) => Promise<object>} */
    say: (person, place, text) => call("POST", "/messages", { person, place, text }),
    /** @type {(place: string, text: string) => Promise<string>} waits for a bot's message that holds `text` */
    reply: (place, text) =>
      until(`“${text}” in ${place}`, async () => (await replies(place)).find((reply) => reply.includes(text))),
    /** @type {(op: string, fields: object) => Promise<void>} */
    async change(op, fields) {
      description = await call("POST", "/changes", { op, ...fields });
    },
    /** @type {(kind: string) => Promise<any[]>} */
    recorded: async (kind) => (await call("GET", "/record?after=0")).filter((entry) => entry.kind === kind),
  };
}
