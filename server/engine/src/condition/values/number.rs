//! Numbers, read and added exactly.

use std::fmt;

use callgate_model::Budget;
use serde::{Deserialize, Serialize};

use super::{Unreadable, at_most};

const MAX_BYTES: usize = 128;
const NUMBER_STEPS: usize = 200;

/// An exact number of up to 28 digits. It is stored as its text.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(into = "String", try_from = "String")]
pub struct Decimal(rust_decimal::Decimal);

impl Decimal {
    /// Nought.
    pub const ZERO: Self = Self(rust_decimal::Decimal::ZERO);

    /// The sum, unless it has too many digits to be exact.
    pub fn checked_add(self, other: Self) -> Option<Self> {
        let sum = self.0.checked_add(other.0)?;
        let was_rounded = sum.scale() < self.0.scale().max(other.0.scale());
        (!was_rounded).then(|| Self(sum.normalize()))
    }

    /// The difference, unless it has too many digits to be exact.
    pub fn checked_sub(self, other: Self) -> Option<Self> {
        self.checked_add(Self(-other.0))
    }

    /// Whether it is below nought.
    pub fn is_negative(self) -> bool {
        self < Self::ZERO
    }
}

/// Reads the text of a JSON number, which may have an exponent.
pub fn from_json(budget: &Budget, text: &str) -> Result<Decimal, Unreadable> {
    budget.charge(NUMBER_STEPS)?;
    at_most(MAX_BYTES, text)?;
    let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let exponent: i16 = exponent.parse().map_err(|_| too_many_digits())?;
    scaled(digits, exponent.into())
}

/// Reads plain decimal text, such as `-99.50`. Programs differ on every other spelling.
pub fn from_text(budget: &Budget, text: &str) -> Result<Decimal, Unreadable> {
    budget.charge(NUMBER_STEPS)?;
    at_most(MAX_BYTES, text)?;
    scaled(text, 0)
}

/// Plain decimal text, times ten to the `exponent`.
fn scaled(text: &str, exponent: i32) -> Result<Decimal, Unreadable> {
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, "0"));
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|it| it.is_ascii_digit());
    if !is_digits(whole) || !is_digits(fraction) {
        return Err(Unreadable::new("is not a plain decimal number"));
    }
    let digits = [whole, fraction].concat();
    let significant = digits.trim_end_matches('0');
    if significant.is_empty() {
        return Ok(Decimal::ZERO);
    }
    let power = exponent + whole.len() as i32 - significant.len() as i32;
    let size = exactly(significant, power).ok_or_else(too_many_digits)?;
    Ok(Decimal(if text.starts_with('-') { -size } else { size }))
}

fn exactly(digits: &str, power: i32) -> Option<rust_decimal::Decimal> {
    let digits: i128 = digits.parse().ok()?;
    let (zeros, places) = (power.max(0).unsigned_abs(), power.min(0).unsigned_abs());
    let digits = digits.checked_mul(10_i128.checked_pow(zeros)?)?;
    rust_decimal::Decimal::try_from_i128_with_scale(digits, places).ok()
}

fn too_many_digits() -> Unreadable {
    Unreadable::new("has more than the 28 digits that callgate compares")
}

impl fmt::Display for Decimal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl From<u64> for Decimal {
    fn from(number: u64) -> Self {
        Self(number.into())
    }
}

impl From<Decimal> for String {
    fn from(number: Decimal) -> Self {
        number.to_string()
    }
}

impl TryFrom<String> for Decimal {
    type Error = Unreadable;

    fn try_from(text: String) -> Result<Self, Unreadable> {
        from_text(&Budget::for_request(), &text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn json(text: &str) -> Decimal {
        from_json(&Budget::for_request(), text).unwrap()
    }

    #[test]
    fn a_json_number_is_exact_however_it_is_spelt() {
        for (text, plain) in [
            ("1e3", "1000"),
            ("1.50E+2", "150"),
            ("12e-1", "1.2"),
            ("-0.0", "0"),
            ("0e999", "0"),
            ("-0.050", "-0.05"),
            ("9007199254740993", "9007199254740993"),
            ("100.00000000000000000000000000000000000", "100"),
        ] {
            assert_eq!(json(text).to_string(), plain);
        }
        assert!(json("100.00000000000000000001") > json("100"));
        for text in ["1e29", "1e-29", "1e99999", "100.000000000000000000000000000001"] {
            assert_eq!(from_json(&Budget::for_request(), text), Err(too_many_digits()), "{text}");
        }
    }

    #[test]
    fn text_is_a_number_only_if_it_is_plain() {
        let read = |text: &str| from_text(&Budget::for_request(), text);
        assert_eq!(read("99.50"), Ok(json("99.5")));
        for text in ["", "-", "1e3", "1_0", "1,000", "+1", " 1", ".5", "5.", "0x10", "NaN", "٣"] {
            assert!(read(text).is_err(), "{text}");
        }
    }

    #[test]
    fn a_sum_is_never_rounded() {
        assert_eq!(json("0.1").checked_add(json("0.2")), Some(json("0.3")));
        assert_eq!(json("0.5").checked_sub(json("0.5")), Some(Decimal::ZERO));
        assert_eq!(json("1e27").checked_add(json("1e-9")), None);
        assert_eq!(json("7e28").checked_add(json("7e28")), None);
    }
}
