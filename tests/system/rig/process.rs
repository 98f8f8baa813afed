//! One running `postern`.

use std::{
    fs::{self, File},
    path::PathBuf,
    process::{Child, Command, Stdio},
    sync::Arc,
};

use super::until;

const LISTENING: &str = "Postern is listening on ";

/// Dropping it is `kill -9`.
pub struct Process {
    child: Child,
    output: PathBuf,
    /// Those who must not call it once it is gone hold this weakly.
    pub origin: Arc<str>,
}

impl Process {
    /// Starts `command`, with all its output in one file, and waits until it listens.
    pub(super) async fn start(command: &mut Command, output: PathBuf) -> Self {
        let file = File::create(&output).unwrap();
        let child = command.stdin(Stdio::null()).stdout(file.try_clone().unwrap()).stderr(file).spawn().unwrap();
        let mut process = Self { child, output, origin: Arc::default() };
        let origin = async || {
            assert_eq!(process.child.try_wait().unwrap(), None, "{}", process.output());
            process.output().lines().find_map(|line| line.strip_prefix(LISTENING).map(Arc::from))
        };
        process.origin = until(origin, Option::is_some).await.unwrap();
        process
    }

    pub fn id(&self) -> String {
        self.child.id().to_string()
    }

    pub fn output(&self) -> String {
        fs::read_to_string(&self.output).unwrap()
    }

    /// Sends a signal such as `STOP`.
    pub fn signal(&self, name: &str) {
        let sent = Command::new("sh").args(["-c", r#"kill -s "$0" "$1""#, name, &self.id()]).status();
        assert!(sent.unwrap().success());
    }

    /// Waits for a clean exit.
    pub async fn ended(mut self) {
        let status = until(async || self.child.try_wait().unwrap(), Option::is_some).await;
        assert!(status.unwrap().success(), "{status:?}");
    }

    /// Sends SIGTERM, and waits for a clean exit.
    pub async fn drain(self) {
        self.signal("TERM");
        self.ended().await;
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}
