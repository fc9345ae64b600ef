//! Holds the paths that modules name against the order that their parent states.

use std::collections::BTreeSet;

use crate::source::{Module, NamedPath};

/// Each way in which the children of `parent` break the order in its documentation.
pub fn faults(parent: &Module) -> Vec<String> {
    let order = stated_order(&parent.text);
    let rank = |name: &str| order.iter().position(|listed| *listed == name);
    let mut faults = BTreeSet::new();
    for listed in &order {
        if !parent.children.iter().any(|child| child.name() == *listed) {
            faults.insert(format!("{} lists {listed}, which is no module", parent.file));
        }
    }
    for child in &parent.children {
        if rank(child.name()).is_none() {
            faults.insert(format!("{} does not list {}", parent.file, child.name()));
        }
        for module in child.family() {
            for path in &module.paths {
                let Some(name) = name_within(parent, module, path) else { continue };
                let is_above = match home_of(parent, &name) {
                    Home::Child(home) => rank(home) > rank(child.name()),
                    Home::Parent => true,
                    Home::Outside => false,
                };
                if is_above {
                    let path = path.segments.join("::");
                    faults.insert(format!("{} uses {path}, which is above it", module.file));
                }
            }
        }
    }
    faults.into_iter().collect()
}

/// Each use of one of `crates`, or of one of their family such as `tonic_health`, outside `fronts`.
pub fn uses_of_crates(root: &Module, crates: &[&str], fronts: &[&str]) -> Vec<String> {
    let mut uses = Vec::new();
    for module in root.family() {
        if module.place.first().is_some_and(|top| fronts.contains(&top.as_str())) {
            continue;
        }
        for name in module.paths.iter().flat_map(|path| &path.segments) {
            if crates.iter().any(|each| name == each || name.starts_with(&format!("{each}_"))) {
                uses.push(format!("{} uses {name}", module.file));
            }
        }
    }
    uses
}

/// The first column of the first `text` block in a module's documentation, lowest first.
fn stated_order(text: &str) -> Vec<&str> {
    let from_table = text.lines().skip_while(|line| *line != "//! ```text").skip(1);
    let mut order = Vec::new();
    for row in from_table.take_while(|line| *line != "//! ```") {
        let row = row.trim_start_matches("//! ");
        let names = row.split_once("  ").map_or(row, |(names, _)| names);
        order.extend(names.split(", "));
    }
    order
}

/// The name in `parent` that a path of `module` goes through, if it goes through `parent`.
fn name_within(parent: &Module, module: &Module, path: &NamedPath) -> Option<String> {
    if !matches!(path.segments.first()?.as_str(), "crate" | "super" | "self") {
        return None;
    }
    let mut full = module.place.clone();
    for segment in &path.segments {
        match segment.as_str() {
            "crate" => full.clear(),
            "super" => drop(full.pop()),
            "self" => {}
            _ => full.push(segment.clone()),
        }
    }
    // To import the parent itself is to import all that is in it.
    let within = full.strip_prefix(parent.place.as_slice())?;
    Some(within.first().map_or("*", String::as_str).into())
}

/// Where a name in a parent module is defined.
enum Home<'a> {
    Child(&'a str),
    /// The parent itself, which is above all of its children.
    Parent,
    /// Another crate, or a module that the parent's own parent puts in order.
    Outside,
}

fn home_of<'a>(parent: &'a Module, name: &str) -> Home<'a> {
    let child = |name: &str| parent.children.iter().map(Module::name).find(|child| *child == name);
    if let Some(child) = child(name) {
        return Home::Child(child);
    }
    let is_its_import = |path: &&NamedPath| path.imported_as.as_deref() == Some(name);
    let Some(import) = parent.paths.iter().find(is_its_import).filter(|_| name != "*") else {
        return Home::Parent;
    };
    let source = name_within(parent, parent, import).or(import.segments.first().cloned());
    source.and_then(|source| child(&source)).map_or(Home::Outside, Home::Child)
}
