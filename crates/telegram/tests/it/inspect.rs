use std::sync::Arc;

use postern_chat::{PlatformError, SetupError};
use postern_cluster::LocalCluster;
use postern_policy::LookUp;
use postern_sandbox::{BotSettings, Standing};

use crate::{adapter, rig::Rig};

#[tokio::test]
async fn a_ready_bot_has_no_findings_even_if_its_token_was_pasted_with_a_line_end() {
    let rig = Rig::start().await;
    let inspection = rig.inspect(&format!(" {}\n", rig.token())).await.unwrap();
    assert_eq!(inspection.identity.id.to_string(), rig.world.bot("telegram").unwrap().id);
    assert_eq!(inspection.invite_url, "https://t.me/demo_bot?startgroup=true");
    assert_eq!((inspection.hears_everything, inspection.findings), (true, vec![]));
}

#[tokio::test]
async fn a_leftover_webhook_and_privacy_mode_are_named() {
    let rig = Rig::start().await;
    let foreign_webhook = Some("https://old.example/their-secret".into());
    rig.configure(BotSettings { privacy_mode: Some(true), foreign_webhook, ..Default::default() });
    let inspection = rig.inspect(&rig.token()).await.unwrap();
    let [webhook, privacy] = &inspection.findings[..] else { panic!("{inspection:?}") };
    assert_eq!(webhook.message, "Telegram sends this bot's messages to a webhook at old.example.");
    assert!(privacy.fix.contains("/setprivacy") && !inspection.hears_everything);
}

#[tokio::test]
async fn a_wrong_token_is_refused_whatever_its_shape() {
    let rig = Rig::start().await;
    for token in ["123:wrong", "no token/../at all?", ""] {
        assert_eq!(rig.inspect(token).await.unwrap_err(), PlatformError::BadToken, "{token}");
    }
}

#[test]
fn only_an_origin_is_accepted() {
    for address in ["http://127.0.0.1/api", "http://127.0.0.1/?a", "http://me@127.0.0.1", "ftp://127.0.0.1"] {
        assert_eq!(adapter(address, Arc::new(LocalCluster::new())).err(), Some(SetupError::NotAnOrigin));
    }
}

#[tokio::test]
async fn membership_and_standing_are_looked_up_afresh() {
    let rig = Rig::start().await;
    let member_of = LookUp::MemberOf(rig.chat("group"));
    let is_member = async |name| rig.bot.look_up(&member_of, rig.person(name)).await.unwrap();
    assert!(is_member("cleo").await && !is_member("eve").await);
    rig.world.set_member("group", "cleo", Standing::Restricted, "ada").unwrap();
    assert!(is_member("cleo").await);
    rig.world.set_member("group", "cleo", Standing::Kicked, "ada").unwrap();
    assert!(!is_member("cleo").await);
    assert!(!rig.bot.look_up(&member_of, rig.chat("group")).await.unwrap());
    assert_eq!(rig.bot.sender_status(rig.chat("group"), rig.person("ben")).await.unwrap(), "administrator");
}
