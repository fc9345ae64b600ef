//! The bytes of a compiled pattern. Most patterns have one short alternative, and need no allocation.

use std::ops::Deref;

use super::{Alternative, OR};

/// As many as fit in three words, with their count and the tag.
const INLINE: usize = 22;

#[derive(Clone, Debug)]
pub(super) enum Ops {
    Short { count: u8, bytes: [u8; INLINE] },
    Long(Box<[u8]>),
    Several(Box<[u8]>),
}

/// The alternatives of a pattern.
#[derive(Clone)]
pub(crate) struct EachAlternative<'p> {
    rest: Option<&'p [u8]>,
    has_several: bool,
}

impl Ops {
    #[inline]
    pub fn alternatives(&self) -> EachAlternative<'_> {
        EachAlternative { rest: Some(self), has_several: matches!(self, Self::Several(_)) }
    }
}

impl From<&[u8]> for Ops {
    fn from(ops: &[u8]) -> Self {
        if ops.contains(&OR) {
            return Self::Several(ops.into());
        }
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
            Self::Long(bytes) | Self::Several(bytes) => bytes,
        }
    }
}

impl EachAlternative<'_> {
    pub(super) const NONE: Self = Self { rest: None, has_several: false };
}

impl<'p> Iterator for EachAlternative<'p> {
    type Item = Alternative<'p>;

    #[inline]
    fn next(&mut self) -> Option<Alternative<'p>> {
        let mut ops = self.rest.take()?;
        if self.has_several
            && let Some(end) = memchr::memchr(OR, ops)
        {
            self.rest = ops.get(end + 1..);
            ops = ops.split_at(end).0;
        }
        Some(Alternative(ops))
    }
}
