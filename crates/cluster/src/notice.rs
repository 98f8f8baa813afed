/// A hint that the database changed. It may be lost, so listeners also poll.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Notice {
    /// A tenant published a revision.
    Published { tenant: String, revision: i64 },
    /// Bots, slots or workers changed.
    Fleet,
    /// A process other than the slot's holder put work in a bot's inbox or outbox.
    Work { bot: String },
    /// A tenant has new decisions.
    Decisions { tenant: String },
    /// A tenant's bots changed status, or their chats changed.
    Bots { tenant: String },
    /// A tenant's tasks or cards changed.
    Tasks { tenant: String },
    /// Someone stopped, paused or steered a task that may be running.
    Interrupt { task: String },
    /// Something was deleted that a tenant's running tasks may be using.
    Withdrawn { tenant: String },
}

/// How many notices a slow listener may fall behind before it loses some.
pub(crate) const BACKLOG: usize = 1024;
