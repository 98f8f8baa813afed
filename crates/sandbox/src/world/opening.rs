//! Opening what a bot has posted: a file, or a Mini App.

use aws_lc_rs::hmac::{self, HMAC_SHA256, Key};
use url::form_urlencoded::Serializer;

use crate::{Error, World, clock, error::Result, telegram};

impl World {
    /// The content of the first file of a message that this person can see.
    pub fn download(&self, person: &str, place: &str, message: &str) -> Result<Vec<u8>> {
        let state = &mut *self.lock();
        let (_, _, found) = state.seen_by(person, place, message)?;
        let file = found.files.first().and_then(|file| state.file(&file.key));
        Ok(file.ok_or_else(|| Error::Refused("that message has no file".to_owned()))?.1.into())
    }

    /// The `initData` that Telegram gave a person who started one of a bot's Mini Apps so many seconds ago.
    pub fn init_data(&self, bot: &str, person: &str, age: i64) -> Result<String> {
        let user = telegram::objects::user(&*self.lock().person(person)?);
        // In the order in which they are signed.
        let fields = [
            ("auth_date", (clock::now() / 1000 - age).to_string()),
            ("query_id", clock::tick().to_string()),
            ("signature", "for-third-parties".to_owned()),
            ("user", user.to_string()),
        ];
        let signed = fields.each_ref().map(|(name, value)| format!("{name}={value}")).join("\n");
        let secret = hmac::sign(&Key::new(HMAC_SHA256, b"WebAppData"), self.bot(bot)?.token.as_bytes());
        let hash = hex::encode(hmac::sign(&Key::new(HMAC_SHA256, secret.as_ref()), signed.as_bytes()));
        Ok(Serializer::new(String::new()).extend_pairs(fields.iter().rev()).append_pair("hash", &hash).finish())
    }
}
