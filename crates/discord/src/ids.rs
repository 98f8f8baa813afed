//! Snowflakes, and what can be read from them.

use std::num::NonZeroU64;

use postern_chat::{Address, Shard};
use postern_policy::Id;
use serenity::model::id::{ChannelId, GuildId, MessageId, RoleId, UserId};

const EPOCH_MS: i64 = 1_420_070_400_000;
/// The bits below a snowflake's time.
const TIME_SHIFT: u32 = 22;

/// A snowflake that a policy can name.
pub(crate) trait Typed: Sized {
    const KIND: &str;

    fn typed(self) -> Id;

    fn from_typed(id: Id) -> Option<Self>;
}

macro_rules! typed {
    ($snowflake:ty, $variant:ident, $kind:literal) => {
        impl Typed for $snowflake {
            const KIND: &str = $kind;

            fn typed(self) -> Id {
                Id::$variant(self.get())
            }

            fn from_typed(id: Id) -> Option<Self> {
                if let Id::$variant(number) = id { snowflake(number) } else { None }
            }
        }
    };
}

typed!(UserId, DiscordUser, "user");
typed!(RoleId, DiscordRole, "role");
typed!(GuildId, DiscordGuild, "server");
typed!(ChannelId, DiscordChannel, "channel");

/// serenity's constructors panic on zero.
pub(crate) fn snowflake<T: From<NonZeroU64>>(number: u64) -> Option<T> {
    NonZeroU64::new(number).map(T::from)
}

pub(crate) fn parse<T: From<NonZeroU64>>(digits: &str) -> Option<T> {
    snowflake(digits.parse().ok()?)
}

pub(crate) fn address(channel: ChannelId) -> Address {
    Address { place: channel.to_string(), topic: None }
}

/// When a message was written, in Unix milliseconds.
pub(crate) fn written_at(message: MessageId) -> i64 {
    made_at(message.get())
}

/// The same for anything with a snowflake.
pub(crate) fn made_at(snowflake: u64) -> i64 {
    (snowflake >> TIME_SHIFT).cast_signed() + EPOCH_MS
}

/// The highest id that a message written before this time can have.
pub(crate) fn last_id_before(unix_ms: i64) -> u64 {
    let elapsed = u64::try_from(unix_ms.saturating_sub(EPOCH_MS)).unwrap_or(0);
    elapsed.saturating_mul(1 << TIME_SHIFT).saturating_sub(1)
}

pub(crate) fn is_on_shard(guild: GuildId, shard: Shard) -> bool {
    shard.holds(guild.get())
}
