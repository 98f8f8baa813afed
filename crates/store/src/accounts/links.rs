//! One-time sign-in links.

use sea_orm::ConnectionTrait;
use secrecy::SecretString;

use super::User;
use crate::{Actor, HOUR, Result, Store, digest, random_hex};

/// How long a link works.
pub const LINK_LIFETIME: i64 = HOUR / 6;

impl Store {
    /// Makes the token of a link that signs in as `user`.
    pub async fn create_sign_in_link(&self, user: &User, now: i64, actor: &Actor) -> Result<SecretString> {
        let token = random_hex();
        let insert = "INSERT INTO sign_in_links (hash, user_id, expires_at) VALUES ($1, $2, $3)";
        let insert = self.sql(insert, [digest(&token).into(), (&user.id).into(), (now + LINK_LIFETIME).into()]);
        self.audited(insert, actor.did(None, "sign_in_link.create", &user.name, "")).await?;
        Ok(token.into())
    }

    /// Uses a link up, and gives its user's id.
    pub async fn redeem_sign_in_link(&self, token: &str, now: i64) -> Result<Option<String>> {
        let delete = "DELETE FROM sign_in_links WHERE hash = $1 AND expires_at > $2 RETURNING user_id";
        let row = self.writer.query_one_raw(self.sql(delete, [digest(token).into(), now.into()])).await?;
        Ok(row.map(|row| row.try_get_by_index(0)).transpose()?)
    }
}
