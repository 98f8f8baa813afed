use super::{CAPABILITIES, LEVEL, PLAIN, after, line};
use crate::policy::form::{Collection, Kind, Source, Spec, text, texts};
use crate::words;

const MODEL: Kind = Kind::One(Source::MODELS);
const NAMES: Kind = Kind::Many(Source::TYPED);

pub static AGENTS: Collection = Collection {
    key: "agents",
    title: "Agents",
    about: "An agent is a model with its instructions, tools and memory.",
    add: "Add an agent",
    none: "No agents yet. A bot needs one before it can answer anyone.",
    name: &[Spec::new("name", "Name", Kind::Text).required().blank("support")],
    fields: &[
        Spec::new("value.model", "Model", MODEL).required().blank("endpoint/model"),
        Spec::new("value.prompt", "Instructions", Kind::Lines),
        Spec::new("value.capabilities", "Capabilities", CAPABILITIES)
            .blank("None")
            .hint("It is offered only the tools of these."),
        Spec::new("value.fallback", "Fallback model", MODEL).blank("None").hint("Tried when the first one fails."),
        Spec::new("value.max_steps", "Most steps in a task", Kind::Number).blank("12"),
        Spec::new("value.memory.write", "Memory that it writes", Kind::Text)
            .blank("None")
            .hint("Agents that name the same memory share what is in it."),
        Spec::new("value.memory.read", "Other memories that it reads", NAMES).blank("None"),
        Spec::new("value.memory.recall", "Documents that it searches", NAMES).blank("None"),
    ],
    describe: |_, item| {
        let held = item.value.get("capabilities").map(texts).unwrap_or_default().join(", ");
        let memory = after("writes the memory", text(&item.value, "/memory/write"));
        (item.key.clone(), line(&[text(&item.value, "/model").to_owned(), after("holds", &held), memory]))
    },
    ..PLAIN
};

pub static DECLARED: Collection = Collection {
    key: "capabilities",
    title: "Your own capabilities",
    about: "Name what your own tools do, and how much harm each can cause.",
    add: "Add a capability",
    none: "None yet. The platforms' capabilities are built in.",
    name: &[Spec::new("name", "Name", Kind::Text)
        .required()
        .blank("crm:refund")
        .hint("A family, a colon and an action.")],
    fields: &[Spec::new("value", "Counts as", LEVEL).required()],
    describe: |_, item| (item.key.clone(), words::label(text(&item.value, ""))),
    ..PLAIN
};
