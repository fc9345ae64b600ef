//! Takes lines without waiting, and writes them in batches from a thread of its own.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::mem;
use std::os::fd::AsFd;
use std::os::unix::fs::{FileExt, MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use anyhow::Context;
use callgate_engine::session::Name;
use prometheus_client::metrics::counter::Counter;

use super::By;
use super::entry::{AuditEntry, Event};

/// The writer comes on a timer, since waking it for each entry would cost more than a decision.
const PERIOD: Duration = Duration::from_millis(10);
const CLOSE_TIMEOUT: Duration = Duration::from_secs(2);

pub struct AuditWriter {
    shared: Arc<Shared>,
    capacity: usize,
}

struct Shared {
    queue: Mutex<Queue>,
    closed: Condvar,
    dropped: Counter,
}

#[derive(Default)]
struct Queue {
    lines: Vec<u8>,
    /// Entries that found no room after those lines.
    dropped: u64,
    closing: bool,
    closed: bool,
}

impl AuditWriter {
    pub fn start(path: &Path, capacity: usize, dropped: Counter) -> anyhow::Result<Self> {
        let output = Output::open(path, dropped.clone())
            .with_context(|| format!("--audit-log: cannot open {}", path.display()))?;
        let shared = Arc::new(Shared { queue: Mutex::default(), closed: Condvar::new(), dropped });
        let writer = Self { shared: shared.clone(), capacity };
        thread::Builder::new().name("audit".into()).spawn(move || shared.drain_into(output))?;
        Ok(writer)
    }

    /// Queues an entry, or drops it if the queue is full.
    pub fn push(&self, entry: &AuditEntry<'_>) {
        let line = entry.line();
        let mut queue = self.shared.lock();
        match line {
            Ok(line) if queue.lines.len() < self.capacity => queue.lines.extend_from_slice(&line),
            _ => {
                queue.dropped += 1;
                self.shared.dropped.inc();
            }
        }
    }

    pub fn close(&self) {
        let mut queue = self.shared.lock();
        queue.closing = true;
        let waited = self.shared.closed.wait_timeout_while(queue, CLOSE_TIMEOUT, |q| !q.closed);
        if waited.is_ok_and(|(_, wait)| wait.timed_out()) {
            tracing::warn!("the audit log is stalled, so its last entries are lost");
        }
    }
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn drain_into(&self, mut output: Output) {
        let mut batch = Vec::new();
        loop {
            let mut queue = self.lock();
            mem::swap(&mut queue.lines, &mut batch);
            let (dropped, closing) = (mem::take(&mut queue.dropped), queue.closing);
            drop(queue);

            output.write(&batch);
            batch.clear();
            output.gap += dropped;
            if closing {
                output.write(&[]);
                self.lock().closed = true;
                return self.closed.notify_all();
            }
            thread::sleep(PERIOD);
        }
    }
}

/// The file, kept to whole lines through failures and rotation.
struct Output {
    /// None for standard output.
    path: Option<PathBuf>,
    file: File,
    /// The rest of a line that was cut short, which must go before any other.
    owed: Vec<u8>,
    /// Dropped entries that no record tells of yet.
    gap: u64,
    failing: bool,
    dropped: Counter,
}

impl Output {
    fn open(path: &Path, dropped: Counter) -> io::Result<Self> {
        let path = (path != Path::new("-")).then(|| path.to_owned());
        let file = match &path {
            Some(path) => append(path)?,
            None => io::stdout().as_fd().try_clone_to_owned()?.into(),
        };
        let owed = if path.as_deref().is_some_and(ends_mid_line) { vec![b'\n'] } else { vec![] };
        Ok(Self { path, file, owed, gap: 0, failing: false, dropped })
    }

    /// Writes `lines`, and counts as dropped those that the file does not take.
    fn write(&mut self, mut lines: &[u8]) {
        if lines.is_empty() && self.owed.is_empty() && self.gap == 0 {
            return;
        }
        let result = self.settle().and_then(|()| self.write_lines(&mut lines));
        self.lose(lines.iter().filter(|&&byte| byte == b'\n').count() as u64);
        match (mem::replace(&mut self.failing, result.is_err()), result) {
            (false, Err(error)) => tracing::error!("the audit log is dropping entries: {error}"),
            (true, Ok(())) => tracing::info!("the audit log is being written again"),
            _ => {}
        }
    }

    /// Finishes the last line, follows a rotation, and records any gap.
    fn settle(&mut self) -> io::Result<()> {
        let (written, finished) = write_some(&self.file, &self.owed);
        self.owed.drain(..written);
        match self.path.as_deref().filter(|path| !names(path, &self.file)) {
            None => finished?,
            Some(path) => {
                self.file = append(path)?;
                if !mem::take(&mut self.owed).is_empty() {
                    self.lose(1);
                }
            }
        }
        if self.gap == 0 {
            return Ok(());
        }
        let gap = Event::Gap { dropped: self.gap };
        let line = AuditEntry::new(By::default(), Name::default(), gap).line()?;
        let mut unbegun = line.as_slice();
        let result = self.write_lines(&mut unbegun);
        if unbegun.is_empty() {
            self.gap = 0;
        }
        result
    }

    fn lose(&mut self, entries: u64) {
        self.gap += entries;
        self.dropped.inc_by(entries);
    }

    /// Leaves in `lines` those that were not begun.
    fn write_lines(&mut self, lines: &mut &[u8]) -> io::Result<()> {
        let (written, result) = write_some(&self.file, lines);
        let (done, mut rest) = lines.split_at(written);
        if done.last().is_some_and(|&byte| byte != b'\n') {
            io::BufRead::read_until(&mut rest, b'\n', &mut self.owed)?;
        }
        *lines = rest;
        result
    }
}

fn append(path: &Path) -> io::Result<File> {
    File::options().append(true).create(true).mode(0o600).open(path)
}

/// Whether `path` is still the name of `file`.
fn names(path: &Path, file: &File) -> bool {
    let identity = |metadata: fs::Metadata| (metadata.dev(), metadata.ino());
    fs::metadata(path).map(identity).ok() == file.metadata().map(identity).ok()
}

/// Whether an earlier run was killed in the middle of a line.
fn ends_mid_line(path: &Path) -> bool {
    let mut last = [b'\n'];
    let length = fs::metadata(path).map_or(0, |metadata| metadata.len());
    let read = |offset| File::open(path)?.read_exact_at(&mut last, offset);
    length.checked_sub(1).map(read).is_some_and(|read| read.is_ok()) && last != [b'\n']
}

/// `write_all` that also says how far it got.
fn write_some(mut file: &File, bytes: &[u8]) -> (usize, io::Result<()>) {
    let mut written = 0;
    while let Some(rest) = bytes.get(written..).filter(|rest| !rest.is_empty()) {
        match file.write(rest) {
            Ok(0) => return (written, Err(ErrorKind::WriteZero.into())),
            Ok(count) => written += count,
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => return (written, Err(error)),
        }
    }
    (written, Ok(()))
}
