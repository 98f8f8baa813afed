//! Users, and the platform accounts that they sign in with.

use sea_orm::{ConnectionTrait, FromQueryResult};

use crate::{Actor, Result, Store, new_id, now, storable};

/// The id of the account that one-time links sign in to.
const OPERATOR: &str = "operator";

/// Someone who can sign in or hold an API token.
#[derive(Clone, Debug, PartialEq, Eq, FromQueryResult)]
pub struct User {
    pub id: String,
    pub name: String,
    pub staff: bool,
}

/// One of the staff, by the platform account that they sign in with.
#[derive(Clone, Debug, PartialEq, Eq, FromQueryResult)]
pub struct StaffMember {
    pub identity: String,
    pub name: String,
}

impl Store {
    /// The installation's own account. It is staff, and is made on first use.
    pub async fn operator(&self) -> Result<User> {
        let operator = User { id: OPERATOR.to_owned(), name: "Operator".to_owned(), staff: true };
        self.insert_user(&self.writer, &operator).await?;
        Ok(operator)
    }

    /// Adds a user that nobody signs in as, to hold API tokens.
    pub async fn create_service_user(&self, name: &str) -> Result<User> {
        let user = User { id: new_id(), name: storable(name), staff: false };
        self.insert_user(&self.writer, &user).await?;
        Ok(user)
    }

    /// The user who signs in as `identity`, such as `tg:user:42`, made on first sight. `name` replaces their last one.
    pub async fn user_for_identity(&self, identity: &str, name: Option<&str>) -> Result<User> {
        let transaction = self.begin().await?;
        let mut user = User { id: new_id(), name: identity.to_owned(), staff: false };
        // Added first and removed if not needed, so that two first sign-ins at once end as one user.
        self.insert_user(&transaction, &user).await?;
        let values = || [identity.into(), (&user.id).into()];
        let link = "INSERT INTO identities (id, user_id) VALUES ($1, $2) ON CONFLICT DO NOTHING";
        transaction.execute_raw(self.sql(link, values())).await?;
        let discard = "DELETE FROM users WHERE id = $2 AND id <> (SELECT user_id FROM identities WHERE id = $1)";
        transaction.execute_raw(self.sql(discard, values())).await?;

        let rename = "UPDATE users SET name = COALESCE($2, name)
            WHERE id = (SELECT user_id FROM identities WHERE id = $1) RETURNING id, name, staff";
        let rename = self.sql(rename, [identity.into(), name.map(storable).into()]);
        user = User::find_by_statement(rename).one(&transaction).await?.unwrap_or(user);
        transaction.commit().await?;
        Ok(user)
    }

    /// The platform accounts that a user signs in with.
    pub async fn identities(&self, user: &str) -> Result<Vec<String>> {
        let select = self.sql("SELECT id FROM identities WHERE user_id = $1 ORDER BY id", [user.into()]);
        self.reader.query_all_raw(select).await?.iter().map(|row| Ok(row.try_get_by_index(0)?)).collect()
    }

    /// Makes whoever signs in as `identity` one of the staff, or no longer. False if nobody has that identity.
    pub async fn set_staff(&self, identity: &str, staff: bool, actor: &Actor) -> Result<bool> {
        let update = "UPDATE users SET staff = $2 WHERE id = (SELECT user_id FROM identities WHERE id = $1)";
        let action = if staff { "staff.add" } else { "staff.remove" };
        self.audited(self.sql(update, [identity.into(), staff.into()]), actor.did(None, action, identity, "")).await
    }

    /// The staff, without the operator.
    pub async fn staff(&self) -> Result<Vec<StaffMember>> {
        let select = "SELECT identities.id AS identity, name FROM identities JOIN users ON users.id = user_id
            WHERE staff ORDER BY identities.id";
        Ok(StaffMember::find_by_statement(self.sql(select, [])).all(&self.reader).await?)
    }

    async fn insert_user(&self, db: &impl ConnectionTrait, user: &User) -> Result<()> {
        let insert = "INSERT INTO users (id, name, staff, created_at) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING";
        let values = [(&user.id).into(), (&user.name).into(), user.staff.into(), now().into()];
        db.execute_raw(self.sql(insert, values)).await?;
        Ok(())
    }
}
