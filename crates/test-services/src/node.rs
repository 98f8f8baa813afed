use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::process::{Home, Tethered, find, or_fail};

/// A Node script of this repository, serving on a free loopback port.
pub struct Node {
    _server: Tethered,
    pub(crate) home: Home,
    port: u16,
}

impl Node {
    /// Starts `script`, a path from the repository's root, with these environment variables.
    /// Its arguments are the port and a directory of its own. It must log `Ready to accept connections`.
    pub fn start(script: &str, variables: &[(&str, &str)]) -> Self {
        let home = or_fail(Home::new());
        let (port, server) = or_fail(home.serve(None, "KILL", |port| {
            let mut command = Command::new("env");
            command.args(variables.iter().map(|(name, value)| format!("{name}={value}")));
            command.arg(find("node", "nodejs")?).arg(in_repository(script)?).arg(port.to_string()).arg(&home.path);
            Ok(command)
        }));
        Self { _server: server, home, port }
    }

    /// Its origin, with no slash at the end.
    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}", self.port)
    }
}

pub(crate) fn in_repository(path: &str) -> Result<PathBuf> {
    Ok(Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path).canonicalize()?)
}
