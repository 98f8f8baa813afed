use postern_policy::{
    edit::{Edit, apply},
    yaml::{self, Node},
};
use proptest::{
    prelude::*,
    sample::{Index, select},
    test_runner::RngSeed,
};
use serde_json::{Value, json};

/// Every comment starts with `#c`.
const MIXED: &str = r#"#c1 héllo
version: 1   #c2
people:   #c3
    tg:user:1: { tier: owner, note: "a # b" }   #c4

    #c5
    'tg:user:2':
        tier: member #c6
          #c7
agents:
    a:
        prompt: |  #c8
            one # two
            three
        #c9
        capabilities: [x, y,
            z] #c10
    b: {}
    c:
grants:
- to: x #c11
  in: [ #c12
      p, #c13
      { q: 1, r: [] },
    ]
#c14
- { to: y, #c15
    mode: ask }
-   - deep
    - er #c16
#c17
"#;
const JSON: &str = "{\n \"a\": {\"b\": [1, 2], \"c\": {}},\n \"d\": [\n  {\n   \"e\": null\n  },\n  \"f\"\n ]\n}\n";

fn texts() -> impl Strategy<Value = String> {
    (select(vec![MIXED, JSON]), any::<[bool; 3]>()).prop_map(|(text, [crlf, mark, cut])| {
        let text = if cut { text.trim_end() } else { text };
        format!("{}{}", if mark { "\u{feff}" } else { "" }, text.replace('\n', if crlf { "\r\n" } else { "\n" }))
    })
}

fn values() -> impl Strategy<Value = Value> {
    let text = || prop_oneof!["[a-z]{1,3}", "[ab :,#'\"\\[{*&|>\n\t\\\\-]{0,6}", "(?s).{0,4}"];
    let leaf = prop_oneof![text().prop_map(Value::from), any::<i64>().prop_map(Value::from), Just(json!(true))];
    leaf.prop_recursive(3, 12, 3, move |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..3).prop_map(Value::from),
            prop::collection::vec((text(), inner), 0..3).prop_map(Value::from_iter),
        ]
    })
}

fn children(node: &Node) -> Vec<(String, &Node)> {
    let fields = node.entries().into_iter().flatten().map(|(key, value)| (key.text().unwrap().to_owned(), value));
    fields.chain(node.items().into_iter().flatten().enumerate().map(|(at, item)| (at.to_string(), item))).collect()
}

/// The path of every value and of one new entry in every collection.
fn paths(node: &Node, path: &[String], found: &mut Vec<Vec<String>>) {
    let children = children(node);
    if node.text().is_none() || node.is_null() {
        found.push([path, &[children.len().to_string()]].concat());
    }
    for (key, child) in children {
        found.push([path, &[key]].concat());
        paths(child, &found.last().unwrap().clone(), found);
    }
}

/// Each scalar outside `except`, as it is written.
fn scalars<'a>(text: &'a str, node: &Node, except: Option<&[String]>) -> Vec<&'a str> {
    match except {
        Some([]) => Vec::new(),
        _ if node.text().is_some() => text.get(node.span.clone()).unwrap().lines().collect(),
        _ => children(node)
            .into_iter()
            .flat_map(|(key, child)| scalars(text, child, except.filter(|path| path[0] == key).map(|path| &path[1..])))
            .collect(),
    }
}

fn comments(text: &str) -> Vec<&str> {
    text.lines().filter_map(|line| line.find("#c").and_then(|at| line.get(at..))).collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1500, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn an_edit_keeps_comments_and_what_it_does_not_touch(
        text in texts(), place: Index, value in prop::option::weighted(0.7, values()),
    ) {
        let tree = yaml::parse(&text).unwrap();
        let mut found = Vec::new();
        paths(&tree, &[], &mut found);
        let path = place.get(&found).clone();
        let edit = match value {
            Some(value) => Edit::Set { path: path.clone(), value },
            None => Edit::Unset { path: path.clone() },
        };
        let edited = apply(&text, &[edit]).unwrap();

        prop_assert_eq!(comments(&edited), comments(&text));
        let mut rest = edited.as_str();
        for scalar in scalars(&text, &tree, Some(&path)).into_iter().filter(|scalar| *scalar != "null") {
            rest = rest.split_once(scalar).unwrap_or_else(|| panic!("{scalar:?} is gone from {edited}")).1;
        }
        if let Some((key, _)) = tree.entries().unwrap().iter().find(|(key, _)| key.text() == Some(&path[0])) {
            let above = text.get(..key.span.start).unwrap().trim_end().trim_end_matches(',');
            prop_assert!(edited.starts_with(above));
        }
        prop_assert_eq!(edited.contains("\r\n"), text.contains("\r\n"));
        prop_assert!(!text.contains('\r') || !edited.replace("\r\n", "").contains('\n'));
        prop_assert_eq!(edited.ends_with('\n'), text.ends_with('\n'));
        if !text.contains('#') {
            prop_assert!(serde_json::from_str::<Value>(edited.trim_start_matches('\u{feff}')).is_ok(), "{}", edited);
        }
    }

    #[test]
    fn adding_a_field_and_removing_it_restores_every_byte(text in texts(), place: Index, value in values()) {
        let tree = yaml::parse(&text).unwrap();
        let mut found = Vec::new();
        paths(&tree, &[], &mut found);
        let find = |path: &[String]| {
            path.iter().try_fold(&tree, |node, key| Some(children(node).into_iter().find(|(name, _)| name == key)?.1))
        };
        found.retain(|path| find(path).is_none() && path.last().unwrap() != "0");
        let path = place.get(&found).clone();
        prop_assert_eq!(apply(&text, &[Edit::Set { path: path.clone(), value }, Edit::Unset { path }]).unwrap(), text);
    }
}
