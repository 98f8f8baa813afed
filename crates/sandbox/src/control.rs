//! The control API: [`World`] over HTTP.

use std::collections::BTreeMap;

use actix_web::{
    FromRequest, HttpRequest, HttpResponse, ResponseError,
    dev::Payload,
    http::StatusCode,
    web::{self, Json},
};
use futures_util::future::{Ready, ready};
use serde::Deserialize;
use serde_json::json;

use crate::{
    BotSettings, ChatKind, Description, Disruption, Entry, Error, Fault, Line, Platform, Say, Script, Standing,
    Transcript, World, error::Result, seed::Seed, server::Shared,
};

pub fn routes(config: &mut web::ServiceConfig) {
    config
        .app_data(web::JsonConfig::default().error_handler(|error, _| Error::Refused(error.to_string()).into()))
        .app_data(web::QueryConfig::default().error_handler(|error, _| Error::Refused(error.to_string()).into()))
        .route("", web::put().to(describe))
        .route("/messages", web::post().to(say))
        .route("/places/{place}", web::get().to(transcript))
        .route("/whispers/{person}", web::get().to(whispers))
        .route("/menus/{bot}/{person}/{place}", web::get().to(menu))
        .route("/record", web::get().to(record))
        .route("/changes", web::post().to(change));
}

/// The world that the path names.
struct Keyed(World);

impl FromRequest for Keyed {
    type Error = Error;
    type Future = Ready<Result<Self>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        let found = request.app_data::<web::Data<Shared>>().zip(request.match_info().get("key"));
        let world = found.map(|(shared, key)| shared.worlds.world(Seed::of_key(key)).map(Self));
        ready(world.unwrap_or_else(|| Err(Error::Refused("the path names no world".to_owned()))))
    }
}

impl ResponseError for Error {
    fn status_code(&self) -> StatusCode {
        match self {
            Self::Unknown { .. } => StatusCode::NOT_FOUND,
            Self::Full(_) => StatusCode::SERVICE_UNAVAILABLE,
            _ => StatusCode::BAD_REQUEST,
        }
    }

    fn error_response(&self) -> HttpResponse {
        HttpResponse::build(self.status_code()).json(json!({"error": self.to_string()}))
    }
}

async fn describe(Keyed(world): Keyed) -> Json<Description> {
    Json(world.describe())
}

async fn say(Keyed(world): Keyed, Json(say): Json<Say>) -> Result<Json<Line>> {
    world.say_with(say).map(Json)
}

async fn transcript(Keyed(world): Keyed, path: web::Path<(String, String)>) -> Result<Json<Transcript>> {
    world.transcript(&path.1).map(Json)
}

async fn whispers(Keyed(world): Keyed, path: web::Path<(String, String)>) -> Result<Json<Vec<Line>>> {
    world.whispers(&path.1).map(Json)
}

async fn menu(Keyed(world): Keyed, path: web::Path<(String, String, String, String)>) -> Result<Json<Vec<String>>> {
    let (_, bot, person, place) = &*path;
    world.menu(bot, person, place).map(Json)
}

#[derive(Deserialize)]
struct Page {
    #[serde(default)]
    after: u64,
}

async fn record(Keyed(world): Keyed, page: web::Query<Page>) -> Json<Vec<Entry>> {
    Json(world.record_after(page.after))
}

#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "snake_case", deny_unknown_fields)]
enum Change {
    AddBot { name: String, platform: Platform },
    AddPerson { name: String, ordinary: bool },
    AddChat { name: String, kind: ChatKind },
    AddChannel { name: String, chat: String },
    AddThread { name: String, channel: String, members: Vec<String> },
    SetMember { chat: String, who: String, standing: Standing, by: String },
    SetRoles { chat: String, who: String, roles: Vec<String> },
    SetPermissions { place: String, target: String, allow: u64, deny: u64 },
    SetRolePermissions { chat: String, role: String, permissions: u64 },
    SetVoice { chat: String, person: String, channel: Option<String> },
    SetClosed { place: String, closed: bool },
    Archive { place: String },
    Migrate { chat: String },
    Configure { bot: String, settings: BotSettings },
    RevokeToken { bot: String },
    Script { script: Script },
    Release,
    Inject { fault: Fault },
    ClearFaults,
    Disrupt { bot: String, disruption: Disruption },
    Keep { limit: usize },
    Edit { place: String, message: String, text: String },
    Delete { place: String, message: String },
    React { person: String, place: String, message: String, emoji: String },
    Vote { person: String, place: String, message: String, answer: String },
    Press { person: String, place: String, message: String, label: String },
    PressData { person: String, place: String, message: String, data: String },
    Submit { person: String, text: String },
    Command { person: String, place: String, name: String, options: Option<BTreeMap<String, String>> },
    Autocomplete { person: String, place: String, name: String, option: String, typed: String },
    ExpireInteractions,
    SayAlbum { person: String, place: String, caption: String, count: usize },
    AddForum { name: String, chat: String },
    AddForumPost { name: String, forum: String, person: String, text: String },
    ConnectBusiness { bot: String, person: String, enabled: bool },
    CreateManagedBot { manager: String, person: String, name: String },
}

async fn change(Keyed(world): Keyed, Json(change): Json<Change>) -> Result<Json<Description>> {
    fn names(names: &[String]) -> Vec<&str> {
        names.iter().map(String::as_str).collect()
    }
    match change {
        Change::AddBot { name, platform } => drop(world.add_bot(&name, platform)?),
        Change::AddPerson { name, ordinary } => drop(world.add_person(&name, ordinary)?),
        Change::AddChat { name, kind } => drop(world.add_chat(&name, kind)?),
        Change::AddChannel { name, chat } => drop(world.add_channel(&name, &chat)?),
        Change::AddThread { name, channel, members } => drop(world.add_thread(&name, &channel, &names(&members))?),
        Change::SetMember { chat, who, standing, by } => world.set_member(&chat, &who, standing, &by)?,
        Change::SetRoles { chat, who, roles } => world.set_roles(&chat, &who, &names(&roles))?,
        Change::SetPermissions { place, target, allow, deny } => world.set_permissions(&place, &target, allow, deny)?,
        Change::SetRolePermissions { chat, role, permissions } => {
            world.set_role_permissions(&chat, &role, permissions)?
        }
        Change::SetVoice { chat, person, channel } => world.set_voice(&chat, &person, channel.as_deref())?,
        Change::SetClosed { place, closed } => world.set_closed(&place, closed)?,
        Change::Archive { place } => world.archive(&place)?,
        Change::Migrate { chat } => drop(world.migrate(&chat)?),
        Change::Configure { bot, settings } => world.configure(&bot, settings)?,
        Change::RevokeToken { bot } => drop(world.revoke_token(&bot)?),
        Change::Script { script } => world.script(script),
        Change::Release => world.release(),
        Change::Inject { fault } => world.inject(fault)?,
        Change::ClearFaults => world.clear_faults(),
        Change::Disrupt { bot, disruption } => world.disrupt(&bot, disruption)?,
        Change::Keep { limit } => world.keep(limit),
        Change::Edit { place, message, text } => drop(world.edit(&place, &message, &text)?),
        Change::Delete { place, message } => world.delete(&place, &message)?,
        Change::React { person, place, message, emoji } => world.react(&person, &place, &message, &emoji)?,
        Change::Vote { person, place, message, answer } => world.vote(&person, &place, &message, &answer)?,
        Change::Press { person, place, message, label } => world.press(&person, &place, &message, &label)?,
        Change::PressData { person, place, message, data } => world.press_data(&person, &place, &message, &data)?,
        Change::Submit { person, text } => world.submit(&person, &text)?,
        Change::Command { person, place, name, options } => {
            let options: Vec<_> = options.iter().flatten().map(|(name, value)| (&**name, &**value)).collect();
            world.command(&person, &place, &name, &options)?
        }
        Change::Autocomplete { person, place, name, option, typed } => {
            world.autocomplete(&person, &place, &name, &option, &typed)?
        }
        Change::ExpireInteractions => world.expire_interactions(),
        Change::SayAlbum { person, place, caption, count } => drop(world.say_album(&person, &place, &caption, count)?),
        Change::AddForum { name, chat } => drop(world.add_forum(&name, &chat)?),
        Change::AddForumPost { name, forum, person, text } => {
            drop(world.add_forum_post(&name, &forum, &person, &text)?)
        }
        Change::ConnectBusiness { bot, person, enabled } => drop(world.connect_business(&bot, &person, enabled)?),
        Change::CreateManagedBot { manager, person, name } => drop(world.create_managed_bot(&manager, &person, &name)?),
    }
    Ok(Json(world.describe()))
}
