//! Connecting bots, and looking after them.

mod connect;
mod connection;
mod findings;
mod list;
mod owner_code;
mod owners;
mod page;
mod places;
mod routes;
mod serve;
mod status;
mod tabs;

pub use connect::ConnectForm;
pub use findings::{findings, has_findings};
pub use list::BotRows;
pub use owner_code::OwnerCode;
use postern_api::engine::Platform;
pub use routes::routes;
pub use serve::{InviteLink, ServeForm};
pub use status::{PlatformTile, Status};

use crate::ui::Glyph;

/// A platform's icon.
pub fn platform_glyph(platform: Platform) -> Glyph {
    match platform {
        Platform::Discord => Glyph::DISCORD,
        Platform::Telegram => Glyph::TELEGRAM,
    }
}
