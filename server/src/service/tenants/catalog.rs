//! The baseline and every tenant, at one moment.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::{panic, thread};

use callgate_engine::{Budget, Policy};
use foldhash::HashMap;

use super::{NoPolicy, PolicyFolder, Tenant, TenantFiles};
use crate::service::quota::cores;

/// The files of tenants that have changed: `None` for one that is gone, and the baseline's
/// under the empty name.
pub type Edits = BTreeMap<String, Option<TenantFiles>>;

/// Every policy that a folder describes. The default is the built-in defaults and no tenant.
#[derive(Clone, Debug)]
pub struct Catalog {
    baseline: Arc<Tenant>,
    tenants: HashMap<Arc<str>, Arc<Tenant>>,
}

impl Default for Catalog {
    fn default() -> Self {
        Self::of_baseline(&TenantFiles::default())
    }
}

impl Catalog {
    /// Loads all of a folder. What does not load shows in [`Tenant::errors`].
    pub fn load(folder: &PolicyFolder) -> Self {
        let (baseline, names) = folder.baseline_and_names();
        let mut catalog = Self::of_baseline(&baseline);
        let names = Vec::from_iter(names);
        let load = |name: &String| {
            Some(catalog.compile(name, &folder.tenant(name)?, &Budget::for_policy()))
        };
        for tenant in filter_map_on_all_cores(&names, load) {
            catalog.insert(tenant);
        }
        catalog
    }

    /// Loads only what one tenant and profile need. Either name may be empty.
    ///
    /// It leaves some compiling to the calls that need it, so it is not for a server.
    pub fn load_one(folder: &PolicyFolder, tenant: &str, profile: &str) -> Self {
        let stored = folder.baseline();
        let baseline = compile_little(|budget| Tenant::new("", &stored, None, None, budget));
        let mut catalog = Self { baseline: Arc::new(baseline), tenants: HashMap::default() };
        if let Some(mut stored) = folder.tenant(tenant) {
            stored.profiles.retain(|name, _| name == profile);
            catalog.insert(compile_little(|budget| catalog.compile(tenant, &stored, budget)));
        }
        catalog
    }

    fn of_baseline(stored: &TenantFiles) -> Self {
        let baseline = Arc::new(Tenant::new("", stored, None, None, &Budget::for_policy()));
        Self { baseline, tenants: HashMap::default() }
    }

    /// The baseline.
    pub fn baseline(&self) -> &Tenant {
        &self.baseline
    }

    /// The tenants, in no order.
    pub fn tenants(&self) -> impl ExactSizeIterator<Item = &Tenant> {
        self.tenants.values().map(Arc::as_ref)
    }

    /// A tenant, or with an empty name the baseline.
    pub fn tenant(&self, name: &str) -> Result<&Arc<Tenant>, NoPolicy> {
        let found = if name.is_empty() { Some(&self.baseline) } else { self.tenants.get(name) };
        found.ok_or_else(|| NoPolicy::UnknownTenant(name.into()))
    }

    /// The policy for a tenant and profile. Either name may be empty.
    pub fn policy(&self, tenant: &str, profile: &str) -> Result<&Policy, NoPolicy> {
        self.baseline.policy("")?;
        self.tenant(tenant)?.policy(profile)
    }

    /// What a tenant, or with an empty name the baseline, would be with these files.
    pub fn compile(&self, name: &str, stored: &TenantFiles, budget: &Budget) -> Tenant {
        if name.is_empty() {
            return Tenant::new("", stored, None, Some(&self.baseline), budget);
        }
        // Under a baseline that never loaded nothing is decided, but faults are still worth finding.
        let baseline = self.baseline.policy("").cloned().unwrap_or_default();
        Tenant::new(name, stored, Some(&baseline), self.tenants.get(name).map(Arc::as_ref), budget)
    }

    pub fn insert(&mut self, tenant: Tenant) {
        self.tenants.insert(tenant.name.clone(), Arc::new(tenant));
    }

    pub fn remove(&mut self, name: &str) {
        self.tenants.remove(name);
    }

    /// This catalog with the edited files.
    pub fn with_edits(&self, edits: &Edits) -> Self {
        let mut catalog = self.clone();
        let mut edited = Vec::new();
        for (name, stored) in edits {
            match stored {
                Some(stored) if name.is_empty() => catalog.set_baseline(stored),
                Some(stored) => edited.push((name, stored)),
                None => catalog.remove(name),
            }
        }
        let compile = |(name, stored): &(&String, &TenantFiles)| {
            Some(catalog.compile(name, stored, &Budget::for_policy()))
        };
        for tenant in filter_map_on_all_cores(&edited, compile) {
            catalog.insert(tenant);
        }
        catalog
    }

    /// Replaces the baseline's files, and moves every tenant inside the result.
    fn set_baseline(&mut self, stored: &TenantFiles) {
        let baseline = self.compile("", stored, &Budget::for_policy());
        if let (Ok(new), Ok(old)) = (baseline.policy(""), self.baseline.policy(""))
            && new.revision() != old.revision()
        {
            for tenant in self.tenants.values_mut() {
                *tenant = Arc::new(Tenant::clone(tenant).inside(Some(new)));
            }
        }
        self.baseline = Arc::new(baseline);
    }
}

/// Puts off what compiling it can, and yet refuses just the files that a server would.
fn compile_little(compile: impl Fn(&Budget) -> Tenant) -> Tenant {
    let budget = Budget::for_lazy_policy();
    let tenant = compile(&budget);
    if budget.ran_out() { compile(&Budget::for_policy()) } else { tenant }
}

fn filter_map_on_all_cores<T: Sync, U: Send>(
    items: &[T],
    work: impl Fn(&T) -> Option<U> + Sync,
) -> Vec<U> {
    let work = |part: &[T]| Vec::from_iter(part.iter().filter_map(&work));
    thread::scope(|scope| {
        let spawn = |part| {
            let thread = thread::Builder::new();
            thread.spawn_scoped(scope, move || work(part)).map_err(|_| part)
        };
        let threads =
            Vec::from_iter(items.chunks(items.len().div_ceil(cores()).max(64)).map(spawn));
        let results = threads.into_iter().flat_map(|thread| match thread {
            Ok(thread) => thread.join().unwrap_or_else(|cause| panic::resume_unwind(cause)),
            Err(part) => work(part),
        });
        results.collect()
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::service::tenants::LoadState;

    #[test]
    fn what_is_put_off_does_not_move_the_limit_on_a_policy() {
        let state_of = |steps: usize| {
            let tenant = compile_little(|budget| {
                budget.puts_off(|| Some(1000));
                let _ = budget.charge(steps);
                Tenant::new("", &TenantFiles::default(), None, None, budget)
            });
            tenant.state()
        };
        assert_eq!(state_of(Budget::POLICY_SHARE - 1), LoadState::Loaded);
        assert_eq!(state_of(Budget::POLICY_SHARE), LoadState::Failed);
    }
}
