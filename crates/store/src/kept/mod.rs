//! What a tenant and its agents keep. Each item lies on a shelf, and carries its [sources](crate::sources).

mod library;
mod schedules;
mod widgets;
mod writing;

use sea_orm::{ExprTrait, QueryOrder, QuerySelect, entity::prelude::*};

pub use self::{library::Listed, schedules::Firing, writing::Kept};
use crate::{
    Result, Store, json, new_id, now,
    sources::{self, Source, Sources, placeholders},
    storable,
};

/// What an item is, and what its shelf and name are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumIter, DeriveActiveEnum)]
#[sea_orm(rs_type = "String", db_type = "Text", rename_all = "snake_case")]
pub enum Kind {
    /// On a line of memory.
    Memory,
    /// On the shelf of the one person whom it is for.
    Fact,
    /// On a person's shelf, by what it sets.
    Preference,
    /// On a person's shelf, or on that of the chat that it is shared with.
    Skill,
    /// On its task's shelf.
    File,
    /// In a collection.
    Document,
    /// A part of a document, in its collection.
    Passage,
    /// On the shelf of the context's name, by its entity key, which may be empty.
    Context,
    /// On a conversation's shelf, by the context's name. Its text is the entity key.
    Binding,
    /// On its owner's shelf.
    Schedule,
    /// A card or a page that an agent made.
    Widget,
}

impl Kind {
    /// The most items that one shelf holds.
    pub fn most_on_a_shelf(self) -> u64 {
        match self {
            Self::Schedule | Self::Binding => 10,
            Self::File => 20,
            Self::Skill | Self::Preference => 100,
            Self::Fact => 200,
            Self::Memory | Self::Document | Self::Widget => 2_000,
            Self::Context => 10_000,
            Self::Passage => u64::MAX,
        }
    }

    /// Its name, such as `skill`.
    pub fn name(self) -> String {
        self.to_value()
    }
}

/// One item.
#[derive(Clone, Debug, PartialEq, Eq, DeriveEntityModel)]
#[sea_orm(table_name = "kept")]
pub struct Model {
    /// Given as it is added.
    #[sea_orm(primary_key)]
    pub seq: i64,
    pub id: String,
    pub tenant_id: String,
    /// It goes with this bot, if it has one.
    pub bot_id: Option<String>,
    /// It goes with this task, if it has one.
    pub task_id: Option<String>,
    pub kind: Kind,
    pub shelf: String,
    /// Unique on its shelf.
    pub name: String,
    pub text: String,
    /// The person whose turn made it; empty if the tenant did.
    pub author: String,
    /// As JSON.
    pub sources: String,
    pub updated_at: i64,
    /// When a schedule next fires.
    pub due_at: Option<i64>,
    pub expires_at: Option<i64>,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}

impl Model {
    /// A new item, which is named by its id until it is given a name.
    pub fn new(tenant: &str, kind: Kind, shelf: &str, text: &str, sources: &Sources) -> Self {
        let id = new_id();
        Self {
            seq: 0,
            name: id.clone(),
            id,
            tenant_id: tenant.to_owned(),
            bot_id: None,
            task_id: None,
            kind,
            shelf: shelf.to_owned(),
            text: text.to_owned(),
            author: String::new(),
            sources: json(sources),
            updated_at: now(),
            due_at: None,
            expires_at: None,
        }
    }

    /// The end of its id, by which people name it.
    pub fn short_id(&self) -> &str {
        self.id.get(self.id.len().saturating_sub(8)..).unwrap_or_default()
    }

    /// The sources of whoever reads it: what it was made from, and itself.
    pub fn sources(&self) -> Sources {
        let mut sources = sources::read(Some(&self.sources));
        sources.insert(Source::Thing(self.id.clone()));
        sources.extend((self.kind == Kind::Fact).then(|| Source::Confided(self.shelf.clone())));
        sources
    }
}

/// Some of a tenant's shelves.
pub type Shelves<'a> = [(Kind, &'a str)];

impl Store {
    /// One of a tenant's items.
    pub async fn kept(&self, tenant: &str, id: &str) -> Result<Option<Model>> {
        Ok(current(tenant).filter(Column::Id.eq(storable(id))).one(&self.reader).await?)
    }

    /// The item of a name.
    pub async fn kept_as(&self, tenant: &str, (kind, shelf): (Kind, &str), name: &str) -> Result<Option<Model>> {
        let on_shelf = current(tenant).filter(Column::Kind.eq(kind)).filter(Column::Shelf.eq(storable(shelf)));
        Ok(on_shelf.filter(Column::Name.eq(storable(name))).one(&self.reader).await?)
    }

    /// The newest items on some shelves.
    pub async fn kept_on(&self, tenant: &str, shelves: &Shelves<'_>, limit: u64) -> Result<Vec<Model>> {
        let on = shelves.iter().map(|&(kind, shelf)| Column::Kind.eq(kind).and(Column::Shelf.eq(storable(shelf))));
        let Some(on) = on.reduce(ExprTrait::or) else { return Ok(Vec::new()) };
        Ok(current(tenant).filter(on).order_by_desc(Column::Seq).limit(limit).all(&self.reader).await?)
    }

    /// The memories, facts and passages on some shelves that hold words of `query`, best first.
    pub async fn search_kept(
        &self,
        tenant: &str,
        shelves: &Shelves<'_>,
        query: &str,
        limit: u64,
    ) -> Result<Vec<Model>> {
        let among = placeholders(3, shelves.len());
        let condition =
            format!("kind IN ('memory', 'fact', 'passage') AND tenant_id = $2 AND kind || '/' || shelf IN ({among})");
        let named = shelves.iter().map(|(kind, shelf)| storable(&format!("{}/{shelf}", kind.name())).into());
        let select = self.matching(("kept", &condition), query, [tenant.into()].into_iter().chain(named), limit);
        let Some(select) = select.filter(|_| !shelves.is_empty()) else { return Ok(Vec::new()) };
        Ok(Entity::find().from_raw_sql(select).all(&self.searcher).await?)
    }

    /// The memories and facts that are among these sources.
    pub async fn memories_among(&self, tenant: &str, sources: &Sources) -> Result<Vec<Model>> {
        let ids = sources.iter().filter_map(Source::thing).filter(|thing| !thing.contains('#'));
        let memories = current(tenant).filter(Column::Kind.is_in([Kind::Memory, Kind::Fact]));
        Ok(memories.filter(Column::Id.is_in(ids)).all(&self.reader).await?)
    }

    /// What a person's turns have left, and the memories that are about them; newest first.
    pub async fn kept_about(&self, tenant: &str, person: &str) -> Result<Vec<Model>> {
        let own = [Kind::Memory, Kind::Fact, Kind::Preference, Kind::Skill, Kind::Schedule];
        let theirs = Column::Author.eq(person).and(Column::Kind.is_in(own));
        let about = Column::Kind.eq(Kind::Memory).and(Column::Name.starts_with(format!("{person}/")));
        Ok(current(tenant).filter(theirs.or(about)).order_by_desc(Column::Seq).all(&self.searcher).await?)
    }
}

fn current(tenant: &str) -> Select<Entity> {
    let is_current = Column::ExpiresAt.is_null().or(Column::ExpiresAt.gt(now()));
    Entity::find().filter(Column::TenantId.eq(tenant)).filter(is_current)
}
