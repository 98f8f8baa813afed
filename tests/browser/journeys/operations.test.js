import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

import { journey, settleIn, starterPolicy } from "../support/journey.js";
import { until } from "../support/wait.js";

const PRIVATE = "my card ends in 4242";

journey("a tenant looks after its bots, and staff after the installation", async (scene) => {
  const { tab, world, postern, step } = scene;
  const alerts = [];
  const receiver = createServer(async (request, response) => response.end(void alerts.push(await text(request))));
  await once(receiver.listen(0, "127.0.0.1").unref(), "listening");

  await step("an alert webhook is saved and tested", async () => {
    await settleIn(scene, starterPolicy(world));
    await tab.goTo("Settings");
    await tab.fill("Webhook URL", `http://127.0.0.1:${receiver.address().port}/alerts`);
    await tab.press("Save");
    await tab.sees("Your signing secret");
    await tab.press("Done");
    await tab.press("Send a test");
    await tab.sees("The test alert arrived");
    assert.equal(alerts.length, 1);
  });

  await step("an API token is shown once, and works until it is revoked", async () => {
    await tab.goTo("Team");
    await tab.press("Create a token");
    await tab.pick("Expires", "In 30 days");
    await tab.fill("Name", "Deploy script");
    await tab.press("Create");
    const authorization = `Bearer ${await tab.takeSecret()}`;
    const read = () => fetch(`${postern.origin}/api/v1/tenants/${tab.tenant}/policy`, { headers: { authorization } });
    await tab.sees("in 30 days", tab.row("Deploy script"));
    assert.equal((await read()).status, 200);
    await tab.press("Revoke");
    await tab.press("Revoke");
    await tab.sees("No tokens");
    assert.equal((await read()).status, 401);
  });

  await step("a failing model shows its real cause", async () => {
    await world.change("script", { script: { when: PRIVATE, status: 402 } });
    await tab.goTo("Overview");
    await world.say("ada", "discord-dm-ada", PRIVATE);
    await tab.sees(/402/, tab.section("Incidents"));
  });

  await step("a revoked token parks the bot and tells the tenant, and a new one brings it back", async () => {
    await world.change("revoke_token", { bot: "discord" });
    await tab.sees("Discord no longer accepts the token", tab.section("Needs attention"));
    await tab.sees("1 of 2");
    await until("an alert", async () => alerts.some((alert) => alert.includes("token_revoked")));
    await tab.inspect("parked");

    await tab.follow("Give it a new token");
    await tab.fill("Bot token", world.bot("discord").token);
    await tab.press("Check and save");
    await tab.closed();
    await tab.sees("Connected", tab.section("Connection"));
    await world.say("ben", "general", "@demo_bot are you back");
    await world.reply("general", "are you back");
  });

  await step("the console shows workers and slots, and none of a tenant's content", async () => {
    await tab.follow("Staff console");
    await tab.sees("Alive", tab.row("worker-1", tab.section("Workers")));
    await tab.sees("2 of 2");
    await tab.inspect("staff-cluster");
    assert.ok(!(await tab.page.content()).includes(PRIVATE));
  });

  await step("a slot is restarted, and moved to a worker", async () => {
    const slot = tab.row("Telegram", tab.section("Slots"));
    await tab.press("Manage", slot);
    await tab.inspect("staff-slot");
    await tab.press("Restart");
    await tab.closed();
    await tab.press("Manage", slot);
    await tab.pick("Worker", "worker-1");
    await tab.press("Move");
    await tab.closed();
    await tab.sees("pinned", slot);
    await tab.goTo("Budgets");
    await tab.inspect("staff-budgets");
  });

  await step("a guild is traced to its tenant, which is suspended and resumed", async () => {
    await tab.goTo("Tenants");
    await tab.fill("Guild or group id", world.chat("guild").id.split(":").at(-1));
    await tab.press("Trace");
    await tab.sees("Acme", tab.section("Trace a chat"));
    await tab.press("Suspend");
    await tab.press("Suspend");
    await tab.sees("Suspended");
    await tab.inspect("staff-tenants");

    await tab.pick("Tenant", "Acme");
    await tab.sees("This tenant is suspended: its bots are stopped");
    await tab.goTo("Policy");
    await tab.follow("YAML");
    assert.ok(!(await tab.field("Policy").isEditable()));
    await tab.follow("Staff console");
    await tab.goTo("Tenants");
    await tab.press("Resume");
    await tab.press("Resume");
    await tab.sees("Active");
  });

  await step("a worker is drained, and all of it was audited", async () => {
    await tab.goTo("Cluster");
    await tab.press("Drain");
    await tab.press("Drain");
    await tab.closed();
    await tab.sees("Draining", tab.row("worker-1", tab.section("Workers")));
    await tab.goTo("Audit log");
    for (const action of ["Restarted", "Moved", "Traced", "Suspended", "Resumed", "Drained"]) {
      await tab.sees(new RegExp(`^${action} `), tab.page.getByRole("table"));
    }
    await tab.inspect("staff-audit");
  });
});
