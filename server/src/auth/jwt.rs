//! The short token that names a session.

use chrono::{TimeDelta, Utc};
use jsonwebtoken::{Algorithm, DecodingKey, EncodingKey, Header, Validation, errors::Result};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

pub const LIFETIME: TimeDelta = TimeDelta::minutes(10);

#[derive(Serialize, Deserialize)]
struct Claims {
    sid: String,
    exp: i64,
}

/// Signs and checks access tokens.
pub struct Signer {
    encoding: EncodingKey,
    decoding: DecodingKey,
}

impl Signer {
    pub fn new(key: &[u8]) -> Result<Self> {
        Ok(Self { encoding: EncodingKey::from_secret(key)?, decoding: DecodingKey::from_secret(key)? })
    }

    pub fn sign(&self, session: &str) -> Result<String> {
        self.encode(&Claims { sid: session.to_owned(), exp: (Utc::now() + LIFETIME).timestamp() })
    }

    /// The session that a token names, if the token is ours and has not expired.
    pub fn session(&self, token: &str) -> Option<String> {
        self.decode::<Claims>(token).map(|claims| claims.sid)
    }

    /// Signs claims, among which is `exp`.
    pub fn encode(&self, claims: &impl Serialize) -> Result<String> {
        jsonwebtoken::encode(&Header::new(Algorithm::HS256), claims, &self.encoding)
    }

    pub fn decode<T: DeserializeOwned>(&self, token: &str) -> Option<T> {
        jsonwebtoken::decode(token, &self.decoding, &Validation::new(Algorithm::HS256)).ok().map(|token| token.claims)
    }
}
