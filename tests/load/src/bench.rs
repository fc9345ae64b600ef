//! What every scenario shares.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};

use crate::Args;
use crate::cores::Cores;
use crate::servers::callgate;
use crate::workload::calls::{self, Call};
use crate::workload::rules;

/// The binary under test, the calls, and how hard to measure.
pub struct Bench {
    pub callgate: PathBuf,
    /// The shell calls, each with the verdict that the usual rules give it.
    pub calls: Vec<Call>,
    pub calls_file: PathBuf,
    pub cores: Cores,
    pub chart: PathBuf,
    pub length: Option<Duration>,
    quick: bool,
}

impl Bench {
    /// Moves this process to the driver's core, and settles the verdicts to expect.
    pub async fn prepare(args: Args) -> Result<Self> {
        let calls_file = args.calls.unwrap_or_else(|| calls::BUNDLED.into());
        let mut bench = Self {
            callgate: args.callgate,
            calls: Vec::new(),
            calls_file,
            cores: Cores::available()?,
            chart: args.chart,
            length: args.length.map(Into::into),
            quick: args.quick,
        };
        bench.cores.driver.pin_this_thread()?;

        // A call with no label must get under load what it gets alone.
        let policies = rules::folder(1, |_| rules::usual())?;
        let server = callgate::start(&bench, &policies, &[])?;
        let client = callgate::client(&server)?;
        for recorded in calls::read(&bench.calls_file)? {
            let decision = client.decide(recorded.alone()).await?;
            bench.calls.push(recorded.settle(callgate::verdict(&decision))?);
        }
        ensure!(!bench.calls.is_empty(), "{} has no shell calls", bench.calls_file.display());
        Ok(bench)
    }

    /// `full`, or `quick` in a run that only checks that everything works.
    pub fn scale<T>(&self, full: T, quick: T) -> T {
        if self.quick { quick } else { full }
    }

    /// How many times each contender is measured.
    pub fn rounds(&self) -> usize {
        self.scale(5, 1)
    }

    /// How long one measurement lasts.
    pub fn round(&self) -> Duration {
        Duration::from_millis(self.scale(1500, 200))
    }

    /// The machine and the calls, in a sentence.
    pub fn describe(&self) -> Result<String> {
        let info = fs::read_to_string("/proc/cpuinfo")?;
        let model = info.lines().find_map(|line| line.strip_prefix("model name")?.split_once(": "));
        Ok(format!(
            "{} shell calls from {}, on {}: the server on core {}, the driver on core {}.{}",
            self.calls.len(),
            self.calls_file.file_name().unwrap_or_default().display(),
            model.map_or("an unknown processor", |(_, name)| name),
            self.cores.server,
            self.cores.driver,
            self.scale("", " This was a quick run, so its figures mean nothing."),
        ))
    }
}
