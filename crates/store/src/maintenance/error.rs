//! How a backup or a restore fails.

use std::io;

use sea_orm::DbErr;

use crate::StoreError;

/// Why nothing was backed up or restored. None of these quotes a row.
#[derive(Debug, thiserror::Error)]
pub enum BackupError {
    #[error("the database holds no installation")]
    NoInstallation,
    #[error(
        "the database has the table `{0}`; restore into a new database or data directory, before Postern starts on it"
    )]
    NotEmpty(String),
    #[error("it is no backup that `postern admin backup` wrote")]
    Foreign,
    #[error("the file is cut short")]
    Truncated,
    #[error("the file is damaged: {0}")]
    Damaged(String),
    #[error("its secrets were sealed with another secret key; set POSTERN_SECRET_KEY to that one")]
    WrongKey,
    #[error("a newer release of Postern wrote it, with {0}; use that release or a later one")]
    Newer(String),
    #[error("a backup can't hold {0}")]
    Unsupported(String),
    #[error(transparent)]
    File(#[from] io::Error),
    #[error("{0}")]
    Store(StoreError),
}

impl From<StoreError> for BackupError {
    fn from(error: StoreError) -> Self {
        Self::Store(error)
    }
}

impl From<DbErr> for BackupError {
    fn from(error: DbErr) -> Self {
        Self::Store(error.into())
    }
}
