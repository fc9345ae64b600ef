//! One tenant's latency while another sends calls that are built to be costly.

use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use callgate_client::{Client, Code, Error, Verdict};
use callgate_proto::v1::DecideRequest;
use tokio::task::JoinSet;

use crate::bench::Bench;
use crate::drive::{Contender, Driver, race};
use crate::report::{Report, Target};
use crate::servers::callgate::{self, request, shell_request};
use crate::stats::millis;
use crate::workload::rules;
use crate::workload::traffic::{self, Spread};

/// The costly calls that the other tenant keeps in flight.
const LANES: usize = 8;

/// Each ends in a denied command, so an allow would mean that the server gave up before it.
fn costly_calls() -> Vec<(&'static str, DecideRequest)> {
    let nest = |open: &str, close: &str, depth| {
        format!("{}git push{}", open.repeat(depth), close.repeat(depth))
    };
    let deep =
        format!(r#"{{"command":"git push","a":{}{}}}"#, "[".repeat(50_000), "]".repeat(50_000));
    let commands = [
        ("5,000 nested substitutions", nest("ls $(", ")", 5000)),
        ("5,000 nested wrappers", nest("nice ", "", 5000)),
        ("2,000 nested groups", nest("{ ", "; }", 2000)),
        ("brace expansion", format!("cat {}; git push", "{a,b}".repeat(40))),
        ("a doubling variable", format!("a=xx; {}cat $a; git push", "a=$a$a; ".repeat(60))),
        ("nested loops", nest("for a in 1 2 3 4 5 6 7 8; do cat $a; ", "; done", 12)),
        ("1,000 chained commands", nest("cat a&&", "", 1000)),
        ("50,000 chained commands", nest("ls&&", "", 50_000)),
        ("50,000 commands in a list", nest("ls;", "", 50_000)),
    ];
    let calls = commands.map(|(name, command)| (name, shell_request(&command)));
    let calls = calls.into_iter().chain([("deep JSON", request("Bash", &deep))]);
    calls.map(|(name, call)| (name, DecideRequest { tenant: traffic::tenant(1), ..call })).collect()
}

pub async fn run(bench: &Bench, report: &mut Report) -> Result<()> {
    let policies = rules::folder(2, |_| rules::usual())?;
    let server = callgate::start(bench, &policies, &[])?;
    let client = callgate::client(&server)?;
    let mut slowest = Duration::ZERO;
    for (name, call) in costly_calls() {
        let time = send(&client, name, call).await?;
        report.row(&["Costly call", "Answered in, ms"], name, &[millis(time)]);
        slowest = slowest.max(time);
    }
    report.judge("The slowest costly call", slowest.as_secs_f64(), " s", Target::AtMost(1.0));

    let script = callgate::unary(&traffic::plan(&bench.calls, Spread::ONE_TENANT));
    let driver = Driver::FixedRate(bench.scale(1000, 100));
    let bystander = |name| [Contender::new(name, &server, script.clone())];
    let [alone] = race(bench, report, "One tenant", driver, bystander("alone")).await?;
    let mut lanes = JoinSet::new();
    for lane in 0..LANES {
        lanes.spawn(keep_sending(client.clone(), lane));
    }
    let name = "beside costly calls, whose CPU is included";
    let [beside] = race(bench, report, "One tenant", driver, bystander(name)).await?;
    if let Some(ended) = lanes.try_join_next() {
        ended??;
    }
    report.note("One tenant's p99, alone", alone.p99_ms, " ms");
    report.note("One tenant's p99, while another sends costly calls", beside.p99_ms, " ms");
    Ok(())
}

async fn keep_sending(client: Client, lane: usize) -> Result<()> {
    for (name, call) in costly_calls().iter().cycle().skip(lane) {
        send(&client, name, call.clone()).await?;
    }
    Ok(())
}

/// Fails unless the call is held, denied or refused as invalid.
async fn send(client: &Client, name: &str, call: DecideRequest) -> Result<Duration> {
    let start = Instant::now();
    match client.decide(call).await {
        Ok(decision) => ensure!(decision.verdict != Verdict::Allow, "{name}: allowed"),
        Err(Error::Refused { code: Code::InvalidArgument, .. }) => {}
        Err(error) => bail!("{name}: {error}"),
    }
    Ok(start.elapsed())
}
