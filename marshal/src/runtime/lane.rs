//! The threads of a job, each of which takes the next chunk until none is left.
//!
//! No lane waits for another without a time limit. A chunk's work may itself need rayon's threads, and
//! would never get them if they were all lanes that wait for that chunk.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use parking_lot::Mutex;

use super::helpers::IS_AWAITED;
use super::job::Plan;
use super::sink::Sink;
use super::{Chunk, Device, Monitor, Queue};
use crate::{Error, Result};

/// How long a lane waits for its turn on a device before it goes on regardless.
const PATIENCE: Duration = Duration::from_secs(10);

pub(super) type Work<'a, T> = dyn Fn(&mut Chunk<'_, T>) -> Result<()> + Sync + 'a;

/// What the lanes of a job share.
pub(super) struct Pass<'a, T> {
    devices: &'a [Device],
    rows: usize,
    plan: Plan,
    /// The number of the next chunk to take.
    next: AtomicUsize,
    sink: &'a Sink<T>,
    monitor: Option<&'a Monitor>,
    rows_done: Mutex<usize>,
    /// Whether the job is part of another's chunk, and so has that chunk's turn on the device.
    is_nested: bool,
    work: &'a Work<'a, T>,
}

/// Marks a thread as a lane. If it does not reach its end, the other lanes stop too.
struct Marked<'a, T> {
    was_awaited: bool,
    unfinished: Option<&'a Sink<T>>,
}

impl<T> Drop for Marked<'_, T> {
    fn drop(&mut self) {
        IS_AWAITED.set(self.was_awaited);
        if let Some(sink) = self.unfinished {
            sink.fail(0, Error::Cancelled);
        }
    }
}

impl<'a, T: Send> Pass<'a, T> {
    pub fn new(
        devices: &'a [Device],
        rows: usize,
        plan: Plan,
        sink: &'a Sink<T>,
        monitor: Option<&'a Monitor>,
        work: &'a Work<'a, T>,
    ) -> Self {
        let (next, rows_done, is_nested) = (AtomicUsize::new(0), Mutex::new(0), IS_AWAITED.get());
        Self { devices, rows, plan, next, sink, monitor, rows_done, is_nested, work }
    }

    /// Gives every chunk's results or failure to the sink.
    pub fn run(&self) {
        let lanes = self.plan.lanes;
        if lanes < 2 {
            return self.lane(0);
        }
        rayon::in_place_scope(|scope| {
            for number in 1..lanes {
                // A thread that is in a lane would keep that lane's chunk waiting for this whole job.
                scope.spawn(move |_| {
                    if !IS_AWAITED.get() {
                        self.lane(number)
                    }
                });
            }
            self.lane(0);
        });
    }

    fn lane(&self, number: usize) {
        let mut marked =
            Marked { was_awaited: IS_AWAITED.replace(true), unfinished: Some(self.sink) };
        let (device, mut queue) = (number % self.devices.len(), None);
        while !self.sink.has_failed() {
            let start = self.next.fetch_add(1, Relaxed).saturating_mul(self.plan.chunk_rows);
            if start >= self.rows {
                break;
            }
            let rows = start..self.rows.min(start.saturating_add(self.plan.chunk_rows));
            match queue.get_or_insert_with(|| self.devices[device].queue()) {
                Ok(queue) => self.halving(queue, device, rows),
                Err(error) => self.sink.fail(start, error.clone()),
            }
        }
        marked.unfinished = None;
    }

    /// Works on `rows`, in smaller pieces if need be.
    fn halving(&self, queue: &mut Queue, device: usize, rows: Range<usize>) {
        let pool = &self.devices[device].0.pool;
        let mut pending = vec![(rows, false)];
        while let Some((rows, alone)) = pending.pop() {
            if self.monitor.is_some_and(Monitor::is_cancelled) {
                return self.sink.fail(rows.start, Error::Cancelled);
            }
            let (result, can_retry) = {
                let _alone = alone.then(|| pool.turns.try_write_for(PATIENCE));
                let _beside =
                    (!alone && !self.is_nested).then(|| pool.turns.try_read_for(PATIENCE));
                Chunk::new(queue, device, rows.clone(), self.plan.part_rows, self.sink)
                    .attempt(self.work)
            };
            match result {
                Ok(()) => self.report(rows.len()),
                Err(error) if error.is_about_size() && can_retry && rows.len() > 1 => {
                    let middle = rows.start + rows.len() / 2;
                    pending.extend([(middle..rows.end, false), (rows.start..middle, false)]);
                    // A driver that allocates lazily counts idle buffers against a launch.
                    pool.trim();
                }
                Err(Error::OutOfMemory { .. }) if can_retry && !alone && !self.is_nested => {
                    pending.push((rows, true));
                    pool.trim();
                }
                Err(error) => return self.sink.fail(rows.start, in_context(error, &rows)),
            }
        }
    }

    fn report(&self, rows: usize) {
        if let Some(monitor) = self.monitor {
            let mut done = self.rows_done.lock();
            *done += rows;
            monitor.report(*done, self.rows);
        }
    }
}

/// A chunk's error, with its row counted from the start of the job.
fn in_context(error: Error, rows: &Range<usize>) -> Error {
    match error {
        Error::OutOfMemory { cause } if rows.len() == 1 => {
            Error::OutOfMemory { cause: format!("for row {} alone, {cause}", rows.start) }
        }
        _ => error.offset_rows(rows.start as u64),
    }
}
