use std::process::Command;

use anyhow::Result;
use parking_lot::Mutex;

use crate::process::{Home, Tethered, find, or_fail, run};

/// A Redis server on a free loopback port. It saves nothing.
pub struct Redis {
    server: Mutex<Option<Tethered>>,
    home: Home,
    port: u16,
}

impl Redis {
    /// Starts an empty server.
    pub fn start() -> Self {
        let home = or_fail(Home::new());
        let (port, server) = or_fail(serve(&home, None));
        Self { server: Mutex::new(Some(server)), home, port }
    }

    /// Its URL, which a restart does not change.
    pub fn url(&self) -> String {
        format!("redis://127.0.0.1:{}", self.port)
    }

    /// Ends the server as `kill -9` does.
    pub fn kill(&self) {
        self.server.lock().take();
    }

    /// Kills the server if it runs, and starts an empty one on the same port.
    pub fn restart(&self) {
        self.kill();
        *self.server.lock() = Some(or_fail(serve(&self.home, Some(self.port))).1);
    }

    /// Deletes every key, and leaves the connections open.
    pub fn flush(&self) {
        or_fail(run(Command::new(or_fail(find("redis-cli", "redis-tools"))).args(["-u", &self.url(), "FLUSHALL"])));
    }
}

fn serve(home: &Home, port: Option<u16>) -> Result<(u16, Tethered)> {
    home.serve(port, "KILL", |port| {
        let mut command = Command::new(find("redis-server", "redis-server")?);
        command.args(["--bind", "127.0.0.1", "--port", &port.to_string(), "--save", "", "--dir"]).arg(&home.path);
        Ok(command)
    })
}
