//! Sizes, rates and deadlines over HTTP.

use std::net::TcpStream;

use super::*;

fn write(bytes: usize) -> Value {
    let input = json!({"path": "big.txt", "content": "a,[\"{".repeat(bytes / 5)});
    json!({"tool": "write_file", "inputJson": input.to_string()})
}

/// Sends the head of a request and then `body`, and reads only when all is sent.
fn send_whole(server: &Server, headers: &str, body: &[u8]) -> TcpStream {
    let mut stream = TcpStream::connect(&server.address).unwrap();
    let head = format!(
        "POST {DECIDE} HTTP/1.1\r\nhost: localhost\r\ncontent-type: application/json\r\n\
         connection: close\r\n{headers}\r\n\r\n"
    );
    stream.write_all(&[head.as_bytes(), body].concat()).unwrap();
    stream
}

fn reply_on(stream: TcpStream) -> String {
    std::io::read_to_string(stream).unwrap()
}

#[tokio::test]
async fn a_4_mib_file_is_decided_and_a_request_past_the_limit_is_refused() {
    let server = Server::start(&[], &[]);
    let file = write(4 << 20);
    for version in VERSIONS {
        let reply = Post::new(DECIDE, &file).version(version).send(&server).await;
        assert_eq!(reply.json()["verdict"], "VERDICT_ASK");
    }
    let body = vec![b' '; 32 << 20];
    let reply = reply_on(send_whole(&server, &format!("content-length: {}", body.len()), &body));
    assert!(reply.contains("out_of_range") && reply.contains("16777216"), "{reply}");
}

#[tokio::test]
async fn a_request_of_countless_tiny_values_is_refused_before_it_is_decoded() {
    let server = Server::start(&[], &[]);
    let batch = async |calls: usize| {
        let body = format!(r#"{{"requests": [{}]}}"#, vec!["{}"; calls].join(","));
        Post::new("/callgate.v1.DecisionService/DecideBatch", body).send(&server).await
    };
    batch(1001).await.assert_refused(400, "invalid_argument", "limit of 1000");
    batch(1 << 20).await.assert_refused(400, "invalid_argument", "100000 fields");
}

#[tokio::test]
async fn large_headers_are_refused() {
    let server = Server::start(&[], &[]);
    let reply = reply_on(send_whole(&server, &format!("x: {}", "a".repeat(17 << 10)), b""));
    assert!(reply.starts_with("HTTP/1.1 431"), "{reply}");
}

#[tokio::test]
async fn a_request_stops_at_its_deadline() {
    let server = Server::start(&[], &[]);
    let reply = reply_on(send_whole(&server, "connect-timeout-ms: 20\r\ncontent-length: 9", b"{"));
    assert!(reply.starts_with("HTTP/1.1 504") && reply.contains("deadline passed"), "{reply}");
}

#[tokio::test]
async fn both_fronts_count_against_one_rate() {
    let server = Server::start(&[("tenants/acme/", "")], &["--tenant-rate", "1"]);
    eventually("a call over gRPC leaves none for HTTP", async || {
        make(&server, "acme").await.is_ok()
            && Post::new(DECIDE, make_call("acme")).send(&server).await.status == 429
    })
    .await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_call_in_flight_is_answered_during_the_drain() {
    let mut server = Server::start(&[], &["--drain-timeout", "1h"]);
    let body = make_call("").to_string();
    let headers = format!("expect: 100-continue\r\ncontent-length: {}", body.len());
    let mut stream = send_whole(&server, &headers, b"");
    stream.read_exact(&mut [0; "HTTP/1.1 100 Continue\r\n\r\n".len()]).unwrap();
    server.terminate();
    until_logged(&server, "no longer accepting").await;
    stream.write_all(body.as_bytes()).unwrap();
    assert!(reply_on(stream).contains("VERDICT_ASK"));
    assert!(server.wait().success());
}
