//! Searches in bytes, a block at a time.
//!
//! Most words are short, and hold nothing of what is looked for. The standard searches take longer
//! to set up than these take to say so. A block is tested with no early exit, which is vectorised.

pub(crate) const BLOCK: usize = 16;

/// Whether any byte passes a test, which should have no branches.
#[inline]
pub fn any(bytes: &[u8], test: impl Fn(u8) -> bool + Copy) -> bool {
    if let Some(last) = bytes.last_chunk::<BLOCK>() {
        let (blocks, _) = bytes.as_chunks::<BLOCK>();
        return blocks.iter().any(|block| any_in(block, test)) || any_in(last, test);
    }
    any_at_ends::<8>(bytes, test)
        .or_else(|| any_at_ends::<4>(bytes, test))
        .unwrap_or_else(|| bytes.iter().copied().any(test))
}

/// The same for the first and the last `N` bytes, if there are that many.
#[inline]
fn any_at_ends<const N: usize>(bytes: &[u8], test: impl Fn(u8) -> bool + Copy) -> Option<bool> {
    Some(any_in(bytes.first_chunk::<N>()?, test) | any_in(bytes.last_chunk::<N>()?, test))
}

#[inline]
fn any_in<const N: usize>(block: &[u8; N], test: impl Fn(u8) -> bool) -> bool {
    block.iter().fold(false, |found, &byte| found | test(byte))
}

/// Whether any `N` bytes in a row pass a test, which should have no branches.
#[inline]
pub(crate) fn any_window<const N: usize>(bytes: &[u8], test: impl Fn(&[u8; N]) -> bool) -> bool {
    let Some(last) = bytes.len().checked_sub(BLOCK + N - 1) else {
        return bytes.array_windows().any(test);
    };
    let mut start = 0;
    while let Some(block) = bytes.get(start..start + BLOCK + N - 1) {
        let windows = (0..BLOCK).filter_map(|at| block.get(at..)?.first_chunk());
        if windows.fold(false, |found, window| found | test(window)) {
            return true;
        }
        if start == last {
            break;
        }
        start = last.min(start + BLOCK);
    }
    false
}

/// The offset of the first byte that passes a test, which should have no branches.
#[inline]
pub fn position(bytes: &[u8], test: impl Fn(u8) -> bool + Copy) -> Option<usize> {
    let (blocks, _) = bytes.as_chunks::<BLOCK>();
    let passed = BLOCK * blocks.iter().take_while(|block| !any_in(block, test)).count();
    Some(passed + bytes.get(passed..)?.iter().copied().position(test)?)
}

/// Whether `wanted` is among the bytes. Its many callers share one copy, which stays in the cache.
#[inline(never)]
pub fn has(bytes: &[u8], wanted: u8) -> bool {
    any(bytes, |byte| byte == wanted)
}

/// Whether these two stand in a row.
#[inline(never)]
pub(crate) fn has_pair(bytes: &[u8], first: u8, second: u8) -> bool {
    has(bytes, first) && any_window(bytes, |&[one, two]| (one == first) & (two == second))
}

/// The offset of the first `wanted`.
#[inline(never)]
pub fn find(bytes: &[u8], wanted: u8) -> Option<usize> {
    position(bytes, |byte| byte == wanted)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_byte_is_found_at_any_place_in_text_of_any_length() {
        for length in 0..4 * BLOCK {
            let plain = vec![b'a'; length];
            assert!(!has(&plain, b'/') && !has_pair(&plain, b'a', b'/'));
            assert_eq!(find(&plain, b'/'), None);
            for at in 0..length {
                let mut bytes = plain.clone();
                bytes[at] = b'/';
                assert!(has(&bytes, b'/'));
                assert_eq!(find(&bytes, b'/'), Some(at));
                assert_eq!(has_pair(&bytes, b'a', b'/'), at > 0);
                assert_eq!(has_pair(&bytes, b'/', b'a'), at + 1 < length);
            }
        }
    }
}
