use leptos::prelude::*;
use postern_api::engine::who::Access;
use postern_api::engine::{Capability, Level, Verdict};
use postern_api::{MatrixPlace, MatrixQuery};

use crate::policy::draft::{BasisSelect, basis};
use crate::policy::form::path;
use crate::policy::{Drafted, Drafter, Names};
use crate::query::Query;
use crate::remote::Remote;
use crate::tenant::Tenant;
use crate::ui::{Badge, Empty, Filter, Glyph, Loaded, PageTurner, Pager, Table, Tone};
use crate::words;

const COLUMNS: &[&str] = &["Who", "Agent", "Commands", "Reading", "Changes", "Destructive"];
const VERDICTS: [(Verdict, &str, Tone); 3] = [
    (Verdict::Allow, "at once", Tone::Good),
    (Verdict::Ask, "after asking", Tone::Accent),
    (Verdict::Review, "via an owner", Tone::Warn),
];

/// Who can do what, in every place that the policy names.
#[component]
pub fn Matrix() -> impl IntoView {
    let (tenant, query, work) = (Tenant::current(), Query::current(), basis());
    let asked = Memo::new(move |_| MatrixQuery { draft: work.get(), bot: query.get("bot") });
    view! {
        <div class="inline-form filters">
            <Filter label="Bot" key="bot" all="All bots" options=tenant.bot_options() />
            <BasisSelect />
        </div>
        <Drafted>{move || view! { <Places asked=asked.get() /> }}</Drafted>
    }
}

#[component]
fn Places(asked: MatrixQuery) -> impl IntoView {
    let (tenant, draft, names, pager) = (Tenant::current(), Drafter::current(), Names::current(), Pager::new(20));
    let places = Remote::new(move || {
        let (asked, paging) = (asked.clone(), pager.paging());
        tenant.api.call(async move |api| api.matrix(&asked, &paging).await)
    });
    let rows = move |MatrixPlace { place, admissions }| {
        let [bot, chat, channel] =
            [&place.bot, &place.chat, &place.channel].map(|key| key.as_deref().unwrap_or_default());
        let mut title = match chat {
            "" => "Direct messages".to_owned(),
            "*" => "Every other chat".to_owned(),
            chat => names.of(chat),
        };
        match channel {
            "" => {}
            "*" => title += " › every other channel",
            channel => title += &format!(" › {}", names.of(channel)),
        }
        let href = crate::chats::place_address(tenant, bot, chat, channel);
        let note = if admissions.admitted.is_empty() {
            Some("Nobody is admitted here.")
        } else {
            admissions.truncated.then_some("There are more than can be listed here.")
        };
        view! {
            <tr class="place"><th colspan="6" scope="colgroup"><a href=href>{title}</a> " · " {bot.to_owned()}</th></tr>
            {admissions.admitted.into_iter().map(|access| row(access, draft, names)).collect_view()}
            {note.map(|note| view! { <tr><td colspan="6" class="small">{note}</td></tr> })}
        }
    };
    view! {
        <section class="card matrix" aria-label="Access matrix">
            <Loaded remote=places let:page>
                {match page.items.is_empty() {
                    true => view! { <Empty glyph=Glyph::PEOPLE title="The policy names no bot" text="Until it does, nobody is admitted anywhere." /> }.into_any(),
                    false => view! { <Table columns=COLUMNS>{move || page.items.iter().cloned().map(rows).collect_view()}</Table> }.into_any(),
                }}
                <PageTurner pager next=page.next />
            </Loaded>
        </section>
    }
}

fn row(access: Access, draft: Drafter, names: Names) -> AnyView {
    let is_of = |name: &str, level: Level| match Capability::built_in(name) {
        Some(capability) => capability.level == level,
        None => draft.at(&path(&[], &["capabilities", name])) == level.as_str(),
    };
    let tools = [Level::Read, Level::Write, Level::Destructive].map(|level| {
        let groups = VERDICTS.into_iter().filter_map(|(verdict, words, tone)| {
            let held = access.capabilities.iter().filter(|(name, own)| **own == verdict && is_of(name, level));
            tally(held.map(|(name, _)| name.clone()).collect(), words, tone)
        });
        cell(groups.collect())
    });
    let commands = tally(access.commands.iter().map(|command| format!("/{command}")).collect(), "", Tone::Neutral);
    let sender = access.example.sender.id.to_string();
    let (who, id) = match access.who.strip_prefix(&sender) {
        Some(rest) if rest.is_empty() || rest.ends_with(')') => (names.of(&sender), Some(format!(" · {sender}"))),
        _ => (names.put_into(&access.who).replace('`', ""), None),
    };
    view! {
        <tr>
            <td class="roomy">
                <bdi>{who}</bdi><span class="small line"><span>{words::label(access.tier.as_str())}</span>{id}</span>
            </td>
            <td>{access.agent.unwrap_or_else(|| "None".into())}</td>
            {cell(Vec::from_iter(commands))}
            {tools}
        </tr>
    }
    .into_any()
}

fn cell(tallies: Vec<AnyView>) -> AnyView {
    view! { <td>{tallies.is_empty().then(|| view! { <span class="small">"None"</span> })}{tallies}</td> }.into_any()
}

/// How many there are, which opens to say which.
fn tally(items: Vec<String>, words: &str, tone: Tone) -> Option<AnyView> {
    let text = format!("{} {words}", items.len());
    let items: Vec<_> = items.into_iter().map(|item| view! { <code class="line">{item}</code> }).collect();
    (!items.is_empty()).then(|| view! { <details><summary><Badge text tone /></summary>{items}</details> }.into_any())
}
