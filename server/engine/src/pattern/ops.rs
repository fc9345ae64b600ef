//! The bytes of a compiled pattern. Most patterns have one short alternative, and need no allocation.

use super::Alternative;

/// As many as fit in three words, with their count and the tag.
const INLINE: usize = 22;

#[derive(Clone, Debug)]
pub(super) enum Ops {
    Short {
        count: u8,
        bytes: [u8; INLINE],
    },
    Long(Box<[u8]>),
    /// Each alternative, after its length as a `u32`.
    Several(Box<[u8]>),
}

/// The alternatives of a pattern that are still to come.
#[derive(Clone, Default)]
pub(crate) struct EachAlternative<'p> {
    only: Option<&'p [u8]>,
    several: &'p [u8],
}

impl Ops {
    pub fn of_one(ops: &[u8]) -> Self {
        let mut bytes = [0; INLINE];
        let Some(start) = bytes.get_mut(..ops.len()) else { return Self::Long(ops.into()) };
        start.copy_from_slice(ops);
        Self::Short { count: ops.len() as u8, bytes }
    }

    pub fn of_several(alternatives: &[Vec<u8>]) -> Self {
        let size = alternatives.iter().map(|ops| size_of::<u32>() + ops.len()).sum();
        let mut bytes = Vec::with_capacity(size);
        for ops in alternatives {
            bytes.extend((ops.len() as u32).to_le_bytes());
            bytes.extend(ops);
        }
        Self::Several(bytes.into())
    }

    #[inline]
    pub fn size(&self) -> usize {
        match self {
            Self::Short { count, .. } => usize::from(*count),
            Self::Long(bytes) | Self::Several(bytes) => bytes.len(),
        }
    }

    #[inline]
    pub fn alternatives(&self) -> EachAlternative<'_> {
        match self {
            Self::Short { count, bytes } => {
                EachAlternative { only: bytes.get(..usize::from(*count)), several: &[] }
            }
            Self::Long(bytes) => EachAlternative { only: Some(bytes), several: &[] },
            Self::Several(bytes) => EachAlternative { only: None, several: bytes },
        }
    }
}

impl<'p> Iterator for EachAlternative<'p> {
    type Item = Alternative<'p>;

    #[inline]
    fn next(&mut self) -> Option<Alternative<'p>> {
        if let Some(only) = self.only.take() {
            return Some(Alternative(only));
        }
        let (length, rest) = self.several.split_first_chunk()?;
        let (ops, rest) = rest.split_at_checked(u32::from_le_bytes(*length) as usize)?;
        self.several = rest;
        Some(Alternative(ops))
    }
}
