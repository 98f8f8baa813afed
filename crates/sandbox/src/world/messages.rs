//! What people write, and what they do to messages.

use base64::{Engine, prelude::BASE64_STANDARD};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use serde_json::{Value, json};

use crate::{
    Error, Line, Platform, World, discord,
    error::{Result, require},
    state::{Message, Room, State, User},
    telegram,
    transcript::Styled,
};

const MAX_ATTACHMENTS: usize = 10;

/// A message for a person to write.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Say {
    pub person: String,
    pub place: String,
    pub text: String,
    /// The id of a message in the same place.
    pub reply_to: Option<String>,
    /// Posts as the Telegram group itself, like an anonymous administrator.
    #[serde(default)]
    pub anonymous: bool,
    /// Posts in a Telegram group as the person's `own_channel`.
    #[serde(default)]
    pub as_channel: bool,
    /// Arrives in a Telegram group as an automatic forward from its `linked_channel`.
    #[serde(default)]
    pub linked: bool,
    /// Posts in a Discord guild through a webhook, which takes the person's username.
    #[serde(default)]
    pub webhook: bool,
    /// On Telegram, several make an album: a message for each, with the text on the first.
    #[serde(default)]
    pub attachments: Vec<Attachment>,
}

/// A file that goes with a person's message.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Attachment {
    pub name: String,
    pub media_type: String,
    /// In JSON, as Base64.
    #[serde(serialize_with = "to_base64", deserialize_with = "from_base64")]
    pub bytes: Vec<u8>,
}

fn to_base64<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&BASE64_STANDARD.encode(bytes))
}

fn from_base64<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<u8>, D::Error> {
    BASE64_STANDARD.decode(String::deserialize(deserializer)?).map_err(de::Error::custom)
}

impl Say {
    /// A plain message.
    pub fn new(person: &str, place: &str, text: &str) -> Self {
        Self { person: person.to_owned(), place: place.to_owned(), text: text.to_owned(), ..Self::default() }
    }

    /// The same message with one more file.
    pub fn attach(mut self, name: &str, media_type: &str, bytes: &[u8]) -> Self {
        self.attachments.push(Attachment { name: name.into(), media_type: media_type.into(), bytes: bytes.into() });
        self
    }

    /// The fields that put another sender in the person's place.
    fn sender(&self, state: &State, room: &Room, person: &User) -> Result<Value> {
        let chat = state.chat_of(room);
        let group = chat.filter(|chat| chat.is_telegram_group());
        let only_in_groups = "only a Telegram group has anonymous messages, and messages by channels";
        let (fields, reason) = match (self.anonymous, self.as_channel, self.linked, self.webhook) {
            (false, false, false, false) => return Ok(json!({})),
            (true, false, false, false) => (group.map(telegram::senders::anonymous), only_in_groups),
            (false, true, false, false) => {
                (group.map(|_| telegram::senders::as_channel(state, person)), only_in_groups)
            }
            (false, false, true, false) => (group.map(telegram::senders::linked), only_in_groups),
            (false, false, false, true) => {
                let guild = chat.filter(|_| room.platform == Platform::Discord);
                (
                    guild.map(|_| discord::objects::by_webhook(state, room, &person.username)),
                    "only a Discord guild has webhooks",
                )
            }
            _ => (None, "`anonymous`, `as_channel`, `linked` and `webhook` exclude each other"),
        };
        fields.ok_or_else(|| Error::Refused(reason.to_owned()))
    }
}

pub(super) fn check_text(room: &Room, text: &str, has_files: bool) -> Result<()> {
    require(has_files || !text.trim().is_empty(), "the message is empty")?;
    let limit = match room.platform {
        Platform::Discord => discord::MAX_TEXT,
        Platform::Telegram if has_files => telegram::MAX_CAPTION,
        Platform::Telegram => telegram::MAX_TEXT,
    };
    require(text.encode_utf16().count() <= limit, format!("the message is longer than {limit} characters"))
}

impl World {
    /// Writes as a person. `@username` becomes a real mention.
    pub fn say(&self, person: &str, place: &str, text: &str) -> Result<Line> {
        self.say_with(Say::new(person, place, text))
    }

    /// Writes as a person: in reply, as another sender, or with files.
    pub fn say_with(&self, say: Say) -> Result<Line> {
        let state = &mut *self.lock();
        let (person, room) = (state.person(&say.person)?, state.room(&say.place)?);
        require(state.can_write(&room, &person), format!("`{}` cannot write in `{}`", say.person, say.place))?;
        check_text(&room, &say.text, !say.attachments.is_empty())?;
        require(say.attachments.len() <= MAX_ATTACHMENTS, format!("a message has at most {MAX_ATTACHMENTS} files"))?;
        let is_named = |file: &Attachment| [&file.name, &file.media_type].iter().all(|it| (1..256).contains(&it.len()));
        require(say.attachments.iter().all(is_named), "a file's name and media type are 1 to 255 bytes long")?;
        let extra = say.sender(state, &room, &person)?;
        let reply_to = say.reply_to.map(|id| state.message_named(&room, &id)).transpose()?.map(|target| target.id);
        let blank = Message {
            extra,
            files: say.attachments.into_iter().map(|attachment| state.add_file(attachment)).collect(),
            ..Message::new(room.platform, &person, Styled::default(), reply_to)
        };
        let message = match room.platform {
            Platform::Discord => discord::messages::say(state, &room, blank, &say.text),
            Platform::Telegram => telegram::events::say(state, &room, blank, &say.text),
        };
        Ok(state.describe_message(&room, &message))
    }

    /// Sends `count` photos at once. It gives the first message, which has the caption.
    pub fn say_album(&self, person: &str, place: &str, caption: &str, count: usize) -> Result<Line> {
        require((2..=MAX_ATTACHMENTS).contains(&count), format!("an album has 2 to {MAX_ATTACHMENTS} photos"))?;
        let attach = |say: Say, number| say.attach(&format!("photo-{number}.jpg"), "image/jpeg", b"\xFF\xD8\xFF\xD9");
        self.say_with((1..=count).fold(Say::new(person, place, caption), attach))
    }

    /// Has the person who wrote a message change its text.
    pub fn edit(&self, place: &str, message: &str, text: &str) -> Result<Line> {
        let state = &mut *self.lock();
        let room = state.room(place)?;
        let message = state.message_named(&room, message)?;
        require(!message.author.is_bot(), "only a bot can edit its messages")?;
        check_text(&room, text, !message.files.is_empty())?;
        let message = match room.platform {
            Platform::Discord => discord::edits::retype(state, &room, message, text),
            Platform::Telegram => telegram::events::retype(state, &room, message, text),
        };
        Ok(state.describe_message(&room, &message))
    }

    /// Deletes a message, a bot's too. Telegram tells bots nothing of that.
    pub fn delete(&self, place: &str, message: &str) -> Result<()> {
        let state = &mut *self.lock();
        let room = state.room(place)?;
        let id = state.message_named(&room, message)?.id;
        match room.platform {
            Platform::Discord => discord::edits::remove(state, &room, id),
            Platform::Telegram => state.remove_message(&room, id),
        }
        Ok(())
    }

    /// Reacts as a person, with a standard emoji.
    pub fn react(&self, person: &str, place: &str, message: &str, emoji: &str) -> Result<()> {
        let state = &mut *self.lock();
        let (person, room, mut message) = state.seen_by(person, place, message)?;
        require(discord::reactions::is_standard(emoji), format!("`{emoji}` is not an emoji"))?;
        message.react(&person, emoji);
        state.replace(&room, &message);
        Ok(())
    }

    /// Votes for the answer with this text.
    pub fn vote(&self, person: &str, place: &str, message: &str, answer: &str) -> Result<()> {
        let state = &mut *self.lock();
        let (person, room, mut message) = state.seen_by(person, place, message)?;
        let poll = message.poll.as_mut().filter(|poll| !poll.is_over());
        let poll = poll.ok_or_else(|| Error::Refused("the message has no open poll".to_owned()))?;
        require(poll.answers.iter().any(|(text, _)| text == answer), format!("the poll has no answer `{answer}`"))?;
        for (text, voters) in &mut poll.answers {
            voters.retain(|voter| *voter != person.name || poll.multiple && text != answer);
            voters.extend((text == answer).then(|| person.name.clone()));
        }
        state.replace(&room, &message);
        Ok(())
    }
}
