//! Keeps credentials out of the audit log and the inbox.
//!
//! ```text
//! spelling    one credential in quoted pieces, or with escapes
//! masker      finds credentials by the patterns in credentials.txt
//! words       finds them again where they are quoted
//! ```

mod masker;
mod spelling;
mod words;

pub use masker::{MASK, Masker, blank, merged};
pub use words::CredentialWords;

/// The most that is masked of one text or subject. The longest command fits.
pub const MASKABLE_BYTES: usize = 288 << 10;
/// What it costs to mask, cut and write a byte, where the text has credentials in it.
pub const STEPS_PER_BYTE: usize = 32;
