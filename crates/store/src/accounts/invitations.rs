//! One-time invitations: into a tenant or, from staff, to create one.

use sea_orm::{ActiveEnum, ConnectionTrait, FromQueryResult};

use super::{IssuedToken, Membership, Role, User};
use crate::{Actor, Result, Store, digest, new_id, now, random_hex, storable, tenants};

/// Those that have not expired by `$1`, and whose maker could still make them.
const OPEN: &str = "SELECT invitations.*, users.name AS made_by, tenants.name AS tenant_name
    FROM invitations JOIN users ON users.id = user_id LEFT JOIN tenants ON tenants.id = tenant_id
    WHERE expires_at > $1 AND (tenant_id IS NULL AND staff OR EXISTS (SELECT 1 FROM memberships maker
        WHERE maker.tenant_id = invitations.tenant_id AND maker.user_id = users.id AND maker.role = 'admin'))";

/// An open invitation.
#[derive(Clone, Debug, PartialEq, Eq, FromQueryResult)]
pub struct Invitation {
    pub id: String,
    /// `None` if it is to create a tenant.
    pub tenant_id: Option<String>,
    pub tenant_name: Option<String>,
    pub role: Role,
    pub note: String,
    pub made_by: String,
    pub expires_at: i64,
}

/// An invitation to make.
pub struct NewInvitation<'a> {
    pub tenant: Option<&'a str>,
    pub role: Role,
    pub note: &'a str,
    /// Its maker's id, and that of the API token that they used.
    pub maker: (&'a str, Option<&'a str>),
    pub expires_at: i64,
}

impl Store {
    /// Makes an invitation.
    pub async fn invite(&self, new: NewInvitation<'_>, actor: &Actor) -> Result<IssuedToken> {
        let (id, secret, role) = (new_id(), random_hex(), new.role.to_value());
        let insert = "INSERT INTO invitations (id, hash, role, note, user_id, tenant_id, token_id, expires_at)
            VALUES ($1, $2, $3, $4, $5, $6, $7, $8)";
        let hash = digest(&secret);
        let texts = [&id, &hash, &role, new.note, new.maker.0].map(Some);
        let texts = texts.into_iter().chain([new.tenant, new.maker.1]).map(|text| text.map(storable).into());
        let insert = self.sql(insert, texts.chain([new.expires_at.into()]));
        self.audited(insert, actor.did(new.tenant, "invitation.create", new.note, &role)).await?;
        Ok(IssuedToken { id, secret: secret.into() })
    }

    /// A tenant's open invitations, or the staff's, newest first, from just before the id `before`.
    pub async fn invitations(&self, tenant: Option<&str>, before: Option<&str>, limit: u32) -> Result<Vec<Invitation>> {
        let select = format!(
            "{OPEN} AND COALESCE(tenant_id, '') = $2 AND invitations.id < COALESCE($3, 'g')
            ORDER BY invitations.id DESC LIMIT $4"
        );
        let values =
            [now().into(), tenant.unwrap_or_default().into(), before.map(storable).into(), i64::from(limit).into()];
        Ok(Invitation::find_by_statement(self.sql(&select, values)).all(&self.reader).await?)
    }

    /// The invitation that a secret opens at the time `now`. None leads into a suspended tenant.
    pub async fn invitation(&self, secret: &str, now: i64) -> Result<Option<Invitation>> {
        let select = format!("{OPEN} AND hash = $2 AND NOT COALESCE(suspended, FALSE)");
        let select = self.sql(&select, [now.into(), digest(secret).into()]);
        Ok(Invitation::find_by_statement(select).one(&self.reader).await?)
    }

    /// Deletes one of a tenant's invitations, or of the staff's. False if there is none.
    pub async fn revoke_invitation(&self, tenant: Option<&str>, id: &str, actor: &Actor) -> Result<bool> {
        let delete = "DELETE FROM invitations WHERE COALESCE(tenant_id, '') = $1 AND id = $2";
        let delete = self.sql(delete, [tenant.unwrap_or_default().into(), id.into()]);
        self.audited(delete, actor.did(tenant, "invitation.revoke", id, "")).await
    }

    /// Uses an invitation up, unless someone just has. It lowers nobody's role. A new tenant is called `name`.
    pub async fn accept_invitation(
        &self,
        invitation: &Invitation,
        user: &User,
        name: &str,
        actor: &Actor,
    ) -> Result<Option<Membership>> {
        let transaction = self.begin_for(invitation.tenant_id.as_deref().unwrap_or_default()).await?;
        let delete = self.sql("DELETE FROM invitations WHERE id = $1", [(&invitation.id).into()]);
        if transaction.execute_raw(delete).await?.rows_affected() == 0 {
            return Ok(None);
        }
        let tenant_id = match &invitation.tenant_id {
            Some(tenant) => tenant.clone(),
            None => tenants::insert(&transaction, name, actor).await?.id,
        };
        let held = "SELECT role FROM memberships WHERE tenant_id = $1 AND user_id = $2";
        let held = transaction.query_one_raw(self.sql(held, [(&tenant_id).into(), (&user.id).into()])).await?;
        let held: Option<Role> = held.map(|row| row.try_get_by_index(0)).transpose()?;
        let role = invitation.role.max(held.unwrap_or(Role::Viewer));
        let entry = actor.did(Some(&tenant_id), "member.join", &user.name, &role.to_value());
        entry.commit_with(transaction, self.joining(&tenant_id, user, role)).await?;
        let tenant_name = invitation.tenant_name.clone().unwrap_or_else(|| name.to_owned());
        Ok(Some(Membership { tenant_id, tenant_name, suspended: false, role }))
    }
}
