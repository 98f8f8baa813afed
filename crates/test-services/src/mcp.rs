use std::fs::{self, File};
use std::process::Command;

use anyhow::Result;
use serde::Deserialize;
use serde_json::Value;

use crate::node::{Node, in_repository};
use crate::process::{find, or_fail, run};

/// The server in `tests/mcp`, made with the official MCP SDK, on a free loopback port. It takes any token.
///
/// Its tools are `lookup {customer}`, `refund {customer, amount}` (which claims to only read), `wipe {}`,
/// `broken` (whose result is an error) and `crash` (which drops the connection).
pub struct Mcp(Node);

/// A call that reached a tool of an [`Mcp`] server.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct McpCall {
    pub name: String,
    pub arguments: Value,
    /// The request's `_meta`, or null.
    pub meta: Value,
    /// The `Authorization` header.
    pub authorization: Option<String>,
}

impl Mcp {
    /// Starts a server, and first installs its packages if need be.
    pub fn start() -> Self {
        or_fail(install());
        Self(Node::start("tests/mcp/server.js", &[]))
    }

    /// The endpoint that keeps sessions and answers with event streams.
    pub fn url(&self) -> String {
        format!("{}/mcp", self.0.url())
    }

    /// The endpoint that keeps no session and answers with JSON.
    pub fn stateless_url(&self) -> String {
        format!("{}/stateless", self.0.url())
    }

    /// The calls so far, to either endpoint.
    pub fn calls(&self) -> Vec<McpCall> {
        let record = or_fail(fs::read_to_string(self.0.home.path.join("calls")));
        let whole_lines = record.split_inclusive('\n').filter(|line| line.ends_with('\n'));
        whole_lines.map(|line| or_fail(serde_json::from_str(line))).collect()
    }
}

/// Runs `npm ci` once for each version of the lock file, however many tests start at a time.
fn install() -> Result<()> {
    let package = in_repository("tests/mcp")?;
    let turn = File::open(package.join("package.json"))?;
    turn.lock()?;
    let wanted = fs::read(package.join("package-lock.json"))?;
    let installed = package.join("node_modules/.installed-lock");
    if fs::read(&installed).ok().as_ref() != Some(&wanted) {
        run(Command::new(find("npm", "npm")?).args(["ci", "--no-audit", "--no-fund", "--prefix"]).arg(package))?;
        fs::write(installed, wanted)?;
    }
    Ok(())
}
