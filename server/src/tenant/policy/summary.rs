//! Words a set of edits for the history.

use postern_policy::edit::Edit;

const MOST_NAMED: usize = 3;
const LONGEST: usize = 200;

pub fn of(edits: &[Edit]) -> String {
    let mut parts: Vec<_> = edits.iter().take(MOST_NAMED).map(describe).collect();
    if edits.len() > MOST_NAMED {
        parts.push(format!("and {} more", edits.len() - MOST_NAMED));
    }
    parts.join(", ").chars().take(LONGEST).collect()
}

fn describe(edit: &Edit) -> String {
    match edit {
        Edit::SetTier { person, tier, .. } => format!("set {person} to {tier}"),
        Edit::RemovePerson { person } => format!("removed {person}"),
        Edit::SetAgent { name, .. } => format!("set the agent {name}"),
        Edit::AddBot { name, .. } => format!("added the bot {name}"),
        Edit::ServeChat { bot, chat, .. } => format!("had {bot} serve {chat}"),
        Edit::StopServing { bot, chat } => format!("stopped {bot} serving {chat}"),
        Edit::Set { path, .. } => format!("set {}", path.join(".")),
        Edit::Unset { path } => format!("removed {}", path.join(".")),
        Edit::AddGrant { .. } => "added a grant".to_owned(),
        Edit::RemoveGrant { .. } => "removed a grant".to_owned(),
        Edit::AddOverride { .. } => "added an override".to_owned(),
        Edit::RemoveOverride { .. } => "removed an override".to_owned(),
        Edit::MoveChat { from, to } => format!("moved {from} to {to}"),
    }
}
