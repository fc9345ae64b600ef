//! A keyed hash of a JSON value, whatever its key order, spacing and escapes. No tree is built.

use std::fmt;
use std::hash::Hasher;

use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use smallvec::SmallVec;

use super::Secret;
use crate::call::Json;
use crate::decide::Judgement;

/// Beyond this, different whole numbers round to the same `f64`.
const EXACT_FLOATS: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;

/// Hashes of a call's input, without its remarks.
#[derive(Default)]
pub(super) struct InputHashes {
    pub for_repeats: u64,
    pub for_answers: u64,
}

pub(super) fn hash_input(secret: &Secret, judgement: &Judgement<'_>) -> InputHashes {
    let Some(members) = judgement.input.members else {
        let hash = secret.hash((Kind::Text, judgement.request().input_json));
        return InputHashes { for_repeats: hash, for_answers: hash };
    };
    // No key is given twice, so a sum of keyed hashes stands for them in any order.
    let mut sums = InputHashes::default();
    for &(key, value) in members.iter().filter(|(key, _)| !judgement.is_remark_for_answers(key)) {
        let hash = match value {
            Json::String(text) => secret.hash((key, Kind::String, text)),
            Json::Raw(json) => secret.hash((key, Kind::Text, of_json(secret, json))),
        };
        sums.for_answers = sums.for_answers.wrapping_add(hash);
        if !judgement.is_remark_for_repeats(key) {
            sums.for_repeats = sums.for_repeats.wrapping_add(hash);
        }
    }
    sums
}

/// Text whose value cannot be had exactly (a huge number, half a surrogate pair, very deep nesting)
/// is the same only as itself.
fn of_json(secret: &Secret, json: &str) -> u64 {
    Fingerprint(secret)
        .deserialize(&mut serde_json::Deserializer::from_str(json))
        .unwrap_or_else(|_| secret.hash((Kind::Text, json)))
}

#[derive(Hash)]
#[repr(u8)]
enum Kind {
    Null,
    Bool,
    Integer,
    Fraction,
    String,
    Array,
    Object,
    Text,
}

#[derive(Clone, Copy)]
struct Fingerprint<'a>(&'a Secret);

impl<'de> DeserializeSeed<'de> for Fingerprint<'_> {
    type Value = u64;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<u64, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Fingerprint<'_> {
    type Value = u64;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<u64, E> {
        Ok(self.0.hash(Kind::Null))
    }

    fn visit_bool<E>(self, value: bool) -> Result<u64, E> {
        Ok(self.0.hash((Kind::Bool, value)))
    }

    fn visit_i64<E>(self, value: i64) -> Result<u64, E> {
        Ok(self.0.hash((Kind::Integer, i128::from(value))))
    }

    fn visit_u64<E>(self, value: u64) -> Result<u64, E> {
        Ok(self.0.hash((Kind::Integer, i128::from(value))))
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<u64, E> {
        if value.abs() >= EXACT_FLOATS {
            Err(E::custom("the number was rounded"))
        } else if value.fract() == 0.0 {
            self.visit_i64(value as i64)
        } else {
            Ok(self.0.hash((Kind::Fraction, value.to_bits())))
        }
    }

    fn visit_str<E>(self, value: &str) -> Result<u64, E> {
        Ok(self.0.hash((Kind::String, value)))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<u64, A::Error> {
        let mut hasher = self.0.hasher();
        hasher.write_u8(Kind::Array as u8);
        while let Some(item) = items.next_element_seed(self)? {
            hasher.write_u64(item);
        }
        Ok(hasher.finish())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<u64, A::Error> {
        let mut members = SmallVec::<[(u64, u64); 8]>::new();
        while let Some(member) = map.next_entry_seed(self, self)? {
            members.push(member);
        }
        // Stable, because the order of a key given twice decides which value a tool takes.
        members.sort_by_key(|&(key, _)| key);
        Ok(self.0.hash((Kind::Object, members.as_slice())))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn same(a: &str, b: &str) -> bool {
        let secret = Secret::random();
        of_json(&secret, a) == of_json(&secret, b)
    }

    #[test]
    fn spelling_does_not_matter() {
        assert!(same(r#"{"a":1,"b":{"c":[],"d":null}}"#, r#" { "b":{"d":null,"c":[ ]}, "a":1 }"#));
        assert!(same(r#"{"a":"é/\n"}"#, r#"{"\u0061":"\u00e9\/\u000a"}"#));
        assert!(same("[100, 0, -2, 0.5]", "[1e2, -0, -2.0, 5e-1]"));
    }

    #[test]
    fn different_values_differ() {
        for (a, b) in [
            ("[1,2]", "[2,1]"),
            ("[[1],2]", "[[1,2]]"),
            ("[]", "{}"),
            ("1", r#""1""#),
            (r#"["ab","c"]"#, r#"["a","bc"]"#),
            (r#"{"a":1,"b":2}"#, r#"{"a":2,"b":1}"#),
            (r#"{"a":"b"}"#, r#"{"b":"a"}"#),
            (r#"{"a":1,"a":2}"#, r#"{"a":2,"a":1}"#),
            ("100000000000000000000001", "100000000000000000000002"),
            (r#""\ud800""#, r#""\ud801""#),
        ] {
            assert!(!same(a, b), "{a} and {b}");
        }
    }

    #[test]
    fn very_deep_input_is_the_same_as_itself() {
        let deep = |leaf| format!("{}{leaf}{}", "[".repeat(100_000), "]".repeat(100_000));
        assert!(same(&deep(1), &deep(1)));
        assert!(!same(&deep(1), &deep(2)));
    }
}
