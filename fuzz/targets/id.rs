//! Any text as an id. One that is read is written so that it reads the same.
#![no_main]

use postern_policy::Id;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(id) = text.parse::<Id>() {
        assert_eq!(id.to_string().parse(), Ok(id));
    }
});
