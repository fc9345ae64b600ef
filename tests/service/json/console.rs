//! The console's files. `tests/console` uses them in a browser.

use std::fs;
use std::path::Path;

use super::*;

#[tokio::test]
async fn every_file_is_served_with_no_key_and_under_the_security_policy() {
    let keys = Folder::with(&[("keys.yaml", "")]);
    let server = Server::start(&[], &["--keys", &keys.join("keys.yaml")]);
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut unvisited = vec![root.join("console")];
    while let Some(file) = unvisited.pop() {
        if file.is_dir() {
            unvisited.extend(fs::read_dir(file).unwrap().map(|entry| entry.unwrap().path()));
            continue;
        }
        let path = format!("/{}", file.strip_prefix(root).unwrap().display());
        let (path, kind) = match path.rsplit_once('.') {
            Some((_, "html")) => ("/", "text/html"),
            Some((_, "js")) => (&*path, "text/javascript"),
            Some((_, "css")) => (&*path, "text/css"),
            Some((_, "svg")) => (&*path, "image/svg+xml"),
            _ => continue,
        };
        let reply = Post::new(path, "").method("GET").send(&server).await;
        assert!(reply.body == fs::read(file).unwrap(), "{path} is not in http/console.rs");
        let header = |name: &str| reply.headers[name].to_str().unwrap();
        assert!(header("content-type").starts_with(kind), "{path}");
        assert!(header("content-security-policy").starts_with("default-src 'none'"), "{path}");
    }
    for path in ["/console/", "/console/../Cargo.toml", "/console/api.d.ts"] {
        assert_eq!(Post::new(path, "").method("GET").send(&server).await.status, 404, "{path}");
    }
}
