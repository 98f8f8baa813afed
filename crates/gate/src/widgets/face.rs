//! A widget as messages and buttons.

use postern_chat::{Button, Chunk, Tone};
use postern_policy::Platform;

use super::{Block, Content, Open, PREFIX, Table, Widget, presses::LINK_START};
use crate::{Face, Gate, LiveBot, Result};

/// After a widget's id in the outbox: the message goes to a Telegram DM, whichever chat the widget is from.
pub(super) const IN_DM: &str = ":dm";

impl Gate {
    /// The message that first shows a widget, unless it has closed meanwhile.
    pub(crate) async fn widget_face(&self, bot: &LiveBot, named: &str) -> Result<Option<Face>> {
        let id = named.strip_suffix(IN_DM).unwrap_or(named);
        let Some(open) = self.widget(&bot.row, id).await? else { return Ok(None) };
        let (text, buttons) = match &open.widget.content {
            Content::Card { pages, .. } => (card_page(&open.widget, pages, 0), buttons(&open, 0, pages.len())),
            Content::Page { .. } => {
                let buttons = match self.mini_app_button(bot, &open, id != named) {
                    Some(app) => vec![app, button(&open, "Read here", "page:0")],
                    None => vec![button(&open, "Open", "open")],
                };
                (heading(&open.widget.title), buttons)
            }
        };
        Ok(Some(Face { text, buttons, message: None }))
    }

    /// Telegram starts a Mini App only over HTTPS, and only from the bot's own DM. Elsewhere a link leads there.
    pub(super) fn mini_app_button(&self, bot: &LiveBot, open: &Open, is_in_dm: bool) -> Option<Button> {
        let url = self.widget_url(open, "/app").filter(|url| url.starts_with("https:"))?;
        let event = &open.widget.opened.event;
        let (data, tone) = match is_in_dm || (event.chat.is_none() && !event.business) {
            true => (url, Tone::App),
            false => (format!("https://t.me/{}?start={LINK_START}{}", bot.row.username, open.item.id), Tone::Link),
        };
        (bot.platform == Platform::Telegram).then(|| Button { label: "Open".to_owned(), data, tone })
    }
}

/// One message of a card, or of a page that is read in the chat. `None` past the last.
pub(super) fn page(bot: &LiveBot, open: &Open, index: usize) -> Option<(Chunk, Vec<Button>)> {
    let (chunk, count) = match &open.widget.content {
        Content::Card { pages, .. } => {
            pages.get(index)?;
            (bot.api.render(&card_page(&open.widget, pages, index)).into_iter().next()?, pages.len())
        }
        Content::Page { blocks } => {
            let parts: Vec<_> = [heading(&open.widget.title)].into_iter().chain(blocks.iter().map(written)).collect();
            let chunks = bot.api.render(&parts.join("\n\n"));
            (chunks.get(index)?.clone(), chunks.len())
        }
    };
    Some((chunk, buttons(open, index, count)))
}

pub(super) fn card_page(widget: &Widget, pages: &[String], index: usize) -> String {
    let number = if pages.len() > 1 { format!(" ({} of {})", index + 1, pages.len()) } else { String::new() };
    format!("{}{number}\n\n{}", heading(&widget.title), pages.get(index).map_or("", String::as_str))
}

fn buttons(open: &Open, index: usize, count: usize) -> Vec<Button> {
    let turns = [("Previous", index.checked_sub(1)), ("Next", Some(index + 1).filter(|next| *next < count))];
    let turns = turns.into_iter().filter_map(|(label, to)| Some(button(open, label, &format!("page:{}", to?))));
    let own = if let Content::Card { buttons, .. } = &open.widget.content { buttons.as_slice() } else { &[] };
    turns.chain(own.iter().enumerate().map(|(index, it)| button(open, &it.label, &format!("use:{index}")))).collect()
}

pub(super) fn button(open: &Open, label: &str, choice: &str) -> Button {
    Button { label: label.to_owned(), data: format!("{PREFIX}{}:{choice}", open.item.id), tone: Tone::Neutral }
}

fn written(block: &Block) -> String {
    match block {
        Block::Text { title: Some(title), text } => format!("{}\n{}", heading(title), escaped(text)),
        Block::Text { title: None, text } => escaped(text),
        Block::Table(it) => table(it),
        Block::Chart(chart) => table(&chart.table()),
        Block::Form(form) => format!("{}\nThis form can't be filled in from a message.", heading(&form.title)),
    }
}

fn table(Table { title, columns, rows }: &Table) -> String {
    fn line(cells: &[impl ToString]) -> String {
        let cells = cells.iter().map(|cell| format!(" {} |", escaped(&cell.to_string().replace(['\n', '\r'], " "))));
        format!("|{}\n", cells.collect::<String>())
    }
    let body: String = rows.iter().map(|row| line(row)).collect();
    format!("{}\n\n{}|{}\n{body}", heading(title), line(columns), "---|".repeat(columns.len()))
}

pub(super) fn heading(text: &str) -> String {
    format!("**{}**", escaped(text.trim()))
}

/// Text as Markdown that shows just that text.
pub(super) fn escaped(text: &str) -> String {
    let line = |line: &str| {
        let mut escaped = String::new();
        for (index, c) in line.trim().chars().enumerate() {
            if "\\`*_~|[]<>&".contains(c) || (index == 0 && "#-+=".contains(c)) {
                escaped.push('\\');
            }
            escaped.push(c);
        }
        escaped
    };
    text.lines().map(line).collect::<Vec<_>>().join("\n")
}
