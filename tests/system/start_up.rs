//! Starting the binary, with good settings and bad ones.

use std::{fs, os::unix::fs::PermissionsExt, process::Command};

use crate::rig::{Site, postern, until};

fn refusal(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(!output.status.success());
    String::from_utf8(output.stderr).unwrap()
}

#[tokio::test]
async fn serve_needs_no_setting_and_prints_a_sign_in_link() {
    let site = Site::local().await;
    let postern = site.start("serve").await;
    until(
        async || postern.output(),
        |output| output.contains(&format!("Sign in within ten minutes: {}/", postern.origin)),
    )
    .await;
    for path in ["/", "/healthz", "/readyz", "/metrics", "/api/v1/openapi.json"] {
        assert_eq!(reqwest::get(format!("{}{path}", postern.origin)).await.unwrap().status(), 200, "{path}");
    }
    let key = fs::metadata(site.home.path().join("data/secret.key")).unwrap();
    assert_eq!(key.permissions().mode() & 0o777, 0o600);
    postern.drain().await;
}

#[tokio::test]
async fn a_bad_setting_is_named_and_a_secret_one_is_not_repeated() {
    let site = Site::local().await;
    let serve = |name: &str, value: &str| refusal(site.command(&["serve"]).env(name, value));
    let bad_key = serve("POSTERN_SECRET_KEY", "hunter2");
    assert!(
        bad_key.contains("POSTERN_SECRET_KEY") && bad_key.contains("64") && !bad_key.contains("hunter2"),
        "{bad_key}"
    );
    let bad_url = serve("POSTERN_DATABASE_URL", "mysql://me:hunter2@127.0.0.1/postern");
    assert!(bad_url.contains("postgres://") && !bad_url.contains("hunter2"), "{bad_url}");
    assert!(serve("POSTERN_PUBLIC_URL", "https://example.com/postern").contains("no path"));
    assert!(serve("POSTERN_DISCORD_CLIENT_ID", "1").contains("POSTERN_DISCORD_CLIENT_SECRET"));
    assert!(refusal(postern().arg("worker")).contains("POSTERN_DATABASE_URL, POSTERN_REDIS_URL, POSTERN_SECRET_KEY"));

    let running = site.start("serve").await;
    assert!(serve("POSTERN_LISTEN", running.origin.trim_start_matches("http://")).contains("POSTERN_LISTEN"));
}
