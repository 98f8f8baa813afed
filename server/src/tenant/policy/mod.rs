//! The routes under `/api/v1/tenants/{tenant}/policy`.

mod drafts;
mod history;
mod hunks;
mod inspect;
mod lanes;
mod merge;
mod proposals;
mod publish;
mod questions;
mod reach;
mod replay;
mod summary;

use actix_web::web::PayloadConfig;
use utoipa_actix_web::service_config::ServiceConfig;

pub use self::{
    inspect::answer_lists,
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
        .service(inspect::view_draft)
        .service(inspect::draft_rules)
        .service(inspect::draft_agents)
        .service(inspect::draft_matrix)
        .service(inspect::simulate_on_draft)
        .service(drafts::review_draft)
        .service(drafts::submit_draft)
        .service(replay::replay_draft)
        .service(proposals::list_proposals)
        .service(proposals::get_proposal)
        .service(proposals::decide_proposal)
        .service(proposals::withdraw_proposal)
        .service(history::list_revisions)
        .service(history::get_revision)
        .service(history::compare_revisions);
}
