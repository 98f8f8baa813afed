//! Fetching the files that people send.

use postern_chat::{PlatformError, kit::read_file};

use crate::{account::Account, method::Call, wire};

impl Account {
    pub(crate) async fn download(&self, file_id: &str, largest: usize) -> Result<Vec<u8>, PlatformError> {
        let too_large = || PlatformError::Refused(format!("the file has more than {largest} bytes"));
        let file: wire::File = self.call("files", &Call::new("getFile").with("file_id", file_id)).await?;
        if file.file_size.is_some_and(|size| size > largest) {
            return Err(too_large());
        }
        let path = file.file_path.ok_or_else(|| PlatformError::Refused("it gave no path to the file".into()))?;

        let response = self.api.file(&path).await?;
        // The size that Telegram states is optional, and no promise.
        read_file(response, largest).await?.ok_or_else(too_large)
    }
}
