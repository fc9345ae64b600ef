//! The log's file, kept to whole lines through failures and rotation.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, ErrorKind, IoSlice, Write};
use std::mem;
use std::os::fd::AsFd;
use std::os::unix::fs::{FileExt, MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use callgate_engine::session::Name;
use prometheus_client::metrics::counter::Counter;

use super::Author;
use super::cut::Cutter;
use super::entry::{AuditEntry, AuditEvent};
use super::queue::TakenLines;

pub struct Output {
    /// None for standard output.
    path: Option<PathBuf>,
    file: File,
    /// The rest of a line that was cut short, which must go before any other.
    owed: Vec<u8>,
    /// Whose line that is.
    owed_to: Arc<str>,
    /// By tenant, the dropped entries that no record tells of yet.
    gaps: BTreeMap<Arc<str>, u64>,
    failing: bool,
    dropped: Counter,
}

impl Output {
    pub fn open(path: &Path, dropped: Counter) -> io::Result<Self> {
        let path = (path != Path::new("-")).then(|| path.to_owned());
        let file = match &path {
            Some(path) => append(path)?,
            None => io::stdout().as_fd().try_clone_to_owned()?.into(),
        };
        let owed = if path.as_deref().is_some_and(ends_mid_line) { vec![b'\n'] } else { vec![] };
        let (owed_to, gaps) = (Arc::default(), BTreeMap::new());
        Ok(Self { path, file, owed, owed_to, gaps, failing: false, dropped })
    }

    /// Writes a batch, and counts as dropped the lines that the file does not take.
    pub fn write(&mut self, batch: &TakenLines) {
        if !batch.lines.is_empty() || !self.owed.is_empty() || !self.gaps.is_empty() {
            let lines = batch.lines.iter().map(|line| &*line.bytes);
            let (mut written, result) = match self.catch_up() {
                Ok(()) => write_some(&self.file, lines),
                Err(error) => (0, Err(error)),
            };
            for line in &batch.lines {
                if written == 0 {
                    self.lose(&line.tenant);
                } else {
                    self.owe_rest(&line.tenant, &line.bytes, written);
                }
                written = written.saturating_sub(line.bytes.len());
            }
            self.report(result);
        }
        for (tenant, dropped) in &batch.dropped {
            *self.gaps.entry(tenant.clone()).or_default() += dropped;
        }
    }

    /// Finishes the last line, follows a rotation, and records any gaps.
    fn catch_up(&mut self) -> io::Result<()> {
        let (written, finished) = write_some(&self.file, [&*self.owed]);
        self.owed.drain(..written);
        match self.path.as_deref().filter(|path| !names(path, &self.file)) {
            None => finished?,
            Some(path) => {
                self.file = append(path)?;
                if !mem::take(&mut self.owed).is_empty() {
                    self.lose(&self.owed_to.clone());
                }
            }
        }
        while let Some((tenant, &dropped)) = self.gaps.first_key_value() {
            let tenant = tenant.clone();
            let (name, gap) = (Name { tenant: &tenant, session: "" }, AuditEvent::Gap { dropped });
            let line = AuditEntry::new(Author::default(), name, gap, Cutter::default()).line()?;
            let (written, result) = write_some(&self.file, [&*line]);
            if written > 0 {
                self.gaps.remove(&tenant);
                self.owe_rest(&tenant, &line, written);
            }
            result?;
        }
        Ok(())
    }

    /// Keeps what is left of a line after `written` bytes, if anything.
    fn owe_rest(&mut self, tenant: &Arc<str>, line: &[u8], written: usize) {
        if written < line.len() {
            self.owed = line.split_at(written).1.to_vec();
            self.owed_to = tenant.clone();
        }
    }

    fn lose(&mut self, tenant: &Arc<str>) {
        *self.gaps.entry(tenant.clone()).or_default() += 1;
        self.dropped.inc();
    }

    fn report(&mut self, result: io::Result<()>) {
        match (mem::replace(&mut self.failing, result.is_err()), result) {
            (false, Err(error)) => tracing::error!("the audit log is dropping entries: {error}"),
            (true, Ok(())) => tracing::info!("the audit log is being written again"),
            _ => {}
        }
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

/// `write_all` of several parts, which also says how far it got.
fn write_some<'a>(
    mut file: &File,
    parts: impl IntoIterator<Item = &'a [u8]>,
) -> (usize, io::Result<()>) {
    let mut parts = Vec::from_iter(parts.into_iter().filter(|it| !it.is_empty()).map(IoSlice::new));
    let (mut rest, mut written) = (parts.as_mut_slice(), 0);
    while !rest.is_empty() {
        match file.write_vectored(rest) {
            Ok(0) => return (written, Err(ErrorKind::WriteZero.into())),
            Ok(count) => {
                written += count;
                IoSlice::advance_slices(&mut rest, count);
            }
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => return (written, Err(error)),
        }
    }
    (written, Ok(()))
}
