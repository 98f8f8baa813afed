//! A backup's file: lines of JSON in gzip, whose checksum covers them all. Every later release must read it.
//!
//! A [`Header`] comes first. Each table follows with its rows, and [`Line::End`] comes last.

use std::io::{self, BufRead, BufReader, Read, Write};

use flate2::{Compression, bufread::MultiGzDecoder, write::GzEncoder};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::BackupError;

pub(super) const VERSION: u64 = 1;
const GZIP: [u8; 2] = [0x1f, 0x8b];
const LONGEST_HEADER: usize = 1 << 20;
const LONGEST_LINE: usize = 256 << 20;

#[derive(Serialize, Deserialize)]
pub(super) struct Header {
    /// The format's version.
    pub postern_backup: u64,
    pub release: String,
    pub made_at: i64,
    pub migrations: Vec<String>,
    /// A sealed word, by which a key is checked before anything is restored.
    pub key_check: String,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Line {
    Table {
        name: String,
        columns: Vec<String>,
        /// The last number that it gave a row. Other tables may still name it when that row is gone.
        counter: Option<i64>,
    },
    Row(Vec<Value>),
    End(Totals),
}

/// How much a backup holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Totals {
    pub tables: u64,
    pub rows: u64,
}

pub(super) struct Writer<W: Write>(GzEncoder<W>);

impl<W: Write> Writer<W> {
    pub(super) fn new(file: W) -> Self {
        Self(GzEncoder::new(file, Compression::default()))
    }

    pub(super) fn write(&mut self, line: &impl Serialize) -> Result<(), BackupError> {
        let mut bytes = serde_json::to_vec(line).map_err(io::Error::from)?;
        bytes.push(b'\n');
        if bytes.len() >= LONGEST_LINE {
            return Err(BackupError::Unsupported(format!("a row of over {} MiB", LONGEST_LINE >> 20)));
        }
        Ok(self.0.write_all(&bytes)?)
    }

    pub(super) fn finish(self) -> io::Result<()> {
        self.0.finish()?.flush()
    }
}

pub(super) struct Reader<R> {
    source: BufReader<MultiGzDecoder<R>>,
    bytes: Vec<u8>,
    number: u64,
}

impl<R: BufRead> Reader<R> {
    pub(super) fn open(mut file: R) -> Result<(Header, Self), BackupError> {
        if !file.fill_buf()?.starts_with(&GZIP) {
            return Err(BackupError::Foreign);
        }
        let mut reader = Self { source: BufReader::new(MultiGzDecoder::new(file)), bytes: Vec::new(), number: 0 };
        reader.fill(LONGEST_HEADER)?;
        let header: Value = serde_json::from_slice(&reader.bytes).map_err(|_| BackupError::Foreign)?;
        match header.get("postern_backup").and_then(Value::as_u64).ok_or(BackupError::Foreign)? {
            VERSION => Ok((serde_json::from_value(header).map_err(|_| reader.damaged("is no header"))?, reader)),
            version => Err(BackupError::Newer(format!("version {version} of the format"))),
        }
    }

    pub(super) fn line(&mut self) -> Result<Line, BackupError> {
        self.fill(LONGEST_LINE)?;
        if !self.bytes.ends_with(b"\n") {
            return Err(if self.bytes.len() < LONGEST_LINE {
                BackupError::Truncated
            } else {
                self.damaged("is too long")
            });
        }
        // The parser's own message may quote the row.
        serde_json::from_slice(&self.bytes).map_err(|_| self.damaged("can't be read"))
    }

    /// The checksum is only checked at the very end.
    pub(super) fn finish(mut self) -> Result<(), BackupError> {
        self.fill(1)?;
        if self.bytes.is_empty() { Ok(()) } else { Err(self.damaged("comes after the end")) }
    }

    pub(super) fn damaged(&self, how: &str) -> BackupError {
        BackupError::Damaged(format!("line {} {how}", self.number))
    }

    fn fill(&mut self, longest: usize) -> Result<(), BackupError> {
        self.bytes.clear();
        self.number += 1;
        let read = self.source.by_ref().take(longest as u64).read_until(b'\n', &mut self.bytes);
        read.map(drop).map_err(|error| match error.kind() {
            io::ErrorKind::UnexpectedEof => BackupError::Truncated,
            io::ErrorKind::InvalidInput | io::ErrorKind::InvalidData => BackupError::Damaged(error.to_string()),
            _ => error.into(),
        })
    }
}
