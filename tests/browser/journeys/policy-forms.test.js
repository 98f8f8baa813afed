import assert from "node:assert/strict";

import { Dashboard } from "../support/dashboard.js";
import { journey, settleIn, starterPolicy } from "../support/journey.js";
import { until } from "../support/wait.js";
import { enter, find, saveToDraft } from "./pickers.js";

const MARKUP = "<img src=x> & co";

journey("a community manager runs the policy with no YAML", async (scene) => {
  const { tab, world, step } = scene;
  const inForce = async () => JSON.parse(await tab.call("GET", "/policy/document"));
  const [guild, ben] = [world.chat("guild").id, world.person("ben").discord_id];
  const place = (name) => tab.page.getByRole("navigation", { name: "Places" }).getByRole("link", { name });
  const setting = (label) => tab.page.locator(".setting").filter({ has: tab.page.getByText(label, { exact: true }) });
  const openBot = async (platform) => {
    await tab.goTo("Bots");
    await tab.follow(new RegExp(`on ${platform}`));
  };
  const publishWidening = async () => {
    await tab.press("Review and publish");
    await tab.publishWidening();
    await tab.section("Draft").waitFor({ state: "detached" });
  };

  await step("the rail says who may talk, and each field where its value comes from", async () => {
    await settleIn(scene, starterPolicy(world));
    for (const person of ["ben", "cleo"]) {
      await world.say(person, "general", `@demo_bot hello from ${person}`);
      await world.reply("general", `hello from ${person}`);
    }
    await openBot("Discord");
    await tab.sees("Only owners may talk", place(/^Direct messages/));
    await place(/^Default/).click();
    await tab.sees("start from these values");
    await enter(tab, "Turns an hour", "10");
    await tab.sees("Unpublished changes");

    await place(/^Example Guild Everyone may talk/).click();
    await tab.sees("From the bot's default", setting("Turns an hour"));
    await tab.sees("Set here", setting("Who may talk"));
    await tab.sees("None: it only talks", setting("Agent"));
    await tab.press("Reset Who may talk");
    await tab.sees("Only owners may talk", place(/^Example Guild/));
    await find(tab, "Who may talk", "ben");
    await tab.sees("Ben Example and owners may talk", place(/^Example Guild/));
    await tab.seesPicture(setting("Who may talk").locator(".chip"));
    await tab.fill("Who may talk", "example");
    await tab.seesPicture(tab.page.getByRole("option", { name: /^Members of Example Guild/ }));
    // She has no picture, so her initial stays.
    await tab.page.getByRole("option", { name: /^Cleo/ }).locator(".avatar:has(img.error)", { hasText: "C" }).waitFor();
    await tab.inspect("bot-chat-picker");
    await tab.field("Who may talk").press("Escape");
    await tab.inspect("bot-chat");
  });

  await step("a value that the policy can't take is refused at its field", async () => {
    await enter(tab, "Words that count as a mention", "(unclosed");
    await setting("Words that count as a mention").getByRole("alert").waitFor();
    await tab.press("Reset Words that count as a mention");
    await tab.page.getByRole("alert").waitFor({ state: "detached" });
  });

  await step("a channel gets its own rule without closing the others, and a reload keeps all of it", async () => {
    await place(/^#support/).click();
    await tab.press("Give it its own rule");
    await tab.pick("Answers", "Every message");
    await tab.field("Open").uncheck();
    await tab.sees("Closed to everyone", place(/^#support/));
    await tab.page.reload();
    await tab.sees("Set here", setting("Answers"));
    await tab.sees("From the chat", setting("Who may talk"));
    await tab.sees("Ben Example and owners may talk", place(/^Every other channel/));
  });

  await step("the simulator answers on the draft and on the policy in force, and keeps a test", async () => {
    await tab.goTo("Simulator");
    await tab.pick("Bot", "discord");
    await find(tab, "Person", "cleo");
    await find(tab, "Channel", "#general");
    await tab.sees("The bot stays silent");
    await tab.inspect("simulator");
    await tab.press("Keep as a test");
    await tab.sees("The test is in your draft");
    await tab.pick("Ask", "The policy in force");
    await tab.sees("The agent support answers");
    await find(tab, "Tool", "channels:delete");
    await tab.page.reload();
    await tab.sees("the tool is denied");
  });

  await step("the review replays the week, and keeps what someone else published meanwhile", async () => {
    await tab.call("POST", "/policy/edits", { edits: [{ op: "set_tier", person: "tg:user:666", tier: "blocked", note: MARKUP }] });
    await tab.press("Review and publish");
    await tab.sees(/silenced 1 message from 1 person/, tab.section("The last 7 days"));
    await tab.inspect("review-replay");
    await tab.publish();
    const { bots, people, tests } = await inForce();
    assert.deepEqual(bots.discord.chats[guild].members, [ben]);
    assert.equal(people["tg:user:666"].tier, "blocked");
    assert.equal(tests[0].expect.outcome, "ignore");
    assert.match(await tab.call("GET", "/policy"), /# the whole community/);
  });

  await step("people, groups, agents and tool access are forms too", async () => {
    await tab.goTo("Policy");
    await tab.sees(MARKUP, tab.section("People"));
    await tab.press("Add a person");
    await find(tab, "Person", "cleo");
    await tab.field("Standing").selectOption("member");
    await saveToDraft(tab);
    await tab.press("Add a group");
    await tab.fill("Name", "helpers");
    await find(tab, "Who is in it", "Whoever can see #support");
    await saveToDraft(tab);
    await tab.inspect("policy-people");

    await tab.follow("Agents");
    await tab.press("Remove", tab.row("support"));
    await tab.sees("The policy can't do without this");
    await tab.press("Add a capability");
    await tab.fill("Name", "crm:refund");
    await tab.pick("Counts as", "Destructive changes");
    await saveToDraft(tab);
    await tab.press("Add an agent");
    await tab.fill("Name", "billing");
    await find(tab, "Model", "main/scripted");
    await find(tab, "Capabilities", "crm:*");
    await tab.fill("Memory that it writes", "accounts");
    await tab.inspect("policy-agent");
    await saveToDraft(tab);

    await tab.follow("Tool access");
    await tab.press("Add a grant");
    await find(tab, "Who", "ben");
    await tab.pick("Up to", "Changes");
    await tab.fill("Ends on", "2099-06-01");
    await tab.field("Where").click();
    await tab.inspect("policy-grant");
    await find(tab, "Where", "Example Guild");
    await saveToDraft(tab);
    await tab.press("Add an override");
    await find(tab, "Who", "Everyone");
    await tab.pick("Effect", "Deny");
    await find(tab, "Capability", "channels:delete");
    await saveToDraft(tab);
    await find(tab, "Protected", "#general");
    await tab.inspect("policy-tools");

    await tab.follow("Budget");
    await enter(tab, "Tokens a month", "5000000");
    await tab.follow("Direct messages");
    await tab.field("Offer pairing").check();
    await tab.inspect("policy-dms");
    for (const [name, shot] of [["Default rule", "policy-default"], ["Budget", "policy-budget"]]) {
      await tab.follow(name);
      await tab.inspect(shot);
    }
    await tab.follow("Tests");
    await tab.press("Edit");
    await tab.fill("Name", "Cleo stays out");
    await saveToDraft(tab);
    await tab.inspect("policy-tests");
  });

  await step("so are a bot's routes, hooks, gates and unserved chats", async () => {
    await world.say("ben", "group", "@demo_bot anyone here?");
    await openBot("Telegram");
    await place(/Seen, not served/).first().click();
    await find(tab, "Who may talk", "The group helpers");
    await tab.pick("Agent", "billing");
    await tab.sees("crm:* (1 destructive)");
    await tab.sees("Writes accounts.");
    await tab.inspect("bot-serve");
    await tab.press("Serve");
    await tab.button("Stop serving").waitFor();

    await tab.follow("Routes and hooks");
    await tab.press("Add a route");
    await tab.pick("Agent", "support");
    await find(tab, "For", "Listed members");
    await saveToDraft(tab);
    for (const example of ["It is the weekend", "It is before 8 in the morning"]) {
      await tab.press("Add an answer hook");
      await tab.pick("Example", example);
      await tab.pick("Then", "Stay silent");
      await saveToDraft(tab);
    }
    await tab.press("Move up");
    await tab.sees("getHours", tab.section("Answer hooks").getByRole("listitem").first());
    await tab.press("Add a chat hook");
    await tab.pick("Example", "An owner added the bot");
    await tab.pick("Agent", "support");
    await saveToDraft(tab);
    await tab.inspect("bot-routing");

    await tab.page.getByRole("navigation", { name: "Parts of this page" }).getByRole("link", { name: "Settings" }).click();
    await tab.field("Moderation").check();
    await tab.field("Polls").uncheck();
    await tab.pick("In a chat that it does not serve", "Leave the chat");
    await tab.inspect("bot-settings");
    await publishWidening();

    const policy = await inForce();
    assert.deepEqual(policy.grants, [{ to: ben, in: guild, level: "write", mode: "ask", expires: "2099-06-01T00:00:00Z" }]);
    assert.deepEqual(policy.overrides, [{ to: "everyone", effect: "deny", capability: "channels:delete" }]);
    assert.deepEqual(policy.protected, [world.place("general").channel]);
    assert.deepEqual([policy.budget, policy.dm], [{ tokens_per_month: 5000000 }, { pairing: true }]);
    assert.equal(policy.tests[0].name, "Cleo stays out");
    const { gates, unknown_chats, routes, hooks } = policy.bots.telegram;
    assert.deepEqual([gates, unknown_chats], [{ moderation: true, polls: false }, "leave"]);
    assert.deepEqual(routes, [{ agent: "support", for: ["listed"] }]);
    assert.deepEqual(hooks.chat, [{ when: "chat.added_by_owner", set: { agent: "support" } }]);
  });

  await step("an editor's widening waits for an admin", async () => {
    const { token } = JSON.parse(await tab.call("POST", "/tokens", { name: "Kim", role: "editor" }));
    const editor = await Dashboard.open(tab.page.context().browser());
    await editor.page.setExtraHTTPHeaders({ authorization: `Bearer ${token}` });
    await editor.page.goto(new URL(`/t/${tab.tenant}/bots/discord?chat=${guild}`, tab.page.url()).href);
    await find(editor, "Who may talk", "Everyone");
    await editor.press("Remove Everyone");
    await find(editor, "Who may talk", "Members of Example Guild");
    await editor.sees("Members of Example Guild and owners may talk");
    await editor.press("Review and publish");
    await editor.fill("Note for the history", "Let the guild in");
    await editor.press("Send to an admin");
    await editor.sees("Sent to your admins");
    assert.deepEqual(editor.takeComplaints(), []);
    assert.deepEqual((await inForce()).bots.discord.chats[guild].members, [ben]);

    await tab.page.reload();
    await tab.follow("See proposals");
    await tab.inspect("proposals");
    await tab.press("Review", tab.row("Let the guild in"));
    await tab.publishWidening();
    await tab.sees("Published", tab.row("Let the guild in"));
    assert.deepEqual((await inForce()).bots.discord.chats[guild].members, [ben, `member-of:${guild}`]);
  });

  await step("the rail pages a bot's many chats, and a link opens one on any page", async () => {
    const names = Array.from({ length: 55 }, (_, number) => `zone-${100 + number}`);
    for (const name of names) {
      await world.change("add_chat", { name, kind: "guild" });
      await world.change("set_member", { chat: name, who: "discord", standing: "member", by: "ada" });
    }
    await until("the last chat", async () => (await tab.call("GET", "/bots/discord/chats")).includes("zone-154"));
    await openBot("Discord");
    await place(/^Example Zone-100/).waitFor();
    assert.equal(await place(/^Example Zone-154/).count(), 0);
    await tab.press("Next");
    await place(/^Example Zone-154/).click();
    await tab.page.reload();
    await tab.page.getByRole("heading", { name: "Example Zone-154" }).waitFor();
    await tab.inspect("bot-many-chats");
  });
});
