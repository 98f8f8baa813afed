import assert from "node:assert/strict";
import { test } from "node:test";

import { Bot, InlineKeyboard } from "grammy";

import { PATIENCE, withSandbox } from "./sandbox.js";

const botFor = (sandbox) => new Bot(sandbox.token("telegram"), { client: { apiRoot: sandbox.origin } });

for (const place of ["telegram-dm-ben", "group", "help"]) {
  test(`grammY logs in, receives a message and replies in ${place}`, PATIENCE, (t) =>
    withSandbox(t, async (sandbox) => {
      const bot = botFor(sandbox);
      bot.command("echo", async (context) => {
        await context.replyWithChatAction("typing");
        const reply_parameters = { message_id: context.msgId };
        await context.reply(`<b>${context.from.username}</b> ${context.match}`, { parse_mode: "HTML", reply_parameters });
      });
      const polling = bot.start();
      try {
        const said = await sandbox.say("ben", place, "/echo@demo_bot 😀 ping");
        const stored = await Promise.race([sandbox.entry((entry) => entry.kind === "stored"), polling]);
        assert.deepEqual([stored.place, stored.text, stored.reply_to], [place, "ben 😀 ping", said.id]);
      } finally {
        await bot.stop();
        await polling;
      }
      assert.deepEqual(await bot.api.getUpdates(), []);
    }),
  );
}

test("grammY gives way to another poller", PATIENCE, (t) =>
  withSandbox(t, async (sandbox) => {
    const ousted = assert.rejects(botFor(sandbox).start(), { name: "GrammyError", error_code: 409 });
    await sandbox.entry((entry) => entry.kind === "poll");
    await botFor(sandbox).api.getUpdates();
    await ousted;
  }),
);

test("grammY gets a press, answers it, and edits the card", PATIENCE, (t) =>
  withSandbox(t, async (sandbox) => {
    const bot = botFor(sandbox);
    const reply_markup = new InlineKeyboard().text("Approve", "yes");
    bot.command("ask", (context) => context.reply("May I?", { reply_markup }));
    bot.callbackQuery("yes", async (context) => {
      await context.answerCallbackQuery({ text: "Thanks", show_alert: true });
      await context.editMessageText(`Approved by ${context.from.username}`);
    });
    const polling = bot.start();
    const next = (kind) => Promise.race([sandbox.entry((entry) => entry.kind === kind), polling]);
    try {
      await sandbox.say("ada", "help", "/ask");
      const { message } = await next("stored");
      await sandbox.change({ op: "press", person: "ben", place: "help", message, label: "Approve" });
      assert.deepEqual([(await next("told")).text, (await next("edited")).text], ["Thanks", "Approved by ben"]);
    } finally {
      await bot.stop();
      await polling;
    }
  }),
);
