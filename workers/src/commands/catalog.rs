//! Every command, as menus and `/help` show it.

use postern_chat::{MenuItem, MenuOption, OptionKind};
use postern_policy::{Rule, document::Command};

const fn option(name: &'static str, description: &'static str, kind: OptionKind) -> MenuOption {
    MenuOption { name, description, kind, required: false }
}

const TEXT: MenuOption = MenuOption { required: true, ..option("text", "What to do", OptionKind::Text) };
const TASK: MenuOption = option("task_id", "One of your tasks", OptionKind::Suggested);
const MODE: MenuOption =
    option("approval_mode", "Ask before every change, or follow your grant", OptionKind::OneOf(&["ask", "inherit"]));
const LEVELS: OptionKind = OptionKind::OneOf(&["read", "write", "destructive"]);

pub(crate) const ACCESS_OPTIONS: &[MenuOption] = &[
    option("enable_here", "Serve this server, or close it", OptionKind::Flag),
    option("enable_dms", "Serve DMs, or close them", OptionKind::Flag),
    option("agent", "The agent to serve with; the bot's own if left out", OptionKind::Suggested),
    option("user", "Whom the grant or rule is for", OptionKind::User),
    option("role", "The role that the grant or rule is for", OptionKind::Role),
    option("global", "Everywhere, and not only in this server", OptionKind::Flag),
    option("level", "How far the grant reaches", LEVELS),
    option("mode", "Who approves under the grant", OptionKind::OneOf(&["review", "ask", "auto"])),
    option("expires_at", "A time such as 2027-01-01T12:00:00Z, or never", OptionKind::Text),
    option("remove", "Remove the grant", OptionKind::Flag),
    option("capability", "The capability or tool that the rule is about", OptionKind::Suggested),
    option("rule_tier", "The level that the rule is about", LEVELS),
    option("rule", "What the rule does", OptionKind::OneOf(&["allow", "ask", "deny", "remove"])),
    option("backfill", "Let me search this channel's past, or take that back", OptionKind::Flag),
];

const fn item(name: &'static str, description: &'static str, options: &'static [MenuOption]) -> MenuItem {
    MenuItem { name, description, options }
}

pub(crate) const COMMANDS: &[MenuItem] = &[
    item(
        "talk",
        "Ask me something",
        &[
            TEXT,
            MODE,
            TASK,
            option("ephemeral", "Only you see it; true if left out", OptionKind::Flag),
            option("handoff", "Move that task here, and make it private", OptionKind::Flag),
        ],
    ),
    item(
        "tasks",
        "List your tasks, or pause, resume, share, export or forget one",
        &[
            option(
                "action",
                "What to do with it",
                OptionKind::OneOf(&["pause", "resume", "export", "forget", "ask", "inherit", "share", "unshare"]),
            ),
            TASK,
            option("user", "Who may steer it with you, or no longer", OptionKind::User),
        ],
    ),
    item("steer", "Add to what I am doing for you", &[TEXT, TASK, MODE]),
    item("stop", "Stop what I am doing for you", &[TASK]),
    item("new", "Start afresh in your own DM or thread", &[]),
    item("clear", "Make me forget this conversation", &[]),
    item(
        "memory",
        "List what I keep about you, or have me forget it",
        &[
            option("forget", "An id from the list, or all", OptionKind::Text),
            option("page", "Which page of the list", OptionKind::Text),
        ],
    ),
    item("whoami", "Show your id and standing", &[]),
    item("access", "Show or change who may use me", ACCESS_OPTIONS),
    item(
        "why",
        "Explain the decision on a message",
        &[option("message", "Its link or id; the latest here if left out", OptionKind::Text)],
    ),
    item("help", "List what you may run here", &[]),
];

/// The commands that a member may run under `rule`.
pub(crate) fn open_under(rule: &Rule<'_>) -> Vec<MenuItem> {
    let is_open = |command: Command| !command.is_for_owners_only() && rule.may_run(command);
    COMMANDS.iter().filter(|item| Command::typed(item.name).is_some_and(is_open)).copied().collect()
}
