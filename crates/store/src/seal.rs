//! Seals secrets with AES-256-GCM, each bound to its tenant and row.

use aws_lc_rs::{
    aead::{AES_256_GCM, Aad, NONCE_LEN, Nonce, RandomizedNonceKey},
    digest::SHA256,
    hmac,
};
use base64::{Engine, prelude::BASE64_STANDARD};
use secrecy::{ExposeSecret, SecretString};

use crate::{Result, StoreError};

/// The installation's secret key, and others that may still have sealed something.
pub struct Keys {
    current: hmac::Key,
    others: Vec<hmac::Key>,
}

impl Keys {
    /// Reads keys of 64 hex digits.
    pub fn new(current: &SecretString, others: &[SecretString]) -> Result<Self> {
        Ok(Self { current: parse(current)?, others: others.iter().map(parse).collect::<Result<_>>()? })
    }

    /// A key for one purpose, which says nothing about the others.
    pub fn derive(&self, purpose: &str) -> Vec<u8> {
        hmac::sign(&self.current, purpose.as_bytes()).as_ref().to_vec()
    }

    pub(crate) fn seal(&self, place: &str, secret: &SecretString) -> Result<String> {
        let mut data = secret.expose_secret().as_bytes().to_vec();
        let nonce = cipher(&self.current)
            .and_then(|cipher| cipher.seal_in_place_append_tag(Aad::from(place), &mut data).ok())
            .ok_or(StoreError::Seal)?;
        Ok(BASE64_STANDARD.encode([nonce.as_ref().as_slice(), &data].concat()))
    }

    pub(crate) fn open(&self, place: &str, sealed: &str) -> Result<SecretString> {
        let open_with = |key| {
            let mut bytes = BASE64_STANDARD.decode(sealed).ok()?;
            let (nonce, data) = bytes.split_first_chunk_mut::<NONCE_LEN>()?;
            let plain = cipher(key)?.open_in_place(Nonce::from(&*nonce), Aad::from(place), data).ok()?;
            str::from_utf8(plain).ok().map(SecretString::from)
        };
        std::iter::once(&self.current).chain(&self.others).find_map(open_with).ok_or(StoreError::WrongKey)
    }
}

/// Names the place of a secret, so that its sealed form opens nowhere else.
pub(crate) fn place(tenant: &str, column: &str, row: &str) -> String {
    format!("{tenant}/{column}/{row}")
}

/// The SHA-256 of a random token, in hex: what is stored in its stead.
pub fn digest(token: &str) -> String {
    hex::encode(aws_lc_rs::digest::digest(&SHA256, token.as_bytes()))
}

/// 256 random bits, in hex.
pub fn random_hex() -> String {
    hex::encode(rand::random::<[u8; 32]>())
}

fn parse(key: &SecretString) -> Result<hmac::Key> {
    let mut bytes = [0; 32];
    hex::decode_to_slice(key.expose_secret().trim(), &mut bytes).map_err(|_| StoreError::BadKey)?;
    Ok(hmac::Key::new(hmac::HMAC_SHA256, &bytes))
}

fn cipher(key: &hmac::Key) -> Option<RandomizedNonceKey> {
    RandomizedNonceKey::new(&AES_256_GCM, hmac::sign(key, b"seal").as_ref()).ok()
}
