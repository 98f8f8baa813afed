//! A tenant's policy in Cedar, written as Cedar likes it: a few fixed rules, with the entries as entities.

use std::collections::BTreeMap;

use anyhow::{Context as _, Result};
use cedar_policy::{Authorizer, Context, Decision, Entities, EntityUid, PolicySet, Request};
use postern_policy::{Event, Id};
use serde_json::{Value, json};

use crate::tenant::{Tenant, channel, guild, role};

const RULES: &str = r#"
forbid (principal in Group::"blocked", action, resource);
permit (principal, action == Action::"talk", resource)
when {
    context.addressed && resource.channels.contains(context.channel) &&
    (principal in [Group::"owner", Group::"member", Group::"staff", resource.grantees] ||
     context.roles.contains(resource.role))
};
permit (principal, action == Action::"call", resource)
when { resource.channels.contains(context.channel) && principal in resource.grantees };
"#;

/// Cedar, loaded with one tenant.
pub struct Cedar {
    authorizer: Authorizer,
    rules: PolicySet,
    entities: Entities,
}

impl Cedar {
    pub fn new(tenant: Tenant) -> Result<Self> {
        let mut groups: BTreeMap<Id, Vec<Value>> = BTreeMap::new();
        let tiers = tenant.people().map(|(id, tier)| (id, tier.to_string()));
        let staff = tenant.staff().map(|id| (id, "staff".to_owned()));
        let grantees = tenant.grants().map(|(id, chat)| (id, guild(chat).to_string()));
        for (id, group) in tiers.chain(staff).chain(grantees) {
            groups.entry(id).or_default().push(json!({ "type": "Group", "id": group }));
        }
        let users = groups
            .iter()
            .map(|(id, groups)| json!({ "uid": { "type": "User", "id": id }, "attrs": {}, "parents": groups }));
        let chats = (0..tenant.chats).map(|chat| {
            let channels: Vec<Id> = tenant.channels_of(chat).map(channel).collect();
            let grantees = json!({ "__entity": { "type": "Group", "id": guild(chat) } });
            let attrs = json!({ "role": role(chat), "channels": channels, "grantees": grantees });
            json!({ "uid": { "type": "Chat", "id": guild(chat) }, "attrs": attrs, "parents": [] })
        });
        let entities = Entities::from_json_value(users.chain(chats).collect(), None)?;
        Ok(Self { authorizer: Authorizer::new(), rules: RULES.parse()?, entities })
    }

    /// Whether the message is answered, or the call allowed outright.
    pub fn allows(&self, request: &Request) -> bool {
        self.authorizer.is_authorized(request, &self.rules, &self.entities).decision() == Decision::Allow
    }
}

/// The same question as `event` asks.
pub fn request(event: &Event) -> Result<Request> {
    let uid = |kind: &str, id: String| EntityUid::from_json(json!({ "type": kind, "id": id })).map_err(Box::new);
    let action = if event.call.is_some() { "call" } else { "talk" };
    let chat = event.chat.as_ref().context("the traffic has no DMs")?;
    let channel = event.channel.as_ref().map(|channel| channel.id);
    let context = json!({ "addressed": event.mentions_bot, "channel": channel, "roles": event.sender.roles });
    Ok(Request::new(
        uid("User", event.sender.id.to_string())?,
        uid("Action", action.into())?,
        uid("Chat", chat.id.to_string())?,
        Context::from_json_value(context, None)?,
        None,
    )?)
}
