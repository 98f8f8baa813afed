//! `postern policy`, as a person or a pipeline runs it.

use std::{fs, process::Stdio};

use postern_api::{ProviderKind, ProviderSettings};
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::{io::AsyncWriteExt, process::Command};

use crate::rig::{Process, Site, postern};

const POLICY: &str = "# Ben may write.
version: 1
people:
  tg:user:1: { tier: owner }
  tg:user:2: { tier: member }
agents:
  helper: { model: main/scripted }
bots:
  nova:
    platform: telegram
    dm: { agent: helper, members: listed }
tests:
  - name: Ben is answered
    event: { bot: nova, sender: { id: tg:user:2 } }
    expect: { outcome: answer }
";

/// A folder to run commands in.
struct Shell {
    folder: TempDir,
    variables: Vec<(&'static str, String)>,
}

#[derive(Debug)]
struct Ran {
    code: i32,
    output: String,
    errors: String,
}

impl Shell {
    fn new() -> Self {
        let shell = Self { folder: TempDir::new().unwrap(), variables: Vec::new() };
        shell.write("policy.yaml", POLICY);
        shell.write("open.yaml", POLICY.replace("members: listed", "members: everyone"));
        shell
    }

    /// With the token of a new tenant that has the provider `main`.
    async fn signed_in(site: &Site, server: &Process) -> Self {
        let made: Value = site.admin(&["create-tenant", "git"]).await;
        let [tenant, token] = ["tenant", "token"].map(|field| made[field].as_str().unwrap().to_owned());
        let base_url = format!("{}/v1", site.sandbox.origin());
        let provider = ProviderSettings { kind: ProviderKind::Openai, base_url, api_key: None };
        let api = postern_api::Client::with_token(&server.origin, &token).unwrap().tenant(&tenant);
        api.put_provider("main", &provider).await.unwrap();
        Self { variables: vec![("POSTERN_SERVER", server.origin.to_string()), ("POSTERN_TOKEN", token)], ..Self::new() }
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.folder.path().join(name), content).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.folder.path().join(name)).unwrap()
    }

    async fn run(&self, arguments: &str) -> Ran {
        self.pipe("", arguments).await
    }

    async fn pipe(&self, input: &str, arguments: &str) -> Ran {
        let mut command = Command::from(postern());
        command.arg("policy").args(arguments.split(' ')).envs(self.variables.clone()).current_dir(self.folder.path());
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).await.unwrap();
        let done = child.wait_with_output().await.unwrap();
        let [output, errors] = [done.stdout, done.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Ran { code: done.status.code().unwrap(), output, errors }
    }
}

impl Ran {
    #[track_caller]
    fn says(&self, code: i32, words: &str) -> &Self {
        assert!(self.code == code && (self.output.contains(words) || self.errors.contains(words)), "{self:#?}");
        self
    }

    #[track_caller]
    fn json(&self, code: i32) -> Value {
        assert_eq!(self.code, code, "{self:#?}");
        serde_json::from_str(&self.output).unwrap()
    }
}

#[tokio::test]
async fn check_passes_a_valid_policy_whatever_it_warns_of() {
    let shell = Shell::new();
    shell.run("check policy.yaml").await.says(0, "policy.yaml is valid. Tests passed: 1 of 1. Warnings: 0.");
    shell.run("check open.yaml").await.says(0, "open.yaml:11: warning: Everyone who finds `nova`").says(0, "  fix: ");
    let found = shell.run("check open.yaml --json").await.json(0);
    assert_eq!((&found["ok"], &found["warnings"][0]["code"]), (&json!(true), &json!("dms_open")));
}

#[tokio::test]
async fn check_fails_on_errors_and_on_failing_tests() {
    let shell = Shell::new();
    shell.write("slips.yaml", POLICY.replace("agent: helper", "agent: helpr").replace("tier: member", "teir: member"));
    let ran = shell.run("check slips.yaml").await;
    ran.says(1, "slips.yaml:11:18: error: unknown agent `helpr`\n  help: did you mean `helper`?").says(1, "`tier`?");
    assert_eq!(shell.run("check slips.yaml --json").await.json(1)["ok"], false);

    let failing = POLICY.replace("tier: member", "tier: blocked");
    let ran = shell.pipe(&failing, "check -").await;
    ran.says(1, "-:13: error: the test `Ben is answered` fails: expected outcome `answer`, got `ignore`");
    assert!(!ran.output.contains("is valid"), "{ran:#?}");
}

#[tokio::test]
async fn a_file_that_cannot_be_used_is_named_with_the_cause() {
    let shell = Shell::new();
    shell.write("latin.yaml", b"version: 1\n# caf\xe9\n");
    shell.write("huge.yaml", vec![b'#'; (4 << 20) + 1]);
    shell.run("check latin.yaml").await.says(1, "latin.yaml:2:1: error: the file is not UTF-8");
    shell.run("import openclaw huge.yaml").await.says(1, "larger than 4 MiB");
    shell.run("diff policy.yaml absent.yaml").await.says(2, "cannot read absent.yaml");
    shell.run("explain policy.yaml").await.says(2, "--event");
    shell.run("import other policy.yaml").await.says(2, "openclaw, omnislash, sophia");
}

#[tokio::test]
async fn explain_succeeds_whatever_the_decision() {
    let (shell, stranger) = (Shell::new(), r#"{"bot": "nova", "sender": {"id": "tg:user:3"}}"#);
    let ran = shell.pipe(stranger, "explain policy.yaml --event -").await;
    ran.says(0, "outcome  ignore\nreason   stranger\n").says(0, "does not match `members` (listed). (bot.dm, line 11)");

    let decision = shell.pipe(stranger, "explain open.yaml --event - --json").await.json(0);
    let fields = ["outcome", "reason", "tier", "agent", "call"].map(|field| decision.get(field).unwrap());
    assert_eq!(json!(fields), json!(["answer", null, "member", "helper", null]));
    shell.pipe(&stranger.replace("sender", "sendr"), "explain policy.yaml --event -").await.says(1, "`sender`?");
}

#[tokio::test]
async fn diff_fails_on_a_widening_with_an_example_that_explain_confirms() {
    let shell = Shell::new();
    let diff = shell.run("diff policy.yaml open.yaml --json").await.json(1);
    shell.write("event.json", diff["widenings"][0]["example"].to_string());
    shell.run("explain policy.yaml --event event.json").await.says(0, "outcome  ignore");
    shell.run("explain open.yaml --event event.json").await.says(0, "tier     member");

    shell.run("diff open.yaml policy.yaml").await.says(0, "This edit closes:").says(0, "It opens nothing.");
    shell.pipe(&POLICY.replace("# Ben", "# Kim"), "diff policy.yaml -").await.says(0, "opens and closes nothing");
}

#[tokio::test]
async fn import_prints_a_policy_that_check_passes_and_its_notes_apart() {
    let shell = Shell::new();
    let settings = "{ channels: { slack: {}, telegram: { botToken: '77:hush-hush', allowFrom: [7001] } } }";
    let ran = shell.pipe(settings, "import openclaw -").await;
    assert!(ran.errors.contains("channels.slack: left out") && !format!("{ran:?}").contains("hush"), "{ran:#?}");
    shell.pipe(&ran.output, "check -").await.says(0, "is valid");
    assert_eq!(shell.pipe(settings, "import OpenClaw - --json").await.json(0)["policy"], ran.output);

    let broken = shell.pipe("{\n channels: `x` }", "import openclaw -").await;
    assert_eq!(broken.says(1, "line 2").output, "");
}

#[tokio::test]
async fn schema_describes_a_policy() {
    assert_eq!(Shell::new().run("schema").await.json(0)["required"], json!(["version"]));
}

#[tokio::test]
async fn a_policy_goes_to_a_server_and_comes_back_byte_for_byte() {
    let site = Site::local().await;
    let server = site.start("serve").await;
    let shell = Shell::signed_in(&site, &server).await;
    let saved = format!("\u{feff}{}", POLICY.replace('\n', "\r\n"));
    shell.write("policy.yaml", &saved);

    shell.run("push policy.yaml --dry-run").await.says(1, "This edit opens:").says(1, "Nothing was published.");
    shell.run("push policy.yaml --dry-run --widen").await.says(0, "Nothing was published.");
    shell.run("push policy.yaml").await.says(1, "This edit opens:").says(1, "add --widen");
    assert_eq!(shell.run("pull --json").await.json(0)["revision"], 0);

    shell.run("push policy.yaml --widen --base 0").await.says(0, "Published revision 1.");
    shell.run("push policy.yaml").await.says(0, "already in force, as revision 1");
    shell.run("pull pulled.yaml").await.says(0, "Pulled revision 1.");
    assert_eq!([shell.read("pulled.yaml"), shell.run("pull").await.output], [saved.as_str(); 2]);

    let narrower = POLICY.replace("members: listed", "members: listed, commands: []");
    let pushed = shell.pipe(&narrower, "push - --json").await.json(0);
    assert_eq!(json!([pushed["published"], pushed["revision"], pushed["diff"]["widens"]]), json!([true, 2, false]));
}

#[tokio::test]
async fn a_refused_push_or_pull_changes_nothing() {
    let site = Site::local().await;
    let server = site.start("serve").await;
    let shell = Shell::signed_in(&site, &server).await;
    shell.run("push policy.yaml --widen").await.says(0, "Published revision 1.");

    shell.run("push open.yaml --widen --base 0").await.says(1, "nothing was published");
    shell.run("push open.yaml --widen --base 0 --dry-run").await.says(1, "revision 1 is in force, not 0");
    shell.pipe(&POLICY.replace("main/", "other/"), "push - --widen").await.says(1, "-:7:").says(1, "`other`");
    shell.pipe(&POLICY.replace("tier: member", "tier: blocked"), "push -").await.says(1, "`Ben is answered` fails");
    assert_eq!(shell.run("pull").await.output, POLICY);

    let refused = shell.run("pull policy.yaml --token not-a-real-token").await;
    assert!(!refused.says(1, "does not accept this token").errors.contains("not-a-real-token"), "{refused:#?}");
    shell.run("pull policy.yaml --token=").await.says(2, "the token is empty");
    shell
        .run(&format!("pull policy.yaml --server {}/t/git", server.origin))
        .await
        .says(1, "check the server's address");
    shell.run("pull policy.yaml --server postern.example.com").await.says(2, "is not a server's address");
    assert_eq!(shell.read("policy.yaml"), POLICY);
}
