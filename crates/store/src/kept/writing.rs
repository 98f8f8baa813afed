//! Adding and forgetting kept items.

use sea_orm::{ActiveValue::NotSet, IntoActiveModel, entity::prelude::*};

use super::{ActiveModel, Column, Entity, Kind, Model, current};
use crate::{Result, Store, sources, storable};

/// What came of keeping an item.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kept {
    Yes,
    /// Its shelf has [all that it holds](Kind::most_on_a_shelf).
    ShelfFull,
    /// Something that it was made from has been deleted.
    SourceGone,
}

impl Store {
    /// Keeps an item. One that it replaces, by having its name, counts as edited, so what came from that stays.
    pub async fn keep(&self, item: &Model) -> Result<Kept> {
        let transaction = self.begin().await?;
        let kept = self.keep_in(&transaction, item).await?;
        if kept == Kept::Yes {
            transaction.commit().await?;
        }
        Ok(kept)
    }

    /// Deletes an item and all that came from it. False if there was none.
    pub async fn forget(&self, tenant: &str, id: &str) -> Result<bool> {
        let transaction = self.begin().await?;
        let forgotten = self.forget_in(&transaction, tenant, id).await?;
        transaction.commit().await?;
        Ok(forgotten)
    }

    pub(crate) async fn keep_in(&self, db: &impl ConnectionTrait, item: &Model) -> Result<Kept> {
        let [shelf, name, text] = [&item.shelf, &item.name, &item.text].map(|text| storable(text));
        let same = "SELECT * FROM kept WHERE tenant_id = $1 AND kind = $2 AND shelf = $3 AND name = $4";
        let same = self.sql(same, [(&item.tenant_id).into(), item.kind.into(), (&shelf).into(), (&name).into()]);
        let replaced = Entity::find().from_raw_sql(same).one(db).await?;
        let on_shelf = current(&item.tenant_id).filter(Column::Kind.eq(item.kind)).filter(Column::Shelf.eq(&shelf));
        let sources = sources::read(Some(&item.sources));
        if replaced.is_none() && item.kind != Kind::Passage && on_shelf.count(db).await? >= item.kind.most_on_a_shelf()
        {
            return Ok(Kept::ShelfFull);
        } else if !self.withdrawn_in(db, &item.tenant_id, &sources).await?.is_empty() {
            return Ok(Kept::SourceGone);
        }
        // It takes over the id, by which a later deletion finds what came from any of its versions.
        let id = replaced.map_or_else(|| item.id.clone(), |replaced| replaced.id);
        Entity::delete_many().filter(Column::Id.eq(&id)).exec(db).await?;
        let row = Model { id: id.clone(), shelf, name, text, ..item.clone() }.into_active_model();
        Entity::insert(ActiveModel { seq: NotSet, ..row }).exec_without_returning(db).await?;
        for thing in sources.iter().filter_map(sources::Source::thing) {
            let link = "INSERT INTO kept_from (kept_id, thing) VALUES ($1, $2)";
            db.execute_raw(self.sql(link, [(&id).into(), storable(thing).into()])).await?;
        }
        Ok(Kept::Yes)
    }

    pub(crate) async fn forget_in(&self, db: &impl ConnectionTrait, tenant: &str, id: &str) -> Result<bool> {
        let (own, values) = ("FROM kept WHERE tenant_id = $1 AND id = $2", [tenant.into(), storable(id).into()]);
        let is_there = db.query_one_raw(self.sql(&format!("SELECT 1 {own}"), values.clone())).await?.is_some();
        self.withdraw(db, &format!("SELECT tenant_id, id AS thing {own}"), &values).await?;
        db.execute_raw(self.sql(&format!("DELETE {own}"), values)).await?;
        Ok(is_there)
    }
}
