use postern_policy::{Id, Policy, yaml::MAX_BYTES};
use serde_json::json;

use crate::fixtures::{EVERYTHING, only_problem, refused};

#[track_caller]
fn reads_as_clean(text: &str) {
    assert_ne!(text, EVERYTHING);
    assert_eq!(Policy::compile(text).unwrap().document(), Policy::compile(EVERYTHING).unwrap().document());
}

#[test]
fn a_file_as_an_editor_saves_it_reads_the_same() {
    reads_as_clean(&format!("\u{feff}{}", EVERYTHING.replace('\n', "\r\n")));
    reads_as_clean(&EVERYTHING.replace('\n', "\r"));
    reads_as_clean(&EVERYTHING.replace('\n', "  \n\n"));
    reads_as_clean(EVERYTHING.trim_end());
    reads_as_clean(&format!("---\n{EVERYTHING}...\n"));
}

#[test]
fn a_value_as_a_person_types_it_reads_the_same() {
    for (clean, typed) in [
        ("tier: owner", "tier: Owner"),
        (": true", ": yes"),
        (": false", ": OFF"),
        ("discord:role:61", "Discord:Role:61"),
        ("2000000", "2_000_000"),
        ("hour: 20", "hour: '20'"),
        ("[group:maintainers]", "group:maintainers"),
        ("\"*\": {}", "\"*\":"),
        ("hear_bots: mentioned", "<<: { hear_bots: mentioned }"),
    ] {
        reads_as_clean(&EVERYTHING.replace(clean, typed));
    }
}

#[test]
fn a_date_may_be_spelled_in_any_way_that_has_one_meaning() {
    let spelled = |date: &str| EVERYTHING.replace("2027-06-01T00:00:00Z", &json!(date).to_string());
    for date in [
        "2027-06-01",
        "2027/6/1",
        "2027-06-01 00:00",
        "2027-06-01 00:00:00 UTC",
        "2027-06-01T02:00:00.000+02:00",
        "1 June 2027",
        "01-Jun-2027",
        "Jun 1, 2027",
    ] {
        reads_as_clean(&spelled(date));
    }
    for date in
        ["01/06/2027", "01-06-27", "1.6.2027", "June 2027", "2027-02-30", "2027-06-01 6:00 PM", "2027-06-01 18:00 CET"]
    {
        refused(&spelled(date), "not a date that can be read safely");
    }
}

#[test]
fn a_long_id_keeps_every_digit() {
    let policy = Policy::compile(EVERYTHING).unwrap();
    assert!(policy.is_owner(Id::DiscordUser(1300000000000000123)));
    assert!(!policy.is_owner(Id::DiscordUser(1300000000000000124)));
}

#[test]
fn json_is_read_with_tabs_and_split_characters() {
    let policy = Policy::compile("{\n\t\"version\":1,\"agents\":{\"a\":{\"prompt\":\"\\ud83d\\ude00\\/\"}}}").unwrap();
    assert_eq!(policy.agent("a").unwrap().prompt.as_deref(), Some("😀/"));
}

#[test]
fn damage_is_named_with_its_line() {
    for (rest, cause) in [
        ("dm:\n\tpairing: true", "tabs"),
        ("dm:\n  members: *", "put it in quotes"),
        ("dm:\n  members: “everyone”", "curly quote"),
        ("dm:\n  pairing:\u{a0}true", "non-breaking space"),
        ("dm:\n  members: tg:chat:–100", "typographic dash"),
        ("dm:\n  p\0", "UTF-16"),
        ("---\nversion: 1", "a second document"),
    ] {
        let problem = only_problem(&format!("version: 1\n{rest}\n"));
        assert!(problem.line == 3 && problem.to_string().contains(cause), "{rest:?}: {problem}");
    }
    refused("version:\u{a0}1\ndm: {}\n", "the line above has a non-breaking space");
}

#[test]
fn size_is_limited() {
    let padded = |bytes: usize| format!("version: 1\n#{}", "x".repeat(bytes - 12));
    assert!(Policy::compile(&padded(MAX_BYTES)).is_ok());
    refused(&padded(MAX_BYTES + 1), "larger than 4 MiB");
}

#[test]
fn nesting_is_limited() {
    let nested = |levels: usize| format!("{}{}", "[".repeat(levels), "]".repeat(levels));
    assert!(postern_policy::yaml::parse(&nested(32)).is_ok());
    for text in [nested(33), nested(200_000), "- ".repeat(200_000), "{\"a\":".repeat(200_000)] {
        refused(&text, "more than 32 levels");
    }
    refused(&format!("a: &a {}\nb: {}*a{}", nested(20), "[".repeat(20), "]".repeat(20)), "more than 32 levels");
}

#[test]
fn an_alias_bomb_is_refused() {
    let level = |n: usize| format!("l{n}: &l{n} [{}]\n", format!("*l{}, ", n - 1).repeat(9));
    refused(&format!("l0: &l0 lol\n{}", (1..20).map(level).collect::<String>()), "aliases expand");
    refused("a: &a [*a]", "its own anchor");
}

#[test]
fn the_list_of_errors_is_bounded() {
    let text = format!("version: 1\nprotected: [{}]", "x, ".repeat(20_000));
    assert_eq!(Policy::compile(&text).unwrap_err().len(), 1000);
}

#[test]
fn patterns_that_are_slow_to_compile_are_refused_beforehand() {
    let with = |patterns| format!("version: 1\ndefault: {{ mention_patterns: {patterns} }}");
    assert!(Policy::compile(&with(json!([r"\p{L}+bot", r"@[\w-]+", "[^a-z]nova"]))).is_ok());
    for class in [r"\p{Any}", r"[\S]", r"[[^a]b]", "[\u{1}-\u{10fffd}]", "[a[:^alpha:]]"] {
        refused(&with(json!(vec![class.repeat(20); 4])), "too many wide classes");
    }
}
