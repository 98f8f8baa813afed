//! What can be read of a tenant when its test ends, kept beside the logs so that it is searched for secrets with them.

use std::{
    fs,
    io::{Read, Write},
    net::TcpStream,
    path::PathBuf,
    sync::Weak,
    thread,
    time::Duration,
};

pub const METRICS_TOKEN: &str = "the-token-of-the-scraper";
/// A test may leave its server frozen.
const LONGEST_READ: Duration = Duration::from_secs(5);

pub(super) struct Readout {
    /// Its origin, for as long as it runs.
    pub(super) server: Weak<str>,
    pub(super) tenant: String,
    pub(super) token: String,
    pub(super) file: PathBuf,
}

impl Drop for Readout {
    fn drop(&mut self) {
        let Some(origin) = self.server.upgrade().filter(|_| !thread::panicking()) else { return };
        // The export holds the errors that the tenant was shown: incidents, findings and failed replies.
        let export = format!("/api/v1/tenants/{}/export", self.tenant);
        let mut read = Vec::new();
        for (path, token) in [("/metrics", METRICS_TOKEN), (&export, &self.token)] {
            let host = origin.trim_start_matches("http://");
            let Ok(mut stream) = TcpStream::connect(host) else { continue };
            stream.set_read_timeout(Some(LONGEST_READ)).unwrap();
            write!(stream, "GET {path} HTTP/1.0\r\nHost: {host}\r\nAuthorization: Bearer {token}\r\n\r\n").ok();
            stream.read_to_end(&mut read).ok();
        }
        fs::write(&self.file, &*String::from_utf8_lossy(&read)).ok();
    }
}
