//! Decides a call made on this machine, from policy files or through a server.

use std::env;
use std::path::{self, Path, PathBuf};

use anyhow::bail;
use callgate_client::{Code, Decision, Error, v1};
use callgate_engine::{Arena, Budget, Judgement, Policy, Scratch, SessionState};

use super::remote::{Remote, is_flag};
use super::{report, symlinks};
use crate::grpc::convert;

/// Flags that say who decides, and under which policy.
#[derive(clap::Args)]
pub struct GateFlags {
    /// A policy file or folder to decide from, with no server [default: the built-in defaults]
    #[arg(long, env = "CALLGATE_POLICIES", value_name = "PATH")]
    pub policies: Option<PathBuf>,
    /// Whose policy applies [default: the key's own tenant, or the baseline alone]
    #[arg(long, env = "CALLGATE_TENANT", value_name = "NAME")]
    pub tenant: Option<String>,
    /// The kind of agent, whose rules are added to the tenant's.
    #[arg(long, env = "CALLGATE_PROFILE", value_name = "NAME")]
    pub profile: Option<String>,
    #[command(flatten)]
    pub remote: Remote,
}

/// How far asks are waived.
#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Mode {
    /// Asks are asked.
    #[default]
    Standard,
    /// Asks are allowed.
    Yolo,
    /// Asks are allowed, and rules' messages are left out.
    Bypass,
}

impl From<Mode> for i32 {
    fn from(mode: Mode) -> Self {
        match mode {
            Mode::Standard => v1::Mode::Unspecified.into(),
            Mode::Yolo => v1::Mode::Yolo.into(),
            Mode::Bypass => v1::Mode::Bypass.into(),
        }
    }
}

/// Where calls are decided.
pub struct Gate<'a> {
    flags: &'a GateFlags,
    /// With a server this is the built-in defaults, and serves only to read calls.
    pub policy: Policy,
    /// None if the policy decides.
    pub server: Option<&'a Remote>,
}

impl<'a> Gate<'a> {
    /// Loads the policy with `load`, unless a server is to decide. It does not connect.
    pub fn open<E: Into<anyhow::Error>>(
        flags: &'a GateFlags,
        load: impl FnOnce(Option<&Path>, &str, &str) -> Result<Policy, E>,
    ) -> anyhow::Result<Self> {
        if flags.chooses_server()? {
            return Ok(Self { flags, policy: Policy::default(), server: Some(&flags.remote) });
        }
        let [tenant, profile] = flags.names();
        let policy = load(flags.policies.as_deref(), tenant, profile).map_err(E::into)?;
        Ok(Self { flags, policy, server: None })
    }

    /// Decides a request, adding the tenant, the profile and what its paths resolve to.
    pub fn decide(&self, mut request: v1::DecideRequest) -> anyhow::Result<Decision> {
        [request.tenant, request.profile] = self.flags.names().map(String::from);
        let (arena, budget) = (Arena::new(), Budget::for_request());
        let call = convert::request(&request, &[])?;
        if self.server.is_none() && !self.policy.permits(call.mode) {
            let message = "mode: the policy does not permit it".into();
            bail!(Error::Refused { code: Code::PermissionDenied, message });
        }
        let judgement =
            Judgement::new(Scratch { arena: &arena, budget: &budget }, &self.policy, &call)?;
        let roots = [call.context.workspace, call.context.home];
        let links = symlinks::among(judgement.paths().chain(roots))?;
        if self.server.is_none() && links.is_empty() {
            return self.typed(judgement.conclude(&SessionState::default()));
        }

        drop(judgement);
        request.context.get_or_insert_default().resolved_paths = links;
        if let Some(server) = self.server {
            return server.call(async |client| client.decide(request).await);
        }
        let links = convert::resolved_paths(&request);
        self.typed(callgate_engine::decide(
            &self.policy,
            &convert::request(&request, &links)?,
            &Budget::for_request(),
        )?)
    }

    /// The engine's decision, as a server would have sent it.
    fn typed(&self, decision: callgate_engine::Decision) -> anyhow::Result<Decision> {
        Ok(convert::response(decision, self.policy.revision()).try_into()?)
    }
}

impl GateFlags {
    /// Where both are named, a flag beats a variable.
    fn chooses_server(&self) -> anyhow::Result<bool> {
        let (Some(policies), Some(server)) = (&self.policies, &self.remote.server) else {
            return Ok(self.remote.server.is_some());
        };
        let server_is_flag = is_flag(server, "CALLGATE_SERVER");
        if server_is_flag == is_flag(policies, "CALLGATE_POLICIES") {
            bail!("both --policies and --server are given, as flags or variables; keep one");
        }
        Ok(server_is_flag)
    }

    fn names(&self) -> [&str; 2] {
        [&self.tenant, &self.profile].map(|name| name.as_deref().unwrap_or_default())
    }
}

/// Loads a policy for a person, who is shown its faults, and the folder that they may have meant.
pub fn load_aloud(path: Option<&Path>, tenant: &str, profile: &str) -> anyhow::Result<Policy> {
    if path.is_none() && Path::new("policies").is_dir() {
        eprintln!("note: the built-in defaults apply; for your own, add --policies policies");
    }
    report::load(path, tenant, profile)
}

/// The context of a call on this machine. Relative paths start at the current directory.
pub fn context(workspace: &Path, cwd: &Path, home: Option<PathBuf>) -> anyhow::Result<v1::Context> {
    let home = home.or_else(env::home_dir);
    Ok(v1::Context {
        workspace: absolute(workspace)?,
        cwd: absolute(cwd)?,
        home: home.as_deref().map(absolute).transpose()?.unwrap_or_default(),
        ..Default::default()
    })
}

/// The path as absolute text.
pub fn absolute(path: &Path) -> anyhow::Result<String> {
    Ok(path::absolute(path)?.to_string_lossy().into())
}
