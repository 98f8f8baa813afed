import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";

import { Client, Events, GatewayIntentBits as Intent, Partials, PermissionFlagsBits } from "discord.js";

import { PATIENCE, withSandbox } from "./sandbox.js";

function withClient(name, body) {
  test(`discord.js ${name}`, PATIENCE, (t) =>
    withSandbox(t, async (sandbox) => {
      const client = new Client({
        intents: [Intent.Guilds, Intent.GuildMessages, Intent.DirectMessages, Intent.MessageContent],
        partials: [Partials.Channel],
        rest: { api: `${sandbox.origin}/api` },
      });
      try {
        await Promise.all([once(client, Events.ClientReady), client.login(sandbox.token("discord"))]);
        await body(client, sandbox);
      } finally {
        await client.destroy();
      }
    }),
  );
}

async function hear(client, sandbox, person, place, text) {
  const [[message]] = await Promise.all([once(client, Events.MessageCreate), sandbox.say(person, place, text)]);
  return message;
}

async function interact(client, sandbox, change) {
  const [[interaction]] = await Promise.all([once(client, Events.InteractionCreate), sandbox.change(change)]);
  return interaction;
}

const channelNamed = (client, name) => client.channels.cache.find((channel) => channel.name === name);

for (const place of ["general", "ideas", "discord-dm-ben"]) {
  withClient(`logs in, receives a message and replies in ${place}`, async (client, sandbox) => {
    const message = await hear(client, sandbox, "ben", place, "@demo_bot ping");
    assert.equal(message.author.username, "ben");
    assert.ok(message.mentions.has(client.user));
    assert.equal(message.channel.isThread(), place === "ideas");
    await message.channel.sendTyping();
    const reply = await message.reply("pong");
    const stored = await sandbox.entry((entry) => entry.kind === "stored");
    assert.deepEqual([stored.place, stored.message, stored.text, stored.reply_to], [place, reply.id, "pong", message.id]);
  });
}

withClient("resumes, and gets what was said meanwhile", async (client, sandbox) => {
  await sandbox.change({ op: "disrupt", bot: "discord", disruption: "reconnect" });
  assert.equal((await hear(client, sandbox, "ada", "general", "meanwhile")).content, "meanwhile");
  const handshakes = (await sandbox.record()).filter((entry) => "accepted" in entry);
  assert.deepEqual(handshakes.map((entry) => `${entry.kind} ${entry.accepted}`), ["identify true", "resume true"]);
});

withClient("keeps to a bucket by its headers, and sits out a 429", async (client, sandbox) => {
  const effect = { rate_limit: { retry_after: 1, scope: "shared" } };
  await sandbox.change({ op: "inject", fault: { on: "send", effect, times: 1 } });
  for (let count = 0; count < 7; count++) await channelNamed(client, "general").send(`${count}`);
  const sends = (await sandbox.record()).filter((entry) => entry.operation === "create_message");
  assert.deepEqual(sends.map((entry) => entry.status), [429, ...Array(7).fill(200)]);
});

withClient("works out the same permissions as the sandbox", async (client, sandbox) => {
  const deny = Number(PermissionFlagsBits.SendMessages);
  const changed = once(client, Events.ChannelUpdate);
  const change = { op: "set_permissions", place: "support", target: "everyone", allow: 0, deny };
  const { people, places } = await sandbox.change(change);
  await changed;
  for (const name of ["general", "support", "staff"]) {
    const channel = channelNamed(client, name);
    const writers = [];
    for (const person of people.filter((person) => person.name !== "eve")) {
      const member = await channel.guild.members.fetch(person.discord_id.split(":").at(-1));
      if (channel.permissionsFor(member).has(["ViewChannel", "SendMessages"])) writers.push(person.name);
    }
    assert.deepEqual(writers, places.find((place) => place.name === name).people);
  }
  await assert.rejects(channelNamed(client, "support").send("refused"), { code: 50013 });
});

withClient("gets a press, shows a modal, and edits the card", async (client, sandbox) => {
  const components = [{ type: 1, components: [{ type: 2, style: 1, label: "Correct", custom_id: "correct" }] }];
  const card = await channelNamed(client, "general").send({ content: "May I?", components });

  const change = { op: "press", person: "ben", place: "general", message: card.id, label: "Correct" };
  const press = await interact(client, sandbox, change);
  assert.ok(press.isButton());
  assert.deepEqual([press.customId, press.member.roles.highest.name], ["correct", "moderators"]);
  const input = { type: 18, label: "What instead?", component: { type: 4, custom_id: "text", style: 2 } };
  await press.showModal({ custom_id: "correction", title: "Correction", components: [input] });

  const form = await interact(client, sandbox, { op: "submit", person: "ben", text: "Tomorrow" });
  await form.update({ content: form.fields.getTextInputValue("text"), components: [], withResponse: true });
  await form.followUp({ content: "Noted", flags: 64 });
  await card.edit("Done");
  const seen = (await sandbox.record()).filter((entry) => ["edited", "told"].includes(entry.kind));
  assert.deepEqual(seen.map(({ kind, text }) => `${kind} ${text}`), ["edited Tomorrow", "told Noted", "edited Done"]);
});

withClient("registers a slash command, offers choices, and answers in private", async (client, sandbox) => {
  const options = [
    { type: 6, name: "user", description: "Whom", required: true },
    { type: 3, name: "rule", description: "What", autocomplete: true },
  ];
  await client.application.commands.set([{ name: "access", description: "Grants access", options }]);
  const where = { person: "ben", place: "general", name: "access" };

  const typing = await interact(client, sandbox, { op: "autocomplete", ...where, option: "rule", typed: "to" });
  await typing.respond([{ name: "Tools", value: `${typing.options.getFocused()}ols` }]);
  assert.deepEqual((await sandbox.entry((entry) => entry.kind === "choices")).values, ["tools"]);

  const command = await interact(client, sandbox, { op: "command", ...where, options: { user: "cleo" } });
  await command.deferReply({ flags: 64 });
  await command.editReply(command.options.getMember("user").roles.highest.name);
  const told = await sandbox.entry((entry) => entry.kind === "told");
  assert.deepEqual([told.person, told.text], ["ben", "supporters"]);
});
