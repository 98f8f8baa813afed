use postern_chat::{Attachment, PlatformError};
use postern_sandbox::Say;
use postern_test_services::{Canned, Http};
use url::Url;

use crate::{
    asker::PNG,
    cdn::{self, is_discords},
    rig::{Rig, bot_at},
};

#[tokio::test]
async fn a_message_names_its_files_and_what_it_answers() {
    let rig = Rig::start().await;
    let mut feed = rig.connect().await;
    let reply_to = Some(rig.say("ben", "general", "show me"));
    assert_eq!(feed.message().await.reply_to, None);
    let say = Say { reply_to: reply_to.clone(), ..Say::new("cleo", "general", "here") };
    rig.world.say_with(say.attach("a.png", "image/png", PNG)).unwrap();
    let message = feed.message().await;
    let file = &message.attachments[0];
    assert_eq!((message.reply_to, file.name.as_str(), file.media_type.as_str()), (reply_to, "a.png", "image/png"));
    assert_eq!(rig.bot.download(file, PNG.len()).await.unwrap(), PNG);
    assert!(matches!(rig.bot.download(file, PNG.len() - 1).await, Err(PlatformError::Refused(_))));
}

#[tokio::test]
async fn a_download_carries_no_token_and_stays_on_its_origin() {
    let other = Http::start([Canned::new(200, "other")]);
    let server = Http::start([Canned::new(302, "").header("location", &other.url())]);
    for source in [server.url(), other.url()] {
        let file = Attachment { name: "a".into(), media_type: String::new(), source };
        assert!(matches!(bot_at(&server.url()).download(&file, 100).await, Err(PlatformError::Refused(_))));
    }
    assert!(other.requests().is_empty() && !server.requests()[0].headers.contains_key("authorization"));
}

#[test]
fn only_the_cdn_and_the_configured_origin_are_discords() {
    let api = Url::parse("https://api.example").unwrap();
    for (url, expected) in [
        ("https://cdn.discordapp.com/attachments/1/2/a.png?ex=1", true),
        ("https://media.discordapp.net/a.png", true),
        ("https://api.example/a.png", true),
        ("http://cdn.discordapp.com/a.png", false),
        ("https://cdn.discordapp.com:8443/a.png", false),
        ("https://cdn.discordapp.com.example/a.png", false),
        ("https://cdn.discordapp.com@other.example/a.png", false),
        ("https://user@cdn.discordapp.com/a.png", false),
        ("https://api.example:8443/a.png", false),
        ("blob:https://cdn.discordapp.com/a", false),
    ] {
        assert_eq!(is_discords(&Url::parse(url).unwrap(), &api), expected, "{url}");
    }
}

#[test]
fn avatars_come_from_discords_cdn_unless_the_api_is_a_stand_in() {
    let beside = |api: &str| cdn::beside(&api.parse().unwrap());
    assert_eq!(beside(postern_discord::DEFAULT_ORIGIN), "https://cdn.discordapp.com");
    assert_eq!(beside("http://127.0.0.1:8090/"), "http://127.0.0.1:8090");
}
