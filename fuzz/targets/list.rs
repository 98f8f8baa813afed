//! Any bytes as a list's CSV file. What is read holds senders, and only those.
#![no_main]

#[path = "../../server/src/tenant/list_file.rs"]
mod list_file;

use postern_policy::Platform;

/// The reader's one import from the server.
mod download {
    pub const EXACT_DIGITS: usize = 15;
}

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    for platform in [None, Some(Platform::Discord)] {
        if let Ok(members) = list_file::read(file, platform) {
            assert!(!members.is_empty());
            assert!(members.keys().all(|id| list_file::check_sender(id.parse().unwrap()).is_ok()), "{members:?}");
        }
    }
});
