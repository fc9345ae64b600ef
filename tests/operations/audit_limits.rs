//! How large an audit entry may be, and whose entries a full queue drops.

use callgate_proto::v1::{Context, DecideRequest};
use serde_json::{Value, json};

use crate::agent::Agent;
use crate::audit::{StalledPipe, audited, entries, stop};
use crate::metrics::{scrape, value};
use crate::support::{Folder, eventually};

const ENTRY_BYTES: usize = 64 << 10;

fn call(agent: &Agent, tool: &str, input: Value) -> DecideRequest {
    DecideRequest { tool: tool.into(), input_json: input.to_string(), ..agent.request("") }
}

#[tokio::test]
async fn every_part_of_an_entry_is_cut_to_size_and_replay_skips_what_was_cut() {
    let (server, agent) = audited("-", &[]);
    // Each of these is written as six bytes.
    let wide = |count| "\u{1}".repeat(count);
    let command = format!("tool {}", "x".repeat(3000));
    let rule = json!({"permission": {"bash": {&command: "deny"}}});
    // Not by a put, which waits for the disk after each of these files.
    let folder = &server.policies;
    folder.write(".next/a.json", &rule.to_string());
    for profile in 0..200 {
        folder.write(&format!(".next/profiles/{profile:0200}/a.json"), "{}");
    }
    std::fs::rename(folder.join(".next"), folder.join("tenants/acme")).unwrap();
    eventually("the policy applies", async || server.stdout().contains("reload")).await;

    let long_path = format!("/{}", wide(4000));
    let context = Context {
        workspace: long_path.clone(),
        cwd: long_path.clone(),
        home: long_path.clone(),
        resolved_paths: (0..4000).map(|n| (format!("/{n}"), format!("/{n:01000}"))).collect(),
    };
    let long = "x".repeat(250_000);
    let calls = [
        agent.request(&command),
        agent.request(&format!("pytest {}", "é".repeat(100_000))),
        call(&agent, "bash", json!({"command": vec!["a"; 50_000]})),
        call(&agent, "grep", json!({"pattern": long, "include": long, "path": "kept"})),
        call(&agent, "grep", json!({"pattern": wide(40_000), "path": "kept"})),
        DecideRequest {
            session: wide(512),
            agent: wide(512),
            turn: wide(512),
            call_id: wide(512),
            request_id: wide(512),
            context: Some(context),
            ..agent.request(&format!("make '{}'", wide(40_000)))
        },
    ];
    for call in &calls {
        agent.send(call.clone()).await.unwrap();
    }
    agent.decide("pytest").await;

    let log = stop(server).await;
    assert!(log.lines().all(|line| line.len() < ENTRY_BYTES));
    let entries = entries(&log);
    let cut = Vec::from_iter(entries.iter().map(|entry| entry["truncated"] == true));
    assert_eq!(cut, [vec![true; 1 + calls.len()], vec![false]].concat());
    assert!(entries[2]["subject"]["command"].as_str().unwrap().starts_with("pytest éé"));
    assert!(entries[4..=5].iter().all(|entry| entry["subject"]["path"] == "kept"));

    let replayed = Folder::with(&[("log", &log)]).run(&["replay", "--json", "log"]);
    let report: Value = serde_json::from_str(&replayed.stdout).unwrap();
    assert_eq!((&report["calls"], &report["truncated"]), (&json!(1), &json!(calls.len())));
}

#[tokio::test]
async fn no_cut_and_no_reason_shows_part_of_a_credential() {
    let (server, agent) = audited("-", &[]);
    let secret = |times| "sesame".repeat(times);
    let mut calls = Vec::new();
    // What marks these as credentials comes after them, and may come after the cut.
    for times in [1, 100, 10_000] {
        let secret = secret(times);
        for command in [
            format!("echo {secret} | docker login --password-stdin"),
            format!("curl https://bob:{secret}@example.com"),
            format!("deploy --password 'open {secret}'"),
            format!("save '-----BEGIN PRIVATE KEY-----\n{secret}\n-----END PRIVATE KEY-----'"),
        ] {
            calls.push(agent.request(&command));
        }
    }
    for padding in (32_720..32_750).step_by(3) {
        let command = format!("curl {} ftp://bob:{}@host", "x".repeat(padding), secret(3));
        calls.push(agent.request(&command));
    }
    let url = format!("https://bob:{}@example.com", secret(40_000));
    calls.push(call(&agent, "web_fetch", json!({ "url": url })));
    calls.push(call(&agent, "grep", json!({"include": url, "path": url, "pattern": url})));
    for call in &calls {
        agent.send(call.clone()).await.unwrap();
    }
    let reply = agent.decide(&format!("deploy --token {} now", secret(1))).await;

    let entries = entries(&stop(server).await);
    for entry in &entries {
        let texts = format!("{} {}", entry["reason"], entry["subject"]);
        assert!(!texts.contains("sesa") && !texts.contains("bob:s"), "{texts:.500}");
    }
    assert_eq!(entries[calls.len()]["reason"], reply.reason.replace("sesame", "***"));
}

#[tokio::test]
async fn a_tenant_that_fills_the_queue_drops_only_its_own_entries() {
    let pipe = StalledPipe::new();
    let (mut server, greedy) = audited(&pipe.path, &["--audit-buffer-mib", "1"]);
    let modest = greedy.tenant("zeta");
    for _ in 0..150 {
        greedy.decide(&format!("pytest {}", "x".repeat(20_000))).await;
        modest.decide("pytest").await;
    }
    let dropped = value(&scrape(&mut server).await, "callgate_audit_dropped_total") as u64;
    assert!(dropped > 0);

    let reading = pipe.read();
    stop(server).await;
    let entries = entries(&reading.join().unwrap());
    let tally = |tenant: &str| {
        let own = entries.iter().filter(|entry| entry["tenant"] == tenant);
        let kept = own.clone().filter(|entry| entry["event"] == "decision").count() as u64;
        (kept, own.filter_map(|entry| entry["dropped"].as_u64()).sum::<u64>())
    };
    assert_eq!((tally("zeta"), tally("acme")), ((150, 0), (150 - dropped, dropped)));
}
