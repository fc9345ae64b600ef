//! TLS, mutual TLS, Unix sockets, and gRPC's framing.

use std::path::Path;

use callgate_proto::v1::decision_service_client::DecisionServiceClient;
use tonic::transport::{Certificate, Channel, ClientTlsConfig, Endpoint, Identity};

use super::*;
use crate::startup::refusal;
use crate::support::{Authority, Folder};

pub fn install_certificate(folder: &Folder, authority: &Authority) {
    let (certificate, key) = authority.issue();
    folder.write("tls.crt", &certificate);
    folder.write("tls.key", &key);
}

pub fn serve_tls(folder: &Folder, flags: &[&str]) -> Server {
    let (certificate, key) = (folder.join("tls.crt"), folder.join("tls.key"));
    Server::start(&[], &[&["--tls-cert", &certificate, "--tls-key", &key], flags].concat())
}

/// A client that trusts `trusted`, and shows a certificate from `issuer` if there is one.
fn connect(server: &Server, trusted: &Authority, issuer: Option<&Authority>) -> Channel {
    let mut tls = ClientTlsConfig::new().ca_certificate(Certificate::from_pem(trusted.pem()));
    if let Some((certificate, key)) = issuer.map(Authority::issue) {
        tls = tls.identity(Identity::from_pem(certificate, key));
    }
    let endpoint = Endpoint::from_shared(format!("https://{}", server.address)).unwrap();
    endpoint.tls_config(tls).unwrap().connect_lazy()
}

async fn answers(channel: Channel) -> bool {
    DecisionServiceClient::new(channel).decide(bash("", "ls")).await.is_ok()
}

#[tokio::test]
async fn tls_serves_a_new_certificate_without_dropping_connections() {
    let (folder, old, new) = (Folder::with(&[]), Authority::generate(), Authority::generate());
    install_certificate(&folder, &old);
    let server = serve_tls(&folder, &[]);
    let established = connect(&server, &old, None);
    assert!(answers(established.clone()).await);
    assert!(!answers(server.channel()).await, "clear text is refused");

    install_certificate(&folder, &new);
    eventually("the new certificate is served", async || {
        answers(connect(&server, &new, None)).await
    })
    .await;
    assert!(!answers(connect(&server, &old, None)).await);
    assert!(answers(established).await);
}

#[tokio::test]
async fn a_certificate_that_does_not_fit_its_key_is_never_served() {
    let (folder, authority) = (Folder::with(&[]), Authority::generate());
    install_certificate(&folder, &authority);
    let server = serve_tls(&folder, &[]);

    folder.write("tls.crt", &authority.issue().0);
    until_logged(&server, "cannot reload the certificates").await;
    assert!(answers(connect(&server, &authority, None)).await);
    let said = refusal(&folder, &["--tls-cert", "tls.crt", "--tls-key", "tls.key"]).await;
    assert!(said.contains("cannot use tls.crt with tls.key"), "{said}");
}

#[tokio::test]
async fn mutual_tls_admits_only_clients_of_the_current_authority() {
    let (folder, ours) = (Folder::with(&[]), Authority::generate());
    let (old, new) = (Authority::generate(), Authority::generate());
    install_certificate(&folder, &ours);
    folder.write("clients.crt", &old.pem());
    let server = serve_tls(&folder, &["--tls-client-ca", &folder.join("clients.crt")]);
    let admits = async |issuer| answers(connect(&server, &ours, issuer)).await;
    assert_eq!(
        [admits(Some(&old)).await, admits(Some(&new)).await, admits(None).await],
        [true, false, false]
    );

    folder.write("clients.crt", &new.pem());
    eventually("the new authority is trusted", async || admits(Some(&new)).await).await;
    assert!(!admits(Some(&old)).await);
}

#[tokio::test]
async fn a_peer_that_stalls_its_handshake_holds_up_nobody() {
    let (folder, authority) = (Folder::with(&[]), Authority::generate());
    install_certificate(&folder, &authority);
    let server = serve_tls(&folder, &[]);
    let stalled = tokio::net::TcpStream::connect(&server.address).await.unwrap();
    assert!(answers(connect(&server, &authority, None)).await);
    let closed = async || stalled.try_read(&mut [0]).is_ok_and(|bytes| bytes == 0);
    eventually("the stalled connection is closed", closed).await;
}

#[tokio::test]
async fn a_unix_socket_is_taken_over_after_a_crash_and_removed_after_a_drain() {
    let folder = Folder::with(&[]);
    let path = folder.join("gate.sock");
    let listen = ["--listen", &format!("unix:{path}")];
    let mut first = Server::start(&[], &listen);
    assert!(refusal(&folder, &listen).await.contains("in use"));
    assert!(answers(first.channel()).await);

    first.kill();
    let mut second = Server::start(&[], &listen);
    assert!(answers(second.channel()).await);
    second.terminate();
    assert!(second.wait().success());
    assert!(!Path::new(&path).exists());
}

#[tokio::test]
async fn a_file_in_the_sockets_place_is_left_alone() {
    let folder = Folder::with(&[("notes", "mine")]);
    assert!(refusal(&folder, &["--listen", "unix:notes"]).await.contains("cannot listen"));
    assert_eq!(folder.read("notes"), "mine");
}

#[tokio::test]
async fn a_request_that_is_not_one_plain_message_is_refused() {
    let server = Server::start(&[], &[]);
    let send = async |method, body: &[u8]| {
        raw::Call::begin(&server, method).await.finish_with(body.into()).await
    };
    send("DescribeCaller", &[0; 5]).await.unwrap();
    for (body, phrase) in [
        (&[][..], "Missing"),
        (&[0; 10], "More than one"),
        (&[0; 7], "EOF"),
        (&[1, 0, 0, 0, 0], "compressed"),
    ] {
        assert_refused(send("DescribeCaller", body).await, Code::Internal, phrase);
    }
    assert_refused(send("Describe", &[0; 5]).await, Code::Unimplemented, "no such RPC");

    let encoded_as = async |encoding: &str| {
        let mut request = Request::new(bash("", "ls"));
        request.metadata_mut().insert("grpc-encoding", encoding.parse().unwrap());
        server.decisions().decide(request).await
    };
    encoded_as("identity").await.unwrap();
    let refused = encoded_as("gzip").await.unwrap_err();
    assert_eq!(refused.code(), Code::Unimplemented);
    assert_eq!(refused.metadata().get("grpc-accept-encoding").unwrap(), "identity");
}
