//! Child processes, and what `/proc` says of them.

use std::fs;
use std::process::{Child, Command, ExitStatus};
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use tempfile::NamedTempFile;

/// The longest that anything is waited for.
pub const PATIENCE: Duration = Duration::from_secs(120);
/// The unit of CPU time in `/proc`.
const TICK: Duration = Duration::from_millis(10);

/// A child that is killed when dropped.
pub struct Process {
    child: Child,
    started: Instant,
    name: String,
    output: NamedTempFile,
}

impl Process {
    pub fn spawn(command: &mut Command) -> Result<Self> {
        let (name, output) = (format!("{command:?}"), NamedTempFile::new()?);
        command.stdout(output.as_file().try_clone()?).stderr(output.as_file().try_clone()?);
        let started = Instant::now();
        let child = command.spawn().with_context(|| format!("cannot run {name}"))?;
        Ok(Self { child, started, name, output })
    }

    /// Waits for something that the running process brings about. Returns the process's age.
    pub fn wait_until(&mut self, mut is_done: impl FnMut() -> bool) -> Result<Duration> {
        while !is_done() {
            if let Some(status) = self.poll()? {
                bail!("{} ended with {status}:\n{}", self.name, self.output()?);
            }
        }
        Ok(self.started.elapsed())
    }

    /// Waits for it to exit with `code`. Returns how long it ran.
    pub fn finish(&mut self, code: i32) -> Result<Duration> {
        loop {
            if let Some(status) = self.poll()? {
                let (name, age) = (&self.name, self.started.elapsed());
                ensure!(status.code() == Some(code), "{name}: {status}:\n{}", self.output()?);
                return Ok(age);
            }
        }
    }

    /// Pauses for a hundredth of its age, which bounds both the error and the cost of polling.
    fn poll(&mut self) -> Result<Option<ExitStatus>> {
        ensure!(self.started.elapsed() < PATIENCE, "{} took over {PATIENCE:?}", self.name);
        sleep(self.started.elapsed() / 100);
        Ok(self.child.try_wait()?)
    }

    /// Its standard output and error so far.
    pub fn output(&self) -> Result<String> {
        Ok(fs::read_to_string(&self.output)?)
    }

    /// User and system time, over all of its threads.
    pub fn cpu(&self) -> Result<Duration> {
        let stat = fs::read_to_string(format!("/proc/{}/stat", self.child.id()))?;
        let (_, fields) = stat.rsplit_once(") ").context("malformed stat")?;
        let ticks = fields.split(' ').skip(11).take(2).map(str::parse::<u32>);
        Ok(TICK * ticks.sum::<Result<u32, _>>()?)
    }

    pub fn resident_mib(&self) -> Result<f64> {
        resident_mib(self.child.id())
    }

    /// The most that it has had resident.
    pub fn peak_mib(&self) -> Result<f64> {
        mib(self.child.id(), "VmHWM")
    }

    pub fn kill(&mut self) {
        // It fails only if the process has gone already.
        _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}

/// Runs a command that must succeed, and returns its standard output.
pub fn output(command: &mut Command) -> Result<String> {
    let output = command.output().with_context(|| format!("cannot run {command:?}"))?;
    ensure!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?)
}

/// One field of a process's status.
pub fn status(pid: u32, field: &str) -> Result<String> {
    let status = fs::read_to_string(format!("/proc/{pid}/status"))?;
    let value = status.lines().find_map(|line| line.strip_prefix(field)?.strip_prefix(':'));
    Ok(value.with_context(|| format!("process {pid} has no {field}"))?.trim().into())
}

pub fn resident_mib(pid: u32) -> Result<f64> {
    mib(pid, "VmRSS")
}

fn mib(pid: u32, field: &str) -> Result<f64> {
    Ok(status(pid, field)?.trim_end_matches(" kB").parse::<f64>()? / 1024.0)
}
