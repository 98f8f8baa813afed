//! `postern admin backup` and `restore`.

use std::{fs::File, io::BufReader, path::Path};

use anyhow::{Context, Result, ensure};
use postern_store::maintenance::{Backup, Inspection, Totals};
use secrecy::ExposeSecret;
use serde_json::json;
use tempfile::NamedTempFile;

use super::output::Output;
use crate::{data_dir, settings::Settings};

/// The file gets its name only once it is whole and on disk, and only its owner may read it.
pub async fn write(file: &Path, settings: &Settings) -> Result<Output> {
    let (name, place) = (file.display(), settings.data_dir.display());
    ensure!(!data_dir::lacks_database(settings), "there is no installation in {place}; {}", data_dir::HOW_TO_FIND);
    ensure!(!file.exists(), "{name} exists already; a backup replaces no file");
    let unwritable = || format!("{name} can't be written");
    let directory = file.parent().filter(|parent| *parent != Path::new("")).unwrap_or(Path::new("."));
    let mut draft = NamedTempFile::new_in(directory).with_context(unwritable)?;

    let database = Inspection::open(data_dir::database_url(settings)?.expose_secret()).await;
    let database = database.context("the database can't be opened")?;
    let written = database.back_up(draft.as_file_mut()).await;
    database.close().await;
    let totals = written.context("no backup was made")?;

    draft.as_file().sync_all().with_context(unwritable)?;
    draft.persist_noclobber(file).map_err(|failed| failed.error).with_context(unwritable)?;
    File::open(directory).and_then(|directory| directory.sync_all()).with_context(unwritable)?;
    Ok(output(totals, "Backed up", &format!("to {name}. A restore also needs the secret key, which is not in it.")))
}

pub async fn restore(file: &Path, settings: &Settings) -> Result<Output> {
    let name = file.display();
    let failed = || format!("{name} was not restored");
    let source = File::open(file).with_context(|| format!("{name} can't be read"))?;
    let backup = Backup::open(BufReader::new(source)).with_context(failed)?;
    let keys = data_dir::keys(settings).context("a restore needs the secret key of the backup's installation")?;
    let backup = backup.unlock(&keys).with_context(failed)?;
    data_dir::make(settings)?;
    let totals = backup.restore(data_dir::database_url(settings)?.expose_secret()).await.with_context(failed)?;
    Ok(output(totals, "Restored", &format!("from {name}.")))
}

fn output(Totals { tables, rows }: Totals, verb: &str, rest: &str) -> Output {
    Output::new(json!({ "tables": tables, "rows": rows }), format!("{verb} {rows} rows of {tables} tables {rest}"))
}
