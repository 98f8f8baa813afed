import assert from "node:assert/strict";

import { journey, signInApps } from "../support/journey.js";

async function walk({ tab, postern, step }) {
  const focused = () => tab.page.locator(":focus").textContent();

  await step("someone signs in with Discord", async () => {
    // The stand-in for Discord has no icon.
    tab.expectRefusals(401, 404);
    await tab.page.goto(postern.origin);
    await tab.sees("Continue with Discord");
    await tab.inspect("sign-in");
    await tab.follow("Continue with Discord");
    await tab.follow(/Ada/);
    await tab.createTenant("Ada's team");
  });

  await step("the keyboard skips the sidebar, and lands on each page that it opens", async () => {
    await tab.page.reload();
    await tab.sees("Welcome to Postern");
    await tab.page.keyboard.press("Tab");
    assert.equal(await focused(), "Skip to the page");
    await tab.page.keyboard.press("Enter");
    await tab.page.keyboard.press("Tab");
    assert.equal(await focused(), "Set up a bot");
    await tab.page.keyboard.press("Enter");
    await tab.sees("Add a model");
    await tab.page.locator("main:focus").waitFor();
    assert.equal(await tab.page.title(), "Set up a bot · Postern");
  });

  await step("on a phone, the menu leads to a page and closes", async () => {
    await tab.page.setViewportSize({ width: 390, height: 800 });
    await tab.press("Menu");
    await tab.goTo("Activity");
    await tab.page.getByRole("navigation", { name: "Main" }).waitFor({ state: "hidden" });
    await tab.inspect("activity-empty");
  });

  await step("someone else, through Telegram, finds neither that tenant nor the staff console", async () => {
    tab.expectRefusals(401, 404);
    await tab.press("Sign out");
    await tab.sees("Sign in to Postern");
    await tab.page.goto(`${postern.origin}/t/${tab.tenant}/policy`);
    await tab.follow("Continue with Telegram");
    await tab.follow(/Ben/);
    await tab.sees("There is no such page");
    assert.match(tab.page.url(), /\/policy$/);
    await tab.page.goto(`${postern.origin}/staff`);
    await tab.sees("There is no such page");
    await tab.inspect("not-found");
  });

  await step("a one-time link works once", async () => {
    const { link } = await postern.admin("sign-in-link", "--tenant", tab.tenant);
    await tab.page.goto(link);
    await tab.press("Sign out");
    await tab.sees("Sign in to Postern");
    tab.expectRefusals(400);
    await tab.page.goto(link);
    await tab.sees(/link/, tab.page.getByRole("alert"));
  });
}

journey("people sign in through their platform", walk, signInApps);
