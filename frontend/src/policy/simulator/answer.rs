use leptos::prelude::*;
use postern_api::engine::edit::Edit;
use postern_api::engine::{Decision, Event, Outcome, Step, Verdict};
use postern_api::{Role, TrialResult};
use serde_json::Value;

use crate::outcome::OutcomeBadge;
use crate::policy::draft::basis;
use crate::policy::form::{path, put, write};
use crate::policy::parts::tests::who_and_where;
use crate::policy::{Drafter, Names};
use crate::remote::{Remote, Task};
use crate::tenant::{Only, Tenant};
use crate::ui::{Button, Failure, Glyph, Loaded, Notice, Prose, Toaster, Tone};

/// What becomes of `event`. An answer to a look-up goes into `tree`, which the event was made from.
#[component]
pub fn Answer(event: Event, tree: RwSignal<Value>) -> impl IntoView {
    let (tenant, draft, names, work) = (Tenant::current(), Drafter::current(), Names::current(), basis());
    let (toaster, task, is_kept) = (expect_context::<Toaster>(), Task::new(), RwSignal::new(false));
    let result = Remote::new(move || {
        let (work, event) = (work.get(), event.clone());
        tenant.api.call(async move |api| api.simulate(&work, event).await)
    });
    let keep = move || {
        let Some(TrialResult { keep_as_test: Edit::Set { mut value, .. }, decision, .. }) = result.get() else {
            return;
        };
        let name = format!("{}: {}", who_and_where(names, &value), headline(&decision).to_lowercase());
        put(&mut value, &path(&[], &["name"]), name.into());
        // The answer may be about the policy in force, while the draft has more tests than that.
        let count = draft.at(&path(&[], &["tests"])).as_array().map_or(0, Vec::len);
        draft.add(task, vec![write(path(&[], &["tests", &count.to_string()]), value)], move || {
            is_kept.set(true);
            toaster.show("The test is in your draft");
        });
    };
    let look_up = move |selector: String| {
        let (text, selector) = (format!("{}: are they among these?", names.of(&selector)), StoredValue::new(selector));
        let say = move |holds: bool| {
            put(&mut tree.write(), &path(&[], &["value", "event", "facts", &selector.read_value()]), holds.into());
        };
        view! {
            <Notice tone=Tone::Accent>
                <p>{text} " Only the platform knows, so it counts as a failed look-up."</p>
                <div class="cluster"><Button label="Yes" on_press=move || say(true) /><Button label="No" on_press=move || say(false) /></div>
            </Notice>
        }
    };
    let step = move |Step { text, level, line }| {
        let line = line.map(|line| format!(" · line {line}"));
        view! { <li><p>{move || view! { <Prose text=names.put_into(&text) /> }}</p><p class="small">{level}{line}</p></li> }
    };
    view! {
        <Loaded remote=result let:result>
            <div class="card-body stack">
                <div class="cluster" role="status">
                    <h3 class="grow headline">{headline(&result.decision)}</h3>
                    <OutcomeBadge name=result.decision.outcome.to_string() />
                </div>
                {result.unanswered.into_iter().map(look_up).collect_view()}
                <ol class="trace" aria-label="Trace">{result.decision.trace.into_iter().map(step).collect_view()}</ol>
                <Failure task />
                <Only role=Role::Editor>
                    <div class="cluster"><Button label="Keep as a test" glyph=Glyph::CHECK task disabled=is_kept on_press=keep /></div>
                </Only>
            </div>
        </Loaded>
    }
}

fn headline(decision: &Decision) -> String {
    let outcome = match decision.outcome {
        Outcome::Answer => format!("The agent {} answers", decision.agent.as_deref().unwrap_or_default()),
        Outcome::Command => "The command runs".into(),
        Outcome::Ignore => "The bot stays silent".into(),
        Outcome::Pair => "They are offered pairing".into(),
        Outcome::Decline => "They are declined".into(),
        Outcome::Refuse => "The command is refused".into(),
        Outcome::Limited => "A limit stops it".into(),
    };
    outcome
        + match decision.call {
            None => "",
            Some(Verdict::Deny) => ", and the tool is denied",
            Some(Verdict::Review) => ", and the tool waits for an owner",
            Some(Verdict::Ask) => ", and asks before it uses the tool",
            Some(Verdict::Allow) => ", and may use the tool",
        }
}
