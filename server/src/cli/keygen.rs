//! `callgate keygen`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use callgate_engine::Mode;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::service::callers::{Caller, KeyRole, add_key};

/// Make a key, print it once, and add its hash to a key file.
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("reach").required(true))]
pub struct Args {
    /// What the audit log calls its holder.
    name: String,
    /// The file that `serve --keys` reads. It is created if need be.
    #[arg(long, env = "CALLGATE_KEYS", value_name = "FILE")]
    keys: PathBuf,
    /// The one tenant that it may act for.
    #[arg(long, group = "reach")]
    tenant: Option<String>,
    /// It may act for any tenant.
    #[arg(long, group = "reach")]
    all_tenants: bool,
    /// The profile that applies to all of its calls.
    #[arg(long)]
    profile: Option<String>,
    /// What it may call.
    #[arg(long = "role", value_name = "ROLES", value_delimiter = ',', default_value = "decide")]
    roles: Vec<KeyRole>,
    /// The modes that it may ask for, where the policy permits them too.
    #[arg(long = "mode", value_name = "MODES", value_delimiter = ',', value_parser = mode())]
    modes: Vec<Mode>,
}

fn mode() -> impl TypedValueParser<Value = Mode> {
    PossibleValuesParser::new(["yolo", "bypass"])
        .try_map(|name| serde_yaml::from_str::<Mode>(&name))
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let Args { name, keys: path, tenant, all_tenants: _, profile, roles, modes } = args;
    let secret = add_key(&path, Caller { name, tenant, profile, roles, modes, key_hash: None })
        .with_context(|| format!("cannot add a key to {}", path.display()))?;
    println!("{secret}");
    eprintln!("Added its hash to {}. The key is not shown again.", path.display());
    Ok(ExitCode::SUCCESS)
}
