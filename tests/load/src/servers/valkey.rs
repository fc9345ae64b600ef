//! The shared session store. It runs on the driver's core, so that the server has its own.

use std::net::{SocketAddr, TcpStream};

use anyhow::Result;

use super::free_address;
use super::process::Process;
use crate::bench::Bench;

pub struct Valkey {
    pub process: Process,
    pub address: SocketAddr,
}

impl Valkey {
    pub fn start(bench: &Bench) -> Result<Self> {
        Self::at(bench, free_address()?)
    }

    /// A new, empty store at `address`.
    pub fn at(bench: &Bench, address: SocketAddr) -> Result<Self> {
        let mut command = bench.cores.driver.command("valkey-server");
        command.args(["--bind", &address.ip().to_string(), "--port", &address.port().to_string()]);
        let mut process = Process::spawn(command.args(["--save", "", "--appendonly", "no"]))?;
        process.wait_until(|| TcpStream::connect(address).is_ok())?;
        Ok(Self { process, address })
    }

    /// The flag that makes callgate use it.
    pub fn flag(&self) -> String {
        format!("--sessions=redis://{}", self.address)
    }

    /// The same, for a load that keeps the store too busy for the usual timeout.
    pub fn patient_flags(&self) -> Vec<String> {
        vec![self.flag(), "--sessions-timeout=30s".into()]
    }
}
