use super::{PLAIN, SELECTORS_BUT_GROUPS, line, menu};
use crate::policy::form::{Collection, Kind, Source, Spec, text};
use crate::words;

pub static PEOPLE: Collection = Collection {
    key: "people",
    title: "People",
    about: "Someone's standing here holds in every chat of every bot.",
    add: "Add a person",
    none: "Nobody is listed yet.",
    name: &[Spec::new("name", "Person", Kind::One(Source::PEOPLE)).required()],
    fields: &[
        Spec::new(
            "value.tier",
            "Standing",
            menu(&[
                ("member", "Member: admitted wherever listed members are"),
                ("owner", "Owner: admitted everywhere, and approves requests"),
                ("stranger", "Stranger: never admitted"),
                ("blocked", "Blocked: always ignored"),
            ]),
        )
        .required(),
        Spec::new("value.note", "Note", Kind::Text),
    ],
    describe: |names, item| {
        let (name, note) = (names.of(&item.key), text(&item.value, "/note"));
        let unless_named = |words: &str| if words == name { String::new() } else { words.to_owned() };
        let about = line(&[words::label(text(&item.value, "/tier")), unless_named(note), unless_named(&item.key)]);
        (name, about)
    },
    ..PLAIN
};

pub static GROUPS: Collection = Collection {
    key: "groups",
    title: "Groups",
    about: "Name a set of people once, and admit it in many places.",
    add: "Add a group",
    none: "No groups yet.",
    name: &[Spec::new("name", "Name", Kind::Text).required().blank("moderators")],
    fields: &[Spec::new("value", "Who is in it", Kind::Many(SELECTORS_BUT_GROUPS)).required()],
    describe: |names, item| (item.key.clone(), names.list(&item.value)),
    ..PLAIN
};
