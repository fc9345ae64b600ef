//! A reviewer who watches one tenant's inbox, and answers the asks that are meant for them.

use std::cell::RefCell;
use std::collections::BTreeMap;

use anyhow::{Result, bail, ensure};
use callgate_client::v1::{Ask, AskChange};
use callgate_client::{Code, Error};
use tokio::time::sleep;

use super::{RETRY, Site, until};

pub const TO_APPROVE: &str = "just ship";
pub const TO_REJECT: &str = "just wipe";
pub const NOTE: &str = "Not today.";

pub struct Reviewer<'a> {
    site: &'a Site<'a>,
    tenant: String,
    /// The inbox as the watch has told of it, by id.
    waiting: RefCell<BTreeMap<String, Ask>>,
}

impl<'a> Reviewer<'a> {
    pub fn new(site: &'a Site<'a>, tenant: String) -> Self {
        Self { site, tenant, waiting: RefCell::default() }
    }

    /// Ends only with a fault.
    pub async fn work(&self) -> Result<()> {
        loop {
            match self.watch().await {
                Err(error) if self.site.is_outage(&error) => sleep(RETRY).await,
                other => return other,
            }
        }
    }

    /// Checks that the watch has missed no change, once nothing more is asked.
    pub async fn catch_up(&self) -> Result<()> {
        let agrees = async || {
            let listed = match self.site.client.asks(&self.tenant).await.map_err(Into::into) {
                Err(error) if self.site.is_outage(&error) => return Ok(None),
                other => other?,
            };
            let mut ids = Vec::from_iter(listed.iter().map(|ask| &ask.decision_id));
            ids.sort();
            Ok(self.waiting.borrow().keys().eq(ids).then_some(()))
        };
        until("the watch agrees with the list", agrees).await
    }

    async fn watch(&self) -> Result<()> {
        self.waiting.borrow_mut().clear();
        let mut watch = self.site.client.watch_asks(&self.tenant).await?;
        while let Some(update) = watch.message().await.map_err(Error::from)? {
            let change = update.change();
            for ask in update.asks {
                if matches!(change, AskChange::Pending | AskChange::Added) {
                    self.answer(&ask).await?;
                    self.waiting.borrow_mut().insert(ask.decision_id.clone(), ask);
                } else if let Some(ask) = self.waiting.borrow_mut().remove(&ask.decision_id) {
                    let wrong = if approves(&ask) == Some(false) {
                        AskChange::Approved
                    } else {
                        AskChange::Rejected
                    };
                    ensure!(change != wrong, "a watcher was told {change:?} of {ask:?}");
                }
            }
        }
        bail!("a watch ended with no error")
    }

    async fn answer(&self, ask: &Ask) -> Result<()> {
        let Some(approved) = approves(ask) else { return Ok(()) };
        let session = self.site.client.session(&ask.session).tenant(&self.tenant);
        match session.resolve_with_note(&ask.decision_id, approved, NOTE).await {
            // Its agent will put it back.
            Err(Error::Refused { code: Code::NotFound, .. }) if self.site.uses_store => {}
            other => {
                other?;
                self.site.tally.borrow_mut().answers += 1;
            }
        }
        Ok(())
    }
}

/// The answer that an ask is to get, if any.
fn approves(ask: &Ask) -> Option<bool> {
    let answers = [(TO_APPROVE, true), (TO_REJECT, false)];
    answers.into_iter().find(|(command, _)| ask.input_json.contains(command)).map(|(_, yes)| yes)
}
