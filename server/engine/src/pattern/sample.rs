//! Text that a pattern matches, for the linter to try.

use super::{ANY, Alternative, CLASS, DIRECTORIES, NEVER, ONE, ONE_IN_SEGMENT, SEGMENT};

impl Alternative<'_> {
    /// A match in which `filler` stands for each star. None where a class leaves no free choice.
    pub fn sample(self, filler: &str) -> Option<String> {
        let mut text = Vec::new();
        for &op in self.0 {
            match op {
                ANY | SEGMENT => text.extend(filler.bytes()),
                DIRECTORIES => text.extend(filler.bytes().chain([b'/'])),
                ONE | ONE_IN_SEGMENT => text.push(b'q'),
                CLASS | NEVER => return None,
                _ => text.push(op),
            }
        }
        String::from_utf8(text).ok()
    }
}
