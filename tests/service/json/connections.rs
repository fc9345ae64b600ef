//! Each HTTP, on each kind of connection.

use std::sync::Arc;

use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use rustls::{ClientConfig, RootCertStore};
use tokio::io::AsyncWriteExt;
use tokio::net::{TcpStream, UnixStream};
use tokio_rustls::TlsConnector;

use super::*;
use crate::support::Authority;
use crate::transport::{install_certificate, serve_tls};

#[tokio::test]
async fn tls_offers_both_versions() {
    let (folder, authority) = (Folder::with(&[]), Authority::generate());
    install_certificate(&folder, &authority);
    let server = serve_tls(&folder, &[]);
    let mut roots = RootCertStore::empty();
    roots.add(CertificateDer::from_pem_slice(authority.pem().as_bytes()).unwrap()).unwrap();
    #[expect(deprecated, reason = "the server uses ring too")]
    let config = ClientConfig::builder().with_root_certificates(roots).with_no_client_auth();

    for (version, protocol) in VERSIONS.into_iter().zip(["http/1.1", "h2"]) {
        let mut config = config.clone();
        config.alpn_protocols = vec![protocol.into()];
        let stream = TcpStream::connect(&server.address).await.unwrap();
        let connector = TlsConnector::from(Arc::new(config));
        let stream = connector.connect("localhost".try_into().unwrap(), stream).await.unwrap();
        assert_eq!(stream.get_ref().1.alpn_protocol(), Some(protocol.as_bytes()));
        let reply = Post::new(DECIDE, make_call("")).version(version).send_on(stream).await;
        assert_eq!(reply.json()["verdict"], "VERDICT_ASK");
    }
}

#[tokio::test]
async fn a_unix_socket_answers_under_any_name() {
    let folder = Folder::with(&[]);
    let path = folder.join("gate.sock");
    let _server = Server::start(&[], &["--listen", &format!("unix:{path}")]);
    for version in VERSIONS {
        let post = Post::new(DECIDE, make_call("")).version(version).header("host", "gate");
        let reply = post.send_on(UnixStream::connect(&path).await.unwrap()).await;
        assert_eq!(reply.json()["verdict"], "VERDICT_ASK");
    }
}

#[tokio::test]
async fn a_peer_that_stalls_within_its_first_bytes_is_closed() {
    let server = Server::start(&[], &[]);
    let mut stalled = TcpStream::connect(&server.address).await.unwrap();
    stalled.write_all(b"PRI * ").await.unwrap();
    let closed = async || stalled.try_read(&mut [0]).is_ok_and(|bytes| bytes == 0);
    eventually("the stalled connection is closed", closed).await;
}
