//! The tenant that is open, and what all of its pages share.

mod live;
mod only;
mod outline;

use std::time::Duration;

use leptos::prelude::*;
pub use only::{AdminsOnly, Only};
pub use outline::Outline;
use postern_api::engine::Id;
use postern_api::{Bot, PolicyText, Provider, Role, TenantClient};

use crate::remote::{Answer, Api, Remote};
use crate::session::Session;
use crate::ui::first;

const MOST_COUNTED: u32 = 20;

/// The open tenant.
#[derive(Clone, Copy)]
pub struct Tenant {
    pub api: Api<TenantClient>,
    pub bots: Remote<Vec<Bot>>,
    pub providers: Remote<Vec<Provider>>,
    pub policy: Remote<PolicyText>,
    pub outline: Remote<Outline>,
    /// Fires when there are new decisions or incidents.
    pub activity: Trigger,
    /// Fires when a task or an approval has changed.
    pub tasks: Trigger,
    /// Whether live events are arriving.
    pub live: RwSignal<bool>,
    membership: Memo<Option<postern_api::Tenant>>,
    pending_approvals: Remote<Option<String>>,
}

impl Tenant {
    /// The tenant of the page being rendered.
    pub fn current() -> Self {
        expect_context()
    }

    /// Loads the tenant with this id, and follows its events.
    pub fn open(id: String) -> Self {
        let session: Session = expect_context();
        let api = Api::new(expect_context::<Api>().client().tenant(&id));
        let membership = Memo::new(move |_| session.me.get()?.tenants.into_iter().find(|tenant| tenant.id == id));
        let tasks = Trigger::new();
        let pending_approvals = Remote::new(move || {
            tasks.track();
            let is_admin = membership.read().as_ref().is_some_and(|tenant| tenant.role == Role::Admin);
            api.call(async move |api| if is_admin { count_pending(&api).await } else { Ok(None) })
        });
        let tenant = Self {
            api,
            // A connection's latency and revision change with no event.
            bots: Remote::new(move || api.call(async |api| api.bots().await)).polled(Duration::from_secs(5)),
            providers: Remote::new(move || api.call(async |api| api.providers().await)),
            policy: Remote::new(move || api.call(async |api| api.policy().await)),
            outline: Remote::new(move || api.call(async |api| Outline::load(&api).await)),
            activity: Trigger::new(),
            live: RwSignal::new(false),
            tasks,
            membership,
            pending_approvals,
        };
        live::follow(tenant);
        tenant
    }

    /// The address of one of its pages: `page` is empty, or starts with a slash.
    pub fn path(self, page: &str) -> String {
        format!("/t/{}{page}", self.api.client().id())
    }

    /// The address of the picture of a person, guild or group.
    pub fn picture(self, id: Id) -> Option<String> {
        let has_one = id.is_user() || matches!(id, Id::DiscordGuild(_) | Id::TelegramChat(_));
        has_one.then(|| self.api.client().avatar_url(id))
    }

    /// Its name.
    pub fn name(self) -> String {
        self.membership.read().as_ref().map(|tenant| tenant.name.clone()).unwrap_or_default()
    }

    /// The person's role in it.
    pub fn role(self) -> Role {
        self.membership.read().as_ref().map_or(Role::Viewer, |tenant| tenant.role)
    }

    /// Whether the person may make the changes that `role` may. The server checks again.
    pub fn allows(self, role: Role) -> bool {
        self.role() >= role && !self.is_suspended()
    }

    /// Whether staff have stopped it.
    pub fn is_suspended(self) -> bool {
        self.membership.read().as_ref().is_some_and(|tenant| tenant.suspended)
    }

    /// How many approvals wait, such as `3` or `20+`, if any do and the person may know.
    pub fn pending_approvals(self) -> Option<String> {
        self.pending_approvals.get().flatten()
    }

    /// Its bots, for a menu.
    pub fn bot_options(self) -> Signal<Vec<(String, String)>> {
        Signal::derive(move || self.bots.get().into_iter().flatten().map(|bot| (bot.name.clone(), bot.name)).collect())
    }

    /// The first bot that is `wanted`.
    pub fn find_bot(self, wanted: impl Fn(&Bot) -> bool) -> Option<Bot> {
        self.bots.with(|bots| bots.iter().find(|bot| wanted(bot)).cloned())?
    }
}

async fn count_pending(api: &TenantClient) -> Answer<Option<String>> {
    let page = api.approvals(true, &first(MOST_COUNTED)).await?;
    let more = if page.next.is_some() { "+" } else { "" };
    Ok((!page.items.is_empty()).then(|| format!("{}{more}", page.items.len())))
}
