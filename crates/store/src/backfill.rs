//! A channel's past, in the chat log. Its `seq` is below zero, so it comes before all that was heard live, and
//! neither the cap nor the sweep takes it.

use sea_orm::{EntityTrait, IntoActiveModel, entity::prelude::*};

use crate::{
    Actor, Result, Store, bots,
    chat_log::{Column, Entity, Model},
    storable,
};

const ROWS_AT_ONCE: usize = 200;

impl Store {
    /// Replaces what was backfilled of a conversation with `messages`, oldest first. One that the log has stays.
    pub async fn backfill(
        &self,
        bot: &bots::Model,
        (channel, conversation): (&str, &str),
        messages: Vec<Model>,
        actor: &Actor,
    ) -> Result<()> {
        // Far apart, so that two channels' runs do not meet.
        let first = -(rand::random_range(1_i64..1 << 40) << 20);
        let rows = messages.into_iter().zip(first..).map(|(message, seq)| {
            let (username, name) = (storable(&message.username.to_lowercase()), storable(&message.name));
            Model { seq, username, name, text: message.text.as_deref().map(storable), ..message }.into_active_model()
        });
        let (rows, transaction): (Vec<_>, _) = (rows.collect(), self.begin().await?);
        let own = Entity::delete_many().filter(Column::BotId.eq(&bot.id)).filter(Column::Conversation.eq(conversation));
        own.filter(Column::Seq.lt(0)).exec(&transaction).await?;
        for rows in rows.chunks(ROWS_AT_ONCE) {
            let known = sea_orm::sea_query::OnConflict::new().do_nothing().to_owned();
            Entity::insert_many(rows.to_vec()).on_conflict(known).exec_without_returning(&transaction).await?;
        }
        let detail = format!("{} messages, for {}", rows.len(), bot.name);
        actor.did(Some(&bot.tenant_id), "channel.backfill", channel, &detail).commit(transaction).await
    }
}
