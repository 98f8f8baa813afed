import assert from "node:assert/strict";
import { json } from "node:stream/consumers";

import { journey } from "../support/journey.js";
import { startMcp } from "../support/mcp.js";
import { find, saveToDraft } from "./pickers.js";

const GENERAL = "Example Guild › #general";
const REVERSED = "<b>kim</b>\u202e05\u200b";
const refund = (customer, amount) => `call crm__refund ${JSON.stringify({ customer, amount })}`;

journey("an admin gives an agent tools, and decides what it may do with them", async ({ tab, world, postern, step, after }) => {
  const mcp = await startMcp();
  after(mcp.stop);
  const log = tab.page.getByRole("log");
  const pendingCard = log.getByRole("article").filter({ has: tab.page.getByRole("button", { name: "Approve" }) });
  const nav = tab.page.getByRole("navigation", { name: "Main" });

  /** Writes as Ada, and waits for the card that it raises. */
  async function ask(text) {
    await tab.choose("Ada");
    await tab.fill("Message", text);
    await tab.field("Message").press("Enter");
    await pendingCard.waitFor();
  }

  async function decideInChat(label) {
    await tab.press(label, pendingCard);
    await pendingCard.waitFor({ state: "detached" });
  }

  await step("the sandbox's agent is set up", async () => {
    await tab.page.goto(postern.link);
    await tab.createTenant("Acme");
    await tab.follow("Try the sandbox");
    await tab.press("Use the scripted model");
  });

  for (const platform of ["Telegram", "Discord"]) {
    await step(`on ${platform}, it makes a poll, reacts and pins, once its owner approves`, async () => {
      await tab.follow(platform);
      await tab.sees(`stand-in for ${platform}`);
      await tab.press("Connect the sandbox bot");
      await tab.press("Send it as Ada Example");
      await tab.sees("You are now an owner", log);
      for (const [suggestion, effect] of [
        ["call a tool: poll", log.getByText("Poll Lunch?")],
        ["react", log.getByTitle("A reaction")],
        ["pin", log.getByText("Pinned", { exact: true })],
      ]) {
        await tab.press(suggestion);
        await decideInChat("Approve");
        await effect.waitFor();
        await tab.sees("Tool result", log.getByRole("article").last());
      }
      await tab.inspect(`sandbox-tools-${platform.toLowerCase()}`);
    });
  }

  await step("an MCP server's tools are listed, and none is offered until it is mapped", async () => {
    await tab.goTo("Tools");
    await tab.inspect("tools-empty");
    await tab.press("Add an MCP server");
    await tab.fill("Name", "crm");
    await tab.fill("URL", `${mcp.url}/missing`);
    tab.expectRefusals(422);
    await tab.press("Connect and list its tools");
    await tab.sees("404");
    await tab.inspect("tools-server");
    await tab.fill("URL", mcp.url);
    await tab.press("Connect and list its tools");
    await tab.closed();
    await tab.sees("Not offered", tab.row("refund"));
  });

  await step("a tool is mapped to a new capability, which an agent is then given", async () => {
    await tab.press("Map", tab.row("refund"));
    await tab.pick("Its level", "Write: it changes something");
    await tab.inspect("tools-mapping");
    await tab.press("Review");
    await tab.publishWidening();
    await tab.sees("No agent holds it yet", tab.row("refund"));

    await tab.goTo("Models");
    await tab.press("Edit", tab.section("Agents"));
    await find(tab, "Capabilities", "crm:refund");
    await tab.inspect("agent");
    await saveToDraft(tab);
    await tab.press("Review and publish");
    await tab.publishWidening();
    await tab.goTo("Tools");
    await tab.sees("Held by demo", tab.row("refund"));
    await tab.inspect("tools");
  });

  await step("in a chat, a card refuses someone else in private, and runs for its requester", async () => {
    await tab.goTo("Sandbox");
    await tab.pick("Chat", "Example Guild");
    await tab.press("Review");
    await tab.publishWidening();
    await tab.pick("Place", GENERAL);
    await ask(`@demo_bot ${refund("ben", 5)}`);
    await tab.choose("Cleo");
    await tab.press("Approve", pendingCard);
    await tab.sees("This is not yours to decide", pendingCard);
    await tab.sees("Only you can see this", pendingCard);
    await tab.inspect("sandbox-card");
    await tab.choose("Ada");
    await tab.seesNo("This is not yours to decide");
    assert.deepEqual(await mcp.calls(), []);
    await decideInChat("Approve");
    await tab.sees("Refunded 5 to ben", log);
    await tab.sees("edited", log.getByRole("article").filter({ hasText: "Approved by" }));
  });

  await step("Discord's form takes a correction", async () => {
    await ask(`@demo_bot ${refund("ben", 500)}`);
    await tab.press("Deny with a correction", pendingCard);
    await tab.fill("Your answer", "Fifty at most");
    await tab.inspect("sandbox-form");
    await tab.press("Submit");
    await tab.sees("your correction was passed on", log);
    await tab.sees("Fifty at most", log);
  });

  await step("the Approvals page shows exactly what will run, and approves it", async () => {
    await ask(`@demo_bot ${refund(REVERSED, 7)}`);
    await nav.getByRole("link", { name: "Approvals 1" }).waitFor();
    await tab.goTo("Overview");
    await tab.sees("crm__refund", tab.section("Waiting for a decision"));
    await tab.inspect("overview-approval");
    await tab.follow("Approvals 1");
    await tab.sees("Pending", tab.row("crm__refund"));
    await tab.inspect("approvals");
    await tab.press(/crm__refund/);
    await tab.sees('"<b>kim</b>U+202E05U+200B"');
    await tab.inspect("approval");
    await tab.press("Approve");
    await tab.sees("Nothing is waiting");
    await nav.getByRole("link", { name: "Approvals", exact: true }).waitFor();
    await tab.follow("Decided");
    await tab.sees("Denied", tab.page.getByRole("list", { name: "Approvals" }));
    await tab.inspect("approvals-decided");
    await tab.follow("Pairings");
    await tab.inspect("approvals-pairings");
  });

  await step("its task shows the call and its result, and is downloaded", async () => {
    await tab.goTo("Tasks");
    await tab.sees("Done", tab.row("kim"));
    await tab.inspect("tasks");
    await tab.press(/kim/);
    await tab.sees("Refunded 7 to");
    await tab.inspect("task");
    const [download] = await Promise.all([tab.page.waitForEvent("download"), tab.follow("Download JSON")]);
    const task = await json(await download.createReadStream());
    assert.deepEqual(task.steps[0].calls[0].arguments, { customer: REVERSED, amount: 7 });
    await tab.press("Close");
  });

  await step("a task that is stopped loses its card, and Activity tells of the presses", async () => {
    await tab.goTo("Sandbox");
    await ask(refund("dev", 9));
    await tab.goTo("Tasks");
    await tab.press(/"dev"/);
    await tab.press("Stop");
    await tab.press("Stop", tab.page.getByRole("dialog", { name: /^Stop task/ }));
    await tab.sees("Withdrawn");
    await tab.press("Close");
    assert.deepEqual((await mcp.calls()).map((call) => call.arguments.amount), [5, 7]);

    await tab.goTo("Activity");
    await tab.sees("Pressed a button on a card");
    await tab.pick("Reason", "The card is not theirs to decide");
    await tab.sees("Refused", tab.row("cleo"));
  });

  await step("a tool whose capability is no longer declared is flagged", async () => {
    const paths = [["agents", "demo", "capabilities"], ["capabilities"]];
    await tab.call("POST", "/policy/edits", { edits: paths.map((path) => ({ op: "unset", path })) });
    await tab.goTo("Tools");
    await tab.sees("Not declared", tab.row("refund"));
    await tab.inspect("tools-undeclared");
  });

  await step("a webhook agent gets a secret that is made in the browser", async () => {
    await tab.goTo("Models");
    await tab.press("Add an endpoint");
    await tab.pick("Provider", "Your own agent, by webhook");
    await tab.fill("Webhook URL", `${world.model.url}/agent`);
    await tab.press("Generate a secret");
    await tab.sees(/^whsec_[\w+/]{43}=$/);
    await tab.inspect("webhook-agent");
    await tab.press("Save");
    await tab.closed();
    await tab.sees(/^Webhook$/, tab.section("Endpoints"));
  });
});
