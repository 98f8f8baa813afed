//! All that the adapters and their libraries log, at every level.

use std::{
    io::{self, Write},
    sync::Once,
};

use parking_lot::Mutex;
use tracing_subscriber::{filter::filter_fn, fmt, fmt::format::FmtSpan, prelude::*};

static LOG: Mutex<String> = Mutex::new(String::new());

struct Writer;

impl Write for Writer {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        LOG.lock().push_str(&String::from_utf8_lossy(line));
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub fn capture() {
    static STARTED: Once = Once::new();
    // The sandbox's server plays the platform, which does know the token.
    let is_ours = filter_fn(|metadata| !metadata.target().starts_with("actix"));
    let lines = fmt::layer().with_span_events(FmtSpan::NEW).with_writer(|| Writer).with_filter(is_ours);
    STARTED.call_once(|| tracing_subscriber::registry().with(lines).init());
}

pub fn line_with(words: &str) -> Option<String> {
    let log = LOG.lock();
    log.contains(words).then(|| log.lines().find(|line| line.contains(words)).unwrap().to_owned())
}
