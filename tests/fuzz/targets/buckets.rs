//! The reader of the bucket format.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    callgate_fuzz::read("permissions.yaml", text);
});
