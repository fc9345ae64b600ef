//! Decides a call made on this machine, from policy files or through a server.

use std::path::{self, Path, PathBuf};
use std::time::Duration;
use std::{env, mem};

use anyhow::{Context, bail};
use callgate_client::v1;
use callgate_engine::session::{CallScope, Operation};
use callgate_engine::{Decision, Disk, Look, Mode, Policy, Principal, Request, Survey};

use super::principal::PrincipalFlags;
use super::remote::{Remote, is_flag};
use super::reply::Reply;
use super::symlinks;
use crate::grpc::looks::{look_to_api, seen_from_api};
use crate::service::tenants::PolicyFolder;
use crate::service::{self, Call, CallContext, ErrorKind, Offline};

/// Where `init` writes a policy unless told otherwise.
pub const USUAL_POLICIES: &str = "policies";

/// Flags that say who decides, under which policy, and for whom.
#[derive(clap::Args)]
pub struct BackendFlags {
    /// A policy file or folder to decide from, with no server [default: ./policies here or in the
    /// repository's root, but never in answer to an agent; otherwise the built-in defaults]
    #[arg(long, env = "CALLGATE_POLICIES", value_name = "PATH")]
    pub policies: Option<PathBuf>,
    /// Whose policy applies [default: the key's own tenant, or the baseline alone]
    #[arg(long, env = "CALLGATE_TENANT", value_name = "NAME")]
    pub tenant: Option<String>,
    /// The kind of agent, whose rules are added to the tenant's.
    #[arg(long, env = "CALLGATE_PROFILE", value_name = "NAME")]
    pub profile: Option<String>,
    #[command(flatten)]
    pub principal: PrincipalFlags,
    #[command(flatten)]
    pub remote: Remote,
}

/// How far asks are waived.
#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum ModeFlag {
    /// Asks are asked.
    #[default]
    Standard,
    /// Asks are allowed.
    Yolo,
    /// Asks are allowed, and rules' messages are left out.
    Bypass,
}

impl From<ModeFlag> for Mode {
    fn from(flag: ModeFlag) -> Self {
        match flag {
            ModeFlag::Standard => Self::Standard,
            ModeFlag::Yolo => Self::Yolo,
            ModeFlag::Bypass => Self::Bypass,
        }
    }
}

/// The session that a call is decided in where there is no server. It lasts for that call.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LocalSession {
    /// For a call that will run: a mark would be lost, so a call that marks is held.
    Absent,
    /// Its past is not known.
    NotStarted,
    /// It has no past.
    JustStarted,
}

/// Where calls are decided.
pub struct Backend<'a> {
    flags: &'a BackendFlags,
    /// With a server this is the built-in defaults, and serves only to read calls.
    pub policy: Policy,
    /// None if the policy decides.
    pub server: Option<&'a Remote>,
}

impl<'a> Backend<'a> {
    /// Loads the policy with `load`, unless a server is to decide. It does not connect.
    pub fn open<E: Into<anyhow::Error>>(
        flags: &'a BackendFlags,
        load: impl FnOnce(Option<&Path>, &str, &str) -> Result<Policy, E>,
    ) -> anyhow::Result<Self> {
        if flags.chooses_server()? {
            return Ok(Self { flags, policy: Policy::default(), server: Some(&flags.remote) });
        }
        let [tenant, profile] = flags.names();
        let policy = load(flags.policies.as_deref(), tenant, profile).map_err(E::into)?;
        Ok(Self { flags, policy, server: None })
    }

    /// Adds to a call what the flags say and where its symlinks lead, and gives what `read` makes
    /// of its survey.
    pub fn complete<T>(
        &self,
        call: &mut Call,
        read: impl FnOnce(&Survey<'_>) -> T,
    ) -> anyhow::Result<T> {
        [call.tenant, call.profile] = self.flags.names().map(String::from);
        call.principal = self.flags.principal.read()?;
        let roots = [call.context.workspace.as_str(), call.context.home.as_str()];
        let (links, found) = service::survey(&self.policy, &call.request(&[]), |survey| {
            (symlinks::among(survey.paths().chain(roots)), read(survey))
        })?;
        call.context.resolved_paths = links?;
        call.can_look = true;
        Ok(found)
    }

    /// Decides a call that is [complete](Self::complete).
    pub fn decide(&self, call: &Call, local: LocalSession) -> anyhow::Result<Reply> {
        if let Some(server) = self.server {
            let request = api_request(call.clone());
            return Ok(Reply::from_server(server.call(async |it| it.decide(request).await)?));
        }
        let decision = judge_with_disk(call, |request| {
            let mut decision = self.decide_here(request, local)?;
            Ok((mem::take(&mut decision.looks), decision))
        })?;
        Ok(Reply::from_engine(decision, self.policy.revision()))
    }

    /// The same, but an ask goes to the server's inbox, and is waited for as long as `patience`.
    pub fn decide_and_wait(&self, call: &Call, patience: Duration) -> anyhow::Result<Reply> {
        let server = self.server.context("--wait needs --server, which keeps the inbox")?;
        let request = api_request(Call { review: true, ..call.clone() });
        let decision =
            server.call(async |client| client.decide_and_wait(request, patience).await)?;
        Ok(Reply::from_server(decision))
    }

    fn decide_here(
        &self,
        request: &Request<'_>,
        local: LocalSession,
    ) -> Result<Decision, service::Error> {
        let (offline, mut scope) = (Offline::default(), CallScope::default());
        if local != LocalSession::Absent {
            scope.name.session = "local";
        }
        if local == LocalSession::JustStarted {
            offline.run(scope.name, &Operation::Start)?;
        }
        Ok(offline.decide(&self.policy, &scope, request)?.decision)
    }
}

/// What `judge` makes of a call. If it asks for looks at this machine's disk, it is called again
/// with what they show.
pub fn judge_with_disk<T>(
    call: &Call,
    judge: impl Fn(&Request<'_>) -> Result<(Vec<Look>, T), service::Error>,
) -> Result<T, service::Error> {
    let links = call.resolved_paths();
    let mut request = call.request(&links);
    let (looks, judged) = judge(&request)?;
    if looks.is_empty() {
        return Ok(judged);
    }
    let looks = Vec::from_iter(looks.into_iter().map(look_to_api));
    let seen = Vec::from_iter(callgate_client::look(&looks).into_iter().map(seen_from_api));
    request.context.disk = Disk::Seen(&seen);
    Ok(judge(&request)?.1)
}

/// Whether a call failed because its key or the policy does not permit something.
pub fn is_permission_denied(error: &anyhow::Error) -> bool {
    use callgate_client::{Code, Error::Refused};
    matches!(error.downcast_ref(), Some(Refused { code: Code::PermissionDenied, .. }))
        || matches!(
            error.downcast_ref(),
            Some(service::Error { kind: ErrorKind::PermissionDenied, .. })
        )
}

fn api_request(call: Call) -> v1::DecideRequest {
    let CallContext { workspace, cwd, home, resolved_paths } = call.context;
    let Principal { id, roles, attributes } = call.principal;
    let mode = match call.mode {
        Mode::Standard => v1::Mode::Unspecified,
        Mode::Yolo => v1::Mode::Yolo,
        Mode::Bypass => v1::Mode::Bypass,
    };
    v1::DecideRequest {
        tenant: call.tenant,
        profile: call.profile,
        session: call.session,
        agent: call.agent,
        turn: call.turn,
        call_id: call.call_id,
        request_id: call.request_id,
        tool: call.tool,
        input_json: call.input_json,
        context: Some(v1::Context { workspace, cwd, home, resolved_paths }),
        principal: Some(v1::Principal { id, roles, attributes }),
        mode: mode.into(),
        headless: call.headless,
        dry_run: call.dry_run,
        explain: call.explain,
        review: call.review,
        can_look: call.can_look,
        seen: Vec::new(),
    }
}

impl BackendFlags {
    /// If nothing is named, takes `./policies` or else that of the repository's root. It is for a
    /// command that a person types.
    pub fn find_policies(&mut self, workspace: &Path) {
        if self.names_nothing() {
            let places = [USUAL_POLICIES.into(), workspace.join(USUAL_POLICIES)];
            self.policies = places.into_iter().find(|place| holds_policies(place));
        }
    }

    /// Whether there is neither a policy nor a server, so that the built-in defaults would apply.
    pub fn names_nothing(&self) -> bool {
        self.policies.is_none() && self.remote.server.is_none()
    }

    /// Where both are named, a flag beats a variable.
    pub fn chooses_server(&self) -> anyhow::Result<bool> {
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

/// A project may keep other things in a folder of that name, such as source code.
fn holds_policies(folder: &Path) -> bool {
    folder.is_dir() && !PolicyFolder::new(folder).baseline().is_vacant
}

/// The context of a call on this machine. Relative paths start at the current directory.
pub fn context(workspace: &Path, cwd: &Path, home: Option<PathBuf>) -> anyhow::Result<CallContext> {
    let home = home.or_else(env::home_dir);
    Ok(CallContext {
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
