#![cfg(test)]

mod admission;
mod diff;
mod doctor;
mod edit;
mod files;
mod fixtures;
mod hooks;
mod properties;
mod reference;
mod schema;
mod validation;
mod verdicts;
