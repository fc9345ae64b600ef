//! How servers decode requests.

use std::marker::PhantomData;

use prost::bytes::Buf;
use prost::encoding::{DecodeContext, WireType, decode_key, skip_field};
use prost::{Message, decode_length_delimiter};
use tonic::Status;
use tonic::codec::{BufferSettings, Codec, DecodeBuf, Decoder};
use tonic_prost::ProstEncoder;

/// The most fields in a request. Two bytes can stand for a list item of hundreds, so a limit on
/// bytes alone would let one request take gigabytes and seconds to decode.
const MAX_FIELDS: usize = 100_000;
/// How deep the API's lists lie: a batch holds calls, whose contexts hold resolved paths.
const LIST_DEPTH: usize = 3;

/// Protobuf, with a limit on fields, and with `INVALID_ARGUMENT` for a malformed request.
pub struct ServerCodec<Reply, Request>(PhantomData<(Reply, Request)>);

impl<Reply, Request> Default for ServerCodec<Reply, Request> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

/// Buffers that fit the usual message. tonic's default is eight times the size, for every call.
fn buffers() -> BufferSettings {
    BufferSettings::new(1 << 10, 32 << 10)
}

impl<Reply: Message + 'static, Request: Message + Default + 'static> Codec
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

impl<Reply, Request: Message + Default> Decoder for ServerCodec<Reply, Request> {
    type Item = Request;
    type Error = Status;

    fn decode(&mut self, bytes: &mut DecodeBuf<'_>) -> Result<Option<Request>, Status> {
        if bytes.remaining() > 2 * MAX_FIELDS {
            let mut fields = 0;
            count_fields(bytes.chunk(), LIST_DEPTH, &mut fields);
            if fields > MAX_FIELDS {
                let message = format!("the request is over the limit of {MAX_FIELDS} fields");
                return Err(Status::invalid_argument(message));
            }
        }
        Request::decode(bytes)
            .map(Some)
            .map_err(|error| Status::invalid_argument(error.to_string()))
    }

    fn buffer_settings(&self) -> BufferSettings {
        buffers()
    }
}

/// Counts up to just past the limit. A string is tried as a message too, and soon fails to be one.
fn count_fields(mut bytes: &[u8], depth: usize, count: &mut usize) -> Option<()> {
    while depth > 0 && !bytes.is_empty() && *count <= MAX_FIELDS {
        *count += 1;
        let (tag, kind) = decode_key(&mut bytes).ok()?;
        if kind == WireType::LengthDelimited {
            let length = decode_length_delimiter(&mut bytes).ok()?;
            count_fields(bytes.split_off(..length)?, depth - 1, count);
        } else {
            skip_field(kind, tag, &mut bytes, DecodeContext::default()).ok()?;
        }
    }
    Some(())
}
