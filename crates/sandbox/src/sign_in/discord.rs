//! Discord's OAuth2.

use actix_web::{HttpRequest, HttpResponse, web};
use serde_json::json;

use super::{Authorization, redeem};
use crate::{
    Platform,
    discord::{objects, rest::check_client},
    json::without_nulls,
    server::Shared,
};

pub async fn authorize(
    shared: web::Data<Shared>,
    request: HttpRequest,
    asked: web::Query<Authorization>,
) -> HttpResponse {
    super::authorize(&shared, Platform::Discord, &request, asked.0).unwrap_or_else(|refusal| refusal).into()
}

pub async fn token(shared: web::Data<Shared>, request: HttpRequest, body: web::Bytes) -> HttpResponse {
    let redeemed = check_client(&request).and_then(|()| redeem(&shared, Platform::Discord, &request, &body));
    redeemed.map_or_else(HttpResponse::from, |(world, _, grant)| {
        let state = world.lock();
        HttpResponse::Ok().json(without_nulls(json!({
            "guild": grant.guild.and_then(|name| state.chats.get(&name)).map(objects::guild),
            "access_token": state.seed.token(Platform::Discord, grant.person.discord, 0),
            "token_type": "Bearer", "expires_in": 604_800, "refresh_token": grant.code, "scope": grant.asked.scope,
        })))
    })
}
