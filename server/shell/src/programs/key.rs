//! What the built-in index files a name under. `build.rs` has this file too.

/// A hash of a name that is the same on every machine (FNV-1a).
pub fn key_of(name: impl AsRef<[u8]>) -> u64 {
    let mut key = 0xcbf2_9ce4_8422_2325_u64;
    for &byte in name.as_ref() {
        key = (key ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
    }
    key
}
