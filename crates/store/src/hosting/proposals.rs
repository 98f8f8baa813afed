//! Editors' widenings, which wait for an admin.

use sea_orm::{ActiveEnum, DeriveActiveEnum, EnumIter, FromQueryResult};

use crate::{Actor, Result, Store, new_id, now, storable};

/// How many proposals may wait in one tenant.
pub const MOST_PENDING: i64 = 50;

/// Where a proposal stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumIter, DeriveActiveEnum)]
#[sea_orm(rs_type = "String", db_type = "Text", rename_all = "snake_case")]
pub enum State {
    Pending,
    Approved,
    Rejected,
    Withdrawn,
}

/// One proposal.
#[derive(Clone, Debug, PartialEq, Eq, FromQueryResult)]
pub struct Proposal {
    pub id: String,
    pub tenant_id: String,
    pub author_id: String,
    pub author: String,
    pub summary: String,
    /// As JSON. Lists leave it empty.
    pub draft: String,
    pub state: State,
    pub decided_by: Option<String>,
    pub note: Option<String>,
    pub revision: Option<i64>,
    pub created_at: i64,
}

impl Store {
    /// Stores a proposal by the user `author_id`, and gives its id. `None` if too many wait.
    pub async fn propose(
        &self,
        (tenant, author_id): (&str, &str),
        summary: &str,
        draft: &str,
        actor: &Actor,
    ) -> Result<Option<String>> {
        let (id, transaction) = (new_id(), self.begin_for(tenant).await?);
        let insert = format!(
            "INSERT INTO proposals (id, tenant_id, author_id, author, summary, draft, created_at, state)
            SELECT $1, $2, $3, $4, $5, $6, $7, 'pending'
            WHERE (SELECT COUNT(*) FROM proposals WHERE tenant_id = $2 AND state = 'pending') < {MOST_PENDING}"
        );
        let texts = [&id, tenant, author_id, &actor.name, summary, draft].map(|text| storable(text).into());
        let insert = self.sql(&insert, texts.into_iter().chain([now().into()]));
        let entry = actor.did(Some(tenant), "proposal.create", &id, summary);
        Ok(entry.commit_with(transaction, insert).await?.then_some(id))
    }

    /// A tenant's proposals, or its pending ones, newest first, from just before the id `before`.
    pub async fn proposals(
        &self,
        tenant: &str,
        pending: bool,
        before: Option<&str>,
        limit: u32,
    ) -> Result<Vec<Proposal>> {
        let select = "SELECT id, tenant_id, author_id, author, summary, '' AS draft, state, decided_by, note, revision,
                created_at
            FROM proposals WHERE tenant_id = $1 AND (state = 'pending' OR NOT $2) AND id < COALESCE($3, 'g')
            ORDER BY id DESC LIMIT $4";
        let values = [tenant.into(), pending.into(), before.map(storable).into(), i64::from(limit).into()];
        Ok(Proposal::find_by_statement(self.sql(select, values)).all(&self.reader).await?)
    }

    /// One proposal, with its draft.
    pub async fn proposal(&self, tenant: &str, id: &str) -> Result<Option<Proposal>> {
        let select = self.sql("SELECT * FROM proposals WHERE tenant_id = $1 AND id = $2", [tenant.into(), id.into()]);
        Ok(Proposal::find_by_statement(select).one(&self.reader).await?)
    }

    /// Ends a pending proposal. One that made a `revision` counts as approved whatever else befell it meanwhile.
    pub async fn settle_proposal(
        &self,
        seen: &Proposal,
        (state, revision): (State, Option<i64>),
        note: Option<&str>,
        actor: &Actor,
    ) -> Result<bool> {
        let update = "UPDATE proposals SET state = $2, revision = $3, note = $4, decided_by = $5
            WHERE id = $1 AND (state = 'pending' OR $3 IS NOT NULL AND revision IS NULL)";
        let values =
            [(&seen.id).into(), state.into(), revision.into(), note.map(storable).into(), storable(&actor.name).into()];
        let action = format!("proposal.{}", state.to_value());
        self.audited(self.sql(update, values), actor.did(Some(&seen.tenant_id), &action, &seen.id, &seen.summary)).await
    }
}
