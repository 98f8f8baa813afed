//! Presses on a widget's buttons, and Telegram's links to one. Neither is judged by the place that it comes from.

use std::time::Duration;

use postern_chat::{Button, Message, Press, PressReply, Tone};
use postern_cluster::Notice;
use postern_policy::{Platform, Ruling};
use tokio::time::timeout;

use super::{Content, Door, Open, PREFIX, Pass, Purpose, Refusal, View, Visitor, face};
use crate::{Gate, LiveBot, Result, presses::note, to_json};

/// What follows `/start` in a link to a widget, before its id.
pub(super) const LINK_START: &str = "widget-";
/// Discord waits three seconds for an answer.
const LONGEST_CHECK: Duration = Duration::from_millis(2500);
const CLOSED: &str = "This has been closed, or has expired.";
const NO_SUCH_BUTTON: &str = "This card has no such button.";

/// What came of following a link.
pub(crate) enum Followed {
    /// The button that opens it is on its way.
    Shown,
    Refused(&'static str),
}

impl Gate {
    /// Acts on a press whose data is `PREFIX` and then `data`, and answers it privately.
    pub(crate) async fn press_widget(&self, bot: &LiveBot, press: &Press, data: &str) -> Result<()> {
        let (id, choice) = data.split_once(':').unwrap_or((data, ""));
        let visitor = Visitor::new(press.event.sender.id, &press.event.sender.name, &press.display_name);
        let reply = match self.widget(&bot.row, id).await? {
            None => note(CLOSED),
            Some(open) => {
                let viewing = Box::pin(self.view_widget(bot, &open, &visitor, Door::ChatApp));
                match timeout(LONGEST_CHECK, viewing).await.unwrap_or(Ok(Err(Refusal::Later)))? {
                    Ok(view) => self.choose(bot, (&open, view), (press, visitor), choice).await?,
                    Err(refusal) => note(refusal.words()),
                }
            }
        };
        bot.answer_press(press, reply);
        Ok(())
    }

    async fn choose(
        &self,
        bot: &LiveBot,
        (open, view): (&Open, View),
        (press, visitor): (&Press, Visitor),
        choice: &str,
    ) -> Result<PressReply> {
        let (verb, index) = choice.split_once(':').unwrap_or((choice, "0"));
        let (index, is_page) =
            (index.parse().unwrap_or(usize::MAX), matches!(open.widget.content, Content::Page { .. }));
        let link =
            self.widget_url(open, "/link").filter(|_| is_page && view.may_browse && bot.platform == Platform::Discord);
        let page = match (verb, &open.widget.content, link) {
            ("use", Content::Card { buttons, .. }, _) => {
                let Some(button) = buttons.get(index) else { return Ok(note(NO_SUCH_BUTTON)) };
                let receipt = self.take_button(bot, (open, view), button, &press.key).await?;
                return Ok(PressReply::Note(receipt.map_or_else(|refusal| refusal, str::to_owned)));
            }
            ("open", _, Some(link)) => {
                let data = format!("{link}#pass={}", self.sign_pass(open, Purpose::Link, &Pass::new(visitor)));
                let buttons = vec![
                    Button { label: "Open in a browser".to_owned(), data, tone: Tone::Link },
                    face::button(open, "Read here", "page:0"),
                    face::button(open, "New link", "open"),
                ];
                let text = face::heading(&open.widget.title)
                    + "\nThis link is yours alone. It works once, within five minutes.";
                bot.api.render(&text).into_iter().next().map(|chunk| (chunk, buttons))
            }
            ("open" | "page", _, link) => face::page(bot, open, index).map(|(chunk, mut buttons)| {
                // In a DM this takes the place of the message that had the way to the page.
                buttons.extend(link.map(|_| face::button(open, "Get a link", "open")));
                buttons.extend(self.mini_app_button(bot, open, false).filter(|_| is_page));
                (chunk, buttons)
            }),
            _ => None,
        };
        Ok(page.map_or_else(|| note(NO_SUCH_BUTTON), |(chunk, buttons)| PressReply::Page { chunk, buttons }))
    }

    /// `None` if the message is no such link, or comes from someone whom neither its chat nor the DM admits.
    pub(crate) async fn follow_widget_link(
        &self,
        bot: &LiveBot,
        message: &Message,
        in_dm: &Ruling<'_>,
    ) -> Result<Option<Followed>> {
        let event = &message.event;
        // The adapter reads `/start` as `help`.
        let is_start = event.command.as_deref() == Some("help") && event.chat.is_none() && !event.business;
        let id =
            message.body.trim().strip_prefix(LINK_START).filter(|_| is_start && bot.platform == Platform::Telegram);
        let Some(id) = id else { return Ok(None) };
        let open = self.widget(&bot.row, id).await?.filter(|open| matches!(open.widget.content, Content::Page { .. }));
        let if_known = |words| in_dm.serving_agent.map(|_| Followed::Refused(words));
        let Some(open) = open else { return Ok(if_known(CLOSED)) };
        let visitor = Visitor::new(event.sender.id, &event.sender.name, &message.display_name);
        Ok(match Box::pin(self.view_widget(bot, &open, &visitor, Door::ChatApp)).await? {
            Ok(_) => {
                let named = format!("{PREFIX}{id}{}", face::IN_DM);
                self.store.queue_widget(&bot.row, &to_json(&message.address), &named).await?;
                self.cluster.publish(Notice::Work { bot: bot.row.id.clone() }).await;
                Some(Followed::Shown)
            }
            Err(refusal @ (Refusal::Stranger | Refusal::Later)) => if_known(refusal.words()),
            Err(refusal) => Some(Followed::Refused(refusal.words())),
        })
    }
}
