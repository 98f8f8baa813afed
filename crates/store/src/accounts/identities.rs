//! Links a second platform's account to a user, and unlinks it.

use sea_orm::{ConnectionTrait, DatabaseTransaction};

use super::User;
use crate::{Actor, Result, Store};

/// Hands all that the user `$2` has to the user `$1`, with the higher role where both have one.
const MERGE: [&str; 6] = [
    "INSERT INTO memberships (tenant_id, user_id, role) SELECT tenant_id, $1, role FROM memberships WHERE user_id = $2
        ON CONFLICT (tenant_id, user_id) DO UPDATE SET role = excluded.role
            WHERE excluded.role = 'admin' OR memberships.role = 'viewer'",
    "UPDATE identities SET user_id = $1 WHERE user_id = $2",
    "UPDATE api_tokens SET user_id = $1 WHERE user_id = $2",
    "UPDATE invitations SET user_id = $1 WHERE user_id = $2",
    "UPDATE proposals SET author_id = $1 WHERE author_id = $2",
    "DELETE FROM users WHERE id = $2 AND id <> $1",
];

impl Store {
    /// Makes `other`, whose account `user` has just proved theirs, part of `user`.
    /// False unless each has one account and they are on different platforms, and `other` is not staff.
    pub async fn merge_users(&self, user: &User, other: &User) -> Result<bool> {
        let transaction = self.begin_with_users([&user.id, &other.id]).await?;
        let both = |text| self.sql(text, [(&user.id).into(), (&other.id).into()]);
        let fits = "SELECT COUNT(*) = 2 AND COUNT(DISTINCT user_id) = 2 AND COUNT(DISTINCT SUBSTR(id, 1, 2)) = 2
            FROM identities WHERE user_id IN ($1, $2)";
        let fits = transaction.query_one_raw(both(fits)).await?.map(|row| row.try_get_by_index(0)).transpose()?;
        if fits != Some(true) || other.staff {
            return Ok(false);
        }
        for statement in MERGE {
            transaction.execute_raw(both(statement)).await?;
        }
        Actor::named(&user.name).did(None, "identity.link", &user.id, &other.id).commit(transaction).await?;
        Ok(true)
    }

    /// Unlinks one of a user's accounts. False if it is not theirs, or is their last.
    pub async fn unlink_identity(&self, user: &User, identity: &str) -> Result<bool> {
        let transaction = self.begin_with_users([&user.id, &user.id]).await?;
        let delete = "DELETE FROM identities WHERE user_id = $1 AND id = $2
            AND EXISTS (SELECT 1 FROM identities WHERE user_id = $1 AND id <> $2)";
        let entry = Actor::named(&user.name).did(None, "identity.unlink", &user.id, identity);
        entry.commit_with(transaction, self.sql(delete, [(&user.id).into(), identity.into()])).await
    }

    async fn begin_with_users(&self, users: [&String; 2]) -> Result<DatabaseTransaction> {
        let transaction = self.begin().await?;
        transaction
            .execute_raw(self.sql("UPDATE users SET name = name WHERE id IN ($1, $2)", users.map(Into::into)))
            .await?;
        Ok(transaction)
    }
}
