//! The tools that make, widen and close cards and pages. The doc comments of [`Showing`] are what a model reads.

use std::sync::LazyLock;

use postern_chat::{
    Message,
    tools::{Act, Action, schema_of, variant_of},
};
use postern_cluster::Notice;
use postern_gate::{
    Viewers, to_json,
    widgets::{Block, CardButton, Content, Open, PREFIX, Widget},
};
use postern_policy::{Event, Id};
use postern_store::{
    HOUR,
    kept::{Kept, Kind, Model},
    now,
    sources::{Place, Sources},
};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Attempt, Job, Output, Work, failed, forbidden, lock_here};
use crate::{
    Standing,
    executor::{Disclosure, Manner},
    run::Run,
};

/// Each one's name and capability.
pub(super) const TOOLS: [(&str, &str); 4] = [
    ("send_card", "cards:send"),
    ("open_widget", "widgets:open"),
    ("widen_widget", "widgets:open"),
    ("close_widget", "widgets:open"),
];

const USUAL_HOURS: u16 = 24;
const MOST_HOURS: u16 = 7 * 24;

static SCHEMA: LazyLock<Value> = LazyLock::new(schema_of::<Showing>);

#[derive(Deserialize, JsonSchema)]
#[serde(tag = "tool", content = "arguments", rename_all = "snake_case", deny_unknown_fields)]
enum Showing {
    /// Post a card here: a message with pages to turn, and buttons.
    SendCard {
        title: String,
        /// In Markdown, each as long as one message at most.
        pages: Vec<String>,
        /// Up to 8.
        #[serde(default)]
        buttons: Vec<CardButton>,
        /// Let all of this chat's members use it, and not just the requester and the owners.
        #[serde(default)]
        for_members: bool,
        /// How long it works: 24 if left out, 168 at most.
        hours: Option<u16>,
    },
    /// Open a page of text, tables, charts and forms for the requester and the owners. A button here leads to it.
    OpenWidget {
        title: String,
        blocks: Vec<Block>,
        /// How long it works: 24 if left out, 168 at most.
        hours: Option<u16>,
    },
    /// Let all of this chat's members use a widget or a card.
    WidenWidget {
        /// The requester's newest here if left out.
        title: Option<String>,
    },
    /// Close a widget or a card for good.
    CloseWidget {
        /// The requester's newest here if left out.
        title: Option<String>,
    },
}

/// A change to what is shown.
pub(super) enum Change {
    Post(Box<Open>),
    /// The item as it is to be, and what the model is told.
    Rewrite(Box<Model>, &'static str),
}

pub(super) fn describe(name: &str) -> Option<(String, Value)> {
    variant_of(&SCHEMA, name)
}

impl Run<'_> {
    pub(super) async fn prepare_widget(&self, standing: &Standing, name: &str, arguments: &Value) -> Attempt<Job> {
        let showing = serde_json::from_value(json!({"tool": name, "arguments": arguments}));
        match showing.map_err(|error| failed(error.to_string()))? {
            Showing::SendCard { title, pages, buttons, for_members, hours } => {
                self.make(standing, (title, Content::Card { pages, buttons }), for_members, hours).await
            }
            Showing::OpenWidget { title, blocks, hours } => {
                self.make(standing, (title, Content::Page { blocks }), false, hours).await
            }
            Showing::WidenWidget { title } => {
                let Open { item, widget } = self.find_widget(standing, title.as_deref()).await?;
                let viewers = Viewers::Place(shared_place(&widget)?);
                let disclosure = Some(Disclosure { viewers, manner: Manner::Share, sources: item.sources() });
                let item = Model { text: to_json(&Widget { widened: true, ..widget }), ..item };
                Ok(Job { disclosure, ..rewriting(standing, item, "This chat's members can now use it.") })
            }
            // It expires. Deleting it would take along whatever people have since entered in it.
            Showing::CloseWidget { title } => {
                let Open { item, .. } = self.find_widget(standing, title.as_deref()).await?;
                Ok(rewriting(standing, Model { expires_at: Some(now()), ..item }, "It is closed."))
            }
        }
    }

    pub(super) async fn show_widget(&self, change: &Change) -> Attempt<Output> {
        let gate = self.turn.gate;
        let (kept, words) = match change {
            Change::Rewrite(item, words) => (gate.store.keep(item).await?, (*words).to_owned()),
            Change::Post(open) => {
                let is_page = matches!(open.widget.content, Content::Page { .. });
                let words = match gate.widget_url(open, "").filter(|_| is_page) {
                    Some(url) if gate.opens_in_browser(open).await? => {
                        format!("Posted, with a button that opens it. After signing in, it also opens at {url}")
                    }
                    _ => "Posted.".to_owned(),
                };
                let (turn, card) = (self.turn.hold.turn, format!("{PREFIX}{}", open.item.id));
                (gate.store.post_widget(&open.item, turn, &self.task.conversation, &card).await?, words)
            }
        };
        gate.cluster.publish(Notice::Work { bot: self.task.bot_id.clone() }).await;
        match kept {
            Kept::Yes => Ok(words.into()),
            Kept::ShelfFull => Err(failed("too many cards and widgets are open here; one has to close first")),
            Kept::SourceGone => Err(failed("something that it was made from has been deleted")),
        }
    }

    async fn make(
        &self,
        standing: &Standing,
        (title, content): (String, Content),
        widened: bool,
        hours: Option<u16>,
    ) -> Attempt<Job> {
        let (asked, hours) = (&self.request.last.message, hours.unwrap_or(USUAL_HOURS));
        if !asked.event.sender.id.is_user() || asked.event.sender.bot {
            return Err(forbidden("a card or a widget is for a person, not for a bot or a chat"));
        } else if !(1..=MOST_HOURS).contains(&hours) {
            return Err(failed(format!("`hours` is 1 to {MOST_HOURS}")));
        }
        let widget =
            Widget { title, content, opened: self.opening(standing), private: self.request.is_private(), widened };
        widget.check(&*self.turn.bot.api).map_err(failed)?;
        if widened {
            shared_place(&widget)?;
        }
        self.check_destinations(standing, &widget.content).await?;

        let room = Place::of(&standing.event).filter(|_| !widget.private);
        let mut targets = Vec::new();
        if room.is_some() {
            let action = Action::SendMessage { text: "(a card)".to_owned(), reply_to: None };
            let act = Act { chat: None, channel: None, action };
            targets = self.turn.bot.api.plan(&act, self.requester(standing)).await?.targets;
        }
        let item = Model {
            bot_id: Some(self.task.bot_id.clone()),
            task_id: Some(self.task.id.clone()),
            expires_at: Some(now() + i64::from(hours) * HOUR),
            ..self.item(Kind::Widget, &self.widget_shelf(standing), &to_json(&widget))
        };
        let viewers = room.map_or(Viewers::Reader, Viewers::Place);
        Ok(Job {
            targets,
            subject: vec![if room.is_some() { self.task.place.clone() } else { "the requester alone".to_owned() }],
            disclosure: Some(Disclosure { viewers, manner: Manner::Post, sources: Sources::new() }),
            ..Job::new(Work::Show(Box::new(Change::Post(Box::new(Open { item, widget })))), lock_here(&standing.event))
        })
    }

    /// The requester and their place, and nothing that they said.
    fn opening(&self, standing: &Standing) -> Message {
        let Event { bot, chat, channel, thread, sender, business, .. } = standing.event.clone();
        let (key, display_name, body, reply_to, attachments, extras) = Default::default();
        let event = Event { chat, channel, thread, business, sender: sender.clone(), ..Event::new(bot, sender.id) };
        Message { key, event, display_name, body, address: self.talks_in().clone(), reply_to, attachments, extras }
    }

    /// Each proposal is decided when it is made. This only spares people a button that could never work.
    async fn check_destinations(&self, standing: &Standing, content: &Content) -> Attempt<()> {
        let here = standing.event.chat.as_ref().map(|chat| chat.id);
        let mut destinations = content.destinations();
        destinations.sort();
        destinations.dedup();
        for channel in destinations {
            let is_here = match channel {
                _ if standing.event.business => {
                    return Err(forbidden("nothing is sent from a card in a business chat"));
                }
                None => true,
                Some(_) => here.is_some() && self.plan_reading(standing, None, channel).await?.chat == here,
            };
            if !is_here {
                return Err(forbidden(STAYS));
            }
        }
        Ok(())
    }

    async fn find_widget(&self, standing: &Standing, title: Option<&str>) -> Attempt<Open> {
        let (shelf, most) = (self.widget_shelf(standing), Kind::Widget.most_on_a_shelf());
        let items = self.turn.gate.store.kept_on(&self.task.tenant_id, &[(Kind::Widget, &shelf)], most).await?;
        let is_meant = |open: &Open| {
            open.item.bot_id.as_ref() == Some(&self.task.bot_id)
                && title.map_or(open.item.author == self.task.requester, |title| open.widget.title == title)
        };
        let meant = items.into_iter().filter_map(Open::of).filter(is_meant).collect();
        let seen = self.audience(standing)?.sift(meant, |open| open.item.sources()).await?;
        // Ids rise with time, and unlike an item's place on its shelf they outlast a rewrite.
        let newest = seen.into_iter().map(|(open, _)| open.item.id).max().unwrap_or_default();
        let open = self
            .turn
            .gate
            .widget(&self.turn.bot.row, &newest)
            .await?
            .ok_or_else(|| failed("no such card or widget is open here"))?;
        self.require_authority(standing, &open.item)?;
        Ok(open)
    }

    fn widget_shelf(&self, standing: &Standing) -> String {
        Place::of(&standing.event).map_or_else(|| self.person(), |place| place.chat.to_string())
    }
}

/// Why a proposal is refused, and a button that would make it.
pub(super) const STAYS: &str = "what a card or a widget sends stays in the server, group or DM where it was opened";

fn shared_place(widget: &Widget) -> Attempt<Place> {
    let place = Place::of(&widget.opened.event).filter(|place| !widget.private && place.chat != Id::DiscordGroupDms);
    place.ok_or_else(|| forbidden("only what was asked for in public, in a server or group, can be for its members"))
}

fn rewriting(standing: &Standing, item: Model, words: &'static str) -> Job {
    let subject = vec![format!("the widget {}", item.short_id())];
    Job {
        subject,
        ..Job::new(Work::Show(Box::new(Change::Rewrite(Box::new(item), words))), lock_here(&standing.event))
    }
}
