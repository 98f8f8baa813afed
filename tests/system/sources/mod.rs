//! Leak tests: a word is planted where only some may see it, and must reach no model and no chat for anyone else.

mod delegation;
mod deletion;
mod handoff;
mod knowledge;
mod memory;
mod reading;
mod schedules;
mod skills;

use postern_sandbox::{Event, Standing};
use serde_json::{Value, json};

use crate::{
    rig::until,
    stage::{Stage, call},
};

const WORD: &str = "zanzibar";

impl Stage {
    /// A place that Ada and Ben can read, and Cleo can't.
    fn vault(&self) -> &'static str {
        if self.bot == "discord" { "staff" } else { "forum" }
    }

    /// Publishes a policy under which the agent has a memory, and nothing needs approval.
    pub async fn open_up(&self, change: impl FnOnce(&mut Value)) {
        self.world.set_member("forum", "cleo", Standing::Left, "ada").unwrap();
        self.amend(|policy| {
            policy["agents"]["assistant"]["memory"] = json!({"write": "shared"});
            let vault = self.world.place(self.vault()).unwrap().chat.unwrap();
            policy["bots"][self.bot]["chats"][vault] = json!({"agent": "assistant", "members": "listed"});
            policy["grants"] = ["ada", "ben", "cleo"].map(|person| self.grant_of(person, "auto")[0].clone()).into();
            change(policy);
        })
        .await;
    }

    /// `arguments`, with those that name a place to a tool.
    fn at(&self, place: &str, mut arguments: Value) -> Value {
        let place = self.world.place(place).unwrap();
        match self.bot {
            "discord" => arguments["channel"] = json!(place.channel),
            _ => arguments["chat"] = json!(place.chat),
        }
        arguments
    }

    /// Has the model call a tool, waits for the turn's end, and gives the result.
    pub async fn tool(&self, person: &str, place: &str, tool: &str, arguments: Value) -> String {
        let answers = || self.replies(place).iter().filter(|reply| reply.contains("Tool result")).count();
        let before = answers();
        let result = self.result(person, place, &call(tool, arguments)).await;
        until(async || answers(), |count| *count > before).await;
        result
    }

    /// Ben says the word in the vault, and the bot has logged it. Gives the message's id.
    async fn plant(&self) -> String {
        let said = self.world.say("ben", self.vault(), &format!("the launch is in {WORD}")).unwrap();
        self.ask("ben", self.vault(), "@demo_bot noted?").await;
        said.id
    }

    fn shut_ben_out(&self) {
        match self.bot {
            "discord" => self.world.set_roles("guild", "ben", &[]).unwrap(),
            _ => self.world.set_member("forum", "ben", Standing::Left, "ada").unwrap(),
        }
    }

    /// Telegram tells a bot of no deletion but its own.
    async fn delete(&self, place: &str, message: &str) {
        if self.bot == "discord" {
            self.world.delete(place, message).unwrap();
            self.ask("ada", &self.dm("ada"), "/whoami").await;
        } else {
            self.tool("ada", &self.dm("ada"), "delete_message", self.at(place, json!({"message": message}))).await;
        }
    }

    #[track_caller]
    fn assert_no_leak_after(&self, mark: u64) {
        let mut seen = self.world.record_after(mark);
        seen.retain(|entry| !matches!(entry.event, Event::Said { .. }));
        assert!(!seen.is_empty());
        let leak = seen.iter().map(|entry| format!("{:?}", entry.event)).find(|event| event.contains(WORD));
        assert_eq!(leak, None);
    }
}
