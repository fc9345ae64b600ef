//! What the built-in index is sorted by. `build.rs` has this file too.

/// A hash of a name that is the same on every machine (FNV-1a).
pub fn key_of(name: &str) -> u64 {
    let mut key = 0xcbf2_9ce4_8422_2325_u64;
    for byte in name.bytes() {
        key = (key ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
    }
    key
}
