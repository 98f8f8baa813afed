//! The status that a bot shows.

use serde_json::Value;

use crate::{
    json::{integer, text},
    registry::Bearer,
};

const STATUSES: [&str; 5] = ["online", "dnd", "idle", "invisible", "offline"];

/// Records an op 3, unless it is malformed.
pub fn update(Bearer { world, user, .. }: &Bearer, data: &Value) -> Option<()> {
    data.get("since").and(data.get("afk")?.as_bool())?;
    let mut detail = STATUSES.into_iter().find(|status| *status == text(data, "/status"))?.to_owned();
    for activity in data.get("activities")?.as_array()? {
        integer(activity, "/type").filter(|kind| (0..=5).contains(kind))?;
        let name = activity.get("name")?.as_str()?;
        detail.extend([" ", activity.get("state").and_then(Value::as_str).unwrap_or(name)]);
    }
    world.lock().note_act(user, "update_presence", None, &detail);
    Some(())
}
