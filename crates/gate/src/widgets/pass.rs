//! Signed proof of who someone is, good for one widget and one purpose. It grants nothing: each view is still decided.

use std::time::Duration;

use aws_lc_rs::hmac;
use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use postern_cluster::{Budget, Rate};
use postern_store::{HOUR, now};

use super::{Open, Visitor};
use crate::{Gate, owner_code::random_code, to_json};

const LINK_LIFE: i64 = 5 * 60_000;
const ONCE: Rate = Rate::Window { limit: 1, per: Duration::from_secs(3600) };

/// What a pass is for. One can't stand in for another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// In a personal link.
    Link,
    Cookie,
    /// In the forms of a page that a cookie opened.
    BrowserForm,
    /// In the forms of a Mini App, which has no cookie.
    AppForm,
}

/// Who has proved themselves, and when.
#[derive(Clone, Debug)]
pub struct Pass {
    pub visitor: Visitor,
    /// In Unix milliseconds. A pass that is made from another keeps it, so that none is prolonged.
    pub proved_at: i64,
    /// Different in each pass.
    pub nonce: String,
}

impl Purpose {
    /// How long after the proof it holds, in milliseconds.
    pub fn life(self) -> i64 {
        if self == Self::Link { LINK_LIFE } else { HOUR }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Link => "link",
            Self::Cookie => "cookie",
            Self::BrowserForm => "browser-form",
            Self::AppForm => "app-form",
        }
    }
}

impl Pass {
    /// For someone who has just proved who they are.
    pub fn new(visitor: Visitor) -> Self {
        Self { visitor, proved_at: now(), nonce: random_code(12) }
    }

    /// The same proof with a new nonce.
    pub fn again(&self) -> Self {
        Self { proved_at: self.proved_at, ..Self::new(self.visitor.clone()) }
    }
}

impl Gate {
    /// A pass as a URL, a cookie or a form can hold it.
    pub fn sign_pass(&self, open: &Open, purpose: Purpose, pass: &Pass) -> String {
        let Visitor { id, username, name } = &pass.visitor;
        let claims = URL_SAFE_NO_PAD.encode(to_json(&(id, username, name, pass.proved_at, &pass.nonce)));
        let tag = hmac::sign(&self.pass_key(open, purpose), claims.as_bytes());
        format!("{claims}.{}", URL_SAFE_NO_PAD.encode(tag))
    }

    /// The pass, if it is ours, for this widget and purpose, and has not expired.
    pub fn read_pass(&self, open: &Open, purpose: Purpose, signed: &str) -> Option<Pass> {
        let (claims, tag) = signed.split_once('.')?;
        hmac::verify(&self.pass_key(open, purpose), claims.as_bytes(), &URL_SAFE_NO_PAD.decode(tag).ok()?).ok()?;
        let (id, username, name, proved_at, nonce) =
            serde_json::from_slice(&URL_SAFE_NO_PAD.decode(claims).ok()?).ok()?;
        let pass = Pass { visitor: Visitor { id, username, name }, proved_at, nonce };
        (now() < pass.proved_at + purpose.life()).then_some(pass)
    }

    /// Uses up a personal link's pass.
    pub async fn redeem_link(&self, open: &Open, signed: &str) -> Option<Visitor> {
        let pass = self.read_pass(open, Purpose::Link, signed)?;
        self.cluster.take(&[Budget { key: format!("widget-link:{}", pass.nonce), rate: ONCE }]).await.ok()?;
        Some(pass.visitor)
    }

    fn pass_key(&self, open: &Open, purpose: Purpose) -> hmac::Key {
        let key = self.store.keys().derive(&format!("widget:{}:{}", purpose.name(), open.path()));
        hmac::Key::new(hmac::HMAC_SHA256, &key)
    }
}
