//! Finds out who sent a request, before its body is read.

use std::future::{Ready, ready};

use actix_web::{
    FromRequest, HttpMessage, HttpRequest,
    body::MessageBody,
    dev::{Payload, ServiceRequest, ServiceResponse},
    http::{StatusCode, header},
    middleware::Next,
    web::Data,
};
use postern_api::CSRF_HEADER;
use postern_store::{
    Actor,
    accounts::{ApiToken, Bearer, Membership, User},
    now,
};

use super::cookies::Kind;
use crate::{
    bodies,
    error::{ApiError, Result},
    guard::bearer_token,
    limits,
    state::State,
};

/// Anyone with a session or an API token.
#[derive(Clone)]
pub struct Caller {
    /// With a token, its maker, who then does not count as staff.
    pub user: User,
    pub credential: Credential,
    /// The tenants that the credential opens.
    pub memberships: Vec<Membership>,
    /// How the staff's audit log names them, if they are staff.
    pub(super) as_staff: Option<Actor>,
}

#[derive(Clone)]
pub enum Credential {
    Session,
    Token(ApiToken),
}

impl Caller {
    /// How the audit log names the caller.
    pub fn actor(&self) -> Actor {
        match &self.credential {
            Credential::Session => Actor::named(&self.user.name),
            Credential::Token(token) => Actor::named(format!("{} (token {})", self.user.name, token.name)),
        }
    }

    /// The id of the API token that the caller sent.
    pub fn token_id(&self) -> Option<&str> {
        match &self.credential {
            Credential::Session => None,
            Credential::Token(token) => Some(&token.id),
        }
    }

    /// Refuses an API token, which is not its maker.
    pub fn check_session(&self) -> Result<()> {
        match self.credential {
            Credential::Session => Ok(()),
            Credential::Token(_) => Err(ApiError::forbidden("an API token can't do this; sign in")),
        }
    }

    pub(super) fn of(request: &HttpRequest) -> Result<Self> {
        request.extensions().get().cloned().ok_or_else(ApiError::unauthenticated)
    }
}

impl FromRequest for Caller {
    type Error = ApiError;
    type Future = Ready<Result<Self>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        ready(Self::of(request))
    }
}

/// Leaves the [`Caller`], if there is one, for the extractors to judge.
#[tracing::instrument(
    name = "request",
    skip_all,
    fields(method = %request.method(), route = request.match_pattern(), tenant = tracing::field::Empty)
)]
pub async fn identify(
    state: Data<State>,
    request: ServiceRequest,
    next: Next<impl MessageBody + 'static>,
) -> actix_web::Result<ServiceResponse> {
    let admitted = admit(&state, request.request()).await.and_then(|caller| {
        let Some(caller) = caller else { return Ok(None) };
        let upload = bodies::is_upload(request.request()).then(|| state.uploads.admit(&caller.user.id)).transpose();
        request.extensions_mut().insert(caller);
        upload
    });
    let _upload = match admitted {
        Ok(upload) => upload,
        Err(error) => return Ok(request.error_response(error)),
    };
    Ok(next.call(request).await?.map_into_boxed_body())
}

/// Refuses a change that another site's page could have asked for: such a page can set no header of its own.
pub(super) fn check_csrf(request: &HttpRequest) -> Result<()> {
    if request.method().is_safe() || request.headers().contains_key(CSRF_HEADER) {
        return Ok(());
    }
    let detail = format!("a change made with a session needs the header `{CSRF_HEADER}`");
    Err(ApiError::new(StatusCode::FORBIDDEN, "csrf", detail))
}

async fn admit(state: &State, request: &HttpRequest) -> Result<Option<Caller>> {
    let caller = if request.headers().contains_key(header::AUTHORIZATION) {
        by_token(state, request).await?
    } else {
        by_session(state, request).await?
    };
    if let Some(caller) = &caller {
        let limit = if request.method().is_safe() { limits::READS } else { limits::CHANGES };
        limit.spend(state, &caller.user.id).await?;
    }
    Ok(caller)
}

async fn by_token(state: &State, request: &HttpRequest) -> Result<Option<Caller>> {
    let Some(secret) = bearer_token(request) else { return Ok(None) };
    Ok(state.store().bearer(secret, now()).await?.map(|Bearer { token, membership }| Caller {
        user: User { id: token.user_id.clone(), name: token.user_name.clone(), staff: false },
        credential: Credential::Token(token),
        memberships: vec![membership],
        as_staff: None,
    }))
}

async fn by_session(state: &State, request: &HttpRequest) -> Result<Option<Caller>> {
    let session = state.cookies.read(request, Kind::Access).and_then(|token| state.signer.session(&token));
    let Some(session) = session else { return Ok(None) };
    check_csrf(request)?;
    let Some(user) = state.store().session_user(&session, now()).await? else { return Ok(None) };
    let memberships = state.store().memberships(&user.id).await?;
    let as_staff = if user.staff { Some(staff_actor(state, &user).await?) } else { None };
    Ok(Some(Caller { user, credential: Credential::Session, memberships, as_staff }))
}

/// People choose their own names, so a name alone does not say who it was.
async fn staff_actor(state: &State, user: &User) -> Result<Actor> {
    Ok(Actor::staff(match state.store().identities(&user.id).await?.first() {
        Some(identity) => format!("{} ({identity})", user.name),
        None => user.name.clone(),
    }))
}
