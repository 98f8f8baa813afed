use std::fs;
use std::os::unix::fs::{MetadataExt, chown};
use std::process::Command;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering};

use anyhow::Result;
use parking_lot::Mutex;

use crate::process::{Home, Tethered, find, or_fail, run};

const NOBODY: u32 = 65534;

/// A PostgreSQL server on a free loopback port.
pub struct Postgres {
    server: Mutex<Option<Tethered>>,
    home: Home,
    port: u16,
    durable: bool,
    databases: AtomicU32,
}

impl Postgres {
    /// Starts a server that never waits for the disk.
    pub fn start() -> Self {
        or_fail(Self::create(false))
    }

    /// Starts a server that syncs its commits, as one in production does.
    pub fn start_durable() -> Self {
        or_fail(Self::create(true))
    }

    /// One server for the whole test process. A test that stops its server needs its own.
    pub fn shared() -> &'static Self {
        static SHARED: OnceLock<Postgres> = OnceLock::new();
        SHARED.get_or_init(Self::start)
    }

    /// Makes an empty database, and gives its URL.
    pub fn create_database(&self) -> String {
        let name = format!("test_{}", self.databases.fetch_add(1, Ordering::Relaxed));
        let mut command = or_fail(program(&self.home, "createdb"));
        or_fail(run(command.args(["-h", "127.0.0.1", "-U", "postgres", "-p", &self.port.to_string(), &name])));
        format!("postgres://postgres@127.0.0.1:{}/{name}", self.port)
    }

    /// Ends the server abruptly, cutting its connections. What was committed is kept.
    pub fn stop(&self) {
        self.server.lock().take();
    }

    /// Stops the server if it runs, and starts it on the same port and data.
    pub fn restart(&self) {
        self.stop();
        *self.server.lock() = Some(or_fail(serve(&self.home, Some(self.port), self.durable)).1);
    }

    fn create(durable: bool) -> Result<Self> {
        let home = Home::new()?;
        if is_root(&home)? {
            chown(&home.path, Some(NOBODY), Some(NOBODY))?;
        }
        let options = ["--username=postgres", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync"];
        run(program(&home, "initdb")?.args(options).arg(home.path.join("data")))?;
        let (port, server) = serve(&home, None, durable)?;
        Ok(Self { server: Mutex::new(Some(server)), home, port, durable, databases: AtomicU32::new(0) })
    }
}

fn serve(home: &Home, port: Option<u16>, durable: bool) -> Result<(u16, Tethered)> {
    home.serve(port, "QUIT", |port| {
        let mut command = program(home, "postgres")?;
        command.arg("-D").arg(home.path.join("data")).arg(format!("--port={port}")).arg(format!("--fsync={durable}"));
        command.args(["--listen_addresses=127.0.0.1", "--unix_socket_directories=", "--max_connections=300"]);
        Ok(command)
    })
}

/// PostgreSQL refuses to run as root.
fn program(home: &Home, name: &str) -> Result<Command> {
    let path = find(name, "postgresql")?;
    if !is_root(home)? {
        return Ok(Command::new(path));
    }
    let mut command = Command::new(find("setpriv", "util-linux")?);
    command.args([&format!("--reuid={NOBODY}"), &format!("--regid={NOBODY}"), "--clear-groups"]).arg(path);
    Ok(command)
}

/// A new file belongs to whoever made it.
fn is_root(home: &Home) -> Result<bool> {
    Ok(fs::File::create(home.path.join("owner"))?.metadata()?.uid() == 0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn data_outlives_a_restart() {
        let postgres = Postgres::start();
        let (first, second) = (postgres.create_database(), postgres.create_database());
        let query = |url: &str, sql: &str| run(program(&postgres.home, "psql")?.args(["-X", "-c", sql, url]));
        query(&first, "create table kept (id int)").unwrap();
        postgres.stop();
        assert!(query(&first, "select 1").is_err());
        postgres.restart();
        query(&first, "select * from kept").unwrap();
        assert!(query(&second, "select * from kept").is_err());
    }
}
