//! Runs the `postern` binary against the sandbox, as tenants, people in chats and staff use it.
#![cfg(test)]

mod admin_commands;
mod answering;
mod backups;
mod chaos;
mod chats;
mod commands;
mod compatibility;
mod connections;
mod crashes;
mod doctor;
mod fleet;
mod hosted_model;
mod manual;
mod neighbours;
mod policy_commands;
mod publishing;
mod queued;
mod rig;
mod secrets;
mod sources;
mod stage;
mod start_up;
mod tools;
