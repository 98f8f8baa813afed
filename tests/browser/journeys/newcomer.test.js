import assert from "node:assert/strict";

import { journey } from "../support/journey.js";
import { until } from "../support/wait.js";

const MESSAGE_CONTENT_INTENT = 1 << 15;
const PLATFORMS = [
  { bot: "discord", chat: "Example Guild", place: "general" },
  { bot: "telegram", chat: "Example Group", place: "group" },
];

journey("a newcomer goes from the sign-in link to an answer on both platforms", async ({ tab, world, postern, step }) => {
  const decision = (text) => tab.page.getByRole("button").filter({ hasText: text }).first();

  async function becomeOwnerAndServe({ bot, chat, place }) {
    const code = await tab.page.getByText(/^OWNER-/).textContent();
    await tab.inspect(`setup-owner-${bot}`);
    await world.say("ada", `${bot}-dm-ada`, code);
    await world.reply(`${bot}-dm-ada`, "You are now an owner");

    // Telegram tells a bot of a group only when something happens there.
    await world.say("ben", place, "good morning");
    await tab.pick("Chat", chat);
    await tab.inspect(`setup-chat-${bot}`);
    await tab.press("Review");
    await tab.section("What it opens").waitFor();
    assert.ok(await tab.button("Publish").isDisabled());
    await tab.inspect(`setup-review-${bot}`);
    await tab.publishWidening();
    await tab.sees("Your bot is ready");
  }

  await step("the printed link signs in, and leaves no token in the address", async () => {
    await tab.page.goto(postern.link);
    await tab.sees("Create a tenant");
    assert.equal(tab.page.url(), `${postern.origin}/new`);
    await tab.inspect("new-tenant");
    await tab.createTenant("Acme");
    await tab.inspect("welcome");
  });

  await step("an endpoint is tested, and its models are listed", async () => {
    await tab.follow("Set up a bot");
    await tab.pick("Provider", "Another OpenAI-compatible server");
    await tab.fill("Base URL", world.model.url);
    await tab.fill("API key", "sk-wrong");
    await tab.press("Test it");
    await tab.sees(/key/i, tab.page.getByRole("alert"));

    await tab.fill("API key", world.model.key);
    await tab.press("Test it");
    await tab.sees("It works, and offers 2 models.");
    assert.deepEqual(await tab.field("Model").locator("option").allTextContents(), ["scripted", "scripted-fallback"]);
    await tab.press("Send it a message");
    await tab.sees("The model answered");
    await tab.inspect("setup-model");
    await tab.press("Use this model");
    await tab.sees("The agent assistant uses main/scripted");
  });

  await step("a wrong token is refused at once", async () => {
    tab.expectRefusals(422);
    await tab.fill("Bot token", "not-a-token");
    await tab.press("Check and connect");
    await tab.sees(/token/i, tab.page.getByRole("alert"));
    await tab.inspect("setup-bot");
  });

  await step("a missing intent is named with its fix", async () => {
    await world.change("configure", { bot: "discord", settings: { message_content: false } });
    await tab.fill("Bot token", ` ${world.bot("discord").token} `);
    await tab.press("Check and connect");
    await tab.sees("turn on Message Content Intent");
    await world.change("configure", { bot: "discord", settings: { message_content: true } });
    await tab.press("Check again");
    await tab.seesNo("turn on Message Content Intent");
    const hearsEverything = (identify) => identify.accepted && identify.intents & MESSAGE_CONTENT_INTENT;
    await until("a session with the intent", async () => (await world.recorded("identify")).some(hearsEverything));
  });

  await step("a code makes its sender the owner, and a guild is served", () => becomeOwnerAndServe(PLATFORMS[0]));

  await step("a leftover webhook and privacy mode are named with their fixes", async () => {
    const settings = { privacy_mode: true, foreign_webhook: "https://old-bot.invalid/hook" };
    await world.change("configure", { bot: "telegram", settings });
    await tab.follow("Connect another bot");
    await tab.choose("Telegram");
    await tab.fill("Bot token", world.bot("telegram").token);
    await tab.press("Check and connect");
    await tab.sees("a webhook at old-bot.invalid");
    await tab.sees("Send /setprivacy to @BotFather");
    await tab.inspect("setup-findings");

    await tab.press("Remove the webhook");
    await tab.press("Remove");
    await tab.closed();
    await tab.seesNo("a webhook at old-bot.invalid");
    await world.change("configure", { bot: "telegram", settings: { privacy_mode: false } });
    for (const standing of ["left", "member"]) {
      await world.change("set_member", { chat: "group", who: "telegram", standing, by: "ada" });
    }
    await tab.press("Check again");
    await tab.seesNo("/setprivacy");
  });

  await step("the same steps serve a Telegram group", async () => {
    await becomeOwnerAndServe(PLATFORMS[1]);
    await tab.inspect("setup-done");
    await tab.follow("Watch the activity");
    await tab.sees("Live");
  });

  for (const { bot, place } of PLATFORMS) {
    await step(`on ${bot} it answers its owner and the chat, ignores a stranger, and shows each decision live`, async () => {
      await tab.pick("Bot", bot);
      await world.say("eve", `${bot}-dm-eve`, "let me in");
      await tab.sees("The sender is a stranger here", decision("Eve"));

      await world.say("ada", `${bot}-dm-ada`, "the word is plum");
      await world.reply(`${bot}-dm-ada`, "plum");
      await world.say("ada", `${bot}-dm-ada`, "what did I say");
      assert.match(await world.reply(`${bot}-dm-ada`, "you said"), /plum/);

      await world.say("ben", place, "@demo_bot when do you open");
      await world.reply(place, "when do you open");
      await tab.sees("Passed to the agent assistant", decision("when do you open"));
      assert.deepEqual(await world.replies(`${bot}-dm-eve`), []);
    });
  }

  await step("a decision opens with its trace, and what became of it", async () => {
    await tab.pick("Bot", "All bots");
    await tab.sees("to discord");
    await tab.inspect("activity");
    await decision("when do you open").click();
    await tab.sees("Sent", tab.row("The reply"));
    await tab.inspect("decision");
    await tab.follow(/^line \d+$/);
    await tab.field("Policy").waitFor();
  });

  await step("an invalid policy is refused with its line, and the last good one stays in force", async () => {
    const lines = (await tab.field("Policy").inputValue()).split("\n");
    const index = lines.findIndex((line) => line.includes("members:"));
    await tab.fill("Policy", lines.with(index, lines[index].replace("members", "membres")).join("\n"));
    await tab.press("Review and publish");
    await tab.sees(`Line ${index + 1}`, tab.row("membres"));
    assert.ok(await tab.button("Publish").isDisabled());
    await tab.press("Cancel");
    await world.say("ben", "general", "@demo_bot still there");
    await world.reply("general", "still there");
    await tab.press("Discard");
    await tab.press("Discard");
    await tab.closed();
  });

  await step("a new revision decides the very next message, with no reconnect", async () => {
    const connections = async () => (await world.recorded("identify")).concat(await world.recorded("resume")).at(-1)?.seq;
    const before = await connections();
    await tab.fill("Policy", (await tab.field("Policy").inputValue()).replaceAll("everyone", "owners"));
    await tab.press("Review and publish");
    await tab.section("What it closes").waitFor();
    await tab.publish();
    for (const { place } of PLATFORMS) await world.say("cleo", place, "@demo_bot and me");

    await tab.goTo("Activity");
    for (const { chat, place } of PLATFORMS) {
      await tab.sees("The sender is a stranger here", decision(new RegExp(`Cleo.* in ${chat}`, "i")));
      assert.ok((await world.replies(place)).every((reply) => !reply.includes("and me")));
    }
    assert.ok((await connections() ?? 0) <= before);
  });

  await step("the other pages show what was set up", async () => {
    await tab.goTo("Overview");
    await tab.sees("2 of 2");
    await tab.inspect("overview");
    await tab.goTo("Models");
    await tab.sees("Key saved");
    await tab.inspect("models");
    await tab.goTo("Bots");
    await tab.inspect("bots");
    await tab.follow(/on Discord/);
    await tab.follow("Example Guild Only owners may talk");
    await tab.follow("Owners and connection");
    await tab.sees(world.person("ada").discord_id, tab.section("Owners"));
    await tab.inspect("bot");
  });
});
