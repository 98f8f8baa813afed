// A journey is one person's steps, in order, through an installation of its own.
import assert from "node:assert/strict";
import { test } from "node:test";

import { Dashboard, launchChromium } from "./dashboard.js";
import { save } from "./inspect.js";
import { startPostern, startSandbox } from "./processes.js";
import { openWorld } from "./world.js";

/**
 * @typedef {Awaited<ReturnType<typeof openWorld>>} World
 * @typedef {object} Scene
 * @property {Dashboard} tab
 * @property {() => Promise<Dashboard>} anotherTab opens one for someone else, with cookies of its own
 * @property {World} world
 * @property {Awaited<ReturnType<typeof startPostern>>} postern
 * @property {(name: string, body: () => Promise<void>) => Promise<void>} step fails if the browser complains
 * @property {(end: () => Promise<void>) => void} after runs when the journey is over
 */

/**
 * @param {string} name
 * @param {(scene: Scene) => Promise<void>} walk
 * @param {(world: World) => Record<string, string> | Promise<Record<string, string>>} settings for `postern serve`
 */
export function journey(name, walk, settings = () => ({})) {
  test(name, async (t) => {
    const sandbox = await startSandbox();
    t.after(sandbox.stop);
    const world = await openWorld(sandbox.origin);
    const postern = await startPostern(sandbox.origin, await settings(world));
    t.after(postern.stop);
    const browser = await launchChromium();
    /** @type {Dashboard[]} */
    const tabs = [];
    const anotherTab = async () => tabs[tabs.push(await Dashboard.open(browser)) - 1];
    const tab = await anotherTab();
    const takeComplaints = () => tabs.flatMap((tab) => tab.takeComplaints());

    /** @type {Scene["step"]} */
    const step = async (name, body) => {
      let walked = false;
      await t.test(name, async (t) => {
        try {
          await body();
        } catch (error) {
          const pages = await Promise.all(tabs.map(({ page }) => page.locator("body").ariaSnapshot()));
          t.diagnostic([...pages, ...takeComplaints(), postern.log()].join("\n"));
          await save(tab.page, "failure");
          throw error;
        }
        walked = true;
        const complaints = takeComplaints();
        assert.ok(complaints.length === 0, complaints.join("\n"));
      });
      if (!walked) throw new Error(`the later steps need “${name}”`);
    };
    await walk({ tab, anotherTab, world, postern, step, after: (end) => t.after(end) }).finally(() => browser.close());
  });
}

/**
 * The settings with which people sign in through the world's two bots.
 * @param {World} world
 */
export const signInApps = (world) => ({
  POSTERN_DISCORD_CLIENT_ID: world.bot("discord").client_id,
  POSTERN_DISCORD_CLIENT_SECRET: world.bot("discord").client_secret,
  POSTERN_TELEGRAM_CLIENT_ID: world.bot("telegram").client_id,
  POSTERN_TELEGRAM_CLIENT_SECRET: world.bot("telegram").client_secret,
});

/**
 * Signs in, and makes a tenant with a model and with both of the world's bots connected.
 * @param {Scene} scene
 * @param {string} policy
 */
export async function settleIn({ tab, world, postern }, policy) {
  await tab.page.goto(postern.link);
  await tab.createTenant("Acme");
  await tab.call("PUT", "/providers/main", { kind: "openai", base_url: world.model.url, api_key: world.model.key });
  await tab.call("PUT", "/policy?widen=true", policy);
  for (const platform of ["discord", "telegram"]) {
    await tab.call("PUT", `/bots/${platform}`, { platform, token: world.bot(platform).token });
  }
  await tab.sees("2 of 2");
}

/**
 * A policy in which Ada owns both bots, and everyone may talk in the guild.
 * @param {World} world
 */
export function starterPolicy(world) {
  return `# Who may talk to Acme's bots.
version: 1
people:
  ${world.person("ada").discord_id}: { tier: owner, note: Ada }
  ${world.person("ada").telegram_id}: { tier: owner, note: Ada }
agents:
  support:
    model: main/scripted
    prompt: You answer questions about Acme.
bots:
  telegram:
    platform: telegram
    agent: support
  discord:
    platform: discord
    agent: support
    chats:
      ${world.chat("guild").id}:
        title: Example Guild
        agent: support
        members: everyone # the whole community
        budget: { tokens_per_day: 200000 }
`;
}
