//! Who is calling, and what they may do.

mod access;
mod caller;
pub mod cookies;
pub mod errand;
pub mod jwt;
mod oauth;
pub mod platform;
mod session;

pub use access::{Admin, Editor, Member, Staff, Viewer};
pub use caller::{Caller, Credential, identify};
pub use oauth::{ATTEMPT_LIFETIME, person_of, redirect};
pub use session::signed_out;
use utoipa_actix_web::service_config::ServiceConfig;

pub fn routes(config: &mut ServiceConfig) {
    config
        .service(oauth::sign_in_options)
        .service(oauth::start_sign_in)
        .service(oauth::finish_sign_in)
        .service(errand::link_identity)
        .service(session::redeem_link)
        .service(session::refresh_session)
        .service(session::sign_out);
}
