//! Keys over HTTP.

use super::*;

#[tokio::test]
async fn every_rpc_needs_a_key_and_keeps_it_to_its_own_tenant() {
    let keys = Folder::with(&[]);
    let key = keys.keygen("acme", &["--tenant", "acme", "--role", "decide,grant,admin"]);
    let tenants = [("tenants/acme/config.json", ALLOW_MAKE), ("tenants/beta/", "")];
    let server = Server::start(&tenants, &["--keys", &keys.join("keys.yaml")]);
    for method in Method::all() {
        for post in [method.post(json!({})), method.post(json!({})).key("cg_wrong")] {
            post.send(&server).await.assert_refused(method.status(401), "unauthenticated", "key");
        }
        if method.has_tenant {
            let request =
                if method.path == DECIDE { make_call("beta") } else { json!({"tenant": "beta"}) };
            let reply = method.post(request).key(&key).send(&server).await;
            reply.assert_refused(method.status(403), "permission_denied", "bound to \"acme\"");
        }
    }
    let own = Post::new(DECIDE, make_call("")).key(&key).send(&server).await;
    assert_eq!(own.json()["verdict"], "VERDICT_ALLOW");
}
