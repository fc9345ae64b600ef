//! callgate, its peers and Valkey, each as a process on one core that listens on loopback.

pub mod callgate;
pub mod cerbos;
pub mod empty;
pub mod opa;
pub mod process;
pub mod valkey;

use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::process::Command;
use std::time::Duration;

use anyhow::Result;

use crate::drive::{Endpoint, Protocol};
use process::Process;

/// A running server, killed when dropped.
pub struct Server {
    pub process: Process,
    pub endpoint: Endpoint,
    /// From its start to the first connection that it took.
    pub ready_after: Duration,
}

/// How a peer is set up. Logs, audit, metrics and telemetry are off in both.
#[derive(Clone, Copy, PartialEq)]
pub enum Setup {
    /// A condition for each rule, as most people would write them.
    Plain,
    /// The fastest form of the same rules among those tried, with a lazier garbage collector.
    Tuned,
}

impl Setup {
    fn gogc(self) -> &'static str {
        match self {
            Self::Plain => "100",
            Self::Tuned => "1000",
        }
    }
}

impl Server {
    /// Runs the command, and returns once it listens at `address`.
    fn start(command: &mut Command, address: SocketAddr, protocol: Protocol) -> Result<Self> {
        let mut process = Process::spawn(command)?;
        let ready_after = process.wait_until(|| TcpStream::connect(address).is_ok())?;
        Ok(Self { process, endpoint: Endpoint { address, protocol }, ready_after })
    }
}

/// A loopback address that nothing listens on.
pub fn free_address() -> Result<SocketAddr> {
    Ok(TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?.local_addr()?)
}

/// The first word of a command, which a tuned peer is given for nothing.
fn program(line: &str) -> &str {
    line.split(' ').next().unwrap_or(line)
}
