//! What one policy gives to one bot's events.

use std::{collections::BTreeMap, sync::LazyLock};

use super::{Unknowns, hooks::View, ladder::Ladder, routes::ChosenAgent, senders::Senders, verdict::Verdicts};
use crate::{
    Document, Platform, Rule, Tier,
    diff::logic::{Bit, Choice},
    document::{Bot, Browser, Command, Context, Engage, HearBots, Hooks, Patterns, SenderHook, Settings, UnknownChats},
};

/// Stands in for a bot that a policy does not name.
static CLOSED_BOT: LazyLock<Bot> = LazyLock::new(|| Bot {
    platform: Platform::Discord,
    agent: None,
    gates: Default::default(),
    default: Settings::default(),
    dm: Settings::default(),
    chats: Default::default(),
    routes: Vec::new(),
    hooks: Hooks::default(),
    budget: Default::default(),
    unknown_chats: UnknownChats::Ignore,
    approvals_chat: None,
    native_commands: false,
    match_names: false,
});

/// One side of an edit.
pub struct Side<'a> {
    pub names_the_bot: bool,
    pub is_owner: Bit,
    pub is_member: Bit,
    /// `people` blocks the sender.
    pub is_blocked: Bit,
    pub is_blocked_by_hook: Bit,
    /// The place is open, and no hook has failed.
    pub is_heard: Bit,
    /// The sender is admitted, with an agent.
    pub is_served: Bit,
    /// A message gets an answer, limits aside.
    pub is_answered: Bit,
    pub is_unlisted_channel: Bit,
    pub agent: ChosenAgent<'a>,
    pub verdicts: Verdicts<'a>,
    /// In these three, no limit is the highest number.
    pub turns: Choice<u64>,
    pub daily_budget: Choice<u64>,
    pub monthly_budget: Choice<u64>,
    pub context: Choice<Context>,
    pub browser: Choice<Browser>,
    pub contexts: Choice<Option<&'a BTreeMap<String, String>>>,
    event: &'a Unknowns<'a>,
    /// An owner's `access`, `why` or press works.
    owner_repairs: Bit,
    owner_commands: Bit,
    commands: Choice<&'a [Command]>,
    sender_hooks: Vec<(Bit, &'a SenderHook)>,
}

impl<'a> Side<'a> {
    pub fn new(event: &'a Unknowns<'a>, document: &'a Document) -> Self {
        let (circuit, engine) = (event.circuit, Rule::default());
        let named = document.bots.get(event.bot);
        let bot = named.map_or(&*CLOSED_BOT, |bot| &bot.value);
        let senders = Senders::new(event, document);
        let [is_blocked, is_stranger, is_listed, is_owner] =
            [Tier::Blocked, Tier::Stranger, Tier::Member, Tier::Owner].map(|tier| senders.is_listed_as(tier));
        let tier = |member| {
            Choice::fixed(Tier::Stranger)
                .unless(circuit, [(member, Tier::Member)])
                .unless(circuit, [(is_owner, Tier::Owner)])
        };

        let mut ladder = Ladder::new(event, document, bot);
        let view = View { event, ladder: &ladder, tier: tier(is_listed), sender_hooks: &[] };
        let (chat_hooks, chat_hook_fails) = view.first_true(&bot.hooks.chat, |hook| &hook.when);
        ladder.add_hooks(chat_hooks.into_iter().map(|(bit, hook)| (bit, &hook.set)).collect());
        let hear_bots = ladder.field(engine.hear_bots(), |level| level.hear_bots.as_deref().copied());
        let is_unheard_bot = circuit.all([event.is_bot, hear_bots.is(circuit, |hear| hear == HearBots::Never)]);
        let is_noticed = circuit.all([named.is_some().into(), !is_blocked, !is_unheard_bot]);
        let is_open = circuit.all([is_noticed, ladder.is_enabled(), !ladder.is_unlisted_channel]);

        let members = ladder.field(None, |level| level.members.as_deref().map(Some));
        let matches = circuit.all([!is_stranger, circuit.any([event.business, senders.match_chosen(&members)])]);
        let view = View { event, ladder: &ladder, tier: tier(matches), sender_hooks: &[] };
        let (mut sender_hooks, sender_hook_fails) = view.first_true(&bot.hooks.sender, |hook| &hook.when);
        sender_hooks.iter_mut().for_each(|(bit, _)| *bit = circuit.all([*bit, !is_owner]));
        let hooked_tier =
            tier(matches).unless(circuit, sender_hooks.iter().filter_map(|(bit, hook)| Some((*bit, hook.tier?))));
        let has_entry = circuit.any([!event.in_chat, ladder.has_entry]);
        let is_heard = circuit.all([is_open, has_entry, !chat_hook_fails, circuit.any([is_owner, !sender_hook_fails])]);
        let is_member = circuit.all([is_heard, hooked_tier.is(circuit, |tier| tier == Tier::Member)]);

        let agent = ChosenAgent::new(event, bot, &ladder, &senders);
        let is_served = circuit.all([is_heard, circuit.any([is_owner, is_member]), agent.exists()]);
        let view = View { event, ladder: &ladder, tier: tier(Bit::TRUE), sender_hooks: &sender_hooks };
        let is_answered = circuit.all([is_served, engages(&view, bot, &hear_bots)]);

        let commands = ladder.field(Command::DEFAULT, |level| level.commands.as_deref().map(Vec::as_slice));
        let replaced = sender_hooks.iter().filter_map(|(bit, hook)| Some((*bit, hook.commands.as_deref()?)));
        let turns = |per_hour: u32| if per_hour == 0 { u64::MAX } else { per_hour.into() };
        let browser = Choice::fixed(engine.browser()).unless(circuit, [(event.business, Browser::Off)]);
        Self {
            is_blocked_by_hook: circuit.all([is_heard, hooked_tier.is(circuit, |tier| tier == Tier::Blocked)]),
            names_the_bot: named.is_some(),
            is_unlisted_channel: ladder.is_unlisted_channel,
            verdicts: Verdicts::new(&view, (document, bot), &senders, &agent, is_served),
            turns: ladder
                .field(turns(engine.turns_per_hour()), |level| level.limit.map(|limit| turns(limit.turns_per_hour)))
                .unless(circuit, [(event.business, u64::MAX)]),
            daily_budget: ladder.budget(|budget| budget.tokens_per_day),
            monthly_budget: ladder.budget(|budget| budget.tokens_per_month),
            context: ladder.field(engine.context(), |level| level.context.as_deref().copied()),
            browser: ladder.field_over(browser, |level| level.browser.as_deref().copied()),
            contexts: ladder.field(None, |level| level.contexts.as_deref().map(Some)),
            owner_repairs: circuit.all([is_owner, is_noticed]),
            owner_commands: circuit.all([is_owner, is_open]),
            commands: commands.unless(circuit, [(event.business, &[][..])]).unless(circuit, replaced),
            is_owner,
            is_member,
            is_blocked,
            is_heard,
            is_served,
            is_answered,
            agent,
            event,
            sender_hooks,
        }
    }

    pub fn may_press(&self) -> Bit {
        self.event.circuit.any([self.owner_repairs, self.is_served])
    }

    pub fn may_run(&self, command: Command) -> Bit {
        if command.is_for_owners_only() {
            return self.owner_repairs;
        }
        let circuit = self.event.circuit;
        let added =
            self.sender_hooks.iter().filter(|(_, hook)| hook.add_commands.contains(&command)).map(|(bit, _)| *bit);
        let is_open = circuit.any(added.chain([self.commands.is(circuit, |commands| commands.contains(&command))]));
        circuit.any([self.owner_commands, circuit.all([self.is_served, is_open])])
    }
}

/// Whether the bot takes up a message from someone whom it serves.
fn engages(view: &View<'_, '_>, bot: &Bot, hear_bots: &Choice<HearBots>) -> Bit {
    let View { event, ladder, .. } = view;
    let circuit = event.circuit;
    let patterns = ladder.field(&[][..], |level| level.mention_patterns.as_deref().map(Patterns::sources));
    let matches_pattern = circuit.any(patterns.cases().map(|(sources, here)| {
        circuit.all([here, circuit.any(sources.iter().map(|source| event.patterns.is(source.clone())))])
    }));
    let mentioned = circuit.any([event.mentions_bot, matches_pattern]);
    let needs_mention = hear_bots.is(circuit, |hear| hear == HearBots::Mentioned);
    let is_unheard_bot = circuit.all([event.is_bot, needs_mention, event.in_chat, !mentioned]);

    let addressed = circuit.any([!event.in_chat, event.replies_to_bot, mentioned]);
    let in_own_thread = circuit.all([ladder.is_on(|level| level.auto_thread), event.in_own_thread]);
    let engage = ladder.field(Rule::default().engage(), |level| level.engage.as_deref().copied());
    let [always, when_addressed] = [Engage::Always, Engage::Addressed].map(|mode| engage.is(circuit, |it| it == mode));
    let engaged = circuit.any([always, circuit.all([when_addressed, circuit.any([addressed, in_own_thread])])]);
    let skipped = circuit.all([event.mentions_others, ladder.is_on(|level| level.ignore_other_mentions), !addressed]);
    let (hooks, _) = view.first_true(&bot.hooks.engage, |hook| &hook.when);
    let hooks = hooks.into_iter().map(|(bit, hook)| (bit, hook.engage.into()));
    circuit.all([!is_unheard_bot, circuit.first(hooks, circuit.all([engaged, !skipped]))])
}
