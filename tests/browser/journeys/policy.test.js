import assert from "node:assert/strict";

import { journey, settleIn, starterPolicy } from "../support/journey.js";
import { enter } from "./pickers.js";

const OPENCLAW = `\uFEFF// As saved on Windows.\r
{ channels: { telegram: { botToken: "123:never-copied", dmPolicy: "allowlist", allowFrom: ["7001", "@kim"] } } }\r\n`;

journey("an admin edits, reviews, questions and rolls back the policy", async (scene) => {
  const { tab, world, step } = scene;
  const starter = starterPolicy(world);
  const inForce = () => tab.call("GET", "/policy");

  await step("the editor shows every error at once, each with its line and the way out", async () => {
    await settleIn(scene, starter);
    await tab.goTo("Policy");
    await tab.follow("YAML");
    await tab.sees("All clear");
    await tab.fill("Policy", starter.replace("members:", "membrs:").replace("agent: support", "agent: suport"));
    await tab.sees(/did you mean members/i, tab.row("membrs"));
    await tab.sees(/did you mean support/i, tab.row("suport"));
    await tab.inspect("policy-errors");
    await tab.press("Line 13");
    const selected = await tab.field("Policy").evaluate((area) => area.value.slice(area.selectionStart, area.selectionEnd));
    assert.equal(selected, "    agent: suport\n");
  });

  await step("what was typed outlives a reload", async () => {
    await tab.page.reload();
    await tab.sees("Not published");
    assert.match(await tab.field("Policy").inputValue(), /membrs/);
  });

  await step("a failing test stops a publication", async () => {
    const event = `{ bot: discord, sender: { id: "${world.person("eve").discord_id}" }, text: hi }`;
    await tab.fill("Policy", `${starter}tests:\n  - name: Eve gets in\n    event: ${event}\n    expect: { outcome: answer }\n`);
    await tab.press("Review and publish");
    await tab.sees("The test Eve gets in fails");
    assert.ok(await tab.button("Publish").isDisabled());
    await tab.press("Cancel");
  });

  await step("the first channel entry says that it closes the others, and offers to keep them open", async () => {
    await tab.fill("Policy", `${starter}        channels:\n          ${world.place("support").channel}: { engage: always }\n`);
    await tab.press("Review and publish");
    await tab.sees(/other channel/, tab.section("What it closes"));
    await tab.sees("In #support of Example Guild with", tab.section("What it opens"));
    await tab.section("What it opens").getByText("Example", { exact: true }).first().click();
    await tab.sees(/writes in/, tab.section("What it opens"));
    await tab.inspect("review");

    await tab.press(/./, tab.section("What it closes"));
    await tab.section("What it closes").waitFor({ state: "detached" });
    await tab.publishWidening();
    await tab.sees("Revision 2, in force");
    assert.match(await inForce(), /# the whole community[^]*"\*"/);
    await tab.inspect("policy");
  });

  await step("a revision that someone else published meanwhile is not replaced unasked", async () => {
    const shared = await inForce();
    await tab.fill("Policy", shared.replace("200000", "100000"));
    await tab.call("PUT", "/policy?widen=true", shared.replace(/ +budget:.*\n/, ""));
    await tab.sees("Someone published revision 3 meanwhile");
    tab.expectRefusals(409);
    await tab.press("Review and publish");
    await tab.sees("someone published a change to the same thing");
    await tab.inspect("review-conflict");
    await tab.press("Put mine on top");
    await tab.sees("tokens_per_day: 100000");
    await tab.press("Cancel");
    await tab.press("Discard");
    await tab.press("Discard");
    await tab.sees("Revision 3, in force");
  });

  await step("the doctor's warning leads from the overview to its line", async () => {
    await tab.goTo("Overview");
    await tab.sees(/budget/, tab.section("Needs attention"));
    await tab.follow(/^Line \d+$/);
    await tab.sees(/budget/, tab.section("Checks"));
  });

  await step("history compares any two revisions, and rolls back as a new one", async () => {
    await tab.goTo("History");
    await tab.fill("From", "1");
    await tab.press("Compare");
    await tab.sees("engage: always", tab.section("From revision 1 to 3"));
    await tab.inspect("history");
    await tab.press(/^Revision 1/);
    await tab.press("Roll back to revision 1");
    await tab.section("What it closes").waitFor();
    await tab.publish();
    await tab.sees("In force", tab.row("Revision 4"));
    assert.equal(await inForce(), starter);
  });

  await step("who can: everywhere, at a place, and for a person", async () => {
    const admitted = tab.page.getByRole("list", { name: "Admitted" });
    await tab.goTo("Who can?");
    await tab.sees("Example Guild", tab.section("Access matrix"));
    await tab.sees(/^Member$/, tab.section("Access matrix"));
    await tab.inspect("who-matrix");

    await tab.follow("In a place");
    await tab.sees("Owner", admitted);
    assert.equal(await admitted.getByText("Member", { exact: true }).count(), 0);
    await tab.pick("Chat", "Example Guild");
    await tab.sees(/^Member$/, admitted);
    await tab.inspect("who-place");

    await tab.follow("For a person");
    await enter(tab, "Person", "discord:user:eve");
    await tab.page.getByRole("alert").waitFor();
    await enter(tab, "Person", world.person("eve").telegram_id);
    await tab.sees("They are admitted nowhere");
    await enter(tab, "Person", world.person("ada").discord_id);
    await tab.sees("Example Guild", admitted);
    await tab.inspect("who-person");
  });

  await step("a list admits whoever is put on it, until they are taken off", async () => {
    const dm = "    platform: telegram\n    dm: { agent: support, members: [list:subscribers] }\n";
    await tab.call("PUT", "/policy?widen=true", starter.replace("    platform: telegram\n", dm));
    await tab.goTo("Lists");
    await tab.press("Add someone");
    await tab.fill("List", "subscribers");
    await enter(tab, "Person", world.person("eve").telegram_id);
    await tab.pick("Expires", "In 30 days");
    await tab.press("Add");
    await tab.closed();
    await tab.sees("in 30 days", tab.section("list:subscribers"));
    await tab.inspect("lists");
    await world.say("eve", "telegram-dm-eve", "I have paid");
    await world.reply("telegram-dm-eve", "I have paid");

    await tab.press("Remove");
    await tab.press("Remove");
    await tab.sees("No lists yet");
    await world.say("eve", "telegram-dm-eve", "and now?");
    await tab.goTo("Activity");
    await tab.sees("The sender is a stranger here", tab.page.getByRole("list", { name: "Decisions" }));
  });

  await step("a CSV file fills a list, unless a row is bad", async () => {
    const csv = (text) => ({ name: "paid.csv", mimeType: "text/csv", buffer: Buffer.from(text) });
    await tab.goTo("Lists");
    await tab.press("Import CSV");
    await tab.fill("List", "paid");
    await tab.choose("Telegram");
    tab.expectRefusals(400, 422);
    await tab.field("File").setInputFiles(csv("7001\r\nnobody\r\n"));
    await tab.press("Import");
    await tab.sees(/line 2/i, tab.page.getByRole("alert"));
    await tab.inspect("lists-import");
    await tab.field("File").setInputFiles(csv("\uFEFFid,expires_at\r\n7001,\r\n7002,2099-01-01\r\n"));
    await tab.press("Import");
    await tab.closed();
    await tab.sees("tg:user:7002", tab.section("list:paid"));
  });

  await step("an import fills the editor, reports what it left out, and copies no secret", async () => {
    await tab.goTo("Policy");
    await tab.follow("YAML");
    await tab.press("Import");
    await tab.field("File").setInputFiles({ name: "openclaw.json", mimeType: "application/json", buffer: Buffer.from(OPENCLAW) });
    await tab.inspect("import");
    await tab.press("Import into the editor");
    await tab.sees("@kim", tab.section("Notes on the import"));
    const imported = await tab.field("Policy").inputValue();
    assert.match(imported, /tg:user:7001/);
    assert.doesNotMatch(imported, /never-copied/);
    assert.doesNotMatch(await inForce(), /tg:user:7001/);
    await tab.inspect("imported");
  });

  await step("a dropped file is imported too", async () => {
    const dataTransfer = await tab.page.evaluateHandle((text) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], "policy.yaml"));
      return transfer;
    }, starter);
    await tab.field("Policy").dispatchEvent("drop", { dataTransfer });
    await tab.press("Import into the editor");
    await tab.closed();
    assert.equal(await tab.field("Policy").inputValue(), starter);
  });
});
