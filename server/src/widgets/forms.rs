//! A widget's forms: how one is shown, and what happens when it is sent.

use actix_web::{HttpRequest, HttpResponse};
use maud::{Markup, html};
use postern_gate::widgets::{Block, Door, Field, FieldKind, Form, LONGEST_ENTRY, Purpose, Receipt};

use super::{CLOSED, Fields, Found, entering::EXPIRED, page, shell::Outcome};
use crate::state::State;

/// A form that was just sent.
pub struct Sent {
    pub block: usize,
    pub entered: Vec<String>,
    pub receipt: Receipt,
}

/// The pass in the form says who sends it, so a cookie alone sends nothing.
pub async fn submit(
    request: &HttpRequest,
    state: &State,
    found: &Found,
    (block, proof): (&str, &str),
    fields: &Fields,
) -> Outcome<HttpResponse> {
    let block: usize = block.parse().map_err(|_| CLOSED)?;
    let Some(Block::Form(form)) = found.blocks().get(block) else { return Err(CLOSED) };
    let read = |purpose| state.gate.read_pass(&found.open, purpose, proof);
    let signed_in = found.cookie_in(request, state).map(|pass| pass.visitor.id);
    let in_browser = read(Purpose::BrowserForm).filter(|pass| Some(pass.visitor.id) == signed_in);
    let in_app = || read(Purpose::AppForm).map(|pass| (pass, Door::ChatApp));
    let (pass, door) = in_browser.map(|pass| (pass, Door::Browser)).or_else(in_app).ok_or(EXPIRED)?;
    let view = found.view(state, &pass, door).await?;

    let entry = |index| fields.get(&name_of(index)).cloned().unwrap_or_default();
    let (entered, nonce) = ((0..form.fields.len()).map(entry).collect::<Vec<_>>(), format!("{}:{block}", pass.nonce));
    let receipt = Box::pin(state.gate.take_form(&found.bot, (&found.open, view), (form, &entered), &nonce)).await?;
    Ok(page::show(state, found, (&pass, door), Some(&Sent { block, entered, receipt })))
}

pub fn show(found: &Found, (block, form): (usize, &Form), proof: &str, sent: Option<&Sent>) -> Markup {
    let kept = sent.filter(|sent| sent.receipt.is_err()).map_or(&[][..], |sent| &sent.entered);
    let widget = &found.open.widget;
    let whereto = match form.send {
        true => "Your entries are posted in the chat, with your name.",
        false if widget.private || widget.opened.event.chat.is_none() => "Your entries go to the agent.",
        false => "Your entries go to the agent, which answers in the chat for all to see.",
    };
    html! {
        @match sent.map(|sent| &sent.receipt) {
            Some(Ok(words)) => p.receipt.good role="status" { (words) },
            Some(Err(words)) => p.receipt.bad role="alert" { (words) },
            None => {},
        }
        form method="post" action={ (found.open.path()) "/forms/" (block) "#block-" (block) } autocomplete="off" {
            input type="hidden" name="proof" value=(proof);
            @for (index, it) in form.fields.iter().enumerate() {
                @let value = kept.get(index).map_or("", String::as_str);
                (field(it, (&format!("entry-{block}-{index}"), &name_of(index)), value))
            }
            div.send {
                button.button { (form.submit.as_deref().unwrap_or("Send")) }
                p { (whereto) }
            }
        }
    }
}

fn field(field: &Field, (id, name): (&str, &str), value: &str) -> Markup {
    let required = field.required;
    let label = html! {
        label for=(id) { (field.label) @if required { " " small aria-hidden="true" { "required" } } }
    };
    html! {
        @match field.kind {
            FieldKind::Checkbox => div.tick {
                input id=(id) name=(name) type="checkbox" required[required] checked[!value.is_empty()];
                (label)
            },
            FieldKind::Choice => div {
                (label)
                select id=(id) name=(name) required[required] {
                    option value="" { "Choose…" }
                    @for it in &field.options { option value=(it) selected[it == value] { (it) } }
                }
            },
            FieldKind::Paragraph => div {
                (label)
                textarea id=(id) name=(name) rows="4" dir="auto" maxlength=(LONGEST_ENTRY) required[required] {
                    (value)
                }
            },
            FieldKind::Number => div {
                (label)
                input id=(id) name=(name) type="number" step="any" value=(value) required[required];
            },
            FieldKind::Line => div {
                (label)
                input id=(id) name=(name) type="text" dir="auto" maxlength=(LONGEST_ENTRY)
                    value=(value) required[required];
            },
        }
    }
}

fn name_of(index: usize) -> String {
    format!("field-{index}")
}
