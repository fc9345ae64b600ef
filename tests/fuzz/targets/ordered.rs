//! The reader of the ordered format.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    callgate_fuzz::read("a.jsonc", text);
    callgate_fuzz::read("a.yaml", text);
});
