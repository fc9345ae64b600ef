//! The forms that values take in protobuf's JSON, where serde's own differ.

use std::fmt;
use std::marker::PhantomData;

use serde::de::value::MapAccessDeserializer;
use serde::de::{Error, IntoDeserializer, MapAccess, Unexpected, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_with::{DeserializeAs, SerializeAs};

/// A field that has its default value is not written.
pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// A message. serde alone would also take an array for one, and fill its fields in order.
pub struct Object;

impl<T: Serialize> SerializeAs<T> for Object {
    fn serialize_as<S: Serializer>(message: &T, output: S) -> Result<S::Ok, S::Error> {
        message.serialize(output)
    }
}

impl<'de, T: Deserialize<'de>> DeserializeAs<'de, T> for Object {
    fn deserialize_as<D: Deserializer<'de>>(input: D) -> Result<T, D::Error> {
        input.deserialize_map(ObjectVisitor(PhantomData))
    }
}

struct ObjectVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for ObjectVisitor<T> {
    type Value = T;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<T, A::Error> {
        T::deserialize(MapAccessDeserializer::new(fields))
    }
}

/// A value of the enum `E`, which prost keeps as a number. It is written by name, and read either way.
pub struct Named<E>(PhantomData<E>);

impl<E: TryFrom<i32> + Serialize> SerializeAs<i32> for Named<E> {
    fn serialize_as<S: Serializer>(number: &i32, output: S) -> Result<S::Ok, S::Error> {
        match E::try_from(*number) {
            Ok(value) => value.serialize(output),
            Err(_) => number.serialize(output),
        }
    }
}

impl<'de, E: Into<i32> + Deserialize<'de>> DeserializeAs<'de, i32> for Named<E> {
    fn deserialize_as<D: Deserializer<'de>>(input: D) -> Result<i32, D::Error> {
        input.deserialize_any(Self(PhantomData))
    }
}

impl<'de, E: Into<i32> + Deserialize<'de>> Visitor<'de> for Named<E> {
    type Value = i32;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("the name or number of an enum's value")
    }

    fn visit_str<Failure: Error>(self, name: &str) -> Result<i32, Failure> {
        E::deserialize(name.into_deserializer()).map(Into::into)
    }

    fn visit_u64<Failure: Error>(self, number: u64) -> Result<i32, Failure> {
        i32::try_from(number).map_err(|_| Error::invalid_value(Unexpected::Unsigned(number), &self))
    }
}
