//! `postern admin backup` and `restore`.

pub mod contents;
pub mod furnished;
mod moving;
mod refusals;

use serde_json::Value;

use crate::rig::Site;

impl Site {
    /// Backs up to a new file of this name, and gives its path.
    pub async fn back_up(&self, name: &str) -> String {
        let file = self.path(name);
        self.admin::<Value>(&["backup", &file]).await;
        file
    }
}
