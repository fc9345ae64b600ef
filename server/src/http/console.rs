//! The console's files, which are built into the binary.

use http::header::{
    CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE, REFERRER_POLICY, X_CONTENT_TYPE_OPTIONS,
};
use http::{HeaderValue, Method, Request, Response};
use http_body_util::Full;
use hyper::body::Bytes;
use tonic::body::Body;

/// The page runs its own files and calls its own server. It cannot be framed, and with no trusted
/// types the browser refuses to make markup from a string.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
    require-trusted-types-for 'script'; trusted-types 'none'";

const PAGE: &str = include_str!("../../console/index.html");

/// Pairs the URL path of each file of `server/console` with its text.
macro_rules! files {
    ($($name:literal,)*) => {
        &[$((concat!("/console/", $name), include_str!(concat!("../../console/", $name)))),*]
    };
}

const FILES: &[(&str, &str)] = files![
    "base.css",
    "frame/frame.css",
    "frame/frame.js",
    "frame/sign-in.js",
    "frame/tenant-picker.js",
    "icon.svg",
    "inbox/answers.js",
    "inbox/asks.js",
    "inbox/call.js",
    "inbox/detail.js",
    "inbox/dialogs.js",
    "inbox/inbox.css",
    "inbox/list.js",
    "inbox/view.js",
    "inbox/watch.js",
    "lib/dom.js",
    "lib/members.js",
    "lib/route.js",
    "lib/rpc.js",
    "lib/text.js",
    "lib/time.js",
    "main.js",
    "parts/actions.js",
    "parts/parts.css",
    "parts/states.js",
    "policies/file.js",
    "policies/policies.css",
    "policies/tenant.js",
    "policies/view.js",
    "try/form.js",
    "try/try.css",
    "try/view.js",
];

/// The file that a request asks for, if it asks for one. They hold no secret, so it needs no key.
pub fn file<RequestBody>(request: &Request<RequestBody>) -> Option<Response<Body>> {
    if !matches!(*request.method(), Method::GET | Method::HEAD) {
        return None;
    }
    let path = request.uri().path();
    let text = if path == "/" { PAGE } else { FILES.iter().find(|file| file.0 == path)?.1 };
    let content_type = match path.rsplit_once('.') {
        Some((_, "js")) => "text/javascript; charset=utf-8",
        Some((_, "css")) => "text/css; charset=utf-8",
        Some((_, "svg")) => "image/svg+xml",
        _ => "text/html; charset=utf-8",
    };
    let mut response = Response::new(match *request.method() {
        Method::HEAD => Body::empty(),
        _ => Body::new(Full::new(Bytes::from(text))),
    });
    for (name, value) in [
        (CONTENT_TYPE, content_type),
        (CONTENT_SECURITY_POLICY, POLICY),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (REFERRER_POLICY, "same-origin"),
        // So that an upgraded server is never called by an old page.
        (CACHE_CONTROL, "no-cache"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    Some(response)
}
