import assert from "node:assert/strict";

import { journey, settleIn, starterPolicy } from "../support/journey.js";

const file = (name, text) => ({ name, mimeType: "text/markdown", buffer: Buffer.from(text, "latin1") });

journey("an admin gives an agent documents, contexts and a channel's past", async (scene) => {
  const { tab, world, step } = scene;
  const dialog = tab.page.getByRole("dialog");

  await step("documents are uploaded, read and deleted", async () => {
    await settleIn(scene, `${starterPolicy(world)}        contexts: { client: acme }\n`);
    await tab.sees("There is no context");
    await tab.follow("Knowledge");
    await tab.sees("No documents yet");
    await tab.press("Upload");
    await tab.fill("Collection", "faq");
    await tab.field("Files").setInputFiles([file("<b>refunds.md", "# Refunds\n\n<script>x</script>"), file("hours.md", "Open late.")]);
    await tab.inspect("knowledge-upload");
    await tab.press("Upload", dialog);
    await tab.sees("Uploaded 2 documents");
    await tab.inspect("knowledge-documents");
    const row = tab.page.getByRole("row").filter({ hasText: "<b>refunds.md" });
    await tab.press("Read", row);
    await tab.sees("<script>x</script>", dialog);
    await tab.press("Close", dialog);
    await tab.press("Delete", row);
    await tab.press("Delete", dialog);
    await row.waitFor({ state: "detached" });
  });

  await step("a context ends the doctor's warning", async () => {
    await tab.follow("Contexts");
    await tab.press("Add a context");
    await tab.fill("Name", "client");
    await tab.fill("Entity", "acme");
    await tab.fill("Text", "Acme sells anvils, and pays late.");
    await tab.press("Save", dialog);
    await tab.sees("Acme sells anvils", tab.page.getByRole("table"));
    await tab.inspect("knowledge-contexts");
    assert.doesNotMatch(await tab.call("GET", "/policy/warnings"), /context_unknown/);
  });

  await step("a channel is backfilled from its bot's page", async () => {
    await world.say("cleo", "general", "hello");
    const { chat, channel } = world.place("general");
    await tab.page.goto(tab.page.url().replace(/knowledge.*/, `bots/discord?chat=${chat}&channel=${channel}`));
    await tab.press("Backfill");
    await tab.sees("1 message can now be searched");
    await tab.inspect("bot-backfill");
  });
});
