//! What the manual promises a new user.

use std::fs;

use crate::rig::postern;

/// The text of each `yaml` block of a page.
fn yaml_blocks(page: &str) -> Vec<String> {
    let text = fs::read_to_string(format!("{}/../../docs/{page}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    text.split("```yaml\n").skip(1).map(|rest| rest.split_once("```").unwrap().0.to_owned()).collect()
}

#[test]
fn every_recipe_is_a_sound_policy_with_tests_that_pass() {
    let (recipes, folder) = (yaml_blocks("recipes.md"), tempfile::tempdir().unwrap());
    assert!(recipes.len() > 5);
    let file = folder.path().join("policy.yaml");
    for policy in recipes.iter().chain(yaml_blocks("policy.md").first()) {
        assert!(policy.contains("\ntests:\n"), "{policy}");
        fs::write(&file, policy).unwrap();
        let output = postern().args(["policy", "check", "--json"]).arg(&file).output().unwrap();
        let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
        assert!(output.status.success(), "{policy}\n{report:#}");
        assert!(!recipes.contains(policy) || report["warnings"] == serde_json::json!([]), "{policy}\n{report:#}");
    }
}

#[test]
fn each_shell_gets_completions_and_an_unknown_one_a_list() {
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        let output = postern().args(["completions", shell]).output().unwrap();
        let script = String::from_utf8(output.stdout).unwrap();
        assert!(output.status.success() && script.contains("restore") && script.contains("data-dir"), "{shell}");
    }
    let refused = postern().args(["completions", "csh"]).output().unwrap();
    assert!(refused.status.code() == Some(2) && String::from_utf8(refused.stderr).unwrap().contains("bash"));
}
