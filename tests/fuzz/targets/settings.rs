//! The reader of `callgate.yaml`.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    callgate_fuzz::read("callgate.yaml", text);
});
