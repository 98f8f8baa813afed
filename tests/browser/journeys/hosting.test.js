import assert from "node:assert/strict";

import { journey, signInApps } from "../support/journey.js";

async function ownBots(world) {
  await world.change("configure", { bot: "telegram", settings: { can_manage_bots: true } });
  return {
    ...signInApps(world),
    POSTERN_DISCORD_BOT_TOKEN: world.bot("discord").token,
    POSTERN_TELEGRAM_MANAGER_TOKEN: world.bot("telegram").token,
  };
}

async function walk({ tab, anotherTab, world, postern, step }) {
  const staff = await anotherTab();
  let invitation;

  await step("staff close sign-up, set quotas, offer a model and invite someone", async () => {
    await staff.page.goto((await postern.admin("sign-in-link")).link);
    await staff.follow("Open the staff console");
    await staff.goTo("Hosting");
    await staff.choose("By invitation");
    await staff.fill("Tokens a month", "a lot");
    await staff.press("Save");
    await staff.sees("is not a whole number");
    await staff.fill("Tokens a month", "1000000");
    await staff.fill("Storage in MB", "50");
    await staff.press("Save");
    await staff.sees("Terms saved");

    await staff.press("Offer a model");
    await staff.fill("Base URL", world.model.url);
    await staff.fill("API key", world.model.key);
    await staff.fill("Models", "scripted, scripted-fallback");
    await staff.press("Save");
    await staff.sees("Key saved");
    await staff.press("Invite someone");
    await staff.press("Make the link");
    invitation = await staff.takeSecret();
    await staff.inspect("staff-hosting");
  });

  await step("a stranger needs that invitation, and then no key", async () => {
    tab.expectRefusals(401, 404);
    await tab.page.goto(postern.origin);
    await tab.follow("Continue with Discord");
    await tab.follow(/Ada/);
    await tab.sees("New tenants are by invitation here");
    await tab.page.goto(invitation);
    await tab.fill("Name", "Acme");
    await tab.press("Accept the invitation");
    await tab.follow("Set up a bot");
    await tab.sees("No key needed");
    await tab.inspect("setup-hosted");
    await tab.press("Use the hosted model");
    await tab.sees("The agent assistant uses hosted/scripted");
  });

  await step("Add to Discord leads to an answer, with no token", async () => {
    tab.expectRefusals(404);
    await tab.sees("Use the shared bot");
    await tab.inspect("setup-one-click");
    await tab.press("Add to Discord");
    await tab.follow(/Ada/);
    await tab.follow(/Example Guild/);
    await tab.press("Add it to the policy");
    await world.say("ada", "discord-dm-ada", await tab.page.getByText(/^OWNER-/).textContent());
    await tab.pick("Chat", "Example Guild");
    await tab.press("Review");
    await tab.publishWidening();
    await tab.sees("Your bot is ready");
    await world.say("ben", "general", "@demo_bot when do you open");
    await world.reply("general", "when do you open");
  });

  await step("Create a bot goes on by itself once Telegram has made one", async () => {
    await tab.follow("Connect another bot");
    await tab.press("Create a bot");
    const link = new URL(await tab.page.getByRole("link", { name: "Open Telegram" }).getAttribute("href"));
    await tab.inspect("create-a-bot");
    await world.say("ada", "telegram-dm-ada", `/start ${link.searchParams.get("start")}`);
    await world.reply("telegram-dm-ada", "create the bot");
    await world.change("create_managed_bot", { manager: "telegram", person: "ada", name: "acme" });
    await tab.press("Add it to the policy");
    await tab.sees("@acme_bot on Telegram");
  });

  await step("a quota that staff lower shows on the overview, and as the reason for a silence", async () => {
    await staff.goTo("Tenants");
    await staff.press("Quotas");
    await staff.fill("Turns a day", "1");
    await staff.inspect("staff-quotas");
    await staff.press("Save");
    await staff.closed();
    await tab.goTo("Overview");
    await tab.sees("The quota of turns a day is used up: 1 of 1", tab.section("Needs attention"));
    await tab.inspect("overview-quota");
    await world.say("ben", "general", "@demo_bot and on Sundays");
    await tab.sees("The quota of turns is used up", tab.section("Recent activity"));
  });

  await step("a server is given up", async () => {
    await tab.goTo("Settings");
    await tab.sees("Example Guild", tab.section("Discord servers"));
    await tab.inspect("settings-servers");
    await tab.press("Remove", tab.row("Example Guild"));
    await tab.press("Remove");
    await tab.closed();
    await tab.seesNo("Example Guild");
    assert.ok(await tab.button("Add to Discord").isEnabled());
  });
}

journey("a company hosts Postern for a stranger", walk, ownBots);
