//! The routes under `/api/v1/tenants/{tenant}/policy`.

mod history;
mod hunks;
mod lanes;
mod publish;
mod questions;
mod summary;

use actix_web::web::PayloadConfig;
use utoipa_actix_web::service_config::ServiceConfig;

pub use self::{
    lanes::Lanes,
    questions::{ask, policy_schema},
};
use crate::input::json_up_to;

const LARGEST_POLICY: usize = 4 << 20;

pub fn routes(config: &mut ServiceConfig) {
    config
        .app_data(PayloadConfig::new(LARGEST_POLICY))
        // As a JSON string, each of a policy's quotes and line breaks takes two bytes.
        .app_data(json_up_to(2 * LARGEST_POLICY))
        .service(publish::get_policy)
        .service(publish::put_policy)
        .service(publish::edit_policy)
        .service(publish::roll_back_policy)
        .service(publish::review_policy)
        .service(questions::policy_document)
        .service(questions::policy_warnings)
        .service(questions::explain_event)
        .service(questions::who_at_place)
        .service(questions::where_for_person)
        .service(questions::import_policy)
        .service(history::list_revisions)
        .service(history::get_revision)
        .service(history::compare_revisions);
}
