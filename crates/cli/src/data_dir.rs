//! Finds the database and the secret key: in the settings, or else in the data directory.

use std::{
    fs,
    io::{self, Write},
    os::unix::fs::DirBuilderExt,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use postern_store::{Keys, random_hex};
use secrecy::SecretString;
use url::Url;

use crate::settings::Settings;

/// For someone who may have looked for an installation in the wrong place.
pub const HOW_TO_FIND: &str =
    "for one that exists, set POSTERN_DATA_DIR or POSTERN_DATABASE_URL as its server has them";

/// Makes the directory, unless the settings leave nothing to keep there.
pub fn make(settings: &Settings) -> Result<()> {
    if settings.secret_key.is_some() && settings.database_url.is_some() {
        return Ok(());
    }
    let made = fs::DirBuilder::new().recursive(true).mode(0o700).create(&settings.data_dir);
    made.with_context(|| format!("the data directory {} can't be made", settings.data_dir.display()))
}

/// Where the key is kept when no setting gives it.
pub fn key_file(settings: &Settings) -> PathBuf {
    settings.data_dir.join("secret.key")
}

/// Makes a key if there is none.
pub fn make_key(settings: &Settings) -> Result<()> {
    if settings.secret_key.is_some() {
        return Ok(());
    }
    let file = key_file(settings);
    keep_new_key(&settings.data_dir, &file).with_context(|| format!("{} can't be used", file.display()))
}

/// Reads the keys, and makes none.
pub fn keys(settings: &Settings) -> Result<Keys> {
    let (key, source) = match &settings.secret_key {
        Some(key) => (key.clone(), "POSTERN_SECRET_KEY".to_owned()),
        None => {
            let file = key_file(settings);
            let key = fs::read_to_string(&file)
                .with_context(|| format!("POSTERN_SECRET_KEY is not set, and {} can't be read", file.display()))?;
            (key.into(), file.display().to_string())
        }
    };
    Keys::new(&key, &settings.other_secret_keys)
        .with_context(|| format!("{source} or POSTERN_OTHER_SECRET_KEYS is not usable"))
}

/// Whether the database would be in the data directory, and is not.
pub fn lacks_database(settings: &Settings) -> bool {
    settings.database_url.is_none() && !database_file(settings).exists()
}

pub fn database_url(settings: &Settings) -> Result<SecretString> {
    if let Some(url) = &settings.database_url {
        return Ok(url.clone());
    }
    let url = Url::from_file_path(std::path::absolute(database_file(settings))?);
    Ok(format!("sqlite://{}", url.ok().context("the data directory has no absolute path")?.path()).into())
}

fn database_file(settings: &Settings) -> PathBuf {
    settings.data_dir.join("postern.db")
}

/// Processes that start together end up with the same key, and a crash leaves no half-written one.
fn keep_new_key(directory: &Path, file: &Path) -> io::Result<()> {
    if file.try_exists()? {
        return Ok(());
    }
    let mut new = tempfile::NamedTempFile::new_in(directory)?;
    writeln!(new, "{}", random_hex())?;
    new.as_file().sync_all()?;
    match new.persist_noclobber(file) {
        Err(failed) if failed.error.kind() != io::ErrorKind::AlreadyExists => Err(failed.error),
        _ => Ok(()),
    }
}
