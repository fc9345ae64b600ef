//! `callgate schema`.

use std::io::{self, Write};
use std::process::ExitCode;

use callgate_engine::Settings;
use callgate_engine::format;
use schemars::schema_for;

use super::test::Case;

/// Print the JSON Schema of a kind of file, for an editor.
#[derive(clap::Args)]
pub struct Args {
    kind: Kind,
}

#[derive(Clone, clap::ValueEnum)]
enum Kind {
    /// A policy with `format: callgate/1`
    Rules,
    /// A policy with a `permission` table
    Ordered,
    /// A policy with `version: 2` and buckets
    Buckets,
    /// callgate.yaml
    Settings,
    /// A *.test.yaml file
    Test,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let schema = match args.kind {
        Kind::Rules => format::rules_schema(),
        Kind::Ordered => format::ordered_schema(),
        Kind::Buckets => format::bucket_schema(),
        Kind::Settings => schema_for!(Settings),
        Kind::Test => schema_for!(Vec<Case>),
    };
    writeln!(io::stdout(), "{:#}", schema.as_value())?;
    Ok(ExitCode::SUCCESS)
}
