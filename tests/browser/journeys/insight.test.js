import assert from "node:assert/strict";

import { journey, settleIn, starterPolicy } from "../support/journey.js";

const FORMULA = "=SUM(A1)<b>";

journey("an admin finds out what the bots did, why, and what it cost", async (scene) => {
  const { tab, world, step } = scene;
  const decisions = tab.page.getByRole("list", { name: "Decisions" }).getByRole("button");
  const onlyDecision = async (text) => {
    await decisions.nth(1).waitFor({ state: "detached" });
    await tab.sees(text, decisions);
  };
  const chart = (name) => tab.page.getByRole("figure", { name });
  let unheard;

  await step("the overview charts turns and refusals, and the keyboard reads them out", async () => {
    const eve = `people:\n  ${world.person("eve").telegram_id}: { tier: stranger }`;
    const pairing = "platform: telegram\n    dm: { agent: support, members: listed, pairing: true }";
    await settleIn(scene, starterPolicy(world).replace("people:", eve).replace("platform: telegram", pairing));
    await world.say("ben", "general", `@demo_bot ${FORMULA}`);
    await world.reply("general", "SUM");
    unheard = await world.say("cleo", "general", "is anyone there");
    await world.say("eve", "telegram-dm-eve", "let me in");
    await tab.sees("Marked a stranger", tab.section("Waiting for a decision"));
    await tab.page.reload();
    for (const name of ["Turns", "Refusals"]) {
      await chart(name).getByRole("img", { name: `${name} over time, 1 in all.` }).press("End");
      await tab.sees(/ \d\d:\d\d · \d$/, chart(name));
    }
    await tab.inspect("overview-waiting");
    await tab.pick("Span", "Last 7 days");
    await tab.sees(/^\d+ [A-Z][a-z]{2}$/, chart("Tokens"));
  });

  await step("a pairing shows its code, says that a stranger's entry goes, and is approved", async () => {
    await tab.press(/asks to talk to telegram/);
    await tab.sees("Approving removes that entry");
    await world.reply("telegram-dm-eve", await tab.page.getByRole("dialog").locator("code").first().textContent());
    await tab.inspect("pairing");
    await tab.press("Approve");
    await tab.closed();
    await tab.seesNo("Waiting for a decision");
    assert.doesNotMatch(await tab.call("GET", "/policy"), /stranger/);
  });

  await step("activity narrows by person and by place, and the address keeps that", async () => {
    await tab.goTo("Activity");
    await tab.fill("Person", "ben");
    await tab.seesPicture(tab.page.getByRole("listbox").getByRole("option").first());
    await tab.inspect("activity-finder");
    await tab.field("Person").press("Enter");
    await onlyDecision(FORMULA);
    await tab.page.reload();
    await onlyDecision(FORMULA);
    const csv = await tab.download("Download CSV");
    assert.equal(csv.trim().split("\n").length, 2);
    assert.ok(csv.includes(FORMULA));

    await tab.press("Clear the person");
    await tab.find("Place", "#general");
    await tab.pick("Outcome", "Silent");
    await onlyDecision("The bot was not addressed");
  });

  await step("a pasted link finds its decision, whose remedy goes into the draft", async () => {
    const paste = async (link) => {
      await tab.fill("Message link", link);
      await tab.field("Message link").press("Enter");
    };
    tab.expectRefusals(400);
    await paste("https://example.com/1");
    await tab.sees("a message's link", tab.page.getByRole("alert"));
    await paste("https://discord.com/channels/1/2/3");
    await tab.sees("No decision on that message");
    await paste(`https://discord.com/channels/1/2/${unheard.id}`);
    await onlyDecision("The bot was not addressed");
    await decisions.click();
    await tab.sees("Answer every message in this chat", tab.section("What would change it"));
    await tab.sees(/cleo\u2069 matches/);
    await tab.inspect("decision-remedy");
    await tab.press("Add to draft");
    await tab.closed();
    await tab.press("Review and publish");
    await tab.sees("engage: always");
    await tab.page.keyboard.press("Escape");
    await tab.press("Discard");
    await tab.press("Discard");
    await tab.closed();
  });

  await step("usage is priced by bot and chat", async () => {
    await tab.goTo("Usage");
    await tab.sees("Set prices to see what the tokens cost");
    await tab.press("Set prices");
    await tab.fill("Price of a million tokens", "2,5");
    await tab.press("Save");
    await tab.sees("is no price");
    await tab.fill("Price of a million tokens", "2.5");
    await tab.fill("discord", "1000000");
    await tab.fill("Currency", "EUR");
    await tab.inspect("prices");
    await tab.press("Save");
    await tab.closed();
    const { tokens } = JSON.parse(await tab.call("GET", "/usage?bot=discord"));
    await tab.sees(`${tokens.toLocaleString("en")}.00 EUR`, tab.row("Example Guild", tab.section("By chat")));
    await tab.inspect("usage");
    assert.match(await tab.download("Download CSV"), new RegExp(`Example Guild"?,"?${tokens}`));
  });

  await step("one person's data is erased, and is then in no export", async () => {
    await tab.goTo("Settings");
    const bensDecisions = async () =>
      (await tab.download("Download everything")).split("\n").filter((line) => /decisions/.test(line) && line.includes(FORMULA));
    assert.equal((await bensDecisions()).length, 1);
    await tab.find("Person", "Ben");
    await tab.press("Erase their data");
    await tab.press("Erase");
    await tab.sees(/Erased \d+ records/);
    await tab.inspect("settings");
    assert.deepEqual(await bensDecisions(), []);
  });

  await step("the audit log has all of it", async () => {
    await tab.goTo("Audit log");
    await tab.sees("Exported the data");
    await tab.inspect("audit");
    assert.ok((await tab.download("Download CSV")).includes(world.person("ben").discord_id));
  });
});
