//! Every field of a rule, in the groups that the form shows.

use crate::policy::form::{Kind, Source, Spec};
use crate::policy::parts::{self, CAPABILITIES, COMMANDS, LEVEL, SELECTORS, menu};

pub const ENABLED: Spec =
    Spec::new("enabled", "Open", Kind::Switch).usually("true").hint("Off silences the bot here, for owners too.");
pub const MEMBERS: Spec =
    Spec::new("members", "Who may talk", SELECTORS).blank("Only owners").hint("Owners always may.");
pub const AGENT: Spec = Spec::new("agent", "Agent", parts::AGENT).usually("\"none\"").hint("Who answers here.");
const PROMPT: Spec = Spec::new("prompt", "Extra instructions", Kind::Lines).hint("Added to the agent's own.");
const TITLE: Spec = Spec::new("title", "Label", Kind::Text).hint("What reviews and warnings call this chat.");
const CONTEXTS: Spec = Spec::new("contexts", "Pinned contexts", Kind::Pairs)
    .blank("client=acme")
    .hint("Type a context's name, with its entity if it has one, and press Enter.");

pub const ACCESS_BY_DEFAULT: &[Spec] = &[ENABLED, MEMBERS, PROMPT];
pub const ACCESS: &[Spec] = &[ENABLED, MEMBERS, AGENT, PROMPT];
pub const ACCESS_TO_A_CHAT: &[Spec] = &[ENABLED, MEMBERS, AGENT.required(), PROMPT];
pub const OF_THE_CHAT: &[Spec] = &[TITLE, CONTEXTS];
pub const OF_A_HOOK: &[&[Spec]] = &[ACCESS, ANSWERING, ALLOWANCE, OF_THE_CHAT];

pub const STRANGERS: &[Spec] = &[
    Spec::new("pairing", "Offer pairing", Kind::Switch)
        .usually("false")
        .hint("A stranger is told how to ask for access."),
    Spec::new("decline", "Or else reply", Kind::Lines).hint("{sender_id} becomes their id. Empty means silence."),
];

const USUAL_CONTEXT: &str = r#"{"from":"members","peers":false}"#;

pub const ANSWERING: &[Spec] = &[
    Spec::new(
        "engage",
        "Answers",
        menu(&[("addressed", "When it is addressed"), ("always", "Every message"), ("never", "Never: commands only")]),
    )
    .usually("\"addressed\"")
    .hint("Addressed means a mention, a reply or a DM."),
    Spec::new("mention_patterns", "Words that count as a mention", Kind::Many(Source::TYPED))
        .blank("Type one, and press Enter")
        .hint("Plain words or regular expressions, in any case."),
    Spec::new("ignore_other_mentions", "Skip messages for others", Kind::Switch)
        .usually("false")
        .hint("Those that mention someone else, and not the bot."),
    Spec::new(
        "hear_bots",
        "Hears other bots",
        menu(&[("never", "Never"), ("mentioned", "When they mention it"), ("always", "Always")]),
    )
    .usually("\"never\""),
    Spec::new("auto_thread", "Answer in a new thread", Kind::Switch).usually("false"),
    Spec::new(
        "context.from",
        "The agent reads",
        menu(&[("members", "Only those who may talk"), ("all", "Everyone in the chat")]),
    )
    .usually(USUAL_CONTEXT),
    Spec::new("context.peers", "It also reads your other bots", Kind::Switch).usually(USUAL_CONTEXT),
];

pub const ALLOWANCE: &[Spec] = &[
    Spec::new("commands", "Commands", COMMANDS)
        .usually(r#"["help","talk","new","stop","steer","tasks","memory","whoami"]"#),
    Spec::new("capabilities", "Tools", CAPABILITIES)
        .blank("None")
        .hint("The most that a member may use. The agent must hold them too."),
    Spec::new("review_up_to", "May ask an owner for", LEVEL).usually("\"read\""),
    Spec::new("limit.turns_per_hour", "Turns an hour", Kind::Number)
        .usually(r#"{"turns_per_hour":30}"#)
        .hint("For each member. 0 means no limit."),
    Spec::new(
        "browser",
        "Widgets open in a browser for",
        menu(&[("audience", "Whoever sees them"), ("owners", "Owners only"), ("off", "Nobody")]),
    )
    .usually("\"audience\""),
];
