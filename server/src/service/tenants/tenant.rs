//! One tenant's compiled policies, and what is wrong with its files.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use arc_swap::ArcSwap;
use callgate_engine::format::{Diagnostic, is_settings_file};
use callgate_engine::{Budget, Layer, Level, Policy};

use super::inventory::{Inventory, PutReceipt};
use super::{NoPolicy, PolicyFile, TenantFiles};
use crate::service::quota::TenantQuota;
use crate::service::watch::Stamp;

/// A tenant, or the baseline, whose name is empty.
#[derive(Clone, Debug)]
pub struct Tenant {
    /// Its folder's name.
    pub name: Arc<str>,
    /// A hash of its stored files, whether or not they load.
    pub revision: String,
    /// Why the stored files are not in force.
    pub errors: Vec<Diagnostic>,
    /// What it is using of this replica, which outlives reloads.
    pub quota: Arc<TenantQuota>,
    stamp: Arc<ArcSwap<Stamp>>,
    /// The receipt of the last put that this replica has seen.
    receipt: Option<Arc<PutReceipt>>,
    /// The kinds of file that an edit must keep: those of the last good files, or of a later put.
    expected: Arc<Inventory>,
    /// What the stored files compile to.
    compiled: Result<Layers, Vec<Diagnostic>>,
    in_force: Option<InForce>,
}

/// Whether a tenant's stored files are the ones in force.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoadState {
    /// They are.
    Loaded,
    /// They do not load, and the last good ones stay.
    Stale,
    /// They do not load, and no others can stand in.
    Failed,
}

/// Compiled files, kept so that a new baseline recompiles no tenant.
#[derive(Clone, Debug)]
pub(super) struct Layers {
    pub own: Arc<Layer>,
    pub profiles: BTreeMap<String, Arc<Layer>>,
    /// The baseline's, so that a change can say what it drops of the guard and the programs.
    pub settings: Option<Arc<PolicyFile>>,
    inventory: Arc<Inventory>,
}

/// Layers joined to the baseline's.
#[derive(Clone, Debug)]
pub(super) struct InForce {
    pub layers: Layers,
    pub own: Policy,
    pub profiles: BTreeMap<String, Policy>,
}

impl Tenant {
    /// Compiles `stored` inside `baseline`, which is `None` for the baseline itself.
    pub fn new(
        name: &str,
        stored: &TenantFiles,
        baseline: Option<&Policy>,
        previous: Option<&Self>,
        budget: &Budget,
    ) -> Self {
        let (revision, stamp) =
            (stored.revision(), Arc::new(ArcSwap::from_pointee(stored.stamp.clone())));
        if let Some(same) = previous.filter(|previous| previous.is_of(&revision, stored)) {
            return Self { stamp, ..same.clone() };
        }
        let inventory = Arc::new(Inventory::of(stored));
        let expected = match previous {
            Some(previous) => previous.expects_of(stored),
            None => inventory.clone(),
        };
        let losses = inventory.losses_since(&expected);
        // Files that could not be read are missing too, and their own errors say why.
        let layers = if losses.is_empty() || !stored.errors.is_empty() {
            let level = if baseline.is_some() { Level::Tenant } else { Level::Baseline };
            Layers::compile(level, stored, inventory, budget)
        } else {
            Err(losses)
        };
        let last_receipt = previous.and_then(|previous| previous.receipt.clone());
        let tenant = Self {
            name: name.into(),
            revision,
            errors: Vec::new(),
            quota: previous.map(|previous| previous.quota.clone()).unwrap_or_default(),
            stamp,
            receipt: stored.receipt.clone().map(Arc::new).or(last_receipt),
            expected,
            compiled: layers,
            in_force: previous.and_then(|previous| previous.in_force.clone()),
        };
        tenant.inside(baseline)
    }

    /// Whether it was compiled from `stored`, which has that `revision`.
    fn is_of(&self, revision: &str, stored: &TenantFiles) -> bool {
        self.revision == revision && self.new_receipt(stored).is_none()
    }

    /// The kinds of file that `stored` must have, to follow this version of the tenant.
    fn expects_of(&self, stored: &TenantFiles) -> Arc<Inventory> {
        match self.new_receipt(stored) {
            Some(put) => Arc::new(put.inventory.clone()),
            None => self.expected.clone(),
        }
    }

    fn new_receipt<'a>(&self, stored: &'a TenantFiles) -> Option<&'a PutReceipt> {
        stored.receipt.as_ref().filter(|receipt| self.receipt.as_deref() != Some(receipt))
    }

    /// Puts the stored files in force inside `baseline`, or failing that the last good ones.
    /// It never keeps an older baseline, whose denies may be fewer.
    pub fn inside(mut self, baseline: Option<&Policy>) -> Self {
        let join = |layers: Layers| layers.join(&self.name, baseline);
        (self.in_force, self.errors) = match self.compiled.clone().and_then(join) {
            Ok(in_force) => {
                self.expected = in_force.layers.inventory.clone();
                (Some(in_force), Vec::new())
            }
            Err(errors) => (self.in_force.take().and_then(|last| join(last.layers).ok()), errors),
        };
        self
    }

    /// How its files looked when they were last read.
    pub fn stamp(&self) -> Arc<Stamp> {
        self.stamp.load_full()
    }

    /// Whether `stored` says just what it was compiled from. If so, it takes their stamp.
    pub fn recognises(&self, stored: &TenantFiles) -> bool {
        let same = self.is_of(&stored.revision(), stored);
        if same {
            self.stamp.store(Arc::new(stored.stamp.clone()));
        }
        same
    }

    pub(super) fn in_force(&self) -> Option<&InForce> {
        self.in_force.as_ref()
    }

    /// Whether its stored files are the ones in force.
    pub fn state(&self) -> LoadState {
        match self.in_force {
            Some(_) if self.errors.is_empty() => LoadState::Loaded,
            Some(_) => LoadState::Stale,
            None => LoadState::Failed,
        }
    }

    /// The policy for a profile, or with an empty name for none.
    pub fn policy(&self, profile: &str) -> Result<&Policy, NoPolicy> {
        let in_force = self.in_force.as_ref();
        let in_force = in_force.ok_or_else(|| NoPolicy::Broken(self.errors.clone()))?;
        if profile.is_empty() {
            return Ok(&in_force.own);
        }
        in_force.profiles.get(profile).ok_or_else(|| NoPolicy::UnknownProfile(profile.into()))
    }

    /// What decisions under a profile report, or nothing if no policy is in force.
    pub fn policy_revision(&self, profile: &str) -> &str {
        self.policy(profile).map_or("", Policy::revision)
    }

    /// The profiles in force, in order.
    pub fn profiles(&self) -> impl Iterator<Item = &str> {
        self.in_force.iter().flat_map(|in_force| in_force.profiles.keys()).map(String::as_str)
    }

    /// What the files in force say that was not honoured as written.
    pub fn warnings(&self) -> impl Iterator<Item = &Diagnostic> {
        let layers = self.in_force.iter().map(|in_force| &in_force.layers);
        layers
            .flat_map(|layers| [&layers.own].into_iter().chain(layers.profiles.values()))
            .flat_map(|layer| layer.warnings())
    }
}

impl Layers {
    fn compile(
        level: Level,
        stored: &TenantFiles,
        inventory: Arc<Inventory>,
        budget: &Budget,
    ) -> Result<Self, Vec<Diagnostic>> {
        let mut errors = stored.errors.clone();
        let mut compile = |level, files: &[PolicyFile]| {
            // The layer that spent the budget has said so, and no later one is read.
            if budget.ran_out() {
                return None;
            }
            let files = files.iter().map(|file| (file.name.as_str(), file.text.as_str()));
            // A file that panics a reader breaks its own tenant, and no other.
            let layer =
                catch_unwind(AssertUnwindSafe(|| Layer::load(level, files.clone(), budget)));
            let crashed = |(name, _)| Diagnostic::new(name, "callgate failed while reading this");
            match layer.unwrap_or_else(|_| Err(files.map(crashed).collect())) {
                Ok(layer) => Some(Arc::new(layer)),
                Err(faults) => {
                    errors.extend(faults);
                    None
                }
            }
        };
        let own = compile(level, &stored.files);
        let mut profiles = BTreeMap::new();
        for (name, files) in &stored.profiles {
            profiles.extend(compile(Level::Profile, files).map(|layer| (name.clone(), layer)));
        }
        if budget.ran_out() && errors.is_empty() {
            errors.push(Diagnostic::new(".", "the policy takes more work than callgate allows"));
        }
        let Some(own) = own.filter(|_| errors.is_empty()) else { return Err(errors) };
        let settings = stored.files.iter().find(|file| is_settings_file(&file.name));
        let settings = settings.filter(|_| level == Level::Baseline).cloned().map(Arc::new);
        Ok(Self { own, profiles, settings, inventory })
    }

    fn join(self, name: &str, baseline: Option<&Policy>) -> Result<InForce, Vec<Diagnostic>> {
        let own = match baseline {
            Some(baseline) => baseline.with_tenant(name, self.own.clone())?,
            None => Policy::new(self.own.clone()),
        };
        let mut profiles = BTreeMap::new();
        for (name, layer) in &self.profiles {
            profiles.insert(name.clone(), own.with_profile(layer.clone())?);
        }
        Ok(InForce { layers: self, own, profiles })
    }
}
