//! Flags that name the end user of a call.

use anyhow::ensure;
use callgate_engine::Principal;

/// The request's `principal`.
#[derive(clap::Args)]
pub struct PrincipalFlags {
    /// The end user whom the agent works for.
    #[arg(long, env = "CALLGATE_PRINCIPAL", value_name = "ID")]
    principal: Option<String>,
    /// A role of theirs. Repeat it, or put commas between several.
    #[arg(
        long = "role",
        env = "CALLGATE_PRINCIPAL_ROLES",
        value_name = "ROLE",
        value_delimiter = ','
    )]
    roles: Vec<String>,
    /// An attribute of theirs. Repeat it for several.
    #[arg(long = "attribute", value_name = "NAME=VALUE", value_parser = name_and_value)]
    attributes: Vec<(String, String)>,
}

impl PrincipalFlags {
    /// The principal, which is blank if no flag is given.
    pub fn read(&self) -> anyhow::Result<Principal> {
        let mut principal = Principal::default();
        principal.id.extend(self.principal.as_deref());
        let roles = self.roles.iter().map(|role| role.trim()).filter(|role| !role.is_empty());
        principal.roles.extend(roles.map(String::from));
        for (name, value) in &self.attributes {
            let earlier = principal.attributes.insert(name.clone(), value.clone());
            ensure!(earlier.is_none(), "--attribute: {name:?} is given twice");
        }
        Ok(principal)
    }

    /// The same flags, for another command line.
    pub fn words(&self) -> Vec<String> {
        let mut words = Vec::from_iter(self.principal.iter().map(|id| format!("--principal={id}")));
        for role in &self.roles {
            words.push(format!("--role={role}"));
        }
        for (name, value) in &self.attributes {
            words.push(format!("--attribute={name}={value}"));
        }
        words
    }
}

fn name_and_value(text: &str) -> Result<(String, String), &'static str> {
    match text.split_once('=') {
        Some((name, value)) if !name.is_empty() => Ok((name.into(), value.into())),
        _ => Err("write it as NAME=VALUE, such as customer=c7"),
    }
}
