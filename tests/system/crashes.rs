//! `kill -9` of `postern serve`.

use std::time::Duration;

use postern_sandbox::{Effect, Event, Fault, Script, Target};
use rand::{RngExt, SeedableRng, rngs::StdRng};
use tokio::time::sleep;

use crate::{
    chaos::{checker, traffic::Traffic},
    rig::{BOTS, Site, until},
};

#[tokio::test]
async fn a_crash_at_any_moment_loses_no_message() {
    let site = Site::local().await;
    let mut postern = site.start("serve").await;
    let tenant = site.tenant("crashing", &postern).await.ready().await;
    let traffic = Traffic::start(&[&tenant], 1).await;
    let mut dice = StdRng::seed_from_u64(1);
    for _ in 0..4 {
        let before = tenant.count(|event| matches!(event, Event::Stored { .. }));
        until(async || tenant.count(|event| matches!(event, Event::Stored { .. })), |stored| *stored > before).await;
        sleep(Duration::from_millis(dice.random_range(0..400))).await;
        drop(postern);
        postern = site.start("serve").await;
    }
    traffic.stop();

    let faults = async || checker::messages(&tenant.world.record());
    until(faults, Vec::is_empty).await;
    assert_eq!(tenant.identifies(), 1);
}

#[tokio::test]
async fn a_crash_while_the_model_works_still_gives_one_answer() {
    let site = Site::local().await;
    let postern = site.start("serve").await;
    let tenant = site.tenant("thinking", &postern).await.ready().await;
    tenant.world.script(Script { hold: true, ..Script::default() });
    for bot in BOTS {
        tenant.world.say("ada", &format!("{bot}-dm-ada"), "before").unwrap();
    }
    until(async || tenant.count(|event| matches!(event, Event::Typing { .. })), |typing| *typing >= 2).await;
    drop(postern);
    tenant.world.release();

    let _postern = site.start("serve").await;
    for dm in BOTS.map(|bot| format!("{bot}-dm-ada")) {
        tenant.reply_with(&dm, "before").await;
        assert!(tenant.ask("ada", &dm, "after").await.contains("I can see 2 earlier messages"));
        assert_eq!(tenant.replies(&dm).len(), 2);
    }
}

#[tokio::test]
async fn a_crash_after_the_platform_took_a_reply_starts_no_second_turn() {
    let site = Site::local().await;
    let postern = site.start("serve").await;
    let tenant = site.tenant("sending", &postern).await.ready().await;
    for bot in BOTS {
        tenant.world.inject(Fault::new(Target::Send, Effect::Delay(60_000)).bot(bot).times(1)).unwrap();
        tenant.ask("ada", &format!("{bot}-dm-ada"), &format!("sent on {bot}")).await;
    }
    drop(postern);

    let _postern = site.start("serve").await;
    for bot in BOTS {
        tenant.world.say("ada", &format!("{bot}-dm-ada"), "after").unwrap();
        tenant.reply_with(&format!("{bot}-dm-ada"), "after").await;
        assert_eq!(tenant.turns_on(&format!("sent on {bot}")), 1);
    }
    assert_eq!(tenant.replies("discord-dm-ada").len(), 2);
    let marked: Vec<_> =
        tenant.replies("telegram-dm-ada").iter().map(|reply| reply.contains("possible repeat")).collect();
    assert_eq!(marked, [false, true, false]);
}
