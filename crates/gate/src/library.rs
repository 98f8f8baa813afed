//! Puts a tenant's documents and contexts on their shelves.

use postern_chat::text::{Limits, Styled};
use postern_store::{
    Actor,
    kept::{Kind, Model},
    sources::Sources,
};
use tokio::task::spawn_blocking;

use crate::{Gate, GateError, Result};

/// In bytes.
pub const LARGEST_DOCUMENT: usize = 512 << 10;
/// In characters.
pub const LONGEST_CONTEXT: usize = 8_000;
const PASSAGE: Limits = Limits { length: 1_200, spans: 0, cost: |_| 0 };

impl Gate {
    /// Adds or replaces a document, which is searched in passages, or a context.
    pub async fn shelve(
        &self,
        tenant: &str,
        (kind, shelf): (Kind, &str),
        name: &str,
        text: &str,
        actor: &Actor,
    ) -> Result<Model> {
        let item = Model { name: name.to_owned(), ..Model::new(tenant, kind, shelf, text, &Sources::new()) };
        let searched = Styled::plain(if kind == Kind::Document { text } else { "" });
        self.check_storage_quota(tenant, text.len() + searched.text.len()).await?;
        let passages: Vec<_> =
            spawn_blocking(move || searched.split(PASSAGE).into_iter().map(|it| it.text).collect()).await?;
        if !self.store.shelve(&item, &passages, actor).await? {
            let (most, kind) = (kind.most_on_a_shelf(), kind.name());
            return Err(GateError::Refused(format!("a tenant has at most {most} {kind}s; delete one first")));
        }
        self.note_withdrawal(tenant).await;
        Ok(item)
    }

    /// Deletes a document or a context, and all that came from it. False if there was none.
    pub async fn unshelve(&self, tenant: &str, shelf: (Kind, &str), name: &str, actor: &Actor) -> Result<bool> {
        let Some(item) = self.store.kept_as(tenant, shelf, name).await? else { return Ok(false) };
        self.store.unshelve(&item, actor).await?;
        self.note_withdrawal(tenant).await;
        Ok(true)
    }
}
