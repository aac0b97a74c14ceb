//! Streams rows through one or more devices in chunks.
//!
//! Each lane is a thread with a queue and a pinned slot of its own. It takes the next chunk and
//! flattens, uploads, runs, downloads and unflattens it, so with several lanes all of those overlap.
//! Threads that have no lane help those that do.

use std::ops::RangeInclusive;

use super::helpers::LEAST_SHARE;
use super::lane::{Pass, Work};
use super::sink::Sink;
use super::staging::SLOT_BYTES;
use super::{Chunk, Device, Monitor};
use crate::layout::Measured;
use crate::{Error, Result, Rows};

/// Where a device shares the host's memory, a chunk has enough bytes to hide the cost of its commands.
/// It has more if the chunks of all threads together still stay in cache.
const CHUNK_BYTES: usize = 2 << 20;
const CACHE_BYTES: usize = 32 << 20;
/// A GPU's driver takes one command at a time from all lanes, so a job wants few chunks: one of up to
/// the least size, then `OVERLAPPING_CHUNKS`, and then more of the greatest size.
const GPU_CHUNK_BYTES: RangeInclusive<usize> = 16 << 20..=32 << 20;
const OVERLAPPING_CHUNKS: usize = 6;
/// What a thread flattens at a time. Rows differ in size, and it should still fit a pinned slot.
const PART_BYTES: usize = SLOT_BYTES / 4 * 3;
/// Bounds the work in one launch, since a display driver resets a GPU that is busy for seconds.
const CHUNK_ROWS: usize = 1 << 21;
const MAX_LANES: usize = 16;
/// The share of the memory that chunks' inputs may take. Outputs and working memory are expected to fit
/// in the rest, since the lanes seldom need their most at once.
const INPUT_PERCENT: u64 = 40;

#[derive(Clone, Copy)]
pub(super) struct Plan {
    pub lanes: usize,
    pub chunk_rows: usize,
    /// How many rows a thread flattens at a time.
    pub part_rows: usize,
}

/// A pass over rows of any number, in chunks that fit the devices.
///
/// A chunk that runs out of memory is halved and tried again, and a single row is tried again with
/// the device to itself. Of several errors, that of the lowest rows is given, with its row counted
/// from the start of the input.
#[derive(Debug)]
pub struct Job<'a> {
    devices: &'a [Device],
    rows: usize,
    row_bytes: usize,
    /// The most of those that one input has.
    input_row_bytes: usize,
}

impl<'a> Job<'a> {
    /// A job over `rows` rows. Its devices share the chunks, each taking the next when it is free.
    pub fn new(devices: &'a [Device], rows: usize) -> Self {
        Self { devices, rows, row_bytes: 0, input_row_bytes: 1 }
    }

    /// Sizes the chunks for uploading from `input` too.
    #[must_use]
    pub fn reading<R: Rows + ?Sized>(self, input: &R) -> Self {
        let bytes = Measured::row_bytes(input);
        Self { input_row_bytes: self.input_row_bytes.max(bytes), ..self.with_row_bytes(bytes) }
    }

    /// Sizes the chunks for `bytes` more for each row.
    #[must_use]
    pub fn with_row_bytes(self, bytes: usize) -> Self {
        Self { row_bytes: self.row_bytes.saturating_add(bytes), ..self }
    }

    /// Runs `work` on every chunk, each of which must emit one result for each of its rows.
    pub fn map<T: Send>(
        &self,
        work: impl Fn(&mut Chunk<'_, T>) -> Result<()> + Sync,
    ) -> Result<Vec<T>> {
        self.run(true, &work)
    }

    /// Runs `work` on every chunk, and gives what they emit, in order.
    pub fn flat_map<T: Send>(
        &self,
        work: impl Fn(&mut Chunk<'_, T>) -> Result<()> + Sync,
    ) -> Result<Vec<T>> {
        self.run(false, &work)
    }

    fn run<T: Send>(&self, one_per_row: bool, work: &Work<'_, T>) -> Result<Vec<T>> {
        let (plan, sink) = (self.plan()?, Sink::new(self.rows, one_per_row)?);
        Monitor::following(|monitor| {
            Pass::new(self.devices, self.rows, plan, &sink, monitor, work).run();
        });
        sink.finish()
    }

    fn plan(&self) -> Result<Plan> {
        let room = self.devices.iter().map(room).min();
        let room = room.ok_or_else(|| Error::Usage("a job needs a device".into()))?;
        let inputs = room / 100 * INPUT_PERCENT;
        let is_discrete =
            self.devices.iter().all(|device| !device.capabilities().shares_host_memory);
        let threads = rayon::current_num_threads();
        let cached = (CACHE_BYTES / threads.max(2)).max(CHUNK_BYTES);
        let (least, most) =
            if is_discrete { GPU_CHUNK_BYTES.into_inner() } else { (CHUNK_BYTES, cached) };
        // Under a tight budget, fewer lanes with full chunks beat many with slivers.
        let affordable = usize::try_from(inputs / least as u64).unwrap_or(MAX_LANES);
        let lanes = threads.min(affordable).clamp(2, MAX_LANES);
        let largest = self.devices.iter().map(|device| device.capabilities().max_allocation / 2);
        let chunk_bytes = largest.fold(inputs / lanes as u64, u64::min);
        let row_bytes = self.row_bytes.max(1);
        let share = self.rows.div_ceil(OVERLAPPING_CHUNKS * self.devices.len());
        let wished = share.saturating_mul(row_bytes).clamp(least, most);
        let most_rows = (chunk_bytes.min(wished as u64) as usize / row_bytes).clamp(1, CHUNK_ROWS);
        let chunks = self.rows.div_ceil(most_rows).max(1);
        let (lanes, chunk_rows) =
            (lanes.max(self.devices.len()).min(chunks), self.rows.div_ceil(chunks).max(1));
        let each_thread = (chunk_rows * lanes).div_ceil(threads);
        let part_bytes =
            each_thread.saturating_mul(self.input_row_bytes).clamp(LEAST_SHARE, PART_BYTES);
        Ok(Plan { lanes, chunk_rows, part_rows: (part_bytes / self.input_row_bytes).max(1) })
    }
}

/// The memory to plan for. Other jobs may fill the device for a moment, which must not leave this
/// one with slivers to its end; if it is really that full, the chunks are halved.
fn room(device: &Device) -> u64 {
    let budget = device.memory_budget();
    budget.saturating_sub(device.stats().bytes_in_use).max(budget / 8)
}
