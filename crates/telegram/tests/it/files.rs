use postern_chat::{Attachment, PlatformError};
use postern_policy::Id;
use postern_sandbox::Say;
use postern_test_services::{Canned, Http};
use serde_json::json;

use crate::{
    canned::ok,
    rig::{Rig, bot_at},
};

async fn download(path: &str, file: Canned) -> (Result<Vec<u8>, PlatformError>, Http) {
    let server = Http::start([ok(json!({"file_path": path})), file]);
    let attachment = Attachment { name: "photo".into(), media_type: String::new(), source: "abc".into() };
    (bot_at(&server.url()).download(&attachment, 1000).await, server)
}

#[tokio::test]
async fn a_file_is_downloaded_unless_it_is_too_large() {
    let rig = Rig::start().await;
    let mut feed = rig.connect().await;
    for (name, media_type) in [("a.jpg", "image/jpeg"), ("a.pdf", "application/pdf")] {
        rig.world.say_with(Say::new("ada", "telegram-dm-ada", "").attach(name, media_type, b"12345")).unwrap();
        let attachment = feed.message().await.attachments.remove(0);
        assert_eq!(attachment.media_type, media_type);
        assert_eq!(rig.bot.download(&attachment, 5).await.unwrap(), b"12345");
        assert!(matches!(rig.bot.download(&attachment, 4).await, Err(PlatformError::Refused(_))));
    }
}

#[tokio::test]
async fn a_failed_download_ends_and_does_not_tell_the_token() {
    for file in [Canned::Endless, Canned::new(404, "no /file/bot42:s3cret/a"), Canned::Raw("no HTTP".into())] {
        let error = download("a", file).await.0.unwrap_err();
        assert!(!format!("{error:?}").contains("s3cret"), "{error}");
    }
}

#[tokio::test]
async fn a_files_path_stays_below_the_bots_files() {
    let (_, server) = download("../../a?b#c", Canned::new(200, "")).await;
    assert_eq!(server.requests()[1].line, "GET /file/bot42:s3cret/a%3Fb%23c");
}

#[tokio::test]
async fn an_endless_answer_is_given_up() {
    let server = Http::start([Canned::Endless]);
    let error = bot_at(&server.url()).sender_status(Id::TelegramChat(-5), Id::TelegramUser(7)).await.unwrap_err();
    assert!(error.to_string().contains("larger than 64 MiB"), "{error}");
}
