import assert from "node:assert/strict";

import { journey } from "../support/journey.js";

const MARKUP = '<img src=x onerror="document.title=1"><b>bold</b>';

journey("someone with no token and no key tries the sandbox", async ({ tab, postern, step }) => {
  const messages = (from) => tab.page.getByRole("log").getByRole("article", { name: from });

  /** Writes in the chat pane, and returns the message. */
  async function write(person, place, text) {
    await tab.choose(person);
    await tab.pick("Place", place);
    await tab.fill("Message", text);
    await tab.field("Message").press("Enter");
    return messages(person).filter({ hasText: text }).last();
  }

  await step("the scripted model is plainly labelled", async () => {
    await tab.page.goto(postern.link);
    await tab.createTenant(MARKUP);
    await tab.follow("Try the sandbox");
    await tab.sees("scripted, not an AI");
    await tab.inspect("sandbox-start");
    await tab.press("Use the scripted model");
  });

  for (const [platform, chat, place] of [
    ["Discord", "Example Guild", "Example Guild › #general"],
    ["Telegram", "Example Group", "Example Group"],
  ]) {
    await step(`on ${platform}, a few presses lead to a bot that serves a chat`, async () => {
      await tab.follow(platform);
      await tab.sees(`stand-in for ${platform}`);
      await tab.press("Connect the sandbox bot");
      await tab.press("Send it as Ada Example");
      await tab.sees("You are now an owner", messages("demo_bot"));
      if (platform === "Telegram") await tab.press(`Say hello in ${chat}`);
      await tab.pick("Chat", chat);
      await tab.press("Review");
      await tab.publishWidening();
      await tab.sees("Your bot is ready");
    });

    await step(`on ${platform}, it answers its owner and the chat, and says why it ignores the rest`, async () => {
      await tab.sees("The sender is a stranger here", await write("Eve", "Direct message", "let me in"));
      assert.equal(await messages("demo_bot").count(), 0);

      await write("Ada", "Direct message", "show markdown");
      await messages("demo_bot").locator(".as-bold").first().waitFor();

      await tab.sees("The bot was not addressed", await write("Cleo", place, "Has anyone tried the new release?"));
      await tab.sees("Passed to the agent demo", await write("Ben", place, "@demo_bot what changed in it?"));
      await tab.sees("Scripted reply, not a real model", messages("demo_bot"));
      await tab.inspect(`sandbox-${platform.toLowerCase()}`);
    });
  }

  await step("markup in a name or a message stays text", async () => {
    const message = await write("Ada", "Direct message", MARKUP);
    await tab.sees(MARKUP, message);
    await message.getByRole("button").click();
    await tab.sees(MARKUP);
    await tab.page.keyboard.press("Escape");
    await tab.closed();
    assert.ok(await message.getByRole("button").evaluate((button) => button === document.activeElement));
    assert.equal(await tab.field("Tenant").locator("option").first().textContent(), MARKUP);
    assert.equal(await tab.page.locator('img[src="x"], b').count(), 0);

    await tab.goTo("Activity");
    await tab.sees(MARKUP, tab.page.getByRole("list", { name: "Decisions" }));
    assert.equal(await tab.page.locator('img[src="x"], b').count(), 0);
  });

  await step("a chat that is no longer served is silent from the next message on", async () => {
    await tab.goTo("Bots");
    await tab.follow(/on Discord/);
    await tab.follow(/^Example Guild/);
    await tab.press("Stop serving");
    await tab.press("Review and publish");
    await tab.publish();
    await tab.goTo("Sandbox");
    await tab.sees("This chat is not served", await write("Ben", "Example Guild › #general", "@demo_bot and now?"));
  });
});
