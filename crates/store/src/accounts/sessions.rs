//! Browser sessions. A refresh token is `SESSION.SECRET`, and is replaced each time that it is used.

use sea_orm::FromQueryResult;
use secrecy::SecretString;

use super::User;
use crate::{DAY, Result, Store, digest, random_hex, storable};

/// How long a session lasts without being refreshed.
pub const SESSION_LIFETIME: i64 = 30 * DAY;
/// For how long a replaced refresh token is taken for a request that raced its replacement, and not for theft.
pub const ROTATION_GRACE: i64 = 30_000;

/// A session that has just started or been refreshed.
pub struct Session {
    /// Random, since whoever knows it can end the session.
    pub id: String,
    /// `None` if a request just before this one got the new token.
    pub refresh_token: Option<SecretString>,
}

impl Store {
    /// Starts a session for the user with this id.
    pub async fn start_session(&self, user: &str, now: i64) -> Result<Session> {
        let id = random_hex();
        let token = format!("{id}.{}", random_hex());
        let insert =
            "INSERT INTO sessions (id, user_id, refresh_hash, rotated_at, expires_at) VALUES ($1, $2, $3, $4, $5)";
        let values = [(&id).into(), user.into(), digest(&token).into(), now.into(), (now + SESSION_LIFETIME).into()];
        self.change(insert, values).await?;
        Ok(Session { id, refresh_token: Some(token.into()) })
    }

    /// Trades a refresh token for the next. A spent one means that two parties hold the session, so it ends.
    pub async fn refresh_session(&self, token: &str, now: i64) -> Result<Option<Session>> {
        let id = session_of(token);
        let next = format!("{id}.{}", random_hex());
        let rotate = "UPDATE sessions SET previous_hash = $2, refresh_hash = $3, rotated_at = $4, expires_at = $5
            WHERE id = $1 AND refresh_hash = $2 AND expires_at > $4";
        let values =
            [(&id).into(), digest(token).into(), digest(&next).into(), now.into(), (now + SESSION_LIFETIME).into()];
        if self.change(rotate, values).await? > 0 {
            return Ok(Some(Session { id, refresh_token: Some(next.into()) }));
        }
        let raced = "SELECT COUNT(*) FROM sessions WHERE id = $1 AND previous_hash = $2 AND rotated_at > $3";
        if self.total(raced, [(&id).into(), digest(token).into(), (now - ROTATION_GRACE).into()]).await? > 0 {
            return Ok(Some(Session { id, refresh_token: None }));
        }
        self.end_session(token).await?;
        Ok(None)
    }

    /// Ends the session that any of its refresh tokens names.
    pub async fn end_session(&self, token: &str) -> Result<()> {
        self.change("DELETE FROM sessions WHERE id = $1", [session_of(token).into()]).await.map(drop)
    }

    /// Ends every session of the user with this id.
    pub async fn end_sessions_of(&self, user: &str) -> Result<()> {
        self.change("DELETE FROM sessions WHERE user_id = $1", [user.into()]).await.map(drop)
    }

    /// Whose session this is, unless it has ended.
    pub async fn session_user(&self, session: &str, now: i64) -> Result<Option<User>> {
        let select = "SELECT users.id, name, staff FROM sessions JOIN users ON users.id = user_id
            WHERE sessions.id = $1 AND expires_at > $2";
        Ok(User::find_by_statement(self.sql(select, [session.into(), now.into()])).one(&self.reader).await?)
    }
}

fn session_of(token: &str) -> String {
    storable(token.split('.').next().unwrap_or_default())
}
