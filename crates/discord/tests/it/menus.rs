use postern_chat::{MenuItem, MenuOption, MenuScope, OptionKind};
use postern_test_services::{Canned, Http};
use serde_json::{Value, json};

use crate::{rig::bot_at, whispers::lines};

const fn option(name: &'static str, kind: OptionKind) -> MenuOption {
    MenuOption { name, description: "An option", kind, required: false }
}

pub const MENU: [MenuItem; 2] = [
    MenuItem { name: "help", description: "Help", options: &[] },
    MenuItem {
        name: "talk",
        description: "Talk",
        options: &[
            MenuOption { required: true, ..option("text", OptionKind::Text) },
            option("task_id", OptionKind::Suggested),
            option("mode", OptionKind::OneOf(&["ask", "inherit"])),
            option("ephemeral", OptionKind::Flag),
            option("user", OptionKind::User),
            option("role", OptionKind::Role),
        ],
    },
];

/// The body of the overwrite, if there was one.
async fn overwrite(registered: Value) -> Option<Value> {
    let server = Http::start([Canned::new(200, json!({"id": "43"})), Canned::new(200, registered)]);
    bot_at(&server.url()).set_menu(MenuScope::Everywhere, &MENU[..1]).await.unwrap();
    assert_eq!(lines(&server)[1], "GET applications/43/commands");
    server.requests().get(2).map(|request| request.json())
}

#[tokio::test]
async fn a_menu_is_overwritten_only_if_it_differs_and_an_entry_point_is_kept() {
    let mut help = json!({
        "id": "1", "version": "2", "type": 1, "name": "help", "description": "Help", "contexts": [0, 1],
        "integration_types": [0], "default_member_permissions": null,
    });
    let launch = json!({"type": 4, "name": "launch", "handler": 2});
    assert_eq!(overwrite(json!([launch, help])).await, None);
    help["default_member_permissions"] = json!("8");
    let written = overwrite(json!([launch, help])).await.unwrap();
    assert_eq!((&written[0], &written[1]["default_member_permissions"]), (&launch, &Value::Null));
}
