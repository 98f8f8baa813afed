//! A widget's blocks as HTML. The templates escape every value, so text stays text.

use actix_web::{HttpResponse, http::StatusCode};
use maud::{Markup, html};
use postern_gate::widgets::{Block, Cell, Door, Pass, Purpose, Table};

use super::{
    Found, chart,
    forms::{self, Sent},
    shell,
};
use crate::state::State;

/// Call it only with leave to view.
pub fn show(state: &State, found: &Found, (pass, door): (&Pass, Door), sent: Option<&Sent>) -> HttpResponse {
    let purpose = if door == Door::Browser { Purpose::BrowserForm } else { Purpose::AppForm };
    let (widget, proof) = (&found.open.widget, state.gate.sign_pass(&found.open, purpose, &pass.again()));
    let chat = widget.opened.event.chat.as_ref().map(|chat| chat.name.as_str()).filter(|name| !name.is_empty());
    let body = html! {
        header {
            p { "@" (found.bot.row.username) @if let Some(chat) = chat { " in " bdi { (chat) } } }
            h1 dir="auto" { (widget.title) }
        }
        main {
            @for (index, block) in found.blocks().iter().enumerate() {
                section.prose[matches!(block, Block::Text { .. })] id={ "block-" (index) } {
                    @if let Some(title) = title_of(block) { h2 dir="auto" { (title) } }
                    @match block {
                        Block::Text { text, .. } => {
                            @for paragraph in text.split("\n\n").filter(|it| !it.trim().is_empty()) {
                                p dir="auto" { (paragraph.trim()) }
                            }
                        },
                        Block::Table(it) => (table(it)),
                        Block::Chart(it) => {
                            (chart::draw(it))
                            details { summary { "Show as a table" } (table(&it.table())) }
                        },
                        Block::Form(form) => {
                            (forms::show(found, (index, form), &proof, sent.filter(|sent| sent.block == index)))
                        },
                    }
                }
            }
        }
        footer {
            p { "Shown to " bdi { (pass.visitor.name) } ". An AI agent wrote this page: never enter a password in it." }
        }
    };
    let is_refused = sent.is_some_and(|sent| sent.receipt.is_err());
    shell::respond(
        if is_refused { StatusCode::UNPROCESSABLE_ENTITY } else { StatusCode::OK },
        &widget.title,
        &body,
        false,
    )
}

fn title_of(block: &Block) -> Option<&str> {
    match block {
        Block::Text { title, .. } => title.as_deref(),
        Block::Table(table) => Some(&table.title),
        Block::Chart(chart) => Some(&chart.title),
        Block::Form(form) => Some(&form.title),
    }
}

fn table(Table { title, columns, rows }: &Table) -> Markup {
    let is_numeric = |column: usize| rows.iter().any(|row| matches!(row.get(column), Some(Cell::Number(_))));
    let numeric: Vec<_> = (0..columns.len()).map(is_numeric).collect();
    html! {
        // A keyboard can scroll only what it can focus.
        div.scroll role="group" aria-label=(title) tabindex="0" {
            table {
                thead {
                    tr {
                        @for (name, numeric) in columns.iter().zip(&numeric) {
                            th.number[*numeric] scope="col" { (name) }
                        }
                    }
                }
                tbody {
                    @for row in rows {
                        tr {
                            @for (cell, numeric) in row.iter().zip(&numeric) {
                                td.number[*numeric] { (cell.to_string()) }
                            }
                        }
                    }
                }
            }
        }
    }
}
