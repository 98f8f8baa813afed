//! The commands that people send a bot.

use postern_sandbox::Script;

use crate::rig::Site;

#[tokio::test]
async fn commands_follow_the_policy() {
    let site = Site::local().await;
    let postern = site.start("serve").await;
    let tenant = site.tenant("commands", &postern).await.ready().await;
    let (dm, ben) = ("telegram-dm-ben", tenant.world.person("ben").unwrap().telegram_id);

    let help = tenant.ask("ben", dm, "/start").await;
    assert!(help.contains("/whoami") && !help.contains("/clear"), "{help}");
    assert_eq!(tenant.ask("ben", dm, "/whoami").await, format!("You are {ben}. Your tier here is member."));
    assert_eq!(tenant.ask("ben", dm, "/clear").await, "That command is not open to you here.");

    tenant.ask("ben", dm, "remember this").await;
    tenant.ask("ben", dm, "/new").await;
    assert!(tenant.ask("ben", dm, "what did I say").await.contains("Nothing, so far."));
    assert!(tenant.ask("ben", "group", "/talk@demo_bot about cats").await.contains("about cats"));
}

#[tokio::test]
async fn a_command_passes_a_slow_turn() {
    let site = Site::local().await;
    let postern = site.start("serve").await;
    let tenant = site.tenant("passing", &postern).await.ready().await;
    tenant.world.script(Script { hold: true, ..Script::default() });
    tenant.decision_on("ben", "group", "@demo_bot slow").await;
    assert!(tenant.ask("ben", "group", "/whoami@demo_bot").await.contains("member"));
    tenant.world.release();
    tenant.reply_with("group", "slow").await;
}
