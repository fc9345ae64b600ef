//! Room in which lists are gathered.

use callgate_model::Arena;

use super::List;

/// Enough for a usual command's words, or a usual word's parts.
const FIRST_CAPACITY: usize = 8;

/// The unfinished lists of one type, innermost last. They share it, so that each takes only its own
/// size from the arena when it is finished.
pub struct Stack<'a, T>(List<'a, T>);

impl<'a, T: Clone> Stack<'a, T> {
    pub fn new(arena: &'a Arena) -> Self {
        Self(List::new_in(arena))
    }

    /// Where a list that is begun now starts.
    pub fn mark(&self) -> usize {
        self.0.len()
    }

    #[inline]
    pub fn push(&mut self, item: T) {
        if self.0.capacity() == 0 {
            self.0 = List::with_capacity_in(FIRST_CAPACITY, self.0.bump());
        }
        self.0.push(item);
    }

    /// The list that starts at `mark`, so far.
    pub fn since(&self, mark: usize) -> &[T] {
        self.0.get(mark..).unwrap_or(&[])
    }

    pub fn truncate(&mut self, mark: usize) {
        self.0.truncate(mark);
    }

    /// Moves the list that starts at `mark` to the arena.
    pub fn finish(&mut self, mark: usize) -> &'a [T] {
        let list = self.0.bump().alloc_slice_clone(self.since(mark));
        self.truncate(mark);
        list
    }
}
