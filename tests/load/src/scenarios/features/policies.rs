//! What is done with a policy, when it is small and when it is large.

use std::collections::BTreeMap;
use std::fs;

use anyhow::{Result, ensure};
use callgate_proto::v1;

use super::{execute, timed, typical};
use crate::bench::Bench;
use crate::report::Report;
use crate::servers::callgate;
use crate::stats::millis;
use crate::workload::{rules, traffic};

const HEAD: &[&str] = &["With a policy, ms", "25 rules", "10,000 rules"];

type Times = Vec<(String, f64)>;

pub async fn run(bench: &Bench, report: &mut Report) -> Result<()> {
    let mut rows = BTreeMap::<_, Vec<f64>>::new();
    for count in [25, bench.scale(10_000, 100)] {
        for (what, time) in [offline(bench, count).await?, served(bench, count).await?].concat() {
            rows.entry(what).or_default().push(time);
        }
    }
    rows.iter().for_each(|(what, times)| report.row(HEAD, what, times));
    Ok(())
}

/// The commands that need no server.
async fn offline(bench: &Bench, count: usize) -> Result<Times> {
    let (rules, folder) = (Vec::from_iter(rules::many().take(count)), tempfile::tempdir()?);
    let write = |name, text| fs::write(folder.path().join(name), text);
    write("ordered.yaml", rules::ordered(&rules))?;
    write("buckets.json", rules::buckets(&rules))?;
    let case = |n| format!("- {{name: case {n}, steps: [[deny, bash, git push origin b{n}]]}}\n");
    write("push.test.yaml", (0..1000).map(case).collect())?;
    let calls = fs::read_to_string(&bench.calls_file)?;
    let lines = bench.scale(100_000, 200);
    write(
        "calls.jsonl",
        calls.lines().cycle().take(lines).flat_map(|line| [line, "\n"]).collect(),
    )?;

    let mut times = Vec::new();
    for (what, subcommand, arguments) in [
        ("check, ordered", "check", "--policies=ordered.yaml bash ls"),
        ("check, buckets", "check", "--policies=buckets.json bash ls"),
        ("validate, ordered", "validate", "ordered.yaml"),
        ("validate, buckets", "validate", "buckets.json"),
        ("test, 1,000 cases", "test", "--policies=ordered.yaml push.test.yaml"),
        (&format!("replay, {lines} calls"), "replay", "--policies=ordered.yaml calls.jsonl"),
    ] {
        let job = async || {
            let mut command = callgate::command(bench, subcommand);
            command.current_dir(&folder).args(arguments.split(' '));
            Ok(execute(command, "", 0)?.0)
        };
        times.push((what.into(), typical(bench, job).await?));
    }
    Ok(times)
}

/// A server's start, an edit on disk, and administration.
async fn served(bench: &Bench, count: usize) -> Result<Times> {
    let rules = || Vec::from_iter(rules::many().take(count));
    let policies = rules::folder(1, |_| rules())?;
    let server = callgate::start(bench, &policies, &[])?;
    let client = callgate::client(&server)?;
    let reload = callgate::reload(&policies, rules(), 0, std::slice::from_ref(&client)).await?;

    let (mut admin, tenant) = (client.admin_service(), traffic::tenant(1));
    let files =
        vec![v1::PolicyFile { path: rules::FILE.into(), content: rules::ordered(&rules()) }];
    let request = v1::ValidateTenantRequest { tenant: tenant.clone(), files: files.clone() };
    let (validate, reply) = timed(admin.validate_tenant(request)).await?;
    ensure!(reply.get_ref().errors.is_empty(), "{reply:?}");
    let request = v1::PutTenantRequest {
        tenant: tenant.clone(),
        files: files.clone(),
        allow_warnings: true,
        ..Default::default()
    };
    let (put, _) = timed(admin.put_tenant(request)).await?;
    let (get, reply) =
        timed(admin.get_tenant(v1::GetTenantRequest { tenant: tenant.clone() })).await?;
    ensure!(reply.get_ref().files == files, "GetTenant did not return what was put");
    let request = v1::InspectTenantRequest { tenant: tenant.clone() };
    let (inspect, reply) = timed(admin.inspect_tenant(request)).await?;
    ensure!(reply.get_ref().files.len() == files.len(), "InspectTenant did not return the file");
    let request = v1::DeleteTenantRequest { tenant, ..Default::default() };
    let (delete, _) = timed(admin.delete_tenant(request)).await?;
    let times = [
        ("serve, until ready", server.ready_after),
        ("reload, from an edit to its effect", reload),
        ("ValidateTenant", validate),
        ("PutTenant", put),
        ("GetTenant", get),
        ("InspectTenant", inspect),
        ("DeleteTenant", delete),
    ];
    Ok(times.map(|(what, time)| (what.into(), millis(time))).into())
}
