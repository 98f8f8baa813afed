//! Servers that end with the test process, however that ends.
//!
//! Each is tied to a pipe from this process. The kernel closes the pipe even where no destructor runs.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, PipeWriter};
use std::net::TcpListener;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

use anyhow::{Context, Result, bail};

const LONGEST_START: Duration = Duration::from_secs(120);
const ATTEMPTS: u32 = 20;

/// Runs a program, and sends it the signal `$1` once standard input closes.
const SUPERVISE: &str = r#"
signal=$1; shift
exec 3<&0
"$@" >&2 3<&- &
server=$!
(read -r _ <&3; while kill -s "$signal" "$server"; do sleep 1; done) >&2 &
watcher=$!
wait "$server"
kill "$watcher"
"#;

/// A shell that is told to finish by closing its input.
pub(crate) struct Tethered(Child);

impl Tethered {
    fn shell(script: &str) -> Command {
        let mut shell = Command::new("sh");
        // In a group of its own, it outlives a Ctrl-C long enough to clean up.
        shell.args(["-c", script, "sh"]).process_group(0).current_dir("/").env("LC_ALL", "C");
        shell
    }
}

impl Drop for Tethered {
    fn drop(&mut self) {
        // `wait` closes the input first.
        let _ = self.0.wait();
    }
}

/// A temporary directory, removed once this value and every server started in it are gone.
pub(crate) struct Home {
    pub(crate) path: PathBuf,
    in_use: PipeWriter,
    _janitor: Tethered,
}

impl Home {
    pub(crate) fn new() -> Result<Self> {
        let path = tempfile::Builder::new().prefix("postern-test-").tempdir()?.keep();
        let (unused, in_use) = io::pipe()?;
        let mut janitor = Tethered::shell(r#"read -r _; rm -rf "$1""#);
        janitor.arg(&path).stdin(unused).stdout(Stdio::null()).stderr(Stdio::null());
        Ok(Self { path, in_use, _janitor: Tethered(janitor.spawn()?) })
    }

    /// Starts the server that `command` gives for a port: the one asked for, or else a free one.
    pub(crate) fn serve(
        &self,
        port: Option<u16>,
        stop_signal: &str,
        command: impl Fn(u16) -> Result<Command>,
    ) -> Result<(u16, Tethered)> {
        let log = self.path.join("log");
        // Another process may take the port before the server does.
        for _ in 0..ATTEMPTS {
            let port = port.map_or_else(free_port, Ok)?;
            let command = command(port)?;
            let mut shell = Tethered::shell(SUPERVISE);
            shell.arg(stop_signal).arg(command.get_program()).args(command.get_args());
            shell.stdin(Stdio::piped()).stdout(self.in_use.try_clone()?).stderr(File::create(&log)?);
            let mut server = Tethered(shell.spawn()?);
            if became_ready(&mut server, &log)? {
                return Ok((port, server));
            }
            thread::sleep(Duration::from_millis(250));
        }
        bail!("the server exited:\n{}", fs::read_to_string(log)?)
    }
}

/// Goes by the log, since whatever answers on the port may be another test's server.
fn became_ready(server: &mut Tethered, log: &Path) -> Result<bool> {
    let started = Instant::now();
    while server.0.try_wait()?.is_none() {
        let said = fs::read_to_string(log)?;
        if said.to_lowercase().contains("ready to accept connections") {
            return Ok(true);
        }
        if started.elapsed() > LONGEST_START {
            bail!("the server did not become ready:\n{said}");
        }
        thread::sleep(Duration::from_millis(20));
    }
    Ok(false)
}

fn free_port() -> io::Result<u16> {
    Ok(TcpListener::bind("127.0.0.1:0")?.local_addr()?.port())
}

/// Finds a program on `PATH`, or where Debian keeps PostgreSQL's.
pub(crate) fn find(program: &str, package: &str) -> Result<PathBuf> {
    let debian =
        fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten().map(|entry| entry.path().join("bin"));
    env::split_paths(&env::var_os("PATH").unwrap_or_default())
        .chain(debian.max())
        .map(|directory| directory.join(program))
        .find(|path| path.is_file())
        .with_context(|| format!("`{program}` was not found: install the package `{package}`"))
}

/// Runs a command to its end.
pub(crate) fn run(command: &mut Command) -> Result<()> {
    let output = command.current_dir("/").output().with_context(|| format!("{command:?} did not start"))?;
    if !output.status.success() {
        bail!("{command:?} failed:\n{}", String::from_utf8_lossy(&output.stderr));
    }
    Ok(())
}

#[track_caller]
#[expect(clippy::panic, reason = "a test whose service is missing fails")]
pub(crate) fn or_fail<T>(result: Result<T, impl Display>) -> T {
    match result {
        Ok(value) => value,
        Err(error) => panic!("{error:#}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_program_names_its_package() {
        let error = find("postern-absent", "some-package").unwrap_err();
        assert_eq!(error.to_string(), "`postern-absent` was not found: install the package `some-package`");
    }

    #[test]
    fn a_home_is_removed() {
        let path = Home::new().unwrap().path.clone();
        assert!(!path.exists());
    }
}
