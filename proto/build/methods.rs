//! Generates the functions that find an RPC by its path.

use heck::ToSnakeCase;
use protox::prost_reflect::{DescriptorPool, MethodDescriptor};

/// The functions `shape` and `call` of the `json` module.
pub fn json(schema: &DescriptorPool) -> String {
    let shapes = arms(schema, |method| format!("Some(Shape::{})", shape(method)));
    let call = call(schema, "impl AsRef<[u8]>", "read(input)?");
    format!(
        "/// How the RPC at `path` replies, if there is one.
        pub fn shape(path: &str) -> Option<Shape> {{
            match path {{ {shapes} _ => None }}
        }}
        {call}"
    )
}

/// The function `call` of the `grpc` module.
pub fn grpc(schema: &DescriptorPool) -> String {
    call(schema, "Input<impl HttpBody<Error = Status> + Send + 'static>", "read(input).await?")
}

/// Its `input` is of this type, and `read` makes a request of it.
fn call(schema: &DescriptorPool, input: &str, read: &str) -> String {
    let server = |name: &str| format!("crate::v1::{}_server::{name}", name.to_snake_case());
    let traits = Vec::from_iter(schema.services().map(|it| server(it.name()))).join(" + ");
    let calls = arms(schema, |method| {
        let (reply, handler) = (shape(method).to_snake_case(), method.name().to_snake_case());
        format!("{{ let handling = handlers.{handler}({read}); {reply}(handling.await?) }}")
    });
    format!(
        "/// Calls the RPC at `path`. `input` is dropped as soon as it has been read.
        pub async fn call(
            handlers: &(impl {traits}),
            path: &str,
            input: {input},
        ) -> Result<Reply, Status> {{
            match path {{ {calls} _ => Err(Status::unimplemented(\"there is no such RPC\")) }}
        }}"
    )
}

/// An arm of a `match` for each RPC's path.
fn arms(schema: &DescriptorPool, value: impl Fn(&MethodDescriptor) -> String) -> String {
    let mut arms = String::new();
    for service in schema.services() {
        for method in service.methods() {
            let path = format!("/{}/{}", service.full_name(), method.name());
            arms += &format!("{path:?} => {},\n", value(&method));
        }
    }
    arms
}

fn shape(method: &MethodDescriptor) -> &'static str {
    if method.is_server_streaming() { "Stream" } else { "Unary" }
}
