//! Who may see what: the one rule for everything that an agent reads, keeps or sends.

use std::{collections::BTreeMap, time::Duration};

use futures_util::{StreamExt, stream};
use postern_chat::{
    Address, Message,
    tools::{Act, Action, ActionError, Plan, Requester},
};
use postern_cluster::Notice;
use postern_policy::{Chat, Event, Id, LookUp, Policy};
use postern_store::sources::{Place, Source, Sources};
use tokio::time::timeout;

use crate::{Gate, LiveBot, Result, to_json};

const LONGEST_LOOK: Duration = Duration::from_secs(8);
const LOOKS_AT_ONCE: usize = 4;

/// Who gets to see a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Viewers {
    /// The reader alone.
    Reader,
    /// Whoever can read this place.
    Place(Place),
    /// People of any chat, as with a bot's status.
    Anyone,
}

/// A reader, and those who see what is read for them. It remembers what the platform said, so it is for one moment.
pub struct Audience<'a> {
    gate: &'a Gate,
    bot: &'a LiveBot,
    policy: &'a Policy,
    reader: Requester<'a>,
    viewers: Viewers,
    /// `None` where the platform did not say.
    places: BTreeMap<Place, Option<bool>>,
}

/// What stands for a person in a [`Source`]. A business chat is also read by the account's owner, so it stands apart.
pub fn person_of(event: &Event, address: &Address) -> String {
    if event.business { format!("{}/{}", event.sender.id, to_json(address)) } else { event.sender.id.to_string() }
}

/// The source that a message's conversation is.
pub fn origin_of(Message { event, address, .. }: &Message) -> Source {
    Place::of(event).map_or_else(|| Source::Person(person_of(event, address)), Source::Place)
}

/// The channel or thread that a plan acts in, or else its whole chat. `None` in a DM, and for the bot itself.
pub fn planned_place(plan: &Plan) -> Option<Place> {
    let inner = plan.targets.first().filter(|target| target.id.is_channel() && plan.address.is_some());
    Some(match inner.map(|target| (target.id, target.channel.filter(|parent| *parent != target.id))) {
        Some((thread, Some(parent))) => Place::new(plan.chat?, Some(parent), Some(thread)),
        Some((channel, None)) => Place::new(plan.chat?, Some(channel), None),
        None => Place::whole(plan.chat?),
    })
}

impl Gate {
    /// The audience of what `bot` reads for `reader` and shows to `viewers`.
    pub fn audience<'a>(
        &'a self,
        bot: &'a LiveBot,
        policy: &'a Policy,
        reader: Requester<'a>,
        viewers: Viewers,
    ) -> Audience<'a> {
        Audience { gate: self, bot, policy, reader, viewers, places: BTreeMap::new() }
    }

    /// Deletes a kept item and all that came from it, and interrupts the turns that use it. False if there was none.
    pub async fn forget(&self, tenant: &str, id: &str) -> Result<bool> {
        let forgotten = self.store.forget(tenant, id).await?;
        self.note_withdrawal(tenant).await;
        Ok(forgotten)
    }

    /// Has a tenant's running turns look whether a source of theirs is gone.
    pub async fn note_withdrawal(&self, tenant: &str) {
        self.cluster.publish(Notice::Withdrawn { tenant: tenant.to_owned() }).await;
    }
}

impl Audience<'_> {
    /// Those of `sources` that were deleted, or that this audience may not see. A failed look-up bars its place.
    pub async fn bars(&mut self, sources: &Sources) -> Result<Sources> {
        let places =
            sources.iter().filter_map(|source| if let Source::Place(place) = source { Some(*place) } else { None });
        let unknown: Vec<_> = places.filter(|place| !self.places.contains_key(place)).collect();
        let this = &*self;
        let looks = stream::iter(unknown).map(|place| async move {
            (place, timeout(LONGEST_LOOK, Box::pin(this.may_see(place))).await.unwrap_or(Ok(None)))
        });
        for (place, seen) in looks.buffer_unordered(LOOKS_AT_ONCE).collect::<Vec<_>>().await {
            self.places.insert(place, seen?);
        }
        let reader = person_of(self.reader.event, self.reader.address);
        let is_closed = |source: &&Source| match source {
            Source::Place(place) => self.places.get(place) != Some(&Some(true)),
            Source::Person(person) | Source::Confided(person) => self.viewers != Viewers::Reader || *person != reader,
            Source::Thing(_) => false,
        };
        let mut barred = self.gate.store.withdrawn(&self.bot.row.tenant_id, sources).await?;
        barred.extend(sources.iter().filter(is_closed).cloned());
        Ok(barred)
    }

    /// Whether these were barred only because the platform did not answer.
    pub fn only_doubts(&self, barred: &Sources) -> bool {
        barred.iter().all(|source| matches!(source, Source::Place(place) if self.places.get(place) == Some(&None)))
    }

    /// Those of `items` whose every source this audience may see, each with its sources.
    pub async fn sift<T>(&mut self, items: Vec<T>, sources_of: impl Fn(&T) -> Sources) -> Result<Vec<(T, Sources)>> {
        let mut traced: Vec<_> = items.into_iter().map(|item| (sources_of(&item), item)).collect();
        let all: Sources = traced.iter().flat_map(|(sources, _)| sources).cloned().collect();
        let barred = self.bars(&all).await?;
        traced.retain(|(sources, _)| sources.is_disjoint(&barred));
        Ok(traced.into_iter().map(|(sources, item)| (item, sources)).collect())
    }

    async fn may_see(&self, source: Place) -> Result<Option<bool>> {
        let (event, here) = (self.reader.event, Place::of(self.reader.event));
        let is_far = here.is_none_or(|here| here.chat != source.chat);
        Ok(match self.viewers {
            Viewers::Anyone => Some(false),
            Viewers::Place(shown) if shown.chat != source.chat => Some(false),
            // Whoever sees a thread sees its channel.
            Viewers::Place(shown)
                if [shown, Place { thread: None, ..shown }, Place::whole(shown.chat)].contains(&source) =>
            {
                Some(true)
            }
            Viewers::Place(_) => self.can_read(source, |plan| plan.is_open).await,
            // No tool looks into a group DM, and only its members can speak there.
            Viewers::Reader if source.chat == Id::DiscordGroupDms => Some(here == Some(source)),
            Viewers::Reader if event.business || (is_far && !self.is_served(source.chat).await?) => Some(false),
            Viewers::Reader if source.channel.is_some() => self.can_read(source, |_| true).await,
            Viewers::Reader => self.bot.api.look_up(&LookUp::MemberOf(source.chat), event.sender.id).await.ok(),
        })
    }

    /// Whether the reader could read a place by hand, and `also` holds of it.
    async fn can_read(&self, place: Place, also: fn(&Plan) -> bool) -> Option<bool> {
        let action = Action::ReadMessages { before: None, limit: None };
        match self.bot.api.plan(&Act { chat: Some(place.chat), channel: place.innermost(), action }, self.reader).await
        {
            Ok(plan) => Some(also(&plan)),
            Err(ActionError::Forbidden(_)) => Some(false),
            Err(_) => None,
        }
    }

    async fn is_served(&self, id: Id) -> Result<bool> {
        let known = self.gate.store.chat(&self.bot.row, &id.to_string()).await?;
        let chat = Chat { name: known.map(|known| known.name).unwrap_or_default(), ..Chat::new(id) };
        Ok(self.policy.serves(&self.bot.row.name, &chat, None, None))
    }
}
