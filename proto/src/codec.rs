//! How servers decode requests.

use std::marker::PhantomData;

use prost::bytes::Buf;
use prost::encoding::{DecodeContext, WireType, decode_key, skip_field};
use prost::{Message, Name, decode_length_delimiter};
use tonic::Status;
use tonic::codec::{BufferSettings, Codec, DecodeBuf, Decoder};
use tonic_prost::ProstEncoder;

/// The most fields in a request. Two bytes can stand for a list item of hundreds, so a limit on
/// bytes alone would let one request take gigabytes and seconds to decode.
pub(crate) const MAX_FIELDS: usize = 100_000;
/// The fields that hold messages, by message and number, each with the type that it holds.
const NESTED_MESSAGES: &[(&str, u32, &str)] =
    &include!(concat!(env!("OUT_DIR"), "/nested_messages.rs"));

/// Protobuf, with a limit on fields, and with `INVALID_ARGUMENT` for a malformed request.
pub struct ServerCodec<Reply, Request>(PhantomData<(Reply, Request)>);

impl<Reply, Request> Default for ServerCodec<Reply, Request> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

/// Buffers that fit the usual message. tonic's default is eight times the size, for every call.
/// From 1 KiB, glibc merges all its small free blocks before it gives one.
fn buffers() -> BufferSettings {
    BufferSettings::new(1000, 32 << 10)
}

impl<Reply: Message + 'static, Request: Name + Default + 'static> Codec
    for ServerCodec<Reply, Request>
{
    type Encode = Reply;
    type Decode = Request;
    type Encoder = ProstEncoder<Reply>;
    type Decoder = Self;

    fn encoder(&mut self) -> Self::Encoder {
        ProstEncoder::new(buffers())
    }

    fn decoder(&mut self) -> Self {
        Self::default()
    }
}

impl<Reply, Request: Name + Default> Decoder for ServerCodec<Reply, Request> {
    type Item = Request;
    type Error = Status;

    fn decode(&mut self, bytes: &mut DecodeBuf<'_>) -> Result<Option<Request>, Status> {
        // The one chunk is the whole message, and a slice is read faster than a buffer.
        let message = bytes.chunk();
        // A field takes two bytes at least.
        if message.len() > 2 * MAX_FIELDS {
            limit_fields(&Request::full_name(), message)?;
        }
        let request = Request::decode(message).map_err(malformed)?;
        bytes.advance(message.len());
        Ok(Some(request))
    }

    fn buffer_settings(&self) -> BufferSettings {
        buffers()
    }
}

/// Counts the fields of a message of the type `name`, with those of the messages inside it. What
/// cannot be counted is refused here, since the decoder may read far into it before it notices.
fn limit_fields(name: &str, bytes: &[u8]) -> Result<(), Status> {
    let mut fields = 0;
    let mut uncounted = vec![(name, bytes)];
    while let Some((name, mut bytes)) = uncounted.pop() {
        while !bytes.is_empty() {
            fields += 1;
            if fields > MAX_FIELDS {
                return Err(too_many_fields());
            }
            let (number, kind) = decode_key(&mut bytes).map_err(malformed)?;
            if kind == WireType::LengthDelimited
                && let Some(inner_name) = nested_message(name, number)
            {
                let length = decode_length_delimiter(&mut bytes).map_err(malformed)?;
                let cut_short = || malformed(format!("a {inner_name} is cut short"));
                uncounted.push((inner_name, bytes.split_off(..length).ok_or_else(cut_short)?));
            } else {
                skip_field(kind, number, &mut bytes, DecodeContext::default())
                    .map_err(malformed)?;
            }
        }
    }
    Ok(())
}

fn nested_message(message: &str, field: u32) -> Option<&'static str> {
    let mut rows = NESTED_MESSAGES.iter();
    rows.find(|&&(outer, number, _)| number == field && outer == message).map(|row| row.2)
}

pub(crate) fn too_many_fields() -> Status {
    Status::invalid_argument(format!("the request is over the limit of {MAX_FIELDS} fields"))
}

fn malformed(error: impl ToString) -> Status {
    Status::invalid_argument(error.to_string())
}
