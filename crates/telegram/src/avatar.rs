//! People's and groups' photos.

use postern_chat::PlatformError;
use postern_policy::Id;
use serde_json::Value;

use crate::{account::Account, method::Call};

impl Account {
    pub(crate) async fn avatar(&self, of: Id, largest: usize) -> Result<Option<Vec<u8>>, PlatformError> {
        let (call, smallest) = match of {
            // The current photo comes first, and its sizes ascend.
            Id::TelegramUser(user) => {
                (Call::new("getUserProfilePhotos").with("user_id", user).with("limit", 1), "/photos/0/0/file_id")
            }
            Id::TelegramChat(chat) => (Call::in_chat("getChat", chat), "/photo/small_file_id"),
            _ => return Ok(None),
        };
        let answer: Value = self.call("avatars", &call).await?;
        let Some(file) = answer.pointer(smallest).and_then(Value::as_str) else { return Ok(None) };
        self.download(file, largest).await.map(Some)
    }
}
