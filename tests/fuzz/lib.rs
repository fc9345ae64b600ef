//! What the fuzz targets share.

use std::sync::Arc;

use callgate_engine::{Budget, Context, Layer, Level, Policy, Request, lint};

/// A call in the workspace `/ws`, with a trace.
pub fn request<'a>(tool: &'a str, input_json: &'a str) -> Request<'a> {
    let resolved_paths = &[("link", "/opt/real"), ("/home", "/var/home")];
    let context =
        Context { workspace: "/ws", home: "/home/dev", resolved_paths, ..Context::default() };
    Request { tool, input_json, context, explain: true, ..Request::default() }
}

/// A baseline of `(name, text)` files, if they load.
pub fn policy(files: &[(&str, &str)]) -> Option<Policy> {
    Some(Policy::new(Arc::new(
        Layer::load(Level::Baseline, files.iter().copied(), &Budget::for_policy()).ok()?,
    )))
}

/// Loads a file under each name, lints it, and decides a call of each kind by it.
pub fn read(names: &[&str], text: &str) {
    for name in names {
        let Some(policy) = policy(&[(name, text)]) else { continue };
        lint::lint(&policy, name, text, &Budget::for_policy());
        for (tool, input) in [
            ("bash", r#"{"command": "A=1 git -C x push -f $X | sudo tee ~/a && cat ../b"}"#),
            ("Edit", r#"{"file_path": "link/a.rs"}"#),
            ("grep", r#"{"pattern": "a", "path": "src", "include": "*.rs"}"#),
            ("web_fetch", r#"{"url": "https://example.com/a?b"}"#),
            ("mcp__a__b", r#"{"a": "b"}"#),
        ] {
            callgate_engine::decide(&policy, &request(tool, input), &Budget::for_request())
                .expect("the request is valid");
        }
    }
}
