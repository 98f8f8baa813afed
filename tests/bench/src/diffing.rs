//! How long it takes to compile a large policy before and after a one-line edit, and to compare the two.

use std::hint::black_box;

use anyhow::{Result, ensure};
use chrono::DateTime;
use postern_policy::{Diff, diff};

use crate::{
    tenant::{Tenant, channel, compile, role, user},
    timing::medians,
};

const ROUNDS: usize = 3;

/// Policies of 10,000 entries.
fn shapes() -> [(&'static str, Tenant); 6] {
    let (few, rest) = (Tenant::even(50), 9_960);
    [
        ("even", Tenant::even(10_000)),
        ("people", Tenant { people: rest, ..few }),
        ("group", Tenant { group_members: rest, ..few }),
        ("chats", Tenant { chats: rest, ..few }),
        ("channels", Tenant { channels: rest, ..few }),
        ("grants", Tenant { grants: rest, ..few }),
    ]
}

/// Each edit's name, the text that it replaces, the new text, and whether it widens.
fn edits() -> [(&'static str, String, String, bool); 8] {
    [
        ("raise the default limit", "turns_per_hour: 20".into(), "turns_per_hour: 25".into(), true),
        ("engage always by default", "engage: addressed".into(), "engage: always".into(), true),
        ("lower the default ceiling", "[messages:*]".into(), "[messages:read]".into(), false),
        ("open a chat to everyone", role(3).to_string(), "everyone".into(), true),
        ("add to a group", "  staff:".into(), format!("  staff:\n    - {}", user(1 << 31)), true),
        ("close a channel", format!("{}: {{", channel(3)), format!("{}: {{ enabled: false ", channel(3)), false),
        ("block a member", "tier: member".into(), "tier: blocked".into(), false),
        ("weaken a grant", "mode: auto".into(), "mode: ask".into(), false),
    ]
}

fn compile_and_diff(old: &str, new: &str) -> Result<Diff> {
    Ok(diff(&compile(old)?, &compile(new)?, DateTime::UNIX_EPOCH))
}

/// Measures and prints. Fails if a comparison is wrong or unsure.
pub fn report() -> Result<()> {
    let tenants = shapes().map(|(_, tenant)| tenant.yaml());
    print!("Compiling both policies and comparing them, 10,000 entries, median in ms\n{:<26}", "mostly:");
    println!("{}", shapes().map(|(name, _)| format!("{name:>9}")).concat());
    for (name, from, to, widens) in edits() {
        print!("{name:<26}");
        for old in &tenants {
            let new = old.replacen(&from, &to, 1);
            let found = compile_and_diff(old, &new)?;
            let is_exact = found.widenings.iter().chain(&found.narrowings).all(|change| change.certain);
            ensure!(found.widens == widens && found != Diff::default() && is_exact, "`{name}` gave {found:?}");
            let [time] = medians(ROUNDS, [&|| drop(black_box(compile_and_diff(old, &new)))]);
            print!("{:>9}", time.as_millis());
        }
        println!();
    }
    Ok(())
}
