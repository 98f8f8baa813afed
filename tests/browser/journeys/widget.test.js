// A widget with every kind of block, opened as a Mini App and after signing in.

import assert from "node:assert/strict";
import { createHmac } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:net";
import { journey, signInApps } from "../support/journey.js";
import { until } from "../support/wait.js";

const MARKUP = "<img src=x onerror=alert(1)> stays **text**.";
const weeks = Array.from({ length: 13 }, (_, week) => `Week ${week + 1}`);
const blocks = [
  { type: "text", text: `Tickets fell for the third month running, and answers got faster.\n\nFrom one report: ${MARKUP}` },
  {
    type: "chart",
    kind: "line",
    title: "Tickets by week",
    labels: weeks,
    series: [
      { name: "Opened", values: [182, 174, 191, 166, 158, 163, 149, 152, 131, 127, 134, 118, 109] },
      { name: "Solved", values: [121, 139, 150, 171, 149, 170, 161, 144, 146, 138, 129, 131, 124] },
    ],
  },
  {
    type: "chart",
    kind: "bar",
    title: "Change in backlog",
    labels: ["Billing", "Signing in", "Exports and imports of very large workspaces"],
    series: [
      { name: "This quarter", values: [42, -18, 7.5] },
      { name: "Last quarter", values: [65, 12, 31] },
    ],
  },
  {
    type: "table",
    title: "Busiest queues",
    columns: ["Queue", "Lead", "Open", "Median hours"],
    rows: [
      ["Billing", "Ben", 48, 3.5],
      ["Signing in", "Cleo", 17, 1.2],
      ["Exports", "Ada", 9, 11.4],
    ],
  },
  {
    type: "form",
    title: "Ask for a closer look",
    submit: "Ask",
    fields: [
      { label: "Subject", required: true },
      { label: "Queue", kind: "choice", options: ["Billing", "Signing in", "Exports"] },
      { label: "Weeks to cover", kind: "number" },
      { label: "What should it answer?", kind: "paragraph" },
      { label: "Include solved tickets", kind: "checkbox" },
    ],
  },
];

/** A public URL has to name its port before the server starts. */
async function settings(world) {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const host = `127.0.0.1:${probe.address().port}`;
  await once(probe.close(), "close");
  const own = { POSTERN_LISTEN: host, POSTERN_PUBLIC_URL: `http://${host}`, POSTERN_ALLOW_PRIVATE_URLS: "true" };
  return { ...signInApps(world), ...own };
}

/** What Telegram puts after a Mini App's URL. */
function launchFragment(token, user) {
  const fields = { auth_date: String(Math.floor(Date.now() / 1000)), user: JSON.stringify(user) };
  const key = createHmac("sha256", "WebAppData").update(token).digest();
  const hash = createHmac("sha256", key).update(`auth_date=${fields.auth_date}\nuser=${fields.user}`).digest("hex");
  return new URLSearchParams({ tgWebAppData: String(new URLSearchParams({ ...fields, hash })), tgWebAppVersion: "9.0" });
}

journey(
  "a widget",
  async ({ tab, anotherTab, world, postern, step }) => {
    const { page } = tab;
    const ada = world.person("ada").telegram_id;
    let url;

    await step("an agent opens one in a group", async () => {
      const { tenant, token } = await postern.admin("create-tenant", "Acme");
      const call = async (method, path, body) => {
        const type = typeof body === "string" ? "application/yaml" : "application/json";
        const headers = { authorization: `Bearer ${token}`, "content-type": type };
        const request = { method, headers, body: typeof body === "string" ? body : JSON.stringify(body) };
        const response = await fetch(`${postern.origin}/api/v1/tenants/${tenant}${path}`, request);
        assert.ok(response.ok, await response.clone().text());
        return response.json();
      };
      const policy = {
        version: 1,
        people: { [ada]: { tier: "owner" } },
        agents: { support: { model: "main/scripted", capabilities: ["widgets:open"] } },
        grants: [{ to: ada, level: "write", mode: "auto" }],
        bots: { telegram: { platform: "telegram", chats: { [world.chat("group").id]: { agent: "support" } } } },
      };
      await call("PUT", "/providers/main", { kind: "openai", base_url: world.model.url, api_key: world.model.key });
      await call("PUT", "/policy?widen=true", JSON.stringify(policy));
      await call("PUT", "/bots/telegram", { platform: "telegram", token: world.bot("telegram").token });
      await until("the bot", async () => (await call("GET", "/bots/telegram")).status === "connected");
      const tool_calls = [{ name: "open_widget", arguments: { title: "Support this quarter", blocks } }];
      await world.change("script", { script: { tool_calls, times: 1 } });
      await world.say("ada", "group", "/talk how is support doing?");
      url = (await world.reply("group", "/w/")).match(/http:\S+\/w\/\w+\/\w+/)[0];
    });

    await step("it opens after signing in", async () => {
      await page.goto(url);
      await tab.inspect("widget-sign-in");
      await page.getByRole("link", { name: "Continue with Telegram" }).click();
      await page.getByRole("link", { name: "Ada" }).click();
      await page.getByRole("heading", { name: "Support this quarter" }).waitFor();
      await page.getByText(MARKUP).waitFor();
      assert.equal(await page.locator("script, img").count(), 0);
      await tab.inspect("widget");
    });

    await step("a chart has its table", async () => {
      await page.getByText("Show as a table").last().click();
      await page.getByRole("row", { name: "Signing in -18 12" }).waitFor();
    });

    await step("its form reaches the agent", async () => {
      await page.getByLabel("Subject").fill("Refunds");
      await page.getByRole("combobox", { name: "Queue" }).selectOption("Billing");
      await page.getByLabel("Include solved tickets").check();
      await page.getByRole("button", { name: "Ask" }).click();
      await page.getByRole("status").waitFor();
      await world.reply("group", "Refunds");
      await page.getByText("Show as a table").last().click();
      await tab.inspect("widget-sent");
    });

    await step("it opens as a Mini App, and for nobody else", async () => {
      const phone = await anotherTab();
      const launch = (person) => {
        const user = { id: Number(world.person(person).telegram_id.split(":").pop()), first_name: person };
        return phone.page.goto(`${url}/app#${launchFragment(world.bot("telegram").token, user)}`);
      };
      await launch("ada");
      await phone.page.getByLabel("Subject").fill("From the app");
      await phone.page.getByRole("button", { name: "Ask" }).click();
      await world.reply("group", "From the app");
      phone.expectRefusals(403);
      await launch("dev");
      await phone.page.getByRole("heading", { name: "No access" }).waitFor();
      await phone.inspect("widget-refused");
    });
  },
  settings,
);
