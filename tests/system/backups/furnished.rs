//! An installation that has been lived in.

use postern_api::ListTerm;
use serde_json::json;

use crate::{
    rig::Site,
    stage::{Stage, poll, text_of},
};

impl Stage {
    /// A running `serve` on the SQLite file `first.db`, whose Discord bot has a history, memories and documents.
    pub async fn furnished() -> Self {
        let site = Site::local().await;
        site.use_sqlite("first.db");
        let postern = site.start("serve").await;
        let stage = Self::on(site, postern, "discord").await;

        let card = poll("Lunch?");
        stage.world.say("ada", stage.room, &card).unwrap();
        stage.approve("ada", stage.room, &stage.card(stage.room, "Lunch?").await).await;
        stage.reply_with(stage.room, "Tool result").await;

        let general = stage.world.place("general").unwrap().channel.unwrap();
        stage
            .open_up(|policy| policy["bots"]["discord"]["chats"][stage.chat()]["channels"] = json!({general: {}}))
            .await;
        stage.world.say("ben", "staff", "the old password was marmalade").unwrap();
        // Discord delivers in order, so the bot has let that pass by the time that it answers this.
        stage.ask("ada", &stage.dm("ada"), "/whoami").await;
        stage.open_up(|policy| policy["agents"]["assistant"]["memory"]["recall"] = json!(["faq"])).await;
        let backfilled = text_of(&stage.command("ada", "staff", "access", &[("backfill", "true")]).await);
        assert!(backfilled.contains("1 message"), "{backfilled}");

        stage.api.put_document("faq", "refunds.md", "Refunds are paid in guilders.".into()).await.unwrap();
        stage.api.put_context("rota", None, "Zoë is on call 🌙".into()).await.unwrap();
        stage.api.put_list_entry("paid", stage.id("cleo").parse().unwrap(), &ListTerm::default()).await.unwrap();
        stage.tool("ben", stage.room, "remember", json!({"text": "the launch is in Zanzibar"})).await;
        stage.ask("cleo", stage.room, "@demo_bot the picnic needs a gazebo").await;
        stage.ask("ben", &stage.dm("ben"), "my cat is called Biscuit").await;
        stage
    }

    /// The bot finds what is kept for good: a memory, a document and a backfilled message.
    pub async fn assert_finds_what_is_kept(&self) {
        for (tool, query, found) in [
            ("search_memory", "launch", "Zanzibar"),
            ("search_knowledge", "refunds", "guilders"),
            ("search_history", "password", "marmalade"),
        ] {
            let result = self.tool("ben", &self.dm("ben"), tool, json!({ "query": query })).await;
            assert!(result.contains(found), "{tool}: {result}");
        }
    }
}
