//! The short token that names a session.

use chrono::{TimeDelta, Utc};
use jsonwebtoken::{Algorithm, DecodingKey, EncodingKey, Header, Validation, errors::Result};
use serde::{Deserialize, Serialize};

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
        let claims = Claims { sid: session.to_owned(), exp: (Utc::now() + LIFETIME).timestamp() };
        jsonwebtoken::encode(&Header::new(Algorithm::HS256), &claims, &self.encoding)
    }

    /// The session that a token names, if the token is ours and has not expired.
    pub fn session(&self, token: &str) -> Option<String> {
        let token = jsonwebtoken::decode::<Claims>(token, &self.decoding, &Validation::new(Algorithm::HS256));
        token.ok().map(|token| token.claims.sid)
    }
}
