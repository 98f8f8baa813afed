use postern_policy::edit::EditError;
use serde_json::json;

use super::{becomes, edit, set, unset};

#[test]
fn a_replaced_value_keeps_its_place_and_its_comment() {
    becomes("é:   old   # ünï\nb: 'it''s'  # two\n", set("é", json!("new")), "é:   new   # ünï\nb: 'it''s'  # two\n");
    becomes("# ü\nb: 'it''s # x'  # two\n", set("b", json!(2)), "# ü\nb: 2  # two\n");
    becomes("\"a\": { \"b\": \"c\" }\n", set("a.b", json!("d")), "\"a\": { \"b\": d }\n");
}

#[test]
fn empty_parents_grow_into_blocks() {
    for empty in [" {}", "", " null", " ~"] {
        becomes(&format!("a:{empty}  # all\nz: 1\n"), set("a.b.c", json!(1)), "a:  # all\n  b:\n    c: 1\nz: 1\n");
    }
    becomes("a: {}\n  # like so\n\nz: 1\n", set("a.b", json!(1)), "a:\n  # like so\n  b: 1\n\nz: 1\n");
}

#[test]
fn new_lines_follow_the_files_habits() {
    becomes("a:\n    b: 1\n", set("c.d", json!(2)), "a:\n    b: 1\nc:\n    d: 2\n");
    becomes("a:\n- 1\n", set("b", json!([{"c": 1, "d": 2}])), "a:\n- 1\nb:\n- c: 1\n  d: 2\n");
    becomes("a:\n  b: { c: 1 }\n", set("a.d", json!({"c": 2})), "a:\n  b: { c: 1 }\n  d: { c: 2 }\n");
    becomes("\u{feff}a: 1 # one\r\nb: 2", set("c.d", json!(3)), "\u{feff}a: 1 # one\r\nb: 2\r\nc:\r\n  d: 3");
}

#[test]
fn a_new_field_goes_before_the_comment_on_the_next_section() {
    becomes("a:\n  b: 1\n\n# next\nz: 1\n", set("a.c", json!(2)), "a:\n  b: 1\n  c: 2\n\n# next\nz: 1\n");
}

#[test]
fn text_of_several_lines_is_a_block() {
    becomes("a: x # why\nz: 1\n", set("a", json!("one\n\n# two\n")), "a: | # why\n  one\n\n  # two\nz: 1\n");
    becomes("a: > # why\n  one\n  # two\n\nz: 1\n", set("a", json!("x")), "a: x # why\n\nz: 1\n");
    becomes("a: |\n  one\n", set("b", json!(1)), "a: |\n  one\nb: 1\n");
    becomes("a: x\n    # deep\n", set("a", json!("one\ntwo")), "a: \"one\\ntwo\"\n    # deep\n");
}

#[test]
fn text_that_looks_like_yaml_is_quoted() {
    for text in ["yes", "007", "a: b", "a #b", "*", "- a", "", " a", "2027-01-01", "{a}", "!a", "null"] {
        becomes("a: 1\n", set("a", json!(text)), &format!("a: \"{text}\"\n"));
    }
    becomes("a: [b]\n", set("a.1", json!("c, d")), "a: [b, \"c, d\"]\n");
}

#[test]
fn removing_keeps_the_comments_of_what_goes() {
    becomes("a:\n  b: 1 # one\n  # two\n  c: 2\nz: 1\n", unset("a"), "# one\n# two\nz: 1\n");
    becomes("a: # all\n  b: 1 # one\nz: 1\n", unset("a.b"), "a: {} # all\n# one\nz: 1\n");
    becomes("a:\n  - b: 1\n    c: 2\n", unset("a.0.b"), "a:\n  - c: 2\n");
}

#[test]
fn a_comment_stays_with_its_list_item() {
    becomes("a:\n  - b # B\n  - c # C\n", set("a", json!(["c", "d"])), "a:\n  # B\n  - c # C\n  - d\n");
}

#[test]
fn commas_and_spaces_between_brackets_stay_tidy() {
    let text = "a: { b: 1, c: 2, d: 3 } # end\n";
    becomes(text, unset("a.b"), "a: { c: 2, d: 3 } # end\n");
    becomes(text, unset("a.c"), "a: { b: 1, d: 3 } # end\n");
    becomes(text, unset("a.d"), "a: { b: 1, c: 2 } # end\n");
    becomes(text, set("a.e", json!(["f"])), "a: { b: 1, c: 2, d: 3, e: [f] } # end\n");
    becomes(text, set("a", json!({"e": 4})), "a: { e: 4 } # end\n");
    becomes("a: [b, c]\n", set("a", json!(["z", "b", "x", "c"])), "a: [z, b, x, c]\n");
    becomes("a: [\n  b, # B\n  c # C\n ]\n", set("a.2", json!("d")), "a: [\n  b, # B\n  c, # C\n  d\n ]\n");
}

#[test]
fn json_stays_json() {
    let text = "{\n\t\"a\": {},\n\t\"b\": 1\n}\n";
    becomes(text, set("a.c", json!(["d"])), "{\n\t\"a\": {\n\t\t\"c\": [\n\t\t\t\"d\"\n\t\t]\n\t},\n\t\"b\": 1\n}\n");
    becomes(text, set("c", json!("d")), "{\n\t\"a\": {},\n\t\"b\": 1,\n\t\"c\": \"d\"\n}\n");
    becomes(text, unset("b"), "{\n\t\"a\": {}\n}\n");
    becomes("{\"a\":1}", set("b", json!("c")), "{\"a\":1, \"b\": \"c\"}");
}

#[test]
fn a_long_number_keeps_its_digits() {
    becomes("a: 1300000000000000123\nb: 1\n", set("b", json!(2)), "a: 1300000000000000123\nb: 2\n");
}

#[test]
fn an_edit_that_an_anchor_would_spread_is_refused() {
    let text = "a: &both\n  b: 1\nc: *both\n";
    assert_eq!(edit(text, set("a.b", json!(2))), Err(EditError::Shared("a.b".into())));
    assert_eq!(edit(text, unset("a")), Err(EditError::Shared("a".into())));
    becomes(text, set("c.b", json!(2)), "a: &both\n  b: 1\nc:\n  b: 2\n");
    becomes(
        "a: &x { b: 1 }\nc:\n  <<: *x\n  d: 1\n",
        set("c.b", json!(2)),
        "a: &x { b: 1 }\nc:\n  <<: *x\n  d: 1\n  b: 2\n",
    );
}

#[test]
fn bad_paths_and_texts_are_refused_by_name() {
    let refusal = |text, edits| edit(text, edits).unwrap_err().to_string();
    assert_eq!(refusal("a: 1\n", set("a.b", json!(1))), "`a` is a single value, so it has no fields");
    assert_eq!(refusal("a: [b]\n", set("a.5", json!(1))), "the policy has no `a.5`");
    assert_eq!(refusal("a: 1\n", json!({"op": "unset", "path": []})), "a path needs from 1 to 32 keys");
    assert_eq!(refusal("a: 1\n", json!(vec![unset("b"); 101])), "at most 100 edits can be made at once");
    assert!(refusal("a: [\n", unset("a")).starts_with("the policy cannot be read: "));
    let deep = (0..40).fold(json!(1), |value, _| json!([value]));
    assert!(refusal("a: 1\n", set("a", deep)).contains("32 levels"));
}
