//! omnislash's `constitution/access.yaml`.

use indexmap::IndexMap;
use postern_policy::{
    Capability, CapabilityPattern, Id, LookUp, Platform, Tier,
    document::{Browser, Command, ContextFrom, Engage, Limit, Person, Selector, UnknownChats},
};
use serde_json::{Map, Value, json};

use crate::{
    ImportError,
    draft::{Bot, Draft, Members, Rule, accepts},
    input::Field,
};

const RULE_KEYS: &str = "role members engage commands capabilities limit context browser decline title contexts";

pub fn translate(root: &Field<'_>) -> Result<Draft, ImportError> {
    let (identities, bots) = (root.get("identities"), root.get("bots"));
    if !identities.is_set() && !bots.is_set() {
        return Err(ImportError::Unrecognised("omnislash's access.yaml, which has `identities` or `bots`"));
    }
    root.unknown_keys("identities bots");
    let mut draft = Draft { origin: "omnislash's access.yaml", ..Draft::default() };
    draft.people = identities.entries().iter().filter_map(|(key, entry)| person(key, entry)).collect();
    for (name, entry) in bots.entries() {
        let bot = bot(&entry, &mut draft);
        draft.bots.entry(name, &entry, || bot);
    }
    identities.note("the owners in TELEGRAM_ALLOWED_IDS are not in this file, so add them to `people`");
    bots.note(
        "omnislash.config.ts is not read, so give each bot the `agent` that answers its owners, and write its \
         `policy` functions as hooks; until then, people whom only those functions refused are admitted",
    );
    Ok(draft)
}

fn person(key: &str, entry: &Field<'_>) -> Option<(Id, Person)> {
    let Ok(id @ (Id::TelegramUser(1..) | Id::TelegramChat(..0))) = key.trim().parse() else {
        entry.leave_out("it is no id like `tg:user:123`, so whoever it means is treated like anyone else");
        return None;
    };
    let tier = if entry.is_map() { entry.get("tier") } else { entry.clone() }.keyword(Tier::Blocked);
    if tier.is_none() {
        entry.note("it has no `tier`, so it counts as `blocked`");
    }
    Some((id, Person { tier: tier.unwrap_or(Tier::Blocked), note: entry.get("note").prose() }))
}

fn bot(entry: &Field<'_>, draft: &mut Draft) -> Bot {
    let mut bot = Bot::new(Platform::Telegram);
    entry.unknown_keys("default dm chats unknownChats");
    bot.unknown_chats = entry.get("unknownChats").keyword(UnknownChats::Ask);

    let default = entry.get("default");
    default.get("role").leave_out("a default cannot name a role");
    bot.default = rule(&default);

    let dm = entry.get("dm");
    let decline = dm.get("decline").or(|| default.get("decline")).prose();
    bot.dm = Rule { agent: agent(&dm, draft), decline, ..rule(&dm) };

    for (key, chat) in entry.get("chats").entries() {
        let Some(id) = group(key) else {
            chat.leave_out("it is no group's id like `tg:chat:-100123`; private chats go under `dm` and `identities`");
            continue;
        };
        let agent = agent(&chat, draft);
        if agent.is_none() {
            chat.note("it names no `role`, so no agent answers there");
        }
        let rule =
            Rule { agent, title: chat.get("title").prose(), contexts: contexts(&chat.get("contexts")), ..rule(&chat) };
        bot.chats.insert(id.to_string(), rule.into());
    }
    bot
}

fn group(text: &str) -> Option<Id> {
    text.trim().parse().ok().filter(|id| matches!(id, Id::TelegramChat(..0)))
}

fn agent(rule: &Field<'_>, draft: &mut Draft) -> Option<String> {
    let field = rule.get("role");
    let role = field.prose()?;
    if !draft.agents.contains(&role) {
        field.note("became an agent with no model, prompt or capabilities, as a role's own file is not read");
    }
    Some(draft.agents.entry(&role, &field, Map::new).0)
}

/// The fields that may stand at every level.
fn rule(entry: &Field<'_>) -> Rule {
    if !entry.is_set() {
        return Rule::default();
    }
    let list = |key| Some(entry.get(key)).filter(Field::is_set).map(|list| list.items());
    Rule {
        enabled: Some(entry.is_sound(RULE_KEYS)),
        members: members(&entry.get("members")),
        engage: entry.get("engage").keyword(Engage::Never),
        commands: list("commands").map(|items| items.iter().filter_map(command).collect()),
        capabilities: list("capabilities").map(|items| items.iter().filter_map(capability).collect()),
        limit: limit(&entry.get("limit")),
        context: context(&entry.get("context")),
        browser: entry.get("browser").keyword(Browser::Off),
        ..Rule::default()
    }
}

fn members(field: &Field<'_>) -> Option<Members> {
    if !field.is_map() {
        let words = [("owners", None), ("listed", Some(&Selector::Listed)), ("everyone", Some(&Selector::Everyone))];
        return Some(field.choice(&words)?.into_iter().cloned().collect());
    }
    let chats = field.get("memberOf").items();
    let chats = chats.iter().filter_map(|chat| chat.parse("is no group's id like `tg:chat:-100123`", group));
    let mut members: Members = chats.map(|chat| Selector::LookUp(LookUp::MemberOf(chat))).collect();
    if members.0.is_empty() {
        field.note("it names no group under `memberOf`, so only owners are admitted");
    } else {
        // In omnislash a listed member counts wherever a rule admits more than owners.
        members.0.insert(Selector::Listed);
    }
    Some(members)
}

fn command(field: &Field<'_>) -> Option<Command> {
    field.parse("is no command that Postern lets a member run", |name| {
        Command::typed(&name.trim_start_matches('/').to_lowercase()).filter(|command| !command.is_for_owners_only())
    })
}

fn capability(field: &Field<'_>) -> Option<String> {
    field.parse("is not one of Postern's capabilities; declare it under `capabilities` to use it", |name| {
        let pattern = CapabilityPattern::from(name);
        let usable = |known: &Capability<'_>| pattern.covers(known.name) && !known.is_for_owners_only();
        Capability::BUILT_IN.iter().any(usable).then(|| name.to_owned())
    })
}

fn limit(block: &Field<'_>) -> Option<Limit> {
    block.value()?;
    let turns = if block.is_map() { block.get("turnsPerHour") } else { block.clone() };
    let turns = turns.parse("is no whole number, so the limit is the usual one", |text| text.parse().ok());
    Some(turns.map(|turns_per_hour| Limit { turns_per_hour }).unwrap_or_default())
}

fn context(block: &Field<'_>) -> Option<Map<String, Value>> {
    block.value()?;
    if !block.is_map() {
        block.leave_out("it should be like `{ from: members }`, so it counts as that");
    }
    let from = block.get("from").keyword(ContextFrom::Members).filter(|&from| from == ContextFrom::All);
    let peers = block.get("peers").flag(false).filter(|&peers| peers);
    let fields = [from.map(|from| ("from", json!(from))), peers.map(|peers| ("peers", json!(peers)))];
    Some(fields.into_iter().flatten().map(|(key, value)| (key.to_owned(), value)).collect())
}

fn contexts(block: &Field<'_>) -> Option<IndexMap<String, String>> {
    let mut pinned = IndexMap::new();
    for (name, field) in block.entries() {
        let entity = field.text().unwrap_or_default().into_owned();
        if accepts(&field, "contexts", json!({name: entity})) && name.trim() == name {
            pinned.insert(name.to_owned(), entity);
        } else {
            field.leave_out("a pinned context has a name and perhaps an entity, each one short line");
        }
    }
    Some(pinned).filter(|pinned| !pinned.is_empty())
}
