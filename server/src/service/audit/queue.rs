//! The lines that wait to be written, kept by tenant so that a tenant can drop only its own.

use std::sync::Arc;

use foldhash::HashMap;

/// An entry as it will be written, with its newline.
pub struct Line {
    pub tenant: Arc<str>,
    pub bytes: Vec<u8>,
    /// Its place among the lines of all tenants.
    number: u64,
}

pub struct Queue {
    capacity: usize,
    bytes: usize,
    next_number: u64,
    tenants: HashMap<Arc<str>, TenantQueue>,
}

struct TenantQueue {
    name: Arc<str>,
    lines: Vec<Line>,
    bytes: usize,
    dropped: u64,
}

/// What was in a queue.
#[derive(Default)]
pub struct TakenLines {
    /// In the order that they came.
    pub lines: Vec<Line>,
    /// How many entries each tenant lost, of those that lost any.
    pub dropped: Vec<(Arc<str>, u64)>,
}

impl Queue {
    pub fn new(capacity: usize) -> Self {
        Self { capacity, bytes: 0, next_number: 0, tenants: HashMap::default() }
    }

    /// Adds a line, and returns how many were dropped for want of room. Those are the newest of
    /// whichever tenant has most waiting, so every tenant is sure of an equal part of the queue.
    pub fn push(&mut self, tenant: &str, bytes: Vec<u8>) -> u64 {
        let number = self.next_number;
        self.next_number += 1;
        self.bytes += bytes.len();
        if let Some(own) = self.tenants.get_mut(tenant) {
            own.push(bytes, number);
        } else {
            self.tenant(tenant).push(bytes, number);
        }

        let mut dropped = 0;
        while self.bytes > self.capacity
            && let Some(largest) = self.tenants.values_mut().max_by_key(|tenant| tenant.bytes)
            && let Some(line) = largest.lines.pop()
        {
            largest.bytes -= line.bytes.len();
            largest.dropped += 1;
            self.bytes -= line.bytes.len();
            dropped += 1;
        }
        dropped
    }

    /// Counts an entry that never became a line.
    pub fn note_dropped(&mut self, tenant: &str) {
        self.tenant(tenant).dropped += 1;
    }

    /// Moves all that is waiting to a queue of its own.
    pub fn take(&mut self) -> Self {
        std::mem::replace(self, Self::new(self.capacity))
    }

    pub fn into_lines(self) -> TakenLines {
        let mut taken = TakenLines::default();
        for tenant in self.tenants.into_values() {
            taken.lines.extend(tenant.lines);
            if tenant.dropped > 0 {
                taken.dropped.push((tenant.name, tenant.dropped));
            }
        }
        taken.lines.sort_by_key(|line| line.number);
        taken
    }

    fn tenant(&mut self, name: &str) -> &mut TenantQueue {
        let name = Arc::<str>::from(name);
        let empty = TenantQueue { name: name.clone(), lines: Vec::new(), bytes: 0, dropped: 0 };
        self.tenants.entry(name).or_insert(empty)
    }
}

impl TenantQueue {
    fn push(&mut self, bytes: Vec<u8>, number: u64) {
        self.bytes += bytes.len();
        self.lines.push(Line { tenant: self.name.clone(), bytes, number });
    }
}
