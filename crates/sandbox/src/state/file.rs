//! The files that people attach.

use actix_web::web::Bytes;

use super::State;
use crate::{Attachment, clock, seed::secret};

/// What a message knows of a file. The bytes are kept apart, so that a large file pushes out no messages.
#[derive(Clone)]
pub struct File {
    pub id: i64,
    /// Whoever knows it can download the file.
    pub key: String,
    pub name: String,
    pub media_type: String,
    pub size: usize,
}

impl File {
    pub fn is_image(&self) -> bool {
        self.media_type.starts_with("image/")
    }
}

impl State {
    pub fn add_file(&mut self, Attachment { name, media_type, bytes }: Attachment) -> File {
        let file = File { id: clock::snowflake(), key: secret(), name, media_type, size: bytes.len() };
        self.files.push((file.clone(), bytes.into()), file.size, self.keep);
        file
    }

    pub fn file(&self, key: &str) -> Option<(File, Bytes)> {
        self.files.iter().rfind(|(file, _)| file.key == key).cloned()
    }
}
