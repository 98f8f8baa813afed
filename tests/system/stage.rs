//! One bot of a tenant whose agent has tools.

use std::ops::Deref;

use postern_api::{Approval, Paging, TaskDetail, TaskFilter, TaskState};
use postern_sandbox::{Event, Line, Standing, Turn};
use postern_test_services::Postgres;
use serde_json::{Value, json};

use crate::rig::{Process, Site, Tenant, until};

/// Runs each named `async fn(Stage)` once on each platform.
macro_rules! on_both_platforms {
    ($($test:ident),+ $(,)?) => {
        mod discord {
            $(#[tokio::test] async fn $test() { super::$test(super::Stage::new("discord").await).await })+
        }
        mod telegram {
            $(#[tokio::test] async fn $test() { super::$test(super::Stage::new("telegram").await).await })+
        }
    };
}
pub(crate) use on_both_platforms;

/// Ada is the owner. Ben, a moderator on the platform, and Cleo are members. Dev is a stranger.
pub struct Stage {
    pub tenant: Tenant,
    pub bot: &'static str,
    /// A place that all of them share.
    pub room: &'static str,
    pub postern: Option<Process>,
    pub site: Site,
}

impl Deref for Stage {
    type Target = Tenant;

    fn deref(&self) -> &Tenant {
        &self.tenant
    }
}

pub fn call(tool: &str, arguments: Value) -> String {
    format!("@demo_bot call {tool} {arguments}")
}

pub fn poll(question: &str) -> String {
    call("create_poll", json!({"question": question, "options": ["Yes", "No"]}))
}

pub fn text_of(line: &Line) -> String {
    line.spans.iter().map(|span| span.text.as_str()).collect()
}

impl Stage {
    /// Discord's tests run on SQLite and Telegram's on PostgreSQL with Redis, so that each query meets both.
    pub async fn new(bot: &'static str) -> Self {
        let site = if bot == "discord" { Site::local().await } else { Site::shared(Postgres::shared()).await };
        let postern = site.start("serve").await;
        Self::on(site, postern, bot).await
    }

    pub async fn on(site: Site, postern: Process, bot: &'static str) -> Self {
        let tenant = site.tenant("acting", &postern).await;
        for chat in ["group", "forum"] {
            tenant.world.set_member(chat, "telegram", Standing::Admin, "ada").unwrap();
        }
        let room = if bot == "discord" { "general" } else { "group" };
        let stage = Self { tenant, bot, room, postern: Some(postern), site };
        stage.amend(|_| {}).await;
        stage.connect(bot).await;
        stage
    }

    /// Publishes the usual policy with a change. Members may ask an owner for anything.
    pub async fn amend(&self, change: impl FnOnce(&mut Value)) {
        let [ada, ben, cleo] = ["ada", "ben", "cleo"].map(|person| self.id(person));
        let mut policy = json!({
            "version": 1,
            "people": {ada: {"tier": "owner"}, ben: {"tier": "member"}, cleo: {"tier": "member"}},
            "agents": {"assistant": {"model": "main/scripted", "capabilities": ["*"]}},
            "default": {"limit": {"turns_per_hour": 0}, "capabilities": ["*"], "review_up_to": "destructive"},
            "dm": {"agent": "assistant", "members": "listed"},
            "bots": {self.bot: {
                "platform": self.bot, "agent": "assistant", "unknown_chats": "ignore",
                "gates": {"moderation": true, "roles": true},
                "chats": {self.chat(): {"agent": "assistant", "members": "listed"}},
            }},
        });
        change(&mut policy);
        self.publish(&format!("{policy:#}")).await;
    }

    /// Publishes the usual policy with a grant of everything to one person.
    pub async fn grant(&self, person: &str, mode: &str) {
        self.amend(|policy| policy["grants"] = self.grant_of(person, mode)).await;
    }

    pub fn grant_of(&self, person: &str, mode: &str) -> Value {
        json!([{"to": self.id(person), "level": "destructive", "mode": mode}])
    }

    pub async fn restart(&mut self) {
        drop(self.postern.take());
        let postern = self.site.start("serve").await;
        self.tenant.turn_to(&postern);
        self.postern = Some(postern);
        // The dead process keeps its slot for about as long as Discord keeps a press.
        self.world.connected(self.bot).await.unwrap();
    }

    pub fn id(&self, person: &str) -> String {
        let person = self.world.person(person).unwrap();
        if self.bot == "discord" { person.discord_id } else { person.telegram_id }
    }

    pub fn chat(&self) -> String {
        self.world.place(self.room).unwrap().chat.unwrap()
    }

    pub fn dm(&self, person: &str) -> String {
        format!("{}-dm-{person}", self.bot)
    }

    pub fn mark(&self) -> u64 {
        self.world.record().last().map_or(0, |entry| entry.seq)
    }

    /// What the model was sent, and the names of its tools, in the first request after `mark` that ends with `role`.
    pub async fn request_after(&self, mark: u64, role: &str) -> (Vec<Turn>, Vec<String>) {
        let ends_so =
            |event: &Event| matches!(event, Event::Model { messages, .. } if messages.last().unwrap().role == role);
        let entry = self.world.wait_for(|entry| entry.seq > mark && ends_so(&entry.event)).await.unwrap();
        let Event::Model { messages, tools, .. } = entry.event else { unreachable!() };
        (messages, tools)
    }

    /// The results that the model is next given.
    pub async fn results_after(&self, mark: u64) -> String {
        let (messages, _) = self.request_after(mark, "tool").await;
        let results = messages.iter().rev().take_while(|turn| turn.role == "tool");
        results.map(|turn| turn.text.trim_start_matches("Error: ")).collect::<Vec<_>>().join("\n")
    }

    /// Says something that makes the model call a tool, and gives the result.
    pub async fn result(&self, person: &str, place: &str, text: &str) -> String {
        let mark = self.mark();
        self.world.say(person, place, text).unwrap();
        self.results_after(mark).await
    }

    /// Says something, and gives all that the model is sent for it.
    pub async fn prompt(&self, person: &str, place: &str, text: &str) -> (String, Vec<String>) {
        let mark = self.mark();
        self.ask(person, place, text).await;
        let (messages, tools) = self.request_after(mark, "user").await;
        (messages.iter().map(|turn| turn.text.as_str()).collect::<Vec<_>>().join("\n"), tools)
    }

    /// Waits for a card that has buttons and holds `text`.
    pub async fn card(&self, place: &str, text: &str) -> Line {
        self.world.wait_line(place, |line| !line.buttons.is_empty() && text_of(line).contains(text)).await.unwrap()
    }

    /// Waits until a card has lost its buttons, and gives what it says then.
    pub async fn closed(&self, place: &str, card: &Line) -> String {
        text_of(&self.world.wait_line(place, |line| line.id == card.id && line.buttons.is_empty()).await.unwrap())
    }

    /// Presses a button, and gives what that person alone is told.
    pub async fn press(&self, person: &str, place: &str, card: &Line, label: &str) -> String {
        self.told(person, || self.world.press(person, place, &card.id, label).unwrap()).await
    }

    pub async fn told(&self, whom: &str, act: impl FnOnce()) -> String {
        let mark = self.mark();
        act();
        let is_told =
            |event: &Event| matches!(event, Event::Told { person, .. } | Event::Form { person, .. } if person == whom);
        match self.world.wait_for(|entry| entry.seq > mark && is_told(&entry.event)).await.unwrap().event {
            Event::Told { text, .. } | Event::Form { title: text, .. } => text,
            _ => unreachable!(),
        }
    }

    /// Approves a card, and gives the results that the model then gets.
    pub async fn approve(&self, person: &str, place: &str, card: &Line) -> String {
        let mark = self.mark();
        assert_eq!(self.press(person, place, card, &card.buttons[0]).await, "Approved.");
        self.results_after(mark).await
    }

    /// Runs a command as one does on this platform, and gives the reply that only its sender sees.
    pub async fn command(&self, person: &str, place: &str, name: &str, options: &[(&str, &str)]) -> Line {
        let before = self.world.whispers(person).unwrap().len();
        if self.bot == "discord" {
            until(async || self.world.menu("discord", person, place).unwrap(), |menu| !menu.is_empty()).await;
            self.world.command(person, place, name, options).unwrap();
        } else {
            let typed = options.iter().map(|&(name, value)| match name {
                "user" => format!(" user:{}", self.id(value)),
                _ => format!(" {name}:{value}"),
            });
            self.world.say(person, place, &format!("/{name}{}", typed.collect::<String>())).unwrap();
        }
        let newest = async || self.world.whispers(person).unwrap().into_iter().nth(before);
        until(newest, |line| line.as_ref().is_some_and(|line| !line.text.is_empty())).await.unwrap()
    }

    /// The policy in force, as JSON.
    pub async fn document(&self) -> Value {
        json!(postern_policy::Policy::compile(&self.api.policy().await.unwrap().text).unwrap().document())
    }

    /// The questions of the polls in a place.
    pub fn polls(&self, place: &str) -> Vec<String> {
        self.world.transcript(place).unwrap().messages.into_iter().filter_map(|line| line.poll).collect()
    }

    pub fn actions(&self) -> usize {
        self.count(|event| matches!(event, Event::Acted { .. }))
    }

    pub async fn approvals(&self, pending: bool) -> Vec<Approval> {
        self.api.approvals(pending, &Paging::default()).await.unwrap().items
    }

    /// Waits until the newest task is in this state.
    pub async fn task(&self, state: TaskState) -> TaskDetail {
        let newest =
            async || self.api.tasks(&TaskFilter::default(), &Paging::default()).await.unwrap().items.into_iter().next();
        let task = until(newest, |task| task.as_ref().is_some_and(|task| task.state == state)).await.unwrap();
        self.api.task(&task.id).await.unwrap()
    }
}
