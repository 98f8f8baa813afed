use leptos::prelude::*;
use postern_api::engine::Platform;
use postern_api::{Bot, DecisionFilter, LoggedDecision, Sandbox, TranscriptLine, Utterance};

use crate::remote::{Remote, Task};
use crate::tenant::Tenant;
use crate::ui::first;

/// One platform of the demo world: who speaks, and where.
#[derive(Clone, Copy)]
pub struct Stage {
    pub world: StoredValue<Sandbox>,
    pub platform: Platform,
    /// The sandbox's bot on this platform, once it is connected.
    pub bot: Signal<Option<Bot>>,
    /// That bot's latest decisions.
    pub decisions: Remote<Vec<LoggedDecision>>,
    pub person: RwSignal<String>,
    /// A channel, thread, group or topic; empty for the person's DM.
    pub shared_place: RwSignal<String>,
    /// The id of the newest message in the place.
    pub last_message: RwSignal<Option<String>>,
    /// Fires when something was said or pressed on this page.
    pub spoken: Trigger,
    tenant: Tenant,
}

impl Stage {
    /// Starts in the first person's DM.
    pub fn new(world: Sandbox, platform: Platform) -> Self {
        let tenant = Tenant::current();
        let bot = Signal::derive(move || tenant.find_bot(|bot| bot.sandbox && bot.platform == platform));
        let name = Memo::new(move |_| bot.get().map(|bot| bot.name));
        let decisions = Remote::new(move || {
            tenant.activity.track();
            let filter = DecisionFilter { bot: name.get(), ..Default::default() };
            tenant.api.call(async move |api| match filter.bot {
                Some(_) => Ok(api.decisions(&filter, &first(200)).await?.items),
                None => Ok(Vec::new()),
            })
        });
        let person = RwSignal::new(world.people.first().map(|person| person.name.clone()).unwrap_or_default());
        let (shared_place, last_message, spoken) = (RwSignal::default(), RwSignal::default(), Trigger::new());
        Self {
            world: StoredValue::new(world),
            platform,
            bot,
            decisions,
            person,
            shared_place,
            last_message,
            spoken,
            tenant,
        }
    }

    /// The name of the place in view.
    pub fn place(self) -> String {
        let dm = || format!("{}-dm-{}", self.platform.as_str(), self.person.get());
        Some(self.shared_place.get()).filter(|place| !place.is_empty()).unwrap_or_else(dm)
    }

    /// Whether the person is one of those who can write in the place.
    pub fn may_write(self) -> bool {
        let world = self.world.read_value();
        let place = world.places.iter().find(|place| place.name == *self.shared_place.read());
        place.is_none_or(|place| place.people.contains(&self.person.read()))
    }

    /// Has the person say something in the place.
    pub fn say(self, task: Task, text: String, then: impl FnOnce() + 'static) {
        let utterance = Utterance { person: self.person.get(), place: self.place(), text, reply_to: None };
        task.run(self.tenant.api.call(async move |api| api.say(&utterance).await), move |()| {
            self.spoken.notify();
            then();
        });
    }

    /// What was decided about a person's message.
    pub fn decision_on(self, line: &TranscriptLine) -> Option<LoggedDecision> {
        let world = self.world.read_value();
        let person = world.people.iter().find(|person| person.name == line.from)?;
        let sent = |decision: &&LoggedDecision| {
            !decision.press
                && decision.message_id == line.id
                && [person.discord_id, person.telegram_id].contains(&decision.sender)
        };
        self.decisions.with(|decisions| decisions.iter().find(sent).cloned())?
    }
}
