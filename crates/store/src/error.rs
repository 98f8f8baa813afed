//! How the store fails.

use sea_orm::DbErr;

/// A result with a [`StoreError`].
pub type Result<T, E = StoreError> = std::result::Result<T, E>;

/// A query that did not succeed.
#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("the database failed: {0}")]
    Database(#[from] DbErr),
    #[error("the database URL must start with `sqlite:` or `postgres://`, and be well formed")]
    BadUrl,
    #[error("a secret key must be 64 hex digits; `openssl rand -hex 32` makes one")]
    BadKey,
    #[error("this database's secrets were sealed with another secret key")]
    WrongKey,
    #[error("a secret could not be sealed")]
    Seal,
    /// The slot's epoch has moved on, so its former holder may write nothing.
    #[error("another worker has taken this slot")]
    Fenced,
    #[error("this bot is already connected, under another name or by another tenant")]
    BotTaken,
}
