//! The bytes of a compiled pattern. Most patterns are short, and need no allocation.

use std::ops::Deref;

/// As many as fit in three words, with their count and the tag.
const INLINE: usize = 22;

#[derive(Clone, Debug)]
pub(super) enum Ops {
    Short { count: u8, bytes: [u8; INLINE] },
    Long(Box<[u8]>),
}

impl From<&[u8]> for Ops {
    fn from(ops: &[u8]) -> Self {
        let mut bytes = [0; INLINE];
        let Some(start) = bytes.get_mut(..ops.len()) else { return Self::Long(ops.into()) };
        start.copy_from_slice(ops);
        Self::Short { count: ops.len() as u8, bytes }
    }
}

impl Deref for Ops {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        match self {
            Self::Short { count, bytes } => bytes.split_at(usize::from(*count).min(INLINE)).0,
            Self::Long(bytes) => bytes,
        }
    }
}
