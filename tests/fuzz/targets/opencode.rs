//! The reader of opencode's configuration.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    callgate_fuzz::read("opencode.jsonc", text);
});
