//! Takes entries without waiting, and writes them in batches from a thread of its own.

use std::path::Path;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use anyhow::Context;
use prometheus_client::metrics::counter::Counter;

use super::entry::AuditEntry;
use super::output::Output;
use super::queue::{Queue, TakenLines};

/// The writer comes on a timer, since waking it for each entry would cost more than a decision.
const PERIOD: Duration = Duration::from_millis(10);
const CLOSE_TIMEOUT: Duration = Duration::from_secs(2);

pub struct AuditWriter {
    pending: Mutex<Pending>,
    closed: Condvar,
    dropped: Counter,
}

struct Pending {
    queue: Queue,
    closing: bool,
    closed: bool,
}

impl AuditWriter {
    pub fn start(path: &Path, capacity: usize, dropped: Counter) -> anyhow::Result<Arc<Self>> {
        let output = Output::open(path, dropped.clone())
            .with_context(|| format!("--audit-log: cannot open {}", path.display()))?;
        let pending = Pending { queue: Queue::new(capacity), closing: false, closed: false };
        let writer =
            Arc::new(Self { pending: Mutex::new(pending), closed: Condvar::new(), dropped });
        let draining = writer.clone();
        thread::Builder::new().name("audit".into()).spawn(move || draining.drain_into(output))?;
        Ok(writer)
    }

    /// Queues one of a tenant's entries.
    pub fn push(&self, tenant: &str, entry: &AuditEntry<'_>) {
        match entry.line() {
            Ok(line) => {
                let dropped = self.lock().queue.push(tenant, line);
                if dropped > 0 {
                    self.dropped.inc_by(dropped);
                }
            }
            Err(error) => {
                tracing::error!("the audit log is dropping an entry: {error}");
                self.lock().queue.note_dropped(tenant);
                self.dropped.inc();
            }
        }
    }

    pub fn close(&self) {
        let mut pending = self.lock();
        pending.closing = true;
        let waited =
            self.closed.wait_timeout_while(pending, CLOSE_TIMEOUT, |pending| !pending.closed);
        if waited.is_ok_and(|(_, wait)| wait.timed_out()) {
            tracing::warn!("the audit log is stalled, so its last entries are lost");
        }
    }

    fn lock(&self) -> MutexGuard<'_, Pending> {
        self.pending.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn drain_into(&self, mut output: Output) {
        loop {
            let mut pending = self.lock();
            let (queue, closing) = (pending.queue.take(), pending.closing);
            drop(pending);

            output.write(&queue.into_lines());
            if closing {
                // For the gaps of the last batch.
                output.write(&TakenLines::default());
                self.lock().closed = true;
                return self.closed.notify_all();
            }
            thread::sleep(PERIOD);
        }
    }
}
