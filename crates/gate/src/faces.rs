//! What the outbox shows for each kind of card, and what it reports back.

use postern_chat::Button;
use postern_store::{cards, petitions};

use crate::{
    Gate, LiveBot, Result, card_face,
    panel::{PANEL_PREFIX, panel},
    widgets,
};

/// A card's message as it should now be.
pub struct Face {
    pub text: String,
    pub buttons: Vec<Button>,
    /// The message that shows it already.
    pub message: Option<String>,
}

impl Gate {
    /// The face of what an outbox row's `card` names. `None` if it is gone, or was closed before any chat showed it.
    pub async fn face(&self, bot: &LiveBot, card: &str) -> Result<Option<Face>> {
        let tenant = &bot.row.tenant_id;
        if let Some(page) = card.strip_prefix(PANEL_PREFIX) {
            let (text, buttons) =
                panel(self.head(tenant).await?.policy()?, &bot.row.name, page.parse().unwrap_or_default());
            return Ok(Some(Face { text, buttons, message: None }));
        } else if let Some(named) = card.strip_prefix(widgets::PREFIX) {
            return self.widget_face(bot, named).await;
        } else if let Some(id) = card.strip_prefix(petitions::CARD_PREFIX) {
            let Some(petition) = self.store.petition(tenant, id).await? else { return Ok(None) };
            return self.petition_face(bot, petition).await;
        }
        let card = self.store.card(tenant, card).await?.filter(|card| {
            // Its buttons never show without all of its parts.
            card.message.is_some() || (card.state == cards::State::Pending && card.undelivered.is_none())
        });
        Ok(card.map(|card| {
            let (text, buttons) = card_face(&card);
            Face { text, buttons, message: card.message }
        }))
    }

    /// Records the first message that shows a card, or why there is none.
    pub async fn record_shown(
        &self,
        bot: &LiveBot,
        (card, conversation): (&str, &str),
        delivery: Result<&str, &str>,
    ) -> Result<()> {
        match (card.strip_prefix(petitions::CARD_PREFIX), delivery) {
            _ if card.starts_with(PANEL_PREFIX) || card.starts_with(widgets::PREFIX) => return Ok(()),
            (Some(id), Ok(message)) => self.store.record_petition_message(id, conversation, message).await?,
            (Some(_), Err(_)) => {}
            (None, _) => match (card.strip_prefix(cards::PART_PREFIX), delivery) {
                (Some(card), Ok(message)) => self.store.record_part(card, message).await?,
                (whole, _) => self.store.record_delivery(whole.unwrap_or(card), conversation, delivery).await?,
            },
        }
        if let Err(cause) = delivery {
            self.note_undelivered(bot, cause);
        }
        Ok(())
    }

    /// Tells a tenant that no chat shows a card.
    pub fn note_undelivered(&self, bot: &LiveBot, cause: &str) {
        self.note_incident(
            bot,
            "card_undelivered",
            &format!("no chat shows a card; an approval, loan or pairing can be decided here: {cause}"),
        );
    }
}
