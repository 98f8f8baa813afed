//! Giving a member roles and taking them away.

use std::collections::BTreeSet;

use postern_chat::tools::ActionError;
use postern_policy::Id;
use serde_json::{Value, json};
use serenity::model::id::RoleId;

use super::{Call, Checked, Outcome, arguments::ensure, checked, roles::ordinary, server::Server};
use crate::{ids::Typed, rest::Request, wire};

impl<'a> Call<'a> {
    pub(super) async fn assign_roles(self, user: Id, add: &[Id], remove: &[Id]) -> Outcome<Checked<'a>> {
        ensure(!add.is_empty() || !remove.is_empty(), "give `add` or `remove`")?;
        ensure(!add.iter().any(|role| remove.contains(role)), "a role can't be both added and removed")?;
        let server = self.server().await?;
        let (add, remove) = (validated(&server, add)?, validated(&server, remove)?);
        server.held().require_of_requester(add.iter().map(|role| role.permissions).collect())?;
        let person = self.member(&server, user).await?;
        // Of the bot, Discord asks only that it outranks the roles.
        if person.id != self.user && !server.outranks(&server.requester, &person) {
            return Err(ActionError::Forbidden(format!("the requester does not outrank {}", person.name())));
        }

        let named = || add.iter().chain(&remove);
        let names = named().map(|role| role.name.as_str()).collect::<Vec<_>>().join(", ");
        let subject = format!("{} and the roles {names}", person.name());
        let plan = server.plan(Some(&subject), [user].into_iter().chain(named().map(|role| role.id.typed())));

        let held = person.roles();
        let added: Vec<_> = add.iter().map(|role| role.id).filter(|role| !held.contains(role)).collect();
        let removed: Vec<_> = remove.iter().map(|role| role.id).filter(|role| held.contains(role)).collect();
        let result = json!({"user": user, "added": shown(&added), "removed": shown(&removed)});
        let path = server.member_path(person.id);
        let request = match (added.as_slice(), removed.as_slice()) {
            ([], []) => return checked(plan, async { Ok(result) }),
            ([role], []) => Request::put(format!("{path}/roles/{role}")),
            ([], [role]) => Request::delete(format!("{path}/roles/{role}")),
            // One request, so that no failure leaves half of it done.
            _ => {
                let roles: Vec<_> = held.iter().filter(|role| !removed.contains(role)).chain(&added).collect();
                Request::patch(path).json(json!({"roles": roles}))
            }
        };
        self.changing(plan, request, result)
    }
}

fn validated<'a>(server: &'a Server, roles: &[Id]) -> Outcome<Vec<&'a wire::Role>> {
    roles.iter().collect::<BTreeSet<_>>().into_iter().map(|&role| ordinary(server, role)).collect()
}

fn shown(roles: &[RoleId]) -> Vec<Value> {
    roles.iter().map(|role| json!({"id": role.typed(), "mention": format!("<@&{role}>")})).collect()
}
