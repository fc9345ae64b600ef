//! How servers take requests in protobuf.
//!
//! tonic's generated servers do the same, but box three futures for each request, and copy it from
//! one to the next.

use prost::bytes::{BufMut, Bytes};
use prost::{Message, Name};
use tonic::body::Body;
use tonic::codec::{Codec, EncodeBody, Streaming};
use tonic::codegen::Body as HttpBody;
use tonic::codegen::tokio_stream::Stream;
use tonic::{Request, Response, Status};

use crate::codec::ServerCodec;

include!(concat!(env!("OUT_DIR"), "/grpc_methods.rs"));

/// What an RPC replied.
pub enum Reply {
    /// Its one message, after the flag and the length that go before it.
    Unary(Bytes),
    /// Its messages, and then its trailers.
    Stream(Body),
}

/// A request's body, which is dropped as soon as it has been read.
pub struct Input<B> {
    /// The body, which must not be compressed.
    pub body: B,
    /// The most bytes that its message may have.
    pub limit: usize,
}

async fn read<T, B>(Input { body, limit }: Input<B>) -> Result<Request<T>, Status>
where
    T: Name + Default + 'static,
    B: HttpBody<Error = Status> + Send + 'static,
{
    let decoder = ServerCodec::<(), T>::default();
    let mut messages = Streaming::new_request(decoder, body, None, Some(limit));
    let Some(message) = messages.message().await? else {
        return Err(Status::internal("Missing request message."));
    };
    if messages.message().await?.is_some() {
        return Err(Status::internal("More than one request message."));
    }
    Ok(Request::new(message))
}

fn unary(response: Response<impl Message>) -> Result<Reply, Status> {
    let too_large = || Status::resource_exhausted("the reply is too large to send");
    let length = response.get_ref().encoded_len();
    let mut bytes = Vec::with_capacity(size_of::<u8>() + size_of::<u32>() + length);
    bytes.put_u8(0);
    bytes.put_u32(length.try_into().map_err(|_| too_large())?);
    response.get_ref().encode_raw(&mut bytes);
    Ok(Reply::Unary(bytes.into()))
}

fn stream<T: Message + 'static>(
    response: Response<impl Stream<Item = Result<T, Status>> + Send + 'static>,
) -> Result<Reply, Status> {
    let encoder = ServerCodec::<T, ()>::default().encoder();
    let body = EncodeBody::new_server(encoder, response.into_inner(), None, <_>::default(), None);
    Ok(Reply::Stream(Body::new(body)))
}
