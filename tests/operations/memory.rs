//! A tenant's limit in bytes, held to what a server and a store really take.

use std::sync::Arc;

use callgate_proto::v1::{DecideRequest, EndTenantSessionsRequest};
use tonic::{Code, Status};

use crate::agent::{Agent, policies};
use crate::replicas::replica;
use crate::support::{Folder, Server};
use crate::valkey::Valkey;

const MIB: usize = 1 << 20;

fn resident_bytes(server: &Server) -> usize {
    let status = std::fs::read_to_string(format!("/proc/{}/status", server.pid())).unwrap();
    let line = status.lines().find(|line| line.starts_with("RssAnon:")).unwrap();
    line.split_whitespace().nth(1).unwrap().parse::<usize>().unwrap() * 1024
}

/// Gives a session grants of about `length` bytes, and has them compiled.
async fn grant(agent: &Agent, tool: &str, count: usize, length: usize) -> Result<(), Status> {
    let patterns =
        Vec::from_iter((0..count).map(|n| format!("/{n}/{} *", "Ab".repeat(length / 2))));
    agent.grant_for(tool, &Vec::from_iter(patterns.iter().map(String::as_str)), None).await?;
    agent.try_decide("make").await.map(drop)
}

/// Fills one session after another until the tenant is refused.
async fn fill(agent: &Agent, fill_one: impl AsyncFn(&Agent) -> Result<(), Status>) {
    for number in 0..100_000 {
        if let Err(status) = fill_one(&agent.session(&number.to_string())).await {
            assert_eq!(status.code(), Code::ResourceExhausted, "{status}");
            return;
        }
    }
    panic!("the tenant was never refused");
}

/// The count may be a little too low, or a few times too high.
async fn assert_count_is_honest(fill_one: impl AsyncFn(&Agent) -> Result<(), Status>) {
    assert_count_is_honest_under(policies(), fill_one).await;
}

async fn assert_count_is_honest_under(
    policies: Arc<Folder>,
    fill_one: impl AsyncFn(&Agent) -> Result<(), Status>,
) {
    const LIMIT: usize = 8 * MIB;
    let server = Server::on(policies, &["--max-sessions-mib", "8"]);
    let agent = Agent::of(&server);
    // So that what one request needs while it runs is not measured.
    fill_one(&agent.tenant("zeta")).await.unwrap();
    let before = resident_bytes(&server);
    fill(&agent, fill_one).await;
    let taken = resident_bytes(&server) - before;
    println!("{:.2} of the limit", taken as f64 / LIMIT as f64);
    assert!((LIMIT / 4..LIMIT * 3 / 2).contains(&taken), "{taken} bytes");
}

#[tokio::test]
async fn large_grants_count_for_what_they_take() {
    for tool in ["bash", "*"] {
        assert_count_is_honest(async |agent| grant(agent, tool, 4, 8000).await).await;
    }
}

#[tokio::test]
async fn grants_of_many_commands_count_for_what_they_take() {
    let pattern = "* | ".repeat(2000) + "make";
    assert_count_is_honest(async |agent| {
        agent.grant_for("*", &[&pattern], None).await?;
        agent.try_decide("make").await.map(drop)
    })
    .await;
}

#[tokio::test]
async fn small_grants_count_for_what_they_take() {
    for tool in ["bash", "*"] {
        assert_count_is_honest(async |agent| grant(agent, tool, 50, 8).await).await;
    }
}

#[tokio::test]
async fn rejections_count_for_what_they_take() {
    assert_count_is_honest(async |agent| {
        let ask = agent.push("c", "r").await?.decision_id;
        agent.resolve_with_note(&ask, false, &"n".repeat(1000)).await
    })
    .await;
}

#[tokio::test]
async fn calls_count_for_what_they_take() {
    assert_count_is_honest(async |agent| {
        let call = |number: usize| DecideRequest {
            agent: (number % 150).to_string(),
            call_id: number.to_string(),
            ..agent.request(&format!("pytest {number}"))
        };
        agent
            .send_batch((0..200).map(call).collect())
            .await
            .into_iter()
            .try_for_each(|reply| reply.map(drop))
    })
    .await;
}

#[tokio::test]
async fn counts_and_marks_count_for_what_they_take() {
    let mut rules = String::from("format: callgate/1\nrules:\n");
    for number in 0..12 {
        rules += &format!("- {{deny: mail, id: n{number}, limit: {{calls: 9}}}}\n");
        rules += &format!("- {{mark: mail, as: label-{number:0100}}}\n");
    }
    let files = [("rules.yaml", &*rules), ("tenants/acme/", ""), ("tenants/zeta/", "")];
    assert_count_is_honest_under(Arc::new(Folder::with(&files)), async |agent| {
        let call = |number: usize| DecideRequest {
            tool: "mail".into(),
            request_id: number.to_string(),
            ..agent.request(&number.to_string())
        };
        let replies = agent.send_batch((0..5).map(call).collect()).await;
        replies.into_iter().try_for_each(|reply| reply.map(drop))
    })
    .await;
}

#[tokio::test]
#[ignore = "needs valkey-server"]
async fn neither_the_store_nor_a_replica_holds_much_more_than_the_limit() {
    const LIMIT: usize = 8 * MIB;
    let store = Valkey::start().await;
    let servers = [(); 2].map(|()| replica(&store.url(), &["--max-sessions-mib", "8"]));
    let [writer, reader] = servers.each_ref().map(Agent::of);
    reader.decide("make").await;
    let before = resident_bytes(&servers[1]);

    // The reader never hears that a session has ended.
    for number in 0..100 {
        let session = format!("ended-{number}");
        writer.session(&session).grant_large(16, None).await.unwrap();
        reader.session(&session).decide("make").await;
        writer.session(&session).end().await.unwrap();
    }
    let taken = resident_bytes(&servers[1]) - before;
    assert!(taken < 2 * LIMIT, "{taken} bytes");

    fill(&writer, async |agent| agent.grant_large(16, None).await.map(drop)).await;
    let size = |key| store.ask(&["memory", "usage", key, "samples", "0"]).parse::<usize>().unwrap();
    let stored: usize = store.ask(&["--scan"]).lines().map(size).sum();
    assert!((LIMIT / 10..LIMIT).contains(&stored), "{stored} bytes");

    let request = EndTenantSessionsRequest { tenant: "acme".into(), ..Default::default() };
    servers[0].admin().end_tenant_sessions(request).await.unwrap();
    assert_eq!(store.ask(&["hgetall", "callgate:3:{tenant:acme}:sizes"]), "total\n0");
}
