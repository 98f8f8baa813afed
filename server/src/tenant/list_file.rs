//! Reads a list from a CSV file, as people and spreadsheets save it.

use std::collections::BTreeMap;

use chrono::{DateTime, NaiveDate, NaiveDateTime, NaiveTime, Utc};
use csv::{ReaderBuilder, StringRecord, Trim};
use postern_policy::{Id, Platform};

use crate::download::EXACT_DIGITS;

/// Headings in lower case, with only their letters. Of several in one file, the earliest here counts.
const ID_HEADINGS: [&str; 10] =
    ["discordid", "discorduserid", "telegramid", "telegramuserid", "userid", "memberid", "id", "ids", "member", "user"];
const EXPIRY_HEADINGS: [&str; 7] =
    ["expiresat", "expires", "expiry", "expirydate", "expiration", "until", "validuntil"];
/// How far down a header is looked for, past titles.
const HEADER_WITHIN: usize = 10;

/// Which rows and columns hold the entries.
struct Layout {
    first_row: usize,
    id: usize,
    expiry: Option<usize>,
}

/// Each id with its expiry, or the first thing that is wrong. Bare numbers are users of `platform`.
pub fn read(file: &[u8], platform: Option<Platform>) -> Result<BTreeMap<String, Option<i64>>, String> {
    let text = encoding_rs::UTF_8.decode(file).0.replace("\r\n", "\n").replace('\r', "\n");
    let rows = rows(&text)?;
    let layout = layout(&rows)?;
    let (mut members, mut long_numbers, mut round_ones) = (BTreeMap::new(), 0, Vec::new());
    for row in rows.iter().skip(layout.first_row) {
        let line = row.position().map_or(0, csv::Position::line);
        let on_its_line = |cause| format!("line {line}: {cause}");
        let written = unwrapped(row.get(layout.id).unwrap_or_default());
        let id = id(written, platform).map_err(on_its_line)?;
        let expiry = layout.expiry.and_then(|column| row.get(column)).filter(|cell| !cell.is_empty());
        let expires_at = expiry.map(expiry_of).transpose().map_err(on_its_line)?;
        if members.insert(id.to_string(), expires_at).is_some_and(|before| before != expires_at) {
            return Err(on_its_line(format!("`{id}` is there twice, with two expiries")));
        }
        if let Some(tail) = written.get(EXACT_DIGITS..).filter(|tail| tail.len() > 1 && is_number(written)) {
            long_numbers += 1;
            round_ones.extend(tail.bytes().all(|digit| digit == b'0').then(|| on_its_line(rounded(written))));
        }
    }
    // A few real ids end in zeros too.
    match round_ones.first() {
        Some(refusal) if round_ones.len() * 10 > long_numbers => Err(refusal.clone()),
        _ if members.is_empty() => Err("the file holds no ids".to_owned()),
        _ => Ok(members),
    }
}

pub fn check_sender(id: Id) -> Result<Id, String> {
    let sends = matches!(id, Id::DiscordUser(_) | Id::TelegramUser(_) | Id::TelegramChat(_));
    sends.then_some(id).ok_or_else(|| format!("a list holds senders, and `{id}` can't send a message"))
}

/// The rows that are not empty, split at the delimiter that gives the most of them more than one cell.
fn rows(text: &str) -> Result<Vec<StringRecord>, String> {
    let split = |delimiter| {
        let mut reader = ReaderBuilder::new();
        reader.has_headers(false).flexible(true).trim(Trim::All).delimiter(delimiter);
        reader.from_reader(text.as_bytes()).into_records()
    };
    let divided = |&delimiter: &u8| split(delimiter).flatten().take(100).filter(|row| row.len() > 1).count();
    let rows = split([b',', b'|', b';', b'\t'].into_iter().max_by_key(divided).unwrap_or(b','));
    let mut rows: Vec<_> = rows.collect::<Result<_, _>>().map_err(|cause| cause.to_string())?;
    rows.retain(|row| row.iter().any(|cell| !cell.is_empty()));
    Ok(rows)
}

fn layout(rows: &[StringRecord]) -> Result<Layout, String> {
    let column = |row: &StringRecord, headings: &[&str]| {
        let letters = |cell: &str| cell.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "");
        headings.iter().find_map(|heading| row.iter().position(|cell| letters(cell) == *heading))
    };
    let is_typed = |cell: &str| unwrapped(cell).parse::<Id>().is_ok();
    let header = rows.iter().take(HEADER_WITHIN).take_while(|row| !row.iter().any(is_typed)).zip(1..).find_map(
        |(row, first_row)| {
            Some(Layout { first_row, id: column(row, &ID_HEADINGS)?, expiry: column(row, &EXPIRY_HEADINGS) })
        },
    );
    if let Some(layout) = header {
        return Ok(layout);
    }
    let first_row =
        usize::from(rows.first().is_some_and(|row| !row.as_slice().contains(|letter: char| letter.is_ascii_digit())));
    let cells = rows.get(first_row).into_iter().flatten().enumerate().filter(|(_, cell)| !cell.is_empty());
    let with_digits: Vec<_> = cells
        .filter(|(_, cell)| is_typed(cell) || unwrapped(cell).starts_with(|letter: char| letter.is_ascii_digit()))
        .collect();
    match with_digits.as_slice() {
        [] => Ok(Layout { first_row, id: 0, expiry: None }),
        [(id, _)] => Ok(Layout { first_row, id: *id, expiry: None }),
        _ => Err("more than one column could matter; add a header that names them `id` and `expires_at`".to_owned()),
    }
}

/// Without the marks by which people keep a spreadsheet from treating an id as a number.
fn unwrapped(cell: &str) -> &str {
    cell.trim_matches(|letter: char| "='\"\u{feff}\u{200b}".contains(letter) || letter.is_whitespace())
}

fn id(written: &str, platform: Option<Platform>) -> Result<Id, String> {
    let shown: String = written.chars().take(60).collect();
    match (written.parse::<u64>(), platform) {
        (Ok(number), Some(Platform::Discord)) => Ok(Id::DiscordUser(number)),
        (Ok(number), Some(Platform::Telegram)) => Ok(Id::TelegramUser(number)),
        (Ok(_), None) => Err(format!("`{shown}` could be a Discord or a Telegram user; choose the `platform`")),
        _ if written.is_empty() => Err("the id is missing".to_owned()),
        _ if written.contains(['e', 'E']) && written.replace(',', ".").parse::<f64>().is_ok() => Err(rounded(&shown)),
        _ => match written.to_lowercase().parse() {
            Ok(id) => check_sender(id),
            Err(_) => Err(format!("`{shown}` is not an id like `discord:user:123`, `tg:user:123` or `123`")),
        },
    }
}

fn is_number(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

fn rounded(written: &str) -> String {
    format!(
        "`{written}` looks rounded by a spreadsheet; make the column text and paste the ids again, or write `discord:user:` before them"
    )
}

/// A time with no zone is UTC's.
fn expiry_of(cell: &str) -> Result<i64, String> {
    let written = cell.replacen(' ', "T", 1).replace('/', "-");
    let without_zone = || {
        let timed = ["%Y-%m-%dT%H:%M:%S%.f", "%Y-%m-%dT%H:%M"]
            .iter()
            .find_map(|form| NaiveDateTime::parse_from_str(&written, form).ok());
        timed.or_else(|| Some(written.parse::<NaiveDate>().ok()?.and_time(NaiveTime::MIN))).map(|time| time.and_utc())
    };
    let starts_with_year = written.get(..4).is_some_and(is_number);
    let shown: String = cell.chars().take(60).collect();
    match written.parse::<DateTime<Utc>>().ok().or_else(without_zone).filter(|_| starts_with_year) {
        Some(time) if time > Utc::now() => Ok(time.timestamp_millis()),
        Some(_) => Err(format!("the expiry `{shown}` lies in the past")),
        None => Err(format!("the expiry `{shown}` must be written year first, like `2027-06-01`")),
    }
}
