//! How servers take requests in JSON.
//!
//! Every message implements serde's traits by protobuf's JSON mapping. A field may be spelt as in
//! the proto or in lower camel case. One that is unknown, or is given twice, is an error.

pub(crate) mod forms;

use std::fmt::Display;
use std::pin::Pin;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_with::DeserializeAs;
use tonic::codegen::tokio_stream::{Stream, StreamExt};
use tonic::{Request, Response, Status};

use crate::codec::{MAX_FIELDS, too_many_fields};
use forms::Object;

include!(concat!(env!("OUT_DIR"), "/json_methods.rs"));

/// Windows tools put one before the text of a file.
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// How an RPC replies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// With one message.
    Unary,
    /// With any number, over time.
    Stream,
}

/// What an RPC replied, as JSON.
pub enum Reply {
    /// Its one message.
    Unary(Vec<u8>),
    /// Its messages. An error is the last.
    Stream(Messages),
}

/// The messages of a stream, each as JSON.
pub type Messages = Pin<Box<dyn Stream<Item = Result<Vec<u8>, Status>> + Send>>;

fn read<T: DeserializeOwned>(json: impl AsRef<[u8]>) -> Result<Request<T>, Status> {
    let json = json.as_ref();
    let json = json.strip_prefix(BYTE_ORDER_MARK).unwrap_or(json);
    // A value takes two bytes at least, with its comma.
    if json.len() > 2 * MAX_FIELDS && count_values(json) > MAX_FIELDS {
        return Err(too_many_fields());
    }
    let refuse = |error: &dyn Display| {
        Status::invalid_argument(format!("{}: {error}", faulty_field::<T>(json)))
    };
    // One check of the whole costs less than one of each string.
    let text = str::from_utf8(json).map_err(|error| refuse(&error))?;
    let mut input = serde_json::Deserializer::from_str(text);
    match Object::deserialize_as(&mut input).and_then(|message| input.end().map(|()| message)) {
        Ok(message) => Ok(Request::new(message)),
        Err(error) => Err(refuse(&error)),
    }
}

/// Reads `json` again to find where it fails, since keeping track would slow every request.
fn faulty_field<T: DeserializeOwned>(json: &[u8]) -> String {
    let mut input = serde_json::Deserializer::from_slice(json);
    match serde_path_to_error::deserialize::<_, T>(&mut input) {
        Err(error) if error.inner().is_data() && error.path().iter().len() > 0 => {
            error.path().to_string()
        }
        _ => "the request's JSON".into(),
    }
}

/// How many members and items there are. Each comes after a bracket or a comma.
fn count_values(json: &[u8]) -> usize {
    let (mut values, mut is_in_string) = (0, false);
    let mut bytes = json.iter();
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => is_in_string = !is_in_string,
            b'\\' => _ = bytes.next(),
            b'{' | b'[' | b',' if !is_in_string => values += 1,
            _ => {}
        }
    }
    values
}

fn write(message: &impl Serialize) -> Result<Vec<u8>, Status> {
    // Room for the usual reply.
    let mut json = Vec::with_capacity(1000);
    match serde_json::to_writer(&mut json, message) {
        Ok(()) => Ok(json),
        Err(error) => Err(Status::internal(format!("cannot write the reply: {error}"))),
    }
}

fn unary(response: Response<impl Serialize>) -> Result<Reply, Status> {
    write(response.get_ref()).map(Reply::Unary)
}

fn stream<T: Serialize>(
    response: Response<impl Stream<Item = Result<T, Status>> + Send + 'static>,
) -> Result<Reply, Status> {
    Ok(Reply::Stream(Box::pin(response.into_inner().map(|message| write(&message?)))))
}
