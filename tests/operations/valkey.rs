//! A real Valkey on loopback.

use std::net::TcpListener;
use std::process::{Child, Command, Stdio};

use crate::support::{Folder, eventually};

/// Killed when dropped.
pub struct Valkey {
    pub port: u16,
    settings: String,
    process: Child,
    folder: Folder,
}

impl Valkey {
    pub async fn start() -> Self {
        Self::with(|port| format!("port {port}")).await
    }

    /// Starts with the settings that are made for a free port.
    pub async fn with(settings: impl Fn(u16) -> String) -> Self {
        // Valkey cannot pick a port itself, and another test may take ours before it binds.
        loop {
            let (port, folder) = (free_port(), Folder::with(&[]));
            let settings = settings(port);
            let mut valkey = Self { port, process: spawn(&settings, &folder), settings, folder };
            if valkey.comes_up().await {
                return valkey;
            }
        }
    }

    /// Three primaries that share the slots, each with that many standbys.
    pub async fn cluster(standbys: usize) -> Vec<Self> {
        const SETTINGS: &str =
            "cluster-enabled yes\ncluster-require-full-coverage no\nrepl-diskless-sync-delay 0";
        let settings = |port| format!("port {port}\ncluster-port {}\n{SETTINGS}", free_port());
        let mut nodes = Vec::new();
        for _ in 0..3 * (1 + standbys) {
            nodes.push(Self::with(settings).await);
        }
        let mut create = Command::new("valkey-cli");
        create.args(["--cluster", "create"]);
        create.args(nodes.iter().map(|node| format!("127.0.0.1:{}", node.port)));
        create.args(["--cluster-yes", "--cluster-replicas", &standbys.to_string()]);
        assert!(create.output().unwrap().status.success());
        let is_ready = |node: &Self| node.ask(&["cluster", "info"]).contains("cluster_state:ok");
        eventually("the cluster is ready", async || nodes.iter().all(is_ready)).await;
        nodes
    }

    pub fn url(&self) -> String {
        format!("redis://127.0.0.1:{}", self.port)
    }

    /// Runs a command, and returns its raw reply.
    pub fn ask(&self, command: &[&str]) -> String {
        let mut cli = Command::new("valkey-cli");
        let reply = cli.args(["-p", &self.port.to_string()]).args(command).output().unwrap();
        String::from_utf8_lossy(&reply.stdout).trim().into()
    }

    /// The keys of the sessions' logs.
    pub fn logs(&self) -> Vec<String> {
        let keys = self.ask(&["--scan"]);
        keys.lines().filter(|key| self.ask(&["type", key]) == "list").map(Into::into).collect()
    }

    /// Sends a signal, such as `STOP`.
    pub fn signal(&self, signal: &str) {
        let kill = format!("kill -{signal} {}", self.process.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    pub fn kill(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }

    /// Starts again on the same port, empty.
    pub async fn revive(&mut self) {
        eventually("the port is free again", async || {
            self.process = spawn(&self.settings, &self.folder);
            self.comes_up().await
        })
        .await;
    }

    /// False if the port was taken.
    async fn comes_up(&mut self) -> bool {
        eventually("Valkey is up", async || {
            let log = self.folder.read("log");
            let exited = self.process.try_wait().unwrap().is_some();
            assert!(!exited || self.folder.read("log").contains("in use"), "{log}");
            exited || log.contains("Ready to accept")
        })
        .await;
        self.process.try_wait().unwrap().is_none()
    }
}

impl Drop for Valkey {
    fn drop(&mut self) {
        self.kill();
    }
}

fn spawn(settings: &str, folder: &Folder) -> Child {
    folder.write("valkey.conf", &format!("bind 127.0.0.1\nsave \"\"\n{settings}\n"));
    let log = std::fs::File::create(folder.join("log")).unwrap();
    let mut server = Command::new("valkey-server");
    server.arg("./valkey.conf").current_dir(folder.path()).stdin(Stdio::null());
    server.stderr(log.try_clone().unwrap()).stdout(log).spawn().unwrap()
}

fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}
