import assert from "node:assert/strict";

import { journey, signInApps } from "../support/journey.js";

const NAME = "Ada's <b>team</b>";

async function walk({ tab, anotherTab, world, postern, step }) {
  const guest = await anotherTab();
  // Nobody is signed in at first, and the stand-in for each platform has no icon.
  const expectSignIns = (...more) => [tab, guest].forEach((one) => one.expectRefusals(401, 404, ...more));
  let link;

  async function invite(note, role) {
    await tab.press("Invite someone");
    await tab.fill("Who it is for", note);
    await tab.choose(role);
    await tab.press("Make the link");
    return tab.takeSecret();
  }

  await step("a revoked invitation opens nothing", async () => {
    expectSignIns(400);
    await tab.page.goto(postern.origin);
    await tab.follow("Continue with Discord");
    await tab.follow(/Ada/);
    await tab.createTenant(NAME);
    await tab.goTo("Team");
    const revoked = await invite("A mistake", "Admin");
    await tab.press("Revoke", tab.row("A mistake"));
    await tab.press("Revoke");
    await tab.sees("No open invitations");
    await guest.page.goto(revoked);
    await guest.sees("This link has been used, was revoked or has run out");
  });

  await step("a guest sees the offer, signs in, and joins", async () => {
    expectSignIns();
    link = await invite("Ben", "Editor");
    await guest.page.goto(link);
    await guest.sees(NAME);
    await guest.sees("Editor");
    assert.equal(guest.page.url(), `${postern.origin}/invite`);
    await guest.inspect("invite");
    await guest.follow("Continue with Telegram");
    await guest.follow(/Ben/);
    await guest.press("Accept the invitation");
    await guest.sees("One of this tenant's admins can connect the first");
    await guest.goTo("Team");
    await guest.sees("Editor", guest.row("Ben"));
    assert.equal(await guest.button(/Invite someone|Change role|Remove/).count(), 0);
  });

  await step("an admin changes a role, but the last admin keeps theirs", async () => {
    tab.expectRefusals(409);
    await invite("Cleo, from support", "Viewer");
    await tab.press("Change role", tab.row("Ben", tab.section("Members")));
    await tab.choose("Viewer");
    await tab.press("Save");
    await tab.sees("Viewer", tab.row("Ben", tab.section("Members")));
    await tab.inspect("team");
    await tab.press("Change role", tab.row("Ada", tab.section("Members")));
    await tab.choose("Editor");
    await tab.press("Save");
    await tab.sees(/admin/, tab.page.getByRole("alert"));
    await tab.inspect("role");
    await tab.press("Close");
  });

  await step("the guest leaves, and the used link brings nobody back", async () => {
    guest.expectRefusals(400, 404);
    await guest.press("Leave");
    await guest.press("Leave");
    await guest.sees("Create a tenant");
    await guest.page.goto(link);
    await guest.sees("This link has been used");
  });

  await step("a linked account signs in as the same person, and all sessions end at once", async () => {
    expectSignIns();
    await tab.follow(/^Ada/);
    await tab.press("Link Telegram");
    await tab.follow(/Ada/);
    await tab.sees(world.person("ada").telegram_id, tab.section("Ways to sign in"));
    await tab.inspect("account");

    await guest.page.goto(`${postern.origin}/account`);
    await guest.press("Sign out");
    await guest.follow("Continue with Telegram");
    await guest.follow(/Ada/);
    await guest.goTo("Settings");
    await tab.press("Sign out everywhere");
    await tab.press("Sign out");
    await tab.sees("Sign in to Postern");
    await guest.page.reload();
    await guest.sees("Sign in to Postern");
  });

  await step("a tenant is deleted only once its name is typed", async () => {
    expectSignIns();
    await guest.follow("Continue with Discord");
    await guest.follow(/Ada/);
    await guest.press("Delete the tenant");
    await guest.fill("The tenant's name", "Ada's");
    assert.ok(await guest.button("Delete for good").isDisabled());
    await guest.fill("The tenant's name", NAME);
    await guest.inspect("deletion");
    await guest.press("Delete for good");
    await guest.sees("Create a tenant");
  });
}

journey("people join a tenant, leave it and delete it", walk, signInApps);
