//! A world's ids and secrets, all derived from its key.

use aws_lc_rs::digest::{SHA256, digest};
use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};

use crate::Platform;

const API_KEY_PREFIX: &str = "sk-sandbox-";

/// A digest of a world's key. Tokens carry it, which is how they revive the world; the key can't be had from it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Seed(u128);

/// What a well-formed token says.
pub struct Claim {
    pub seed: Seed,
    pub user: i64,
    /// How many of this user's tokens were revoked before this one.
    pub generation: u16,
}

fn hash(text: &str) -> u128 {
    digest(&SHA256, text.as_bytes()).as_ref().first_chunk().map_or(0, |bytes| u128::from_be_bytes(*bytes))
}

/// A new value that nobody can guess, and that says nothing of its world.
pub fn secret() -> String {
    hex::encode(rand::random::<[u8; 16]>())
}

impl Seed {
    pub fn of_key(key: &str) -> Self {
        Self(hash(key) << 1 | u128::from(key.starts_with("ordinary")))
    }

    pub fn of_api_key(api_key: &str) -> Option<Self> {
        let (seed, _) = api_key.strip_prefix(API_KEY_PREFIX)?.split_once('-')?;
        u128::from_str_radix(seed, 16).ok().map(Self).filter(|seed| seed.api_key() == api_key)
    }

    pub fn api_key(self) -> String {
        format!("{API_KEY_PREFIX}{:x}-{:x}", self.0, self.derive("api key", "") as u32)
    }

    /// Whether this world's people have ids that a real person could have.
    pub fn is_ordinary(self) -> bool {
        self.0 & 1 == 1
    }

    fn derive(self, kind: &str, name: &str) -> u128 {
        hash(&format!("{:x} {kind} {name}", self.0))
    }

    /// A number from `start` up to, but not including, `start + span`.
    pub fn number(self, kind: &str, name: &str, start: i64, span: i64) -> i64 {
        start + (self.derive(kind, name) % span as u128) as i64
    }

    /// A Discord id from between 2016 and 2024.
    pub fn snowflake(self, kind: &str, name: &str) -> i64 {
        self.number(kind, name, 200_000_000_000_000_000, 1_000_000_000_000_000_000)
    }

    pub fn user_id(self, platform: Platform, name: &str, ordinary: bool) -> i64 {
        match (platform, ordinary) {
            (Platform::Discord, true) => self.snowflake("user", name),
            (Platform::Discord, false) => self.number("user", name, 9 * 10_i64.pow(18), 2 * 10_i64.pow(17)),
            (Platform::Telegram, true) => self.number("user", name, 1_000_000_000, 8_000_000_000),
            (Platform::Telegram, false) => self.number("user", name, 1 << 52, 1 << 52),
        }
    }

    pub fn client_secret(self, bot: &str) -> String {
        format!("{:032x}", self.derive("client secret", bot))
    }

    /// A token in the shape that the platform uses.
    pub fn token(self, platform: Platform, user: i64, generation: u16) -> String {
        let check = self.derive("token", &format!("{user} {generation}")) as u64;
        let secret = [self.0.to_be_bytes().as_slice(), &generation.to_be_bytes(), &check.to_be_bytes()].concat();
        let secret = BASE64_URL_SAFE_NO_PAD.encode(secret);
        match platform {
            Platform::Discord => format!("{}.sandbx.{secret}", BASE64_URL_SAFE_NO_PAD.encode(user.to_string())),
            Platform::Telegram => format!("{user}:{secret}"),
        }
    }
}

impl Claim {
    pub fn read(platform: Platform, token: &str) -> Option<Self> {
        let (user, secret) = match platform {
            Platform::Discord => {
                let (user, secret) = token.split_once(".sandbx.")?;
                (String::from_utf8(BASE64_URL_SAFE_NO_PAD.decode(user).ok()?).ok()?.parse().ok()?, secret)
            }
            Platform::Telegram => {
                let (user, secret) = token.split_once(':')?;
                (user.parse().ok()?, secret)
            }
        };
        let secret = BASE64_URL_SAFE_NO_PAD.decode(secret).ok()?;
        let (seed, rest) = secret.split_first_chunk()?;
        let (seed, generation) = (Seed(u128::from_be_bytes(*seed)), u16::from_be_bytes(*rest.first_chunk()?));
        (seed.token(platform, user, generation) == token).then_some(Self { seed, user, generation })
    }
}
