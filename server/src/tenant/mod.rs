//! The routes under `/api/v1/tenants/{tenant}`.

mod activity;
mod alerts;
mod approvals;
mod audit;
mod avatars;
mod backfills;
mod bot_status;
mod bots;
mod chats;
mod connecting;
mod data;
mod directory;
mod events;
mod incidents;
mod knowledge;
mod list_file;
mod lists;
mod mcp_servers;
mod message_link;
mod pairings;
mod policy;
mod providers;
pub mod quotas;
mod remedies;
mod role_names;
mod sandbox;
mod sandbox_control;
mod sandbox_presses;
mod tasks;
mod team;
mod tokens;
mod usage;

use utoipa_actix_web::{scope, service_config::ServiceConfig};

pub use self::{
    avatars::Avatars,
    directory::Directories,
    policy::{Lanes, policy_schema},
    sandbox_control::SandboxControl,
};

pub fn routes(config: &mut ServiceConfig) {
    config
        .service(scope("/policy").configure(policy::routes))
        .service(providers::list_providers)
        .service(providers::get_provider)
        .service(providers::put_provider)
        .service(providers::delete_provider)
        .service(providers::test_provider)
        .service(mcp_servers::list_mcp_servers)
        .service(mcp_servers::put_mcp_server)
        .service(mcp_servers::delete_mcp_server)
        .service(mcp_servers::map_mcp_tool)
        .service(bots::list_bots)
        .service(bots::get_bot)
        .service(bots::put_bot)
        .service(bots::delete_bot)
        .service(bots::restart_bot)
        .service(bots::remove_bot_webhook)
        .service(bots::get_owner_code)
        .service(bots::create_owner_code)
        .service(chats::list_bot_chats)
        .service(connecting::connect_options)
        .service(connecting::add_to_discord)
        .service(connecting::list_guilds)
        .service(connecting::unbind_guild)
        .service(connecting::create_managed_bot)
        .service(connecting::get_install_link)
        .service(pairings::list_pairings)
        .service(pairings::decide_pairing)
        .service(knowledge::list_documents)
        .service(knowledge::get_document)
        .service(knowledge::put_document)
        .service(knowledge::delete_document)
        .service(knowledge::list_contexts)
        .service(knowledge::put_context)
        .service(knowledge::delete_context)
        .service(backfills::backfill_channel)
        .service(backfills::drop_backfill)
        .service(lists::list_lists)
        .service(lists::list_entries)
        .service(lists::import_list)
        .service(lists::put_list_entry)
        .service(lists::delete_list_entry)
        .service(activity::list_decisions)
        .service(activity::get_decision)
        .service(incidents::list_incidents)
        .service(audit::list_audit)
        .service(activity::download_decisions)
        .service(audit::download_audit)
        .service(remedies::list_remedies)
        .service(directory::list_directory)
        .service(avatars::get_avatar)
        .service(usage::get_stats)
        .service(usage::get_usage)
        .service(usage::list_usage)
        .service(usage::download_usage)
        .service(usage::get_prices)
        .service(usage::put_prices)
        .service(quotas::get_quotas)
        .service(quotas::get_model_offer)
        .service(team::list_members)
        .service(team::set_member_role)
        .service(team::remove_member)
        .service(team::list_invitations)
        .service(team::create_invitation)
        .service(team::revoke_invitation)
        .service(data::export_tenant)
        .service(data::erase_person)
        .service(data::delete_tenant)
        .service(approvals::list_approvals)
        .service(approvals::decide_approval)
        .service(tasks::list_tasks)
        .service(tasks::get_task)
        .service(tasks::stop_task)
        .service(events::follow_events)
        .service(alerts::get_alert_webhook)
        .service(alerts::put_alert_webhook)
        .service(alerts::delete_alert_webhook)
        .service(alerts::test_alert_webhook)
        .service(tokens::list_tokens)
        .service(tokens::create_token)
        .service(tokens::revoke_token)
        .service(sandbox::start_sandbox)
        .service(sandbox::add_sandbox_model)
        .service(sandbox::add_sandbox_bot)
        .service(sandbox::say_in_sandbox)
        .service(sandbox_presses::press_in_sandbox)
        .service(sandbox_presses::submit_in_sandbox)
        .service(sandbox::sandbox_transcript);
}
