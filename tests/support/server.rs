//! A running `callgate serve`.

use std::fs::File;
use std::process::{Child, Command, ExitStatus};
use std::sync::Arc;
use std::thread::sleep;
use std::time::{Duration, Instant};

use callgate_proto::v1::admin_service_client::AdminServiceClient;
use callgate_proto::v1::decision_service_client::DecisionServiceClient;
use tonic::transport::{Channel, Endpoint};

use super::{Folder, PATIENCE, callgate};

/// A server on a free port, killed when dropped.
pub struct Server {
    /// `127.0.0.1:PORT`, or `unix:PATH`.
    pub address: String,
    /// Its `--policies`, which other servers may share.
    pub policies: Arc<Folder>,
    process: Child,
    output: Folder,
}

impl Server {
    /// Serves a new folder of `(path, text)` files.
    pub fn start(files: &[(&str, &str)], flags: &[&str]) -> Self {
        Self::on(Arc::new(Folder::with(files)), flags)
    }

    /// Serves a folder, and returns once the server listens.
    pub fn on(policies: Arc<Folder>, flags: &[&str]) -> Self {
        Self::with_command(callgate().arg("serve").args(flags), policies)
    }

    /// Runs a `serve` command. Its flags beat the variables that are set here.
    pub fn with_command(command: &mut Command, policies: Arc<Folder>) -> Self {
        let output = Folder::with(&[]);
        let process = command
            .env("CALLGATE_POLICIES", policies.path())
            .env("CALLGATE_LISTEN", "127.0.0.1:0")
            .stdout(File::create(output.join("stdout")).unwrap())
            .stderr(File::create(output.join("stderr")).unwrap())
            .spawn()
            .unwrap();
        let mut server = Self { address: String::new(), policies, process, output };
        server.address = server.logged_address("listening on ");
        server
    }

    /// Waits for the log to say `phrase`, and returns the address after it.
    pub fn logged_address(&mut self, phrase: &str) -> String {
        self.wait_for(|server| {
            assert!(server.process.try_wait().unwrap().is_none(), "it exited:\n{}", server.log());
            let log = server.log();
            let (address, _) = log.split_once(phrase)?.1.split_once([' ', '"', '\n'])?;
            Some(address.into())
        })
    }

    /// The URL of a server without TLS.
    pub fn url(&self) -> String {
        if self.address.starts_with("unix:") {
            return self.address.clone();
        }
        format!("http://{}", self.address)
    }

    /// A new connection, made on first use.
    pub fn channel(&self) -> Channel {
        Endpoint::from_shared(self.url()).unwrap().timeout(PATIENCE).connect_lazy()
    }

    pub fn decisions(&self) -> DecisionServiceClient<Channel> {
        DecisionServiceClient::new(self.channel())
    }

    pub fn admin(&self) -> AdminServiceClient<Channel> {
        AdminServiceClient::new(self.channel())
    }

    /// Its standard error so far.
    pub fn log(&self) -> String {
        self.output.read("stderr")
    }

    /// Its standard output so far.
    pub fn stdout(&self) -> String {
        self.output.read("stdout")
    }

    pub fn pid(&self) -> u32 {
        self.process.id()
    }

    /// Sends SIGTERM, and does not wait.
    pub fn terminate(&self) {
        let kill = format!("kill -TERM {}", self.pid());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    /// Waits for it to exit.
    pub fn wait(&mut self) -> ExitStatus {
        self.wait_for(|server| server.process.try_wait().unwrap())
    }

    /// Sends SIGKILL, and waits.
    pub fn kill(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }

    fn wait_for<T>(&mut self, mut found: impl FnMut(&mut Self) -> Option<T>) -> T {
        let start = Instant::now();
        loop {
            if let Some(found) = found(self) {
                return found;
            }
            assert!(start.elapsed() < PATIENCE, "timed out:\n{}", self.log());
            sleep(Duration::from_millis(5));
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.kill();
    }
}
