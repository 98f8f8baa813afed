//! Any text as another gateway's settings. What is imported compiles.
#![no_main]

use postern_import::{Source, import};
use postern_policy::Policy;

libfuzzer_sys::fuzz_target!(|text: &str| {
    for source in [Source::OpenClaw, Source::Omnislash, Source::Sophia] {
        if let Ok(imported) = import(source, text) {
            assert_eq!(Policy::compile(&imported.policy).err(), None, "{}", imported.policy);
        }
    }
});
