//! API tokens. Each works in one tenant, and never does more than its maker may at that moment.

use sea_orm::{ActiveEnum, FromQueryResult};
use secrecy::SecretString;

use super::{Membership, Role, User};
use crate::{Actor, Result, Store, digest, new_id, now, random_hex, storable};

pub(crate) const SELECT: &str =
    "SELECT api_tokens.*, users.name AS user_name FROM api_tokens JOIN users ON users.id = user_id";

/// A token, without its secret.
#[derive(Clone, Debug, PartialEq, Eq, FromQueryResult)]
pub struct ApiToken {
    pub id: String,
    pub tenant_id: String,
    /// Its maker.
    pub user_id: String,
    pub user_name: String,
    pub name: String,
    pub role: Role,
    pub created_at: i64,
    pub expires_at: Option<i64>,
}

/// A token to make.
pub struct NewToken<'a> {
    pub name: &'a str,
    pub role: Role,
    pub expires_at: Option<i64>,
}

/// A token that was just made. Its secret can't be read again.
pub struct IssuedToken {
    pub id: String,
    pub secret: SecretString,
}

/// A valid token, and what it may do now.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bearer {
    pub token: ApiToken,
    pub membership: Membership,
}

impl Store {
    /// Makes a token.
    pub async fn create_api_token(
        &self,
        tenant: &str,
        maker: &User,
        new: NewToken<'_>,
        actor: &Actor,
    ) -> Result<IssuedToken> {
        self.create_api_token_under(tenant, (maker, None), new, actor).await
    }

    /// Makes a token that is revoked along with the token whose id is `parent`.
    pub async fn create_api_token_under(
        &self,
        tenant: &str,
        (maker, parent): (&User, Option<&str>),
        new: NewToken<'_>,
        actor: &Actor,
    ) -> Result<IssuedToken> {
        // The prefix lets a secret scanner know it.
        let (id, secret) = (new_id(), format!("postern_{}", random_hex()));
        let insert = "INSERT INTO api_tokens (id, tenant_id, user_id, name, role, hash, created_at, expires_at, parent)
            VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)";
        let values = [
            (&id).into(),
            tenant.into(),
            (&maker.id).into(),
            storable(new.name).into(),
            new.role.into(),
            digest(&secret).into(),
            now().into(),
            new.expires_at.into(),
            parent.map(str::to_owned).into(),
        ];
        let entry = actor.did(Some(tenant), "token.create", new.name, &new.role.to_value());
        self.audited(self.sql(insert, values), entry).await?;
        Ok(IssuedToken { id, secret: secret.into() })
    }

    /// A tenant's tokens, oldest first.
    pub async fn api_tokens(&self, tenant: &str) -> Result<Vec<ApiToken>> {
        let select = self.sql(&format!("{SELECT} WHERE tenant_id = $1 ORDER BY api_tokens.id"), [tenant.into()]);
        Ok(ApiToken::find_by_statement(select).all(&self.reader).await?)
    }

    /// Deletes a token, with the tokens and invitations that it made, and theirs.
    pub async fn revoke_api_token(&self, token: &ApiToken, actor: &Actor) -> Result<()> {
        let delete = "DELETE FROM api_tokens WHERE id IN (WITH RECURSIVE line (id) AS (SELECT CAST($1 AS TEXT)
            UNION SELECT made.id FROM api_tokens made JOIN line ON parent = line.id WHERE tenant_id = $2)
            SELECT id FROM line)";
        let delete = self.sql(delete, [(&token.id).into(), (&token.tenant_id).into()]);
        self.audited(delete, actor.did(Some(&token.tenant_id), "token.revoke", &token.name, "")).await.map(drop)
    }

    /// What a secret proves, unless it is unknown, has expired, or its maker has left the tenant.
    pub async fn bearer(&self, secret: &str, now: i64) -> Result<Option<Bearer>> {
        // One that was made just as its parent was revoked must not outlive it either.
        let select = format!(
            "{SELECT} WHERE hash = $1 AND (expires_at IS NULL OR expires_at > $2)
                AND (parent IS NULL OR EXISTS (SELECT 1 FROM api_tokens maker WHERE maker.id = api_tokens.parent))"
        );
        let select = self.sql(&select, [digest(secret).into(), now.into()]);
        let Some(token) = ApiToken::find_by_statement(select).one(&self.reader).await? else { return Ok(None) };
        let makers = self.memberships(&token.user_id).await?.into_iter().find(|of| of.tenant_id == token.tenant_id);
        Ok(makers
            .map(|makers| Bearer { membership: Membership { role: makers.role.min(token.role), ..makers }, token }))
    }
}
