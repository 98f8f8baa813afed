//! Keeps all that Postern's crates log, in any test.

use std::{
    io::{self, Write},
    sync::Once,
};

use parking_lot::Mutex;
use tracing::Level;
use tracing_subscriber::{filter::Targets, fmt, prelude::*};

static LOG: Mutex<Vec<u8>> = Mutex::new(Vec::new());

struct Sink;

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        LOG.lock().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub(super) fn capture() {
    static STARTED: Once = Once::new();
    let filter = Targets::new().with_default(Level::WARN).with_target("postern", Level::TRACE);
    let lines = fmt::layer().with_ansi(false).with_writer(|| Sink);
    STARTED.call_once(|| tracing_subscriber::registry().with(lines).with(filter).init());
}

pub fn logged() -> String {
    String::from_utf8_lossy(&LOG.lock()).into_owned()
}
