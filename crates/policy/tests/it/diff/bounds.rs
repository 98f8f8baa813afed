use super::{checked, edited};
use crate::fixtures::{discord, policy};

fn many(count: u32, item: impl Fn(u32) -> String) -> String {
    (100..100 + count).map(item).collect::<Vec<_>>().join(", ")
}

#[test]
fn a_default_that_reaches_many_chats_is_one_sentence() {
    let chats = many(300, |n| format!("discord:guild:{n}: {{ agent: b, members: discord:role:{n} }}"));
    let found =
        edited(&discord(&format!("default: {{ limit: {{ turns_per_hour: ? }} }}, chats: {{ {chats} }}")), "5", "6");
    let [change] = found.widenings.as_slice() else { panic!("{found:#?}") };
    assert!(
        change.summary.ends_with("and 297 more places, members can now get 6 answers an hour (up from 5)."),
        "{change:#?}"
    );
    assert!(change.details[0].ends_with(", and 100 more"));
}

#[test]
fn a_long_list_is_cut_and_says_so() {
    let chats = many(60, |n| format!("discord:guild:{n}: {{ agent: b, members: [?] }}").replace('?', &format!("?{n}")));
    let found = edited(&discord(&format!("chats: {{ {chats} }}")), "discord:role:1", "discord:role:2");
    let last = found.widenings.last().unwrap();
    assert_eq!(found.widenings.len(), 31);
    assert!(last.summary.contains("opens more than is listed") && last.example.is_some());
}

#[test]
fn past_the_bound_an_edit_may_widen() {
    let capabilities = many(2000, |n| format!("own:c{n}: write"));
    let overrides = many(2000, |n| format!("{{ to: everyone, capability: own:c{n}, effect: ask }}"));
    let text = |prompt| {
        let bot = discord(&format!("dm: {{ agent: all, members: everyone, prompt: {prompt} }}"));
        policy(&format!("{bot}capabilities: {{ {capabilities} }}\noverrides: [{overrides}]"))
    };
    let found = checked(&text("old"), &text("new"));
    assert!(found.widens && !found.widenings[0].certain);
    assert_eq!(found.widenings[0].summary, "This edit may widen access: it is too large to be checked in full.");
}
