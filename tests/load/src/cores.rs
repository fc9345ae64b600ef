//! Keeping the server and the driver apart.

use std::ffi::OsStr;
use std::process::Command;
use std::{fmt, fs};

use anyhow::{Context, Result};

use crate::servers::process;

/// One processor.
#[derive(Clone, Copy)]
pub struct Core(usize);

/// The first and last processors that this process may use.
#[derive(Clone, Copy)]
pub struct Cores {
    pub server: Core,
    pub driver: Core,
}

impl Cores {
    pub fn available() -> Result<Self> {
        let list = process::status(std::process::id(), "Cpus_allowed_list")?;
        let mut numbers = list.split([',', '-']).flat_map(str::parse).map(Core);
        let server = numbers.next().context("no processor is allowed")?;
        Ok(Self { server, driver: numbers.next_back().unwrap_or(server) })
    }
}

impl Core {
    /// A command that runs on this core alone, and dies with this process however that ends.
    pub fn command(self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new("setpriv");
        command.args(["--pdeathsig=KILL", "taskset", "-c", &self.to_string()]).arg(program);
        command
    }

    /// Threads and processes that this thread starts later are pinned with it.
    pub fn pin_this_thread(self) -> Result<()> {
        let thread = fs::read_link("/proc/thread-self")?;
        let id = thread.file_name().unwrap_or_default();
        process::output(Command::new("taskset").args(["-cp", &self.to_string()]).arg(id)).map(drop)
    }
}

impl fmt::Display for Core {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
