//! People who keep writing to the bots.

use std::time::Duration;

use rand::{SeedableRng, rngs::StdRng, seq::IndexedRandom};
use tokio::{task::JoinHandle, time::sleep};

use super::checker::{ADMITTED, REFUSED};
use crate::rig::Tenant;

/// Each tenant hears this often. Telegram lets a bot answer a group only twenty times a minute.
const PACE: Duration = Duration::from_millis(150);

const ADMITTED_PEOPLE: [(&str, &str); 8] = [
    ("ada", "discord-dm-ada"),
    ("ben", "discord-dm-ben"),
    ("ada", "general"),
    ("ben", "general"),
    ("ben", "ideas"),
    ("ada", "telegram-dm-ada"),
    ("ben", "telegram-dm-ben"),
    ("ben", "group"),
];
const STRANGERS: [(&str, &str); 2] = [("cleo", "general"), ("eve", "telegram-dm-eve")];

pub struct Traffic(JoinHandle<()>);

impl Traffic {
    pub async fn start(tenants: &[&Tenant], seed: u64) -> Self {
        // Discord has no way to list DMs, so only one that was used before can be caught up on.
        for tenant in tenants {
            for (person, place) in ADMITTED_PEOPLE {
                tenant.ask(person, place, "@demo_bot hello").await;
            }
        }
        let worlds: Vec<_> = tenants.iter().map(|tenant| tenant.world.clone()).collect();
        let writers =
            [ADMITTED_PEOPLE.map(|writer| (writer, ADMITTED)).as_slice(), &STRANGERS.map(|writer| (writer, REFUSED))]
                .concat();
        Self(tokio::spawn(async move {
            let mut dice = StdRng::seed_from_u64(seed);
            for number in 1_u64.. {
                for world in &worlds {
                    let ((person, place), tag) = writers.choose(&mut dice).unwrap();
                    world.say(person, place, &format!("@demo_bot {tag}{number}")).unwrap();
                }
                sleep(PACE).await;
            }
        }))
    }

    pub fn stop(self) {
        assert!(!self.0.is_finished(), "the traffic ended early");
        self.0.abort();
    }
}
