//! The reader of Claude Code's settings.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    callgate_fuzz::read("settings.json", text);
});
