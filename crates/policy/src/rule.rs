//! The ladder: which level's value holds for each field.

use std::{collections::BTreeMap, sync::LazyLock};

use serde_json::{Value, json};

use crate::{
    CapabilityPattern, Document, Keyword, Level,
    document::{
        Bot, Browser, Budget, Command, Context, Engage, HearBots, Limit, Located, Patterns, Selector, Selectors,
        SenderHook, Settings,
    },
    keyword::keywords,
};

static OWNERS: LazyLock<Selectors> = LazyLock::new(|| vec![Selector::Owners].into());
static EVERYONE: LazyLock<Selectors> = LazyLock::new(|| vec![Selector::Everyone].into());

keywords! {
    /// A level of the ladder. A later one wins.
    Rung {
        Default = "default",
        BotDefault = "bot.default",
        Dm = "dm",
        BotDm = "bot.dm",
        Chat = "chat",
        Channel = "channel",
        Hook = "chat hook",
    }
}

keywords! {
    /// What a budget's tokens are counted over.
    BudgetScope { Tenant = "tenant", Bot = "bot", Chat = "chat" }
}

/// The rule for one event. It borrows its levels, and folds each field when asked.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rule<'p> {
    /// By [`Rung`].
    levels: [Option<&'p Settings>; 7],
    /// By [`BudgetScope`].
    budgets: [Option<&'p Budget>; 3],
    business: bool,
    pub(crate) sender_hook: Option<&'p SenderHook>,
}

impl<'p> Rule<'p> {
    /// The levels that hold for every DM of `bot`, or for all of its chats.
    pub(crate) fn new(document: &'p Document, bot: &'p Bot, dm: bool, business: bool) -> Self {
        let (shared_dm, own_dm) = (dm || business).then_some((&document.dm, &bot.dm)).unzip();
        Self {
            levels: [Some(&document.default), Some(&bot.default), shared_dm, own_dm, None, None, None],
            budgets: [Some(&document.budget), Some(&bot.budget), None],
            business,
            sender_hook: None,
        }
    }

    pub(crate) fn with(mut self, rung: Rung, settings: &'p Settings) -> Self {
        if let Some(level) = self.levels.get_mut(rung as usize) {
            *level = Some(settings);
        }
        self
    }

    pub(crate) fn with_chat_budget(mut self, budget: &'p Budget) -> Self {
        let [.., of_chat] = &mut self.budgets;
        *of_chat = Some(budget);
        self
    }

    /// The levels that apply, from first to last.
    pub(crate) fn levels(&self) -> impl DoubleEndedIterator<Item = (Rung, &'p Settings)> {
        Rung::ALL.iter().zip(&self.levels).filter_map(|(rung, level)| Some((*rung, (*level)?)))
    }

    /// The last level that sets a field, and its value.
    pub(crate) fn find<T>(
        &self,
        field: impl Fn(&'p Settings) -> &'p Option<Located<T>>,
    ) -> Option<(Rung, &'p Located<T>)> {
        self.levels().rev().find_map(|(rung, level)| Some((rung, field(level).as_ref()?)))
    }

    fn value<T>(&self, field: impl Fn(&'p Settings) -> &'p Option<Located<T>>) -> Option<&'p T> {
        self.find(field).map(|(_, set)| &set.value)
    }

    /// The first level that closes the place, and the line where it does.
    pub(crate) fn closed_by(&self) -> Option<(Rung, u32)> {
        self.levels().find_map(|(rung, level)| Some((rung, level.enabled.filter(|enabled| !enabled.value)?.line)))
    }

    /// Whether no level closes the place.
    pub fn enabled(&self) -> bool {
        self.closed_by().is_none()
    }

    /// The agent that the levels name. Routes may choose another.
    pub fn agent(&self) -> Option<&'p str> {
        self.value(|level| &level.agent)?.name()
    }

    /// Who is admitted beside the owners.
    pub fn members(&self) -> &'p Selectors {
        if self.business { &EVERYONE } else { self.value(|level| &level.members).unwrap_or_else(|| &OWNERS) }
    }

    /// Which messages are answered.
    pub fn engage(&self) -> Engage {
        self.value(|level| &level.engage).copied().unwrap_or(Engage::Addressed)
    }

    /// What counts as a mention, beside a real one.
    pub fn mention_patterns(&self) -> Option<&'p Patterns> {
        self.value(|level| &level.mention_patterns)
    }

    /// Whether unaddressed messages that are aimed at someone else are skipped.
    pub fn ignore_other_mentions(&self) -> bool {
        self.value(|level| &level.ignore_other_mentions) == Some(&true)
    }

    /// Which of other bots' messages are heard.
    pub fn hear_bots(&self) -> HearBots {
        self.value(|level| &level.hear_bots).copied().unwrap_or(HearBots::Never)
    }

    /// Whether the answer opens a thread.
    pub fn auto_thread(&self) -> bool {
        self.value(|level| &level.auto_thread) == Some(&true)
    }

    /// Whether a member may run `command`.
    pub fn may_run(&self, command: Command) -> bool {
        let folded = || self.value(|level| &level.commands).map_or(Command::DEFAULT, Vec::as_slice);
        let replaced = self.sender_hook.and_then(|hook| hook.commands.as_deref());
        let commands = replaced.unwrap_or_else(|| if self.business { &[] } else { folded() });
        commands.contains(&command) || self.sender_hook.is_some_and(|hook| hook.add_commands.contains(&command))
    }

    /// The most that a member's turn may use.
    pub fn ceiling(&self) -> &'p [CapabilityPattern] {
        let replaced = self.sender_hook.and_then(|hook| hook.capabilities.as_ref());
        replaced.or_else(|| self.value(|level| &level.capabilities)).map_or(&[], Vec::as_slice)
    }

    /// Whether the ceiling includes the capability called `name`.
    pub fn in_ceiling(&self, name: &str) -> bool {
        self.ceiling().iter().any(|pattern| pattern.covers(name))
    }

    /// What every member may ask for, subject to an owner's review.
    pub fn review_up_to(&self) -> Level {
        self.value(|level| &level.review_up_to).copied().unwrap_or(Level::Read)
    }

    /// The turns that a member has in each chat and clock hour; 0 means no limit.
    pub fn turns_per_hour(&self) -> u32 {
        if self.business { 0 } else { self.value(|level| &level.limit).copied().unwrap_or_default().turns_per_hour }
    }

    /// Whose lines the agent sees.
    pub fn context(&self) -> Context {
        self.value(|level| &level.context).copied().unwrap_or_default()
    }

    /// Who may open a widget outside the chat app.
    pub fn browser(&self) -> Browser {
        let default = if self.business { Browser::Off } else { Browser::Audience };
        self.value(|level| &level.browser).copied().unwrap_or(default)
    }

    /// Extra instructions for this place.
    pub fn prompt(&self) -> Option<&'p str> {
        self.text(|level| &level.prompt)
    }

    /// Whether strangers are offered a pairing code.
    pub fn pairing(&self) -> bool {
        self.value(|level| &level.pairing) == Some(&true)
    }

    /// The text for strangers, in which `{sender_id}` is still to be filled in.
    pub fn decline(&self) -> Option<&'p str> {
        self.text(|level| &level.decline)
    }

    /// The chat's label.
    pub fn title(&self) -> Option<&'p str> {
        self.text(|level| &level.title)
    }

    /// The feature contexts that are pinned to the chat.
    pub fn contexts(&self) -> Option<&'p BTreeMap<String, String>> {
        self.value(|level| &level.contexts)
    }

    /// The budgets that cap something here. All of them have to hold.
    pub fn budgets(&self) -> impl Iterator<Item = (BudgetScope, Budget)> + use<'p> {
        let budgets = BudgetScope::ALL.iter().zip(self.budgets).filter_map(|(scope, budget)| Some((*scope, *budget?)));
        budgets.filter(|(_, budget)| !budget.is_unlimited())
    }

    /// Empty text at a later level takes back an earlier level's.
    fn text(&self, field: impl Fn(&'p Settings) -> &'p Option<Located<String>>) -> Option<&'p str> {
        self.value(field).map(String::as_str).filter(|text| !text.trim().is_empty())
    }

    /// The field `key`, as a policy writes it.
    pub(crate) fn field(&self, key: &str) -> Value {
        match key {
            "enabled" => json!(self.enabled()),
            "agent" => json!(self.agent().unwrap_or("none")),
            "members" => json!(self.members()),
            "engage" => json!(self.engage()),
            "mention_patterns" => json!(self.mention_patterns().map(Patterns::sources).unwrap_or_default()),
            "ignore_other_mentions" => json!(self.ignore_other_mentions()),
            "hear_bots" => json!(self.hear_bots()),
            "auto_thread" => json!(self.auto_thread()),
            "commands" => Command::ALL.iter().filter(|command| self.may_run(**command)).map(|c| c.as_str()).collect(),
            "capabilities" => json!(self.ceiling()),
            "review_up_to" => json!(self.review_up_to()),
            "limit" => json!(Limit { turns_per_hour: self.turns_per_hour() }),
            "context" => json!(self.context()),
            "browser" => json!(self.browser()),
            "prompt" => json!(self.prompt()),
            "pairing" => json!(self.pairing()),
            "decline" => json!(self.decline()),
            "title" => json!(self.title()),
            "contexts" => self.contexts().map_or_else(|| json!({}), |contexts| json!(contexts)),
            _ => Value::Null,
        }
    }

    /// Every field, as a policy writes them.
    pub(crate) fn to_json(self) -> Value {
        Settings::KEYS.iter().map(|key| (*key, self.field(key))).collect()
    }
}
