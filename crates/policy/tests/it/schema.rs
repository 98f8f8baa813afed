//! The schema is written out for its descriptions. The reader lists the keys and words that it takes whenever it
//! meets an unknown one, and these tests hold the two together through that.

use std::collections::BTreeSet;

use postern_policy::{
    Policy, SCHEMA,
    yaml::{self, Node},
};
use serde_json::{Value, json};

use crate::fixtures::EVERYTHING;

const UNKNOWN: &str = "zzzzzzzzzzzz";

fn to_json(node: &Node) -> Value {
    match &node.value {
        yaml::Value::Scalar { text, .. } => serde_json::from_str(text).unwrap_or_else(|_| json!(text)),
        yaml::Value::List { items, .. } => items.iter().map(to_json).collect(),
        yaml::Value::Map { entries, .. } => {
            entries.iter().map(|(key, item)| (key.text().unwrap(), to_json(item))).collect()
        }
    }
}

fn schema() -> Value {
    serde_json::from_str(SCHEMA).unwrap()
}

fn sample() -> Value {
    to_json(&yaml::parse(EVERYTHING).unwrap())
}

fn changed(pointer: &str, change: impl FnOnce(&mut Value)) -> Value {
    let mut policy = sample();
    change(policy.pointer_mut(pointer).unwrap());
    policy
}

/// Each value of the sample, by its pointer, with the part of the schema that describes it.
fn described<'s>(root: &'s Value, mut part: &'s Value, value: &Value, pointer: String) -> Vec<(String, &'s Value)> {
    loop {
        part = match (part["$ref"].as_str(), part["anyOf"].as_array()) {
            (Some(reference), _) => root.pointer(reference.trim_start_matches('#')).unwrap(),
            (_, Some(choices)) => &choices[usize::from(!value.is_array())],
            _ => break,
        };
    }
    let field = |key: &str| part["properties"].get(key).unwrap_or(&part["additionalProperties"]);
    let fields = value.as_object().into_iter().flatten().map(|(key, value)| (key.clone(), field(key), value));
    let items =
        value.as_array().into_iter().flatten().enumerate().map(|(at, item)| (at.to_string(), &part["items"], item));
    let below =
        fields.chain(items).flat_map(|(key, part, value)| described(root, part, value, format!("{pointer}/{key}")));
    below.chain([(pointer.clone(), part)]).collect()
}

/// What the reader offers in place of the one unknown word in `policy`.
fn offered(policy: &Value) -> BTreeSet<String> {
    let help = Policy::compile(&policy.to_string()).unwrap_err().remove(0).help.unwrap();
    help.strip_prefix("use one of ").expect(&help).split(", ").map(|word| word.trim_matches('`').to_owned()).collect()
}

fn is_read(policy: &Value) -> bool {
    Policy::compile(&policy.to_string()).is_ok()
}

fn closed_blocks(value: &Value) -> usize {
    let children = value.as_object().into_iter().flat_map(|fields| fields.values()).map(closed_blocks);
    children.sum::<usize>() + usize::from(value["additionalProperties"] == false)
}

#[test]
fn every_block_has_the_keys_that_the_reader_takes() {
    let schema = schema();
    let mut blocks = described(&schema, &schema, &sample(), String::new());
    blocks.retain(|(_, part)| part["additionalProperties"] == false);
    for (pointer, part) in &blocks {
        let keys = part["properties"].as_object().unwrap().keys().cloned().collect();
        assert_eq!(offered(&changed(pointer, |block| block[UNKNOWN] = json!(true))), keys, "{pointer}");
    }
    let distinct: BTreeSet<_> = blocks.iter().map(|(_, part)| std::ptr::from_ref(*part)).collect();
    assert_eq!(distinct.len(), closed_blocks(&schema), "the sample lacks a kind of block");
}

#[test]
fn every_choice_has_the_words_that_the_reader_takes() {
    let schema = schema();
    for (pointer, part) in described(&schema, &schema, &sample(), String::new()) {
        let Some(words) = part["enum"].as_array() else { continue };
        let mut taken = offered(&changed(&pointer, |word| *word = json!(UNKNOWN)));
        // Some words are refused where they stand, as `owner` is in a hook. Another platform would need other ids.
        taken
            .retain(|word| pointer.ends_with("/platform") || is_read(&changed(&pointer, |value| *value = json!(word))));
        assert_eq!(taken, words.iter().filter_map(Value::as_str).map(str::to_owned).collect(), "{pointer}");
    }
}

#[test]
fn both_require_the_same_keys() {
    let (schema, sample) = (schema(), sample());
    let validator = jsonschema::validator_for(&schema).unwrap();
    assert_eq!(validator.iter_errors(&sample).map(|error| error.to_string()).collect::<Vec<_>>(), [""; 0]);
    // A schema cannot see that something else refers to what these declare.
    let declaring = ["groups", "capabilities", "agents", "bots", "match_names"];
    for (pointer, part) in described(&schema, &schema, &sample, String::new()) {
        let keys = part["properties"].as_object().into_iter().flat_map(|fields| fields.keys());
        for key in keys.filter(|key| !declaring.contains(&key.as_str())) {
            let policy = changed(&pointer, |block| _ = block.as_object_mut().unwrap().remove(key));
            assert_eq!(validator.is_valid(&policy), is_read(&policy), "{pointer}/{key}");
        }
    }
}

#[test]
fn both_take_the_same_ids() {
    let (schema, sample) = (schema(), sample());
    let validator = jsonschema::validator_for(&schema).unwrap();
    let is_id =
        |pointer: &str| sample.pointer(pointer).unwrap().as_str().is_some_and(|text| text.starts_with("discord:"));
    for (pointer, _) in described(&schema, &schema, &sample, String::new()).iter().filter(|(pointer, _)| is_id(pointer))
    {
        for id in ["discord:user:7", "discord:role:7", "discord:guild:7", "discord:channel:7", "tg:chat:7", "@kim", "7"]
        {
            let policy = changed(pointer, |value| *value = json!(id));
            assert_eq!(validator.is_valid(&policy), is_read(&policy), "{pointer}: {id}");
        }
    }
}

#[test]
fn its_defaults_are_the_engines() {
    let event = crate::fixtures::event("tg:user:3", "");
    let rule = Policy::empty().explain(&event, crate::fixtures::now()).rule;
    let schema = schema();
    for (key, value) in rule.as_object().unwrap() {
        assert_eq!(
            schema["$defs"][format!("field.{key}")].as_object().unwrap().get("default").unwrap_or(value),
            value,
            "{key}"
        );
    }
}
